//! Oracles turn an input text into the right output text. Beside them stand the other programs
//! that a problem trusts: its generator, validator and checker.

mod builtin;
mod consult;
mod neighbours;
pub mod sliding;
pub mod tictactoe;
mod tool;
pub mod uva227;

pub use builtin::{BUILTINS, Builtin, Checked, FreshQuestion};
pub use consult::{Oracle, Validator, rising_size};
pub use tool::{Keep, Role, Tool};
