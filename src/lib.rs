//! Grades what language models answer against reference implementations.
//!
//! A [`Grader`] loads a suite once and then judges programs and prose against its oracles, running
//! code in a sandbox. Keep one for as long as there are answers, as a reward function, say:
//!
//! ```
//! use refgrade::{Grader, Record, Verdict};
//!
//! let grader = Grader::open("cases")?;
//! let reply = Record::reply("tictactoe-3d", "There are 45 lines.").case("line-count");
//! let graded = grader.grade(&reply);
//! assert_eq!((graded.verdict(), graded.stated()), (Verdict::Wrong, Some("45")));
//!
//! let graded = grader.grade(&Record::program("uva-227", "python", "print('Puzzle #1:')"));
//! assert_eq!(graded.score(), 0.0);
//! println!("{:?}: {}", graded.failure(), graded.findings().join(" "));
//! # Ok::<(), refgrade::Fault>(())
//! ```
//!
//! History, gates and reports belong to the `refgrade` command.

// The layers, in the order of the flow. Each uses only those above it: see docs/architecture.md.
#[macro_use]
mod base;

mod input;

mod run;

mod reply;

mod suite;

mod candidate;

mod oracle;

mod search;

mod task;

mod grade;

mod results;

mod ask;

mod cli;

mod grader;

pub use base::{Basis, Failure, Fault, Verdict};
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use grader::{Graded, Grader, Record};
