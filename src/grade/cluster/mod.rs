//! Spreads one run over a cluster. Slurm does the scheduling; this submits, watches and merges.

pub mod shard_file;
mod slurm;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

use self::shard_file::Watched;
use self::slurm::Job;
use crate::base::Fault;
use crate::base::text::count;

pub struct Array<'a> {
    pub shards: u64,
    /// How often a shard that does not finish is submitted again.
    pub retries: u32,
    pub sbatch_options: &'a [String],
    /// The arguments after `grade` that every shard shares.
    pub grade_args: Vec<OsString>,
    /// On a file system that the nodes share.
    pub parent: &'a Path,
}

/// What the shards wrote, whether or not they all finished.
pub struct Finished {
    pub folder: PathBuf,
    pub files: Vec<PathBuf>,
    /// Why there are trials missing, if there are.
    pub unfinished: Option<Fault>,
}

/// `note` hears of each shard that is submitted again.
pub fn run(plan: &Array<'_>, note: &dyn Fn(&str)) -> Result<Finished, Fault> {
    let made = std::fs::create_dir_all(plan.parent)
        .and_then(|()| tempfile::Builder::new().prefix("slurm-").tempdir_in(plan.parent));
    let folder = made.map_err(|error| Fault::in_file(plan.parent, error))?;
    let script = slurm::write_script(folder.path(), plan)?;
    let path = |index| folder.path().join(format!("shard-{index}.jsonl"));
    let mut shards: Vec<Watched> =
        (1..=plan.shards).map(|index| Watched::new(path(index))).collect();

    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        // The second one ends the process at once.
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&interrupted))
            .map_err(Fault::new)?;
        signal_hook::flag::register(signal, Arc::clone(&interrupted)).map_err(Fault::new)?;
    }
    let mut left: Vec<u64> = (1..=plan.shards).collect();
    let mut unfinished = None;
    for attempt in 0..=plan.retries {
        let job = match slurm::submit(&script, &left, plan.sbatch_options) {
            Ok(job) => job,
            Err(fault) if attempt == 0 => return Err(fault),
            Err(fault) => {
                unfinished = Some(fault);
                break;
            }
        };
        let again = if attempt > 0 { " again" } else { "" };
        note(&format!("submitted {}{again} as Slurm job {job}", count(left.len(), "shard")));
        if let Err(fault) = watch(&job, &mut shards, &interrupted) {
            unfinished = Some(match job.cancel() {
                Ok(()) => {
                    fault.remedy(format!("job {job} is cancelled, and the trials so far are kept"))
                }
                Err(failed) => fault.remedy(format!("cancel job {job} yourself: {failed}")),
            });
            break;
        }
        left.retain(|&index| !shards[index as usize - 1].is_finished());
        unfinished = left.first().map(|&first| gave_up(folder.path(), &left, first, attempt + 1));
        if left.is_empty() {
            break;
        }
        // Should squeue have overlooked it, it would stay queued, or write beside the next job.
        job.cancel().ok();
    }
    let files = (1..=plan.shards).map(path).collect();
    Ok(Finished { folder: folder.keep(), files, unfinished })
}

fn gave_up(folder: &Path, left: &[u64], first: u64, attempts: u32) -> Fault {
    let log = slurm::log_file(folder, &first.to_string());
    let said = std::fs::read_to_string(&log).unwrap_or_default();
    let last = said.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("it is empty");
    Fault::new(format!(
        "{} did not finish in {}",
        count(left.len(), "shard"),
        count(attempts, "attempt")
    ))
    .remedy(format!("see {}: {last}", log.display()))
}

/// Waits until the job has left the queue.
fn watch(job: &Job, shards: &mut [Watched], interrupted: &AtomicBool) -> Result<(), Fault> {
    const TICK: Duration = Duration::from_millis(100);
    /// Through a controller's restart.
    const PATIENCE: Duration = Duration::from_secs(600);
    let style = ProgressStyle::with_template("{spinner} {pos}/{len} shards, {msg} [{elapsed}]");
    let bar = ProgressBar::new(shards.len() as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let (start, mut answered) = (Instant::now(), Instant::now());
    let outcome = loop {
        // Asked ever more rarely, since the controller is shared.
        let asking = Instant::now() + (start.elapsed() / 10).clamp(5 * TICK, 300 * TICK);
        while Instant::now() < asking && !interrupted.load(Ordering::Relaxed) {
            std::thread::sleep(TICK);
            bar.tick();
        }
        if interrupted.load(Ordering::Relaxed) {
            break Err(Fault::new("interrupted"));
        }
        let queued = job.is_queued();
        shards.iter_mut().for_each(Watched::catch_up);
        let finished = shards.iter().filter(|shard| shard.is_finished()).count();
        bar.set_position(finished as u64);
        bar.set_message(count(shards.iter().map(Watched::trials).sum::<u64>(), "trial"));
        match queued {
            _ if finished == shards.len() => break Ok(()),
            Ok(false) => break Ok(()),
            Ok(true) => answered = Instant::now(),
            Err(fault) if answered.elapsed() > PATIENCE => break Err(fault),
            Err(_) => {}
        }
    };
    bar.finish_and_clear();
    outcome
}
