//! Lays out the file system of a mount namespace: the view, a few devices, `/proc` and scratch.

use std::collections::BTreeSet;
use std::ffi::CString;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::SCRATCH;
use super::walls::Step;
use crate::run::sandbox::{SCRATCH_BYTES, SCRATCH_ENTRIES, View};

pub const DEVICES: [&str; 5] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
const LINKS: [(&str, &str); 5] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
    ("/dev/shm", SCRATCH),
];
/// Any folder that is sure to exist: the new root covers it only until it becomes the root.
const STAGE: &str = "/dev";
/// Where the machine's root is while the new one is filled.
const OLD: &str = "/.old";

#[derive(Default)]
struct Layout {
    steps: Vec<Step>,
    folders: BTreeSet<PathBuf>,
}

pub fn steps(view: &View) -> io::Result<Vec<Step>> {
    let old = format!("{STAGE}{OLD}");
    let size = format!("mode=0700,size={SCRATCH_BYTES},nr_inodes={SCRATCH_ENTRIES}");
    let mut layout = Layout::default();
    layout.steps.extend([
        Step::Detach,
        Step::Tmpfs(text(STAGE)?, c"mode=0755".into()),
        Step::Folder(text(&old)?),
        Step::Pivot(text(STAGE)?, text(&old)?),
    ]);
    layout.folder(Path::new("/proc"))?;
    layout.folder(Path::new(SCRATCH))?;
    layout.steps.extend([Step::Proc, Step::Tmpfs(text(SCRATCH)?, text(size)?)]);
    let devices = DEVICES.iter().map(Path::new).filter(|device| device.exists());
    for path in devices.chain(view.roots().map(PathBuf::as_path)) {
        layout.bind(path)?;
    }
    let links = LINKS.iter().map(|(path, target)| (Path::new(path), Path::new(target)));
    for (path, target) in links.chain(view.links().map(|(path, target)| (&**path, &**target))) {
        // A toolchain may live in the machine's `/dev/shm`.
        if !layout.folders.contains(path) {
            layout.folder(path.parent().unwrap_or(path))?;
            layout.steps.push(Step::Link { path: text(path)?, target: text(target)? });
        }
    }
    layout.steps.extend([Step::Unmount(text(OLD)?), Step::Seal(text(SCRATCH)?)]);
    Ok(layout.steps)
}

impl Layout {
    fn folder(&mut self, path: &Path) -> io::Result<()> {
        let Some(above) = path.parent().filter(|_| !self.folders.contains(path)) else {
            return Ok(());
        };
        self.folder(above)?;
        self.folders.insert(path.to_owned());
        self.steps.push(Step::Folder(text(path)?));
        // The way to a toolchain in the machine's `/tmp` must not be writable with the scratch.
        if above == Path::new(SCRATCH) {
            self.steps.push(Step::Tmpfs(text(path)?, c"mode=0755".into()));
        }
        Ok(())
    }

    fn bind(&mut self, path: &Path) -> io::Result<()> {
        if path.is_dir() {
            self.folder(path)?;
        } else {
            self.folder(path.parent().unwrap_or(path))?;
            self.steps.push(Step::File(text(path)?));
        }
        let source = Path::new(OLD).join(path.strip_prefix("/").unwrap_or(path));
        self.steps.push(Step::Bind { source: text(source)?, path: text(path)? });
        Ok(())
    }
}

fn text(path: impl AsRef<Path>) -> io::Result<CString> {
    Ok(CString::new(path.as_ref().as_os_str().as_bytes())?)
}
