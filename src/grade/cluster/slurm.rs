//! Slurm's three commands: sbatch, squeue and scancel.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Array;
use crate::base::Fault;

fn quoted(word: impl AsRef<OsStr>) -> Result<String, Fault> {
    let word = word.as_ref();
    let text = word
        .to_str()
        .ok_or_else(|| Fault::in_file(word, "a job script can only name paths in UTF-8"))?;
    Ok(format!("'{}'", text.replace('\'', r"'\''")))
}

pub fn log_file(folder: &Path, shard: &str) -> PathBuf {
    folder.join(format!("shard-{shard}.log"))
}

/// The script runs this very binary, in this folder, on the shard that Slurm gives it.
pub fn write_script(folder: &Path, plan: &Array<'_>) -> Result<PathBuf, Fault> {
    let binary = std::env::current_exe()
        .map_err(|error| Fault::new(format!("cannot find refgrade's own file: {error}")))?;
    let here = std::env::current_dir().map_err(|error| Fault::in_file(".", error))?;
    let args: Vec<String> = plan.grade_args.iter().map(quoted).collect::<Result<_, _>>()?;
    let script = format!(
        "#!/bin/sh\ncd {here} || exit 2\nexec {binary} grade --shard \"$SLURM_ARRAY_TASK_ID\"/{shards} \
         --shard-file {folder}/shard-\"$SLURM_ARRAY_TASK_ID\".jsonl {args}\n",
        here = quoted(here)?,
        binary = quoted(binary)?,
        shards = plan.shards,
        folder = quoted(folder)?,
        args = args.join(" "),
    );
    let path = folder.join("shard.sh");
    std::fs::write(&path, script).map_err(|error| Fault::in_file(&path, error))?;
    Ok(path)
}

pub fn submit(script: &Path, shards: &[u64], options: &[String]) -> Result<Job, Fault> {
    let runs = shards.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run.iter().map(u64::to_string).collect(),
    });
    let folder = script.parent().unwrap_or(script).to_string_lossy().replace('%', "%%");
    let mut sbatch = Command::new("sbatch");
    // These would submit a job and withhold its id, for good or until the job has ended.
    let withholds = |option: &str| matches!(option, "-Q" | "--quiet" | "-W" | "--wait");
    sbatch.env_remove("SBATCH_WAIT");
    // Later options win: the user's may rename the job, but the shards and their logs are ours.
    // Slurm must not requeue a shard by itself, or two could write one file.
    sbatch.arg("--job-name=refgrade").args(options.iter().filter(|option| !withholds(option)));
    sbatch.args(["--parsable", "--no-requeue", "--open-mode=append"]);
    sbatch.arg(format!("--array={}", runs.collect::<Vec<_>>().join(",")));
    sbatch.arg("--output").arg(log_file(Path::new(&folder), "%a")).arg(script);
    let said = call(&mut sbatch)?;
    let job = said.lines().rev().find_map(Job::parse);
    job.ok_or_else(|| Fault::new(format!("sbatch gave no job id: {}", said.trim())))
}

pub struct Job {
    id: u64,
    /// Where sbatch was given clusters to choose from. Each cluster counts its own ids.
    cluster: Option<String>,
}

impl Job {
    /// `ID` or `ID;CLUSTER`.
    fn parse(line: &str) -> Option<Self> {
        let mut parts = line.trim().split(';');
        let id = parts.next()?.parse().ok()?;
        Some(Self { id, cluster: parts.next().filter(|name| !name.is_empty()).map(String::from) })
    }

    /// Whether any part of the job is waiting or running.
    pub fn is_queued(&self) -> Result<bool, Fault> {
        let id = self.id.to_string();
        match call(self.command("squeue").args(["--noheader", "--format=%i", "--jobs", &id])) {
            // The controller forgets a job some minutes after its end.
            Err(fault) if fault.cause.contains("Invalid job id") => Ok(false),
            // A cluster's name may be printed even above an empty list.
            listed => Ok(listed?.lines().any(|line| line.trim().split('_').next() == Some(&id))),
        }
    }

    pub fn cancel(&self) -> Result<(), Fault> {
        call(self.command("scancel").arg(self.id.to_string())).map(drop)
    }

    /// Without the user's defaults for the program, such as `SQUEUE_PARTITION` or `SCANCEL_STATE`,
    /// which would hide the job from it.
    fn command(&self, program: &str) -> Command {
        let (mut command, prefix) = (Command::new(program), program.to_uppercase() + "_");
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(prefix.as_bytes()) {
                command.env_remove(name);
            }
        }
        command.args(self.cluster.iter().map(|name| format!("--clusters={name}")));
        command
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.id)?;
        self.cluster.iter().try_for_each(|name| write!(f, " on cluster {name}"))
    }
}

fn call(command: &mut Command) -> Result<String, Fault> {
    let name = command.get_program().to_string_lossy().into_owned();
    // Ctrl-C must not end sbatch between submitting a job and telling us its id.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let output = command.stdin(Stdio::null()).output().map_err(|error| {
        Fault::new(format!("cannot run {name}: {error}"))
            .remedy("run this where Slurm's commands are on PATH, or use --shard")
    })?;
    if !output.status.success() {
        return Err(Fault::new(format!(
            "{name} failed: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
