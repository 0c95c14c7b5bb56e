//! The progress bar, on standard error and only if that is a terminal.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle, WeakProgressBar};

/// There is one standard error, and whoever writes to it has to move the bar out of the way.
static SHOWN: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// A spinner, until the total is known. It clears itself when it is dropped.
pub struct Progress(Option<ProgressBar>);

impl Progress {
    pub fn start(wanted: bool) -> Self {
        Self((wanted && io::stderr().is_terminal()).then(|| {
            let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
            bar.set_style(style("{spinner:.cyan} {human_pos} graded  {elapsed:.dim}"));
            bar.enable_steady_tick(Duration::from_millis(100));
            *SHOWN.lock().unwrap_or_else(PoisonError::into_inner) = Some(bar.downgrade());
            bar
        }))
    }

    pub fn expect_total(&self, total: u64) {
        if let Some(bar) = &self.0 {
            bar.set_length(total);
            let template = "{bar:30.cyan/dim} {human_pos}/{human_len} graded  {elapsed:.dim}";
            bar.set_style(style(template).progress_chars("━╸─"));
        }
    }

    pub fn advance(&self) {
        if let Some(bar) = &self.0 {
            bar.inc(1);
        }
    }

    pub fn clear(&mut self) {
        if let Some(bar) = self.0.take() {
            bar.finish_and_clear();
        }
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner())
}

/// Hides the bar, if there is one, while `print` runs.
pub fn aside(print: impl FnOnce()) {
    let shown = SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
    match shown.as_ref().and_then(WeakProgressBar::upgrade) {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}
