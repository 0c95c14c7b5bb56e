//! Oracles turn an input text into the right output text. Beside them stand the other programs
//! that a problem trusts: its generator, validator and checker. No other layer knows a problem by name.

mod builtin;
mod cases;
mod consult;
pub mod sliding;
pub mod target;
pub mod tictactoe;
mod tool;
pub mod uva227;

pub use builtin::{Builtin, Checked, FreshQuestion, builtin, offers};
pub use cases::Resolved;
pub use consult::Oracle;
pub use tool::Keep;
