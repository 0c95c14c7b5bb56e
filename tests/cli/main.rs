//! Tests of the real binary, each in a scratch folder of its own.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod ask;
mod audit;
mod baseline;
mod benchmarks;
mod check;
mod claims;
mod cluster;
mod conditions;
mod corrections;
mod files;
mod formats;
mod functions;
mod fuzz;
mod grade;
mod history;
mod isolation;
mod languages;
mod large_suites;
mod leaderboard;
mod ledger;
mod manual;
mod other_tools;
mod packages;
mod polyglot;
mod problems;
mod python;
mod released;
mod replies;
mod report;
mod sliding;
mod stream;
mod structures;
mod support;
mod tictactoe;
mod uva227;
