//! Decides which of the machine's files a sandbox may read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::shortage::if_there;

/// What installed software needs in `/usr` and `/usr/local`; `src`, `etc` and the like are left out.
const SOFTWARE: [&str; 8] = ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share"];
const SYSTEM: &[&str] = &[
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/gnu/store",
    "/home/linuxbrew/.linuxbrew/Cellar",
    "/home/linuxbrew/.linuxbrew/lib",
    "/home/linuxbrew/.linuxbrew/opt",
    "/etc/alternatives",
    "/etc/crypto-policies",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/pki/tls/openssl.cnf",
    "/etc/ssl/openssl.cnf",
    "/sys/devices/system/cpu",
];
/// Public tables that libraries read if they exist. Landlock cannot hide that they do, and a
/// library that finds one closed fails.
const TABLES: &[&str] = &[
    "/etc/apache/mime.types",
    "/etc/apache2/mime.types",
    "/etc/debian_version",
    "/etc/fonts",
    "/etc/httpd/conf/mime.types",
    "/etc/httpd/mime.types",
    "/etc/locale.alias",
    "/etc/localtime",
    "/etc/lsb-release",
    "/etc/matplotlibrc",
    "/etc/mime.types",
    "/etc/os-release",
    "/etc/protocols",
    "/etc/services",
    "/etc/timezone",
    "/usr/local/etc/httpd/conf/mime.types",
    "/usr/local/etc/mime.types",
];

/// A set of paths, each readable unless the nearest marked folder above it is a private one.
#[derive(Clone, Debug)]
pub struct View {
    private: Vec<PathBuf>,
    /// Real paths, each readable with all that is below it.
    shown: BTreeSet<PathBuf>,
    /// The symbolic links on the way to them, and their targets.
    links: BTreeMap<PathBuf, PathBuf>,
    /// Why some folder could not be listed, if the machine was at fault.
    trouble: Option<String>,
}

impl View {
    /// The system's software, without whatever lies in `private`.
    pub fn new(private: &[PathBuf]) -> Self {
        let private = private.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let mut view =
            Self { private, shown: BTreeSet::new(), links: BTreeMap::new(), trouble: None };
        SYSTEM.iter().chain(TABLES).for_each(|path| view.show(Path::new(path)));
        for prefix in ["/usr", "/usr/local"] {
            view.show_in(Path::new(prefix), |name| SOFTWARE.contains(&name) || is_target(name));
        }
        // Distributions move the JDK's and Python's own settings here.
        view.show_in(Path::new("/etc"), |name| {
            name.starts_with("java") || name.starts_with("python3")
        });
        view
    }

    /// Whether a real path is clear of the working folder that a run has in its own `/tmp`.
    pub fn can_show(real: &Path) -> bool {
        !real.starts_with(Path::new(super::platform::SCRATCH).join(super::scratch::WORK))
    }

    /// Whether `path` is itself one of the private folders.
    pub fn is_private(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| self.private.contains(&real))
    }

    /// Shows a file or a folder, even one inside a private folder, such as a workspace's venv.
    pub fn show(&mut self, path: &Path) {
        if let Some(real) = self.resolve(path, 0) {
            self.show_real(real);
        }
    }

    /// Shows what a toolchain installed under `prefix`, and not what else is kept there.
    pub fn show_prefix(&mut self, prefix: &Path) {
        if self.is_private(prefix) {
            // `bin` and `lib` of a home or a workspace hold the user's own files as well.
            let installed = |name: &str| {
                ["python", "pypy", "rustlib", "gcc"].iter().any(|start| name.starts_with(start))
                    || (name.starts_with("lib") && name.contains(".so"))
            };
            self.show_in(&prefix.join("lib"), installed);
            self.show_in(&prefix.join("lib64"), installed);
            self.show_in(prefix, |name| name == "pyvenv.cfg" || name == "libexec");
            return;
        }
        // `~/.local/share` is the user's data, while a conda environment's is its packages'.
        let conda = prefix.join("conda-meta").is_dir();
        self.show_in(prefix, |name| match name {
            "share" => conda,
            "pyvenv.cfg" | "conf" | "release" | "jre" => true,
            _ => SOFTWARE.contains(&name) || is_target(name),
        });
    }

    /// Fails if the view lacks something that it should have.
    pub(super) fn check(&self) -> io::Result<()> {
        self.trouble.clone().map_or(Ok(()), |trouble| Err(io::Error::other(trouble)))
    }

    fn list(&mut self, folder: &Path) -> Vec<fs::DirEntry> {
        let entries = if_there(fs::read_dir(folder)).unwrap_or_else(|error| {
            self.trouble = Some(format!("cannot list {}: {error}", folder.display()));
            None
        });
        entries.into_iter().flatten().flatten().collect()
    }

    fn show_in(&mut self, folder: &Path, wanted: impl Fn(&str) -> bool) {
        for entry in self.list(folder) {
            if entry.file_name().to_str().is_some_and(&wanted) {
                self.show(&entry.path());
            }
        }
    }

    /// Neither mounts nor Landlock rules can leave a hole, so a folder that holds something
    /// private is shown entry by entry.
    fn show_real(&mut self, real: PathBuf) {
        if !self.private.iter().any(|private| *private != real && private.starts_with(&real)) {
            self.shown.insert(real);
            return;
        }
        for path in self.list(&real).iter().map(|entry| entry.path()) {
            if let Ok(target) = fs::read_link(&path) {
                self.links.insert(path, target);
            } else if !self.private.contains(&path) {
                self.show_real(path);
            }
        }
    }

    /// The real path of `path`, noting each link that is followed.
    fn resolve(&mut self, path: &Path, depth: usize) -> Option<PathBuf> {
        const DEEPEST: usize = 40;
        let mut real = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            let next = real.join(part);
            if !fs::symlink_metadata(&next).ok().filter(|_| depth < DEEPEST)?.is_symlink() {
                real = next;
                continue;
            }
            let target = fs::read_link(&next).ok()?;
            real = self.resolve(&real.join(&target), depth + 1)?;
            self.links.insert(next, target);
        }
        Some(real)
    }

    fn is_covered(&self, path: &Path) -> bool {
        path.ancestors().skip(1).any(|above| self.shown.contains(above))
    }

    /// The readable files and folders, none inside another.
    pub(super) fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        self.shown.iter().filter(|path| !self.is_covered(path))
    }

    /// The links that lie outside every root, with their targets.
    pub(super) fn links(&self) -> impl Iterator<Item = (&PathBuf, &PathBuf)> {
        self.links.iter().filter(|(path, _)| !self.is_covered(path))
    }
}

/// Whether a folder is named for a compiler's target, as `x86_64-conda-linux-gnu` is.
fn is_target(name: &str) -> bool {
    name.starts_with(std::env::consts::ARCH) && name.contains("-linux")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(files: &[&str]) -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for file in files.iter().map(|file| root.join(file)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        (folder, root)
    }

    fn shows(view: &View, path: PathBuf) -> bool {
        view.roots().any(|root| path.starts_with(root))
    }

    #[test]
    fn the_nearest_mark_decides() {
        let (_keep, root) = tree(&["lib/tool", "lib/work/cases", "lib/work/venv/lib/package"]);
        let mut view = View::new(&[root.join("lib/work")]);
        view.show_prefix(&root);
        view.show_prefix(&root.join("lib/work/venv"));
        assert!(shows(&view, root.join("lib/tool")));
        assert!(!shows(&view, root.join("lib/work/cases")));
        assert!(shows(&view, root.join("lib/work/venv/lib/package")));
    }

    #[test]
    fn a_prefix_that_is_the_home_shows_only_what_was_installed() {
        let (_keep, root) = tree(&["bin/mine", "lib/mine.py", "lib/python3.9/os.py", "notes"]);
        let mut view = View::new(std::slice::from_ref(&root));
        view.show_prefix(&root);
        assert!(shows(&view, root.join("lib/python3.9/os.py")));
        for mine in ["bin/mine", "lib/mine.py", "notes"] {
            assert!(!shows(&view, root.join(mine)), "{mine}");
        }
    }

    #[test]
    fn links_are_kept_and_loops_end() {
        let (_keep, root) = tree(&["real/tool"]);
        std::os::unix::fs::symlink("real", root.join("link")).unwrap();
        std::os::unix::fs::symlink("loop", root.join("loop")).unwrap();
        let mut view = View::new(&[]);
        view.show(&root.join("link/tool"));
        view.show(&root.join("loop"));
        assert!(shows(&view, root.join("real/tool")));
        let ours: Vec<_> = view.links().filter(|(path, _)| path.starts_with(&root)).collect();
        assert_eq!(ours, [(&root.join("link"), &PathBuf::from("real"))]);
    }
}
