//! Measures the processes below a server, through `/proc`. Any of them may end at any moment.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use crate::run::sandbox::shortage::if_there;
use crate::run::sandbox::watch::Census;

/// The fields of `/proc/PID/stat` that we use; see proc_pid_stat(5).
struct Stat {
    busy: bool,
    parent: i32,
    group: i32,
    /// Forked, and has executed nothing since.
    is_copy: bool,
    own_ticks: u64,
    reaped_ticks: u64,
}

impl Stat {
    fn read(folder: &str) -> io::Result<Option<Self>> {
        Ok(Self::parse(&read(&format!("{folder}/stat"))?))
    }

    fn parse(text: &str) -> Option<Self> {
        const FORKED_NO_EXEC: u64 = 0x40;
        // The name before these fields is the process's own choice, and may hold brackets.
        let fields: Vec<&str> = text.rsplit_once(") ")?.1.split(' ').collect();
        let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
        Some(Self {
            busy: matches!(*fields.first()?, "R" | "D"),
            parent: number(4)? as i32,
            group: number(5)? as i32,
            is_copy: number(9)? & FORKED_NO_EXEC != 0,
            own_ticks: number(14)? + number(15)?,
            reaped_ticks: number(16)? + number(17)?,
        })
    }
}

/// A `resident` server is itself the run. Unless it is `warm`, it is a copy of the grader, whose
/// size its child shows too until that executes the program.
pub fn census(server: i32, warm: bool, resident: bool) -> io::Result<Census> {
    let mut census = Census::default();
    let mut ticks = 0;
    let mut seen = HashSet::new();
    // Parents come before their children, so that no child is counted both alive and reaped.
    let mut waiting = vec![server];
    // A swarm could grow as fast as it is counted.
    while let Some(pid) = waiting.pop().filter(|_| !census.is_swarm()) {
        let folder = format!("/proc/{pid}");
        let Some(stat) = Stat::read(&folder)?.filter(|_| seen.insert(pid)) else { continue };
        let tasks = numbered(&format!("{folder}/task"))?;
        census.busy |= stat.busy;
        for id in tasks.iter().filter(|&&id| id != pid) {
            census.busy = census.busy
                || Stat::read(&format!("{folder}/task/{id}"))?.is_some_and(|task| task.busy);
        }
        waiting.extend(children(pid, &tasks)?);
        ticks += stat.reaped_ticks;
        if pid == server && !resident {
            continue;
        }
        ticks += stat.own_ticks;
        census.tasks += tasks.len();
        if warm || !stat.is_copy || stat.parent != server {
            // The first thread may have ended, and then shows no memory.
            let alive = tasks.last().copied().unwrap_or(pid);
            let status = read(&format!("/proc/{alive}/status"))?;
            let now = size(&status, "VmRSS:").unwrap_or(0);
            let peak = size(&status, "VmHWM:").filter(|_| pid != server);
            census.resident += now;
            census.peak = census.peak.max(peak.unwrap_or(now));
            census.processes.push(alive);
        }
    }
    census.cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    Ok(census)
}

/// The memory of all the processes, with each shared page counted once.
pub fn shared_size(census: &Census) -> io::Result<u64> {
    let share = |pid: &i32| {
        Ok(match size(&read(&format!("/proc/{pid}/smaps_rollup"))?, "Pss:") {
            Some(share) => share,
            None => size(&read(&format!("/proc/{pid}/status"))?, "VmRSS:").unwrap_or(0),
        })
    };
    census.processes.iter().map(share).sum()
}

/// The bytes on disk in files that the processes hold open and that no folder lists.
pub fn deleted_size(census: &Census) -> io::Result<u64> {
    let streams = super::anonymous_file()?.metadata()?.dev();
    let mut sizes = HashSet::new();
    for pid in &census.processes {
        let open = if_there(fs::read_dir(format!("/proc/{pid}/fd")))?.into_iter().flatten();
        let files = open.flatten().filter_map(|entry| fs::metadata(entry.path()).ok());
        let deleted = files.filter(|file| file.nlink() == 0 && file.dev() != streams);
        sizes.extend(deleted.map(|file| (file.ino(), file.blocks() * 512)));
    }
    Ok(sizes.iter().map(|(_, bytes)| bytes).sum())
}

/// Of a process or a thread.
pub fn process_group(id: i32) -> io::Result<Option<i32>> {
    Ok(Stat::read(&format!("/proc/{id}"))?.map(|stat| stat.group))
}

/// How many processes the kernel has killed for want of memory, in any control group.
pub fn memory_kills() -> io::Result<u64> {
    let counts = read("/proc/vmstat")?;
    Ok(counts.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0))
}

fn children(pid: i32, tasks: &[i32]) -> io::Result<Vec<i32>> {
    static LISTED: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    let mut children = Vec::new();
    if *LISTED {
        for id in tasks {
            let list = read(&format!("/proc/{pid}/task/{id}/children"))?;
            children.extend(list.split_whitespace().filter_map(|child| child.parse::<i32>().ok()));
        }
    } else {
        for other in numbered("/proc")? {
            let stat = Stat::read(&format!("/proc/{other}"))?;
            children.extend(stat.filter(|stat| stat.parent == pid).map(|_| other));
        }
    }
    Ok(children)
}

fn numbered(folder: &str) -> io::Result<Vec<i32>> {
    let entries = if_there(fs::read_dir(folder))?.into_iter().flatten().flatten();
    Ok(entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect())
}

/// Empty if the process has gone.
fn read(path: &str) -> io::Result<String> {
    let mut bytes = Vec::with_capacity(4096);
    // `take` spares the calls that would ask for a size, which these files do not have.
    if_there(fs::File::open(path).and_then(|file| file.take(u64::MAX).read_to_end(&mut bytes)))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Bytes, from a line such as `VmRSS:  12 kB`.
fn size(text: &str, label: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
    Some(rest.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}
