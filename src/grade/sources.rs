//! Where a run's candidates come from: the paths given, the default folder, or contest packages.

use std::path::{Path, PathBuf};

use super::{Engine, Item};
use crate::base::Candidate;
use crate::base::text::count;
use crate::candidate::{self, Flags};
use crate::suite::{Package, Problem};

const CANDIDATES: &str = "candidates";

type Each<'a> = &'a mut dyn FnMut(Item) -> bool;

impl Engine {
    /// Streams the candidates under `paths` to `each` until it says false. With no path they are
    /// those in `candidates`, and the submissions of contest packages.
    pub fn read_candidates(&self, paths: &[PathBuf], flags: &Flags, each: Each<'_>) {
        let mut left_out = 0_u64;
        self.read_all(paths, flags, &mut |item| match item {
            Item::Read(Ok(candidate)) if self.suite.leaves_out(&candidate) => {
                left_out += 1;
                true
            }
            item => each(item),
        });
        if left_out > 0 {
            let answers = count(left_out, "answer");
            each(Item::Note(format!("left out {answers} outside the window of contest dates")));
        }
    }

    fn read_all(&self, paths: &[PathBuf], flags: &Flags, each: Each<'_>) {
        if paths.is_empty() {
            return self.read_default(flags, each);
        }
        // All of them before any is read: a program must not see those that come after it.
        paths.iter().filter(|path| path.exists()).for_each(|path| self.runner.hide(path));
        for alike in paths.chunk_by(|a, b| !self.holds_submissions(a) && !self.holds_submissions(b))
        {
            match alike {
                [path] if self.holds_submissions(path) => self.submissions(Some(path), flags, each),
                _ => candidate::read(alike, self.surroundings(flags), &mut |read| {
                    each(Item::Read(read))
                }),
            }
        }
    }

    /// Whether `read_candidates` has anywhere to look when it is given no path.
    pub fn has_default_candidates(&self) -> bool {
        Path::new(CANDIDATES).is_dir() || self.packages().next().is_some()
    }

    fn read_default(&self, flags: &Flags, each: Each<'_>) {
        self.submissions(None, flags, each);
        let folder = Path::new(CANDIDATES);
        let answered = |problem: &Problem| folder.join(&problem.id).is_dir();
        let packages = self.packages().count();
        if self.packages().any(|(problem, _)| answered(problem))
            || packages < self.suite.ids().len() && (folder.is_dir() || packages == 0)
        {
            let mut flags = flags.clone();
            // With one problem in hand, the folder's answers to others are not asked about.
            if let (Some(only), []) = (self.suite.only(), self.suite.faults()) {
                flags.problem.get_or_insert_with(|| only.to_owned());
            }
            self.read_all(&[folder.to_owned()], &flags, each);
        }
    }

    fn packages(&self) -> impl Iterator<Item = (&Problem, &Package)> {
        self.suite.folders().filter_map(|problem| Some((problem, problem.package()?)))
    }

    /// Whether a path is a package's submissions, or some of them, or the folder around them.
    fn holds_submissions(&self, path: &Path) -> bool {
        self.packages().filter_map(|(problem, _)| problem.folder.as_deref()).any(|folder| {
            let submissions = folder.join("submissions");
            is_within(path, &submissions) || is_within(&submissions, path)
        })
    }

    fn submissions(&self, under: Option<&Path>, flags: &Flags, each: Each<'_>) {
        let wanted = |path: &Path| under.is_none_or(|under| is_within(path, under));
        let picked = flags.problem.as_ref().and_then(|name| self.suite.find(name).ok());
        for (_, package) in self
            .packages()
            .filter(|(problem, _)| picked.as_ref().is_none_or(|one| one.id == problem.id))
        {
            for (path, why) in package.skipped.iter().filter(|(path, _)| wanted(path)) {
                each(Item::Note(format!("{} is skipped: {why}", path.display())));
            }
            let of_model = |one: &&Candidate| {
                under.is_some() || flags.model.as_ref().is_none_or(|model| *model == one.model)
            };
            let mut submissions = package
                .submissions
                .iter()
                .filter(of_model)
                .filter(|one| wanted(Path::new(&one.origin)));
            if !submissions.all(|submission| each(Item::Read(Ok(submission.clone())))) {
                return;
            }
        }
    }
}

fn is_within(path: &Path, folder: &Path) -> bool {
    path.canonicalize()
        .is_ok_and(|path| folder.canonicalize().is_ok_and(|folder| path.starts_with(folder)))
}
