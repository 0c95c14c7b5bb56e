//! The Python package's own tests, against this build.

use std::path::Path;
use std::process::Command;

use crate::support::{BINARY, Ran, Workspace, shipped};

fn passes(module: &str) {
    let space = Workspace::new();
    let mut python = Command::new("python3");
    python.args(["-B", "-m", "unittest", module]).current_dir(space.root());
    python.env("PYTHONPATH", [shipped("python"), shipped("python/tests")].join(":"));
    python.env("REFGRADE_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    python.env("REFGRADE", BINARY);
    let ran = Ran::from(python, "").exits(0);
    assert!(!ran.stderr.contains("Ran 0 tests"));
}

#[test]
fn rewards() {
    passes("test_rewards");
}

#[test]
fn policies() {
    passes("test_policies");
}

#[test]
fn processes() {
    passes("test_processes");
}
