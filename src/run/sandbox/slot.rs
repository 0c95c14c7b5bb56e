//! A sandbox that is set up once and then runs one job after another.

use std::ffi::{CString, OsStr, OsString};
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};

use super::platform::{self, Gate, Walls};
use super::scratch::{Scratch, WORK};
use super::server::Launch;
use super::shortage::{self, Aftermath};
use super::watch::{Observed, Watch};
use super::wire::{self, Report};
use super::{Ending, Isolation, Limits, Run, View};
use crate::base::{Fault, Fingerprint, cache};

const CACHE_AREA: &str = "starts";

/// Outlives us to end the slot's processes, however we die, and removes its folder. It is a shell
/// because a library cannot start itself again, and a fork would hold on to all our memory.
const WARDEN: &str = r#"trap '' HUP INT TERM
read -r ended || kill -s KILL -- "-$1"
[ -z "$2" ] || rm -rf "$2" || { chmod -R u+rwx "$2"; rm -rf "$2"; }"#;

/// What all runs in a slot have in common.
pub struct Profile<'a> {
    pub view: &'a View,
    pub env: &'a [(String, OsString)],
    /// Without one, the slot starts executables.
    pub warm: Option<Warm>,
}

/// An interpreter that speaks the protocol of `wire.rs` on descriptor 3.
pub struct Warm {
    /// The path of the working folder is added as a last argument.
    pub command: Vec<String>,
    pub stdin: Vec<u8>,
    /// It may rewrite its standard input as it starts. With a key, later ones get what it wrote.
    pub cache_key: Option<Fingerprint>,
    /// Whether it does each job itself, rather than in a fork.
    pub resident: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Job<'a> {
    /// A command line, or whatever the warm interpreter makes of them.
    pub words: &'a [String],
    /// Only for a warm interpreter.
    pub payload: &'a [u8],
    pub stdin: &'a [u8],
    pub files: &'a [(&'a str, &'a [u8])],
    /// The files to read back. `None` asks for all that are new, if the run succeeds.
    pub collect: Option<&'a [&'a str]>,
    /// A folder to copy them to, if they are too large to be read into memory.
    pub store: Option<&'a Path>,
}

pub struct Slot {
    processes: Processes,
    pub(super) control: UnixStream,
    pub(super) gate: Option<Gate>,
    pub(super) scratch: Scratch,
    /// A warm interpreter's orders. A fork closes it before it runs anything, so one serves for all.
    orders: Option<fs::File>,
    isolation: Isolation,
    pub(super) warm: bool,
    pub(super) resident: bool,
    /// The CPU time of the runs so far.
    pub(super) spent: Duration,
    /// The largest [`Report::peak`] so far.
    peak: u64,
    /// [`platform::memory_kills`] when the slot started.
    memory_kills: u64,
}

impl Slot {
    pub fn start(isolation: Isolation, profile: &Profile<'_>) -> Result<Self, Fault> {
        Self::try_start(isolation, profile)
            .inspect_err(|_| shortage::count_one())
            .map_err(Fault::new)
    }

    fn try_start(isolation: Isolation, profile: &Profile<'_>) -> io::Result<Self> {
        let folder = (isolation != Isolation::Namespaces).then(private_folder).transpose()?;
        let root = folder.as_ref().map_or(Path::new(platform::SCRATCH), |folder| folder.path());
        let plan = plan(isolation, profile, root)?;
        let key = profile.warm.as_ref().and_then(|warm| warm.cache_key);
        let kept = key.and_then(|key| cache::get(CACHE_AREA, key));
        let given = kept.as_ref().or(profile.warm.as_ref().map(|warm| &warm.stdin));
        let input = file_of(given.map_or(&[], Vec::as_slice))?;
        let log = output_file()?;
        let (control, theirs) = UnixStream::pair()?;
        let server = plan.launch([input.as_fd(), log.as_fd(), log.as_fd(), theirs.as_fd()])?;
        drop(theirs);
        let processes = Processes::guard(server, folder.as_ref().map(|folder| folder.path()))?;
        let folder = folder.map(tempfile::TempDir::keep);

        let (report, [first, second, ..]) = Report::receive(control.as_fd())?;
        if report.errno != 0 {
            let error = io::Error::from_raw_os_error(report.errno);
            return Err(io::Error::other(format!(
                "cannot {}: {error}",
                plan.walls.step(report.status)
            )));
        }
        let (root, gate) = match folder {
            Some(folder) => (fs::File::open(folder)?.into(), first),
            None => (first.ok_or(io::Error::from_raw_os_error(libc::EMFILE))?, second),
        };
        let mut slot = Self {
            processes,
            control,
            gate: gate.map(Gate::new),
            scratch: Scratch::new(root)?,
            orders: profile.warm.as_ref().map(|_| platform::anonymous_file()).transpose()?,
            isolation,
            warm: profile.warm.is_some(),
            resident: profile.warm.as_ref().is_some_and(|warm| warm.resident),
            spent: Duration::ZERO,
            peak: 0,
            memory_kills: platform::memory_kills()?,
        };
        let limits = Limits { time: Duration::from_secs(60), memory: u64::MAX, output: 1 << 20 };
        let watch = Watch { slot: &slot, streams: [&log, &log], limits };
        let trouble = match watch.wait().ok().and_then(|(_, seen)| seen.report) {
            Some(report) if report.errno == 0 => {
                (slot.spent, slot.peak) = (Duration::from_micros(report.microseconds), report.peak);
                if let (Some(key), None) = (key, kept) {
                    cache::put(CACHE_AREA, key, &part(&input, 0, input.metadata()?.len())?);
                }
                return Ok(slot);
            }
            Some(report) => io::Error::from_raw_os_error(report.errno).to_string(),
            _ => String::from_utf8_lossy(&ends(&log)?).trim().to_owned(),
        };
        let server =
            plan.command.first().map_or("the sandbox".into(), |word| word.to_string_lossy());
        Err(io::Error::other(format!("{server} did not start: {trouble}")))
    }

    /// Whether another job can run here.
    pub fn is_usable(&self) -> bool {
        self.processes.server.is_some()
    }

    /// Whether a run that breaks these limits would show it. A warm interpreter sees only the
    /// highest peak of all its children.
    pub fn can_measure(&self, limits: Limits) -> bool {
        !self.warm || self.peak <= limits.memory
    }

    /// An `Err` is our fault, never the program's.
    pub fn run(&mut self, job: Job<'_>, limits: Limits) -> Result<Run, Fault> {
        let run = self.try_run(job, limits);
        if run.as_ref().is_err_and(|error| shortage::is_one(error, self.memory_kills)) {
            shortage::count_one();
        }
        if run.is_err() || (self.is_usable() && self.scratch.clear(job.files).is_err()) {
            self.processes.end();
        }
        run.map_err(|error| fault!("a program could not be run: {error}"))
    }

    fn try_run(&mut self, job: Job<'_>, limits: Limits) -> io::Result<Run> {
        if job.words.iter().any(|word| word.contains('\0')) {
            return Err(io::Error::other("an argument holds a NUL character"));
        }
        if !self.can_measure(limits) {
            shortage::count_one();
            let cause = "the interpreter starts a process that is over the memory limit by itself";
            return Err(io::Error::other(format!("{cause}; see to its `.pth` files")));
        }
        self.scratch.fill(job.files)?;
        // Files rather than pipes: they can be mapped and measured, writing to them never blocks,
        // and Node loses what it has not yet written to a pipe when a program calls `exit`.
        let (input, output, errors) = (file_of(job.stdin)?, output_file()?, output_file()?);
        let order = match &self.orders {
            Some(file) => rewrite(file, &wire::warm_order(job.words, job.payload, limits))?,
            None => &file_of(&wire::order(job.words, limits))?,
        };
        let files = [input.as_fd(), output.as_fd(), errors.as_fd(), order.as_fd()];
        wire::send(self.control.as_fd(), &[0], &files)?;
        let (ending, seen) = Watch { slot: self, streams: [&output, &errors], limits }.wait()?;
        let Observed { cpu, report, .. } = seen;
        match report {
            Some(report) if report.errno != 0 => {
                let error = io::Error::from_raw_os_error(report.errno);
                let command = job.words.first().map_or("", String::as_str);
                return Err(io::Error::other(format!("`{command}`: {error}")));
            }
            Some(report) if !report.leftovers => {
                (self.spent, self.peak) = (self.spent + cpu, self.peak.max(report.peak));
            }
            _ => self.processes.end(),
        }
        let stdout = part(&output, 0, output.metadata()?.len().min(limits.output))?;
        let mut run = Run { ending, stdout, stderr: ends(&errors)?, cpu, collected: Vec::new() };
        let disk = self.is_on_disk().then_some(&self.scratch);
        Aftermath { run: &run, limits, disk, seen: &seen, memory_kills: self.memory_kills }
            .check()?;
        let names: Vec<String> = match job.collect {
            Some(names) => names.iter().map(|&name| name.to_owned()).collect(),
            None if ending == Ending::Exited(0) => {
                let is_new = |name: &String| job.files.iter().all(|(given, _)| given != name);
                self.scratch.names()?.into_iter().filter(is_new).collect()
            }
            None => Vec::new(),
        };
        for name in names {
            let Some(mut file) = self.scratch.open(&name)? else { continue };
            if let Some(path) = job.store.map(|folder| folder.join(&name)) {
                fs::create_dir_all(path.parent().unwrap_or(&path))?;
                io::copy(&mut file, &mut fs::File::create(path)?)?;
            } else {
                let mut bytes = Vec::new();
                file.read_to_end(&mut bytes)?;
                run.collected.push((name, bytes));
            }
        }
        Ok(run)
    }

    /// Whether the scratch folder is on the machine's disk, where nothing else bounds it.
    pub(super) fn is_on_disk(&self) -> bool {
        self.isolation != Isolation::Namespaces
    }

    pub(super) fn server(&self) -> i32 {
        self.processes.server.map_or(0, |pid| pid.as_raw_pid())
    }
}

/// The server, whose process group or namespace holds every run, and its warden.
struct Processes {
    server: Option<Pid>,
    warden: Option<Child>,
}

impl Processes {
    fn guard(server: Pid, folder: Option<&Path>) -> io::Result<Self> {
        let mut processes = Self { server: Some(server), warden: None };
        let mut warden = Command::new("/bin/sh");
        warden.args(["-c", WARDEN, "warden", &server.as_raw_pid().to_string()]).args(folder);
        warden.env_clear().env("PATH", "/usr/bin:/bin:/run/current-system/sw/bin");
        warden.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        processes.warden = Some(warden.current_dir("/").process_group(0).spawn()?);
        Ok(processes)
    }

    fn end(&mut self) {
        if let Some(server) = self.server.take() {
            kill_process_group(server, Signal::KILL).ok();
            kill_process(server, Signal::KILL).ok();
            rustix::io::retry_on_intr(|| waitpid(Some(server), WaitOptions::empty())).ok();
        }
    }
}

impl Drop for Processes {
    fn drop(&mut self) {
        self.end();
        if let Some(mut warden) = self.warden.take() {
            warden.stdin.take().map(|mut pipe| pipe.write_all(b"\n"));
            warden.wait().ok();
        }
    }
}

fn private_folder() -> io::Result<tempfile::TempDir> {
    let made = |above: PathBuf| {
        tempfile::Builder::new()
            .prefix("refgrade-")
            .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))
            .tempdir_in(above)
    };
    env::temp_dir().canonicalize().and_then(made).map_err(|error| {
        io::Error::other(format!("cannot make a folder in {}: {error}", env::temp_dir().display()))
    })
}

fn plan(isolation: Isolation, profile: &Profile<'_>, root: &Path) -> io::Result<Launch> {
    let work = CString::new(root.join(WORK).as_os_str().as_bytes())?;
    let mut command = Vec::new();
    if let Some(warm) = &profile.warm {
        command =
            warm.command.iter().map(|word| CString::new(&**word)).collect::<Result<_, _>>()?;
        command.push(work.clone());
    }
    let root_name = root.as_os_str();
    let usual = [
        ("HOME", root_name),
        ("TMPDIR", root_name),
        ("LANG", OsStr::new("C.UTF-8")),
        ("TZ", OsStr::new("UTC")),
        ("USER", OsStr::new("sandbox")),
    ];
    let own = profile.env.iter().map(|(name, value)| (name.as_str(), value.as_os_str()));
    let env: std::collections::BTreeMap<_, _> = usual.into_iter().chain(own).collect();
    let env = env
        .iter()
        .map(|(name, value)| CString::new([name.as_bytes(), b"=", value.as_bytes()].concat()));
    profile.view.check()?;
    let walls = Walls::prepare(isolation, profile.view, root)?;
    Ok(Launch { walls, command, env: env.collect::<Result<_, _>>()?, work })
}

fn file_of(bytes: &[u8]) -> io::Result<fs::File> {
    let file = platform::anonymous_file()?;
    file.write_all_at(bytes, 0)?;
    Ok(file)
}

fn rewrite<'a>(file: &'a fs::File, bytes: &[u8]) -> io::Result<&'a fs::File> {
    file.write_all_at(bytes, 0)?;
    file.set_len(bytes.len() as u64).map(|()| file)
}

fn output_file() -> io::Result<fs::File> {
    let file = platform::anonymous_file()?;
    rustix::fs::fcntl_setfl(&file, rustix::fs::OFlags::APPEND)?;
    Ok(file)
}

fn part(file: &fs::File, start: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; usize::try_from(length).map_err(io::Error::other)?];
    file.read_exact_at(&mut bytes, start)?;
    Ok(bytes)
}

/// The whole of a short file, or the beginning and the end of a long one.
fn ends(file: &fs::File) -> io::Result<Vec<u8>> {
    const KEPT: u64 = 32 << 10;
    match file.metadata()?.len() {
        length if length <= 2 * KEPT => part(file, 0, length),
        length => {
            Ok([part(file, 0, KEPT)?, "\n…\n".into(), part(file, length - KEPT, KEPT)?].concat())
        }
    }
}
