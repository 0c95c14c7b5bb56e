//! Runs code: `sandbox` isolates a process, and `program` makes one of source text.

pub mod program;
pub mod sandbox;
mod workers;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
pub use workers::{STACK, Workers};

use crate::base::Fault;

/// From here on, the first Ctrl-C only sets the flag, and the second ends the process.
pub fn catch_interrupt() -> Result<Arc<AtomicBool>, Fault> {
    let caught = Arc::<AtomicBool>::default();
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, Arc::clone(&caught)).map_err(Fault::new)?;
        flag::register(signal, Arc::clone(&caught)).map_err(Fault::new)?;
    }
    Ok(caught)
}
