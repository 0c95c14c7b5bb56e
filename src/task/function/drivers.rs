//! The two Python drivers, and requests to the trusted one.

use std::sync::LazyLock;
use std::time::Duration;

use super::wire::Datum;
use crate::base::marshal::Encoder;
use crate::base::{Fault, Fingerprint, Fingerprinter};
use crate::run::program::{Driver, Runner};
use crate::run::sandbox::Limits;

/// A driver's source: modules under `python/`, and then its own text.
macro_rules! modules {
    ($($name:literal),+; $last:literal) => {
        concat!($($name, "\0", include_str!(concat!("python/", $name, ".py")), "\0",)+ $last)
    };
}

/// Runs a solution. It holds none of the code that tests or compares.
pub static CALLER: Driver = Driver {
    name: "function_caller",
    source: modules!("refgrade_wire", "refgrade_call", "refgrade_leetcode", "refgrade_trace"; "from refgrade_call import main, prepare_interpreter\nprepare_interpreter()"),
};

static TRUSTED: Driver = Driver {
    name: "function_tests",
    source: modules!(
        "refgrade_wire", "refgrade_call", "refgrade_leetcode", "refgrade_read", "refgrade_stated", "refgrade_hints", "refgrade_tests";
        "from refgrade_tests import serve"
    ),
};

const TRUSTED_LIMITS: Limits =
    Limits { time: Duration::from_secs(60), memory: 2 << 30, output: 256 << 20 };

/// Sends a request to the trusted process. Its refusals come back as faults.
pub fn ask(runner: &Runner, request: &Encoder) -> Result<Vec<u8>, Fault> {
    ask_within(runner, request, TRUSTED_LIMITS.time)
}

/// The same, in no more than `time`.
pub fn ask_within(runner: &Runner, request: &Encoder, time: Duration) -> Result<Vec<u8>, Fault> {
    let limits = Limits { time: time.min(TRUSTED_LIMITS.time), ..TRUSTED_LIMITS };
    let reply = runner.serve(&TRUSTED, &request.0, limits)?;
    match reply.first() {
        Some(b'u') => Err(Fault::new(Datum::read(&reply).text())),
        _ => Ok(reply),
    }
}

/// The cache key for what Python computes from a task.
pub fn cache_key(runner: &Runner, task: Fingerprint) -> Result<Fingerprint, Fault> {
    static DRIVERS: LazyLock<Fingerprinter> =
        LazyLock::new(|| Fingerprinter::new("function recording 1").field(TRUSTED.source));
    Ok(DRIVERS.clone().field(runner.toolchain("python")?).field(task).finish())
}

/// The folder of the cache that recordings are kept in.
pub const CACHE_AREA: &str = "functions";
