//! The progress bar, on standard error and only if that is a terminal.

use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle, WeakProgressBar};

use crate::base::lock;

/// There is one standard error, and whoever writes to it has to move the bar out of the way.
static SHOWN: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// A spinner, until the total is known. It clears itself when it is dropped.
pub fn start(wanted: bool) -> ProgressBar {
    if !wanted || !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    bar.set_style(style("{spinner:.cyan} {human_pos} graded  {elapsed:.dim}"));
    bar.enable_steady_tick(Duration::from_millis(100));
    *lock(&SHOWN) = Some(bar.downgrade());
    bar
}

pub fn expect_total(bar: &ProgressBar, total: u64) {
    bar.set_length(total);
    let template = "{bar:30.cyan/dim} {human_pos}/{human_len} graded  {elapsed:.dim}";
    bar.set_style(style(template).progress_chars("━╸─"));
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner())
}

/// Hides the bar, if there is one, while `print` runs.
pub fn aside<T>(print: impl FnOnce() -> T) -> T {
    let shown = lock(&SHOWN);
    match shown.as_ref().and_then(WeakProgressBar::upgrade) {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}
