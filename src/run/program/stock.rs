//! What toolchains prepare once for many builds: compiled standard libraries, headers and classes.
//!
//! Each item is a folder that sandboxes can read and never write. It is made in a sandbox from text
//! of our own, so it holds nothing of any candidate. Like the rest of the cache it is only a saving:
//! builds give the same results without it.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use super::Runner;
use super::conditions::survey;
use super::server::Server;
use super::toolchain::Toolchain;
use crate::base::{Fingerprint, Fingerprinter, cache, lock};
use crate::run::sandbox::{Ending, Job, Limits, View};

const LIMITS: Limits = Limits { time: Duration::from_secs(600), memory: 4 << 30, output: 64 << 20 };
/// Beyond this, the items that were used longest ago go.
const STOCK_BYTES: u64 = 1 << 30;
/// In an item's folder: the files, and a file that says what they were when they were whole.
const FILES: &str = "files";
const SEAL: &str = "seal";

/// How to make an item: a command, whose new files are kept.
pub struct Recipe<'a> {
    pub words: &'a [String],
    pub files: &'a [(&'a str, &'a [u8])],
    /// How many builds of one process do without it first. With none, builds wait for it.
    pub after: usize,
}

#[derive(Default)]
pub struct Stock {
    /// With the guard of a temporary folder, if the cache cannot be written.
    root: OnceLock<Option<(PathBuf, Option<TempDir>)>>,
    items: Mutex<HashMap<Fingerprint, Arc<Mutex<Item>>>>,
}

enum Item {
    Missed(usize),
    Ready,
    /// It is being made, or could not be.
    Absent,
}

impl Stock {
    pub fn root(&self) -> Option<&Path> {
        let cached = || {
            let root = cache::folder()?.join("stock");
            fs::create_dir_all(&root).and_then(|()| tempfile::tempfile_in(&root)).ok()?;
            Some((root.canonicalize().ok().filter(|real| View::can_show(real))?, None))
        };
        let temporary = || {
            let folder = TempDir::with_prefix("refgrade-stock-").ok()?;
            Some((folder.path().canonicalize().ok()?, Some(folder)))
        };
        self.root.get_or_init(|| cached().or_else(temporary)).as_ref().map(|(root, _)| &**root)
    }
}

impl Runner {
    /// The folder with what `recipe` makes, if it is there or it is time to make it.
    pub(super) fn stocked(&self, toolchain: &Toolchain, recipe: &Recipe<'_>) -> Option<String> {
        let key = Fingerprinter::new("stock").field(toolchain.state()).field(toolchain.fingerprint);
        let key = key.field(recipe.words.join("\0"));
        let key = recipe.files.iter().fold(key, |key, (name, text)| key.field(name).field(text));
        let key = key.finish();
        let folder = self.stock.root()?.join(key.to_string());
        let unseen = || Arc::new(Mutex::new(Item::Missed(0)));
        let shared = Arc::clone(lock(&self.stock.items).entry(key).or_insert_with(unseen));
        let mut item = lock(&shared);
        let make = || self.make(toolchain, recipe, &folder).unwrap_or(Item::Absent);
        match *item {
            Item::Ready | Item::Absent => {}
            Item::Missed(_) if is_whole(&folder) => *item = Item::Ready,
            Item::Missed(missed) if missed < recipe.after => *item = Item::Missed(missed + 1),
            Item::Missed(_) if recipe.after == 0 => *item = make(),
            Item::Missed(_) => {
                *item = Item::Absent;
                drop(item);
                let made = make();
                item = lock(&shared);
                *item = made;
            }
        }
        // Another process may have trimmed it away.
        if matches!(*item, Item::Ready) && !folder.join(SEAL).exists() {
            *item = Item::Missed(recipe.after);
        }
        folder.join(FILES).to_str().filter(|_| matches!(*item, Item::Ready)).map(String::from)
    }

    fn make(&self, toolchain: &Toolchain, recipe: &Recipe<'_>, folder: &Path) -> Option<Item> {
        /// Tenths of a second to wait for another process, which may have been suspended.
        const PATIENCE: usize = 3000;
        fs::create_dir_all(folder).ok()?;
        let mut seal = File::options().create(true).append(true).open(folder.join(SEAL)).ok()?;
        let mut waits = 0..if recipe.after == 0 { PATIENCE } else { 0 };
        while matches!(seal.try_lock(), Err(TryLockError::WouldBlock)) {
            if waits.next().is_none() {
                return (recipe.after > 0).then_some(Item::Missed(recipe.after));
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        if is_whole(folder) {
            return Some(Item::Ready);
        }
        let store = folder.join(FILES);
        fs::remove_dir_all(&store).ok();
        seal.set_len(0).and_then(|()| fs::create_dir(&store)).ok()?;
        let Recipe { words, files, .. } = *recipe;
        let job = Job { words, files, store: Some(&store), ..Job::default() };
        let run = self.submit(toolchain, Server::Spawner, job, LIMITS);
        if !run.is_ok_and(|run| run.ending == Ending::Exited(0)) {
            fs::remove_dir_all(folder).ok();
            return None;
        }
        seal.write_all(&inventory(folder)).ok()?;
        cache::trim(folder.parent()?, STOCK_BYTES);
        Some(Item::Ready)
    }
}

fn inventory(folder: &Path) -> Vec<u8> {
    survey(Fingerprinter::new("inventory"), &folder.join(FILES), usize::MAX).finish().0.into()
}

/// Also marks it as used.
fn is_whole(folder: &Path) -> bool {
    let whole = fs::read(folder.join(SEAL)).is_ok_and(|seal| seal == inventory(folder));
    File::open(folder).and_then(|folder| folder.set_modified(SystemTime::now())).ok();
    whole
}
