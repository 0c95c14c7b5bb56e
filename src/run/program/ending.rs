//! Turns the way a run ended into a verdict and a sentence.

use crate::base::Verdict;
use crate::base::text::clip;
use crate::run::sandbox::{Ending, Limits, Run};

/// `None` for a run that exited with 0. The sentence lacks its subject: "ran out of …".
pub fn abnormal(run: &Run, limits: Limits) -> Option<(Verdict, String)> {
    let seconds = limits.time.as_secs_f64();
    let (verdict, what) = match run.ending {
        Ending::Exited(0) => return None,
        Ending::Exited(code) => (Verdict::Crash, format!("exited with code {code}")),
        Ending::Signalled(signal) => (Verdict::Crash, format!("was killed by {}", name(signal))),
        Ending::CpuLimit => (Verdict::Timeout, format!("used more than {seconds} s of CPU time")),
        Ending::WallLimit => (Verdict::Timeout, "was still waiting at the wall-clock limit".into()),
        Ending::MemoryLimit => {
            (Verdict::Memory, format!("needed more than {} of memory", size(limits.memory)))
        }
        Ending::TaskLimit => (Verdict::Crash, "started more processes than it may".into()),
        Ending::OutputLimit => {
            (Verdict::OutputLimit, format!("wrote more than {}", size(limits.output)))
        }
    };
    Some(match last_words(&run.stderr) {
        Some(words) if verdict == Verdict::Crash => (verdict, format!("{what}:{words}")),
        _ => (verdict, what),
    })
}

fn name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal)
        .map_or_else(|| format!("signal {signal}"), String::from)
}

fn size(bytes: u64) -> String {
    match bytes {
        0..1024 => format!("{bytes} bytes"),
        1024..1_048_576 => format!("{} KiB", bytes >> 10),
        _ => format!("{} MiB", bytes >> 20),
    }
}

/// The end of standard error, where most runtimes say what went wrong.
fn last_words(stderr: &[u8]) -> Option<String> {
    const LINES: usize = 8;
    let text = String::from_utf8_lossy(stderr);
    let lines: Vec<String> =
        text.lines().filter(|line| !line.trim().is_empty()).map(|line| clip(line, 200)).collect();
    match lines.as_slice() {
        [] => None,
        [only] => Some(format!(" {only}")),
        _ => Some(format!("\n{}", lines[lines.len().saturating_sub(LINES)..].join("\n"))),
    }
}
