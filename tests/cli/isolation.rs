//! Each promise of docs/sandbox.md, under each kind of isolation and each kind of user.
//!
//! A probe is a Python program that asserts what it must not be able to do, and then prints `ok`.
//! Probes aim only at files, listeners and processes that the test itself has set up.
#![cfg(target_os = "linux")]

mod compilers;
mod host;
mod lifetime;
mod ordinary;
mod reach;
mod shortage;
mod warmth;
