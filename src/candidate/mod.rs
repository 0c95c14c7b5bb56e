//! The files that candidates are read from.

mod formats;
mod front_matter;
mod json;
mod layout;
mod origin;
mod own;
mod paste;
pub mod provider;
mod record;
mod single;
mod table;
mod tools;
mod yaml;

use std::path::{Path, PathBuf};

pub use tools::batch_id;

use self::origin::Origin;
use crate::base::{Candidate, Fault};
use crate::input::Lines;
use crate::run::program::Languages;
use crate::suite::Suite;

/// What `--problem`, `--case`, `--model` and `--date` say.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub problem: Option<String>,
    pub case: Option<String>,
    pub model: Option<String>,
    pub date: Option<String>,
}

/// What a reader needs to know besides the file.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub suite: &'a Suite,
    pub languages: &'a Languages,
    pub flags: &'a Flags,
}

/// How reading ended. `Err` holds the fault that cut it short, or none if no more is wanted.
type Flow = Result<(), Option<Fault>>;

/// Takes each candidate or fault as it is read, and says whether to go on.
type Sink<'a> = &'a mut dyn FnMut(Result<Candidate, Fault>) -> Flow;

/// Hands on the fault that cut a file or a line short, so that the next one is still read.
fn go_on(flow: Flow, sink: Sink<'_>) -> Flow {
    flow.or_else(|fault| sink(Err(fault.ok_or(None)?)))
}

/// Streams every candidate under `paths` (`-` is standard input) to `each`, in a fixed order, in
/// bounded memory. A bad file or line is one `Err` and the rest goes on, until `each` says false.
pub fn read(
    paths: &[PathBuf],
    around: Surroundings<'_>,
    each: &mut dyn FnMut(Result<Candidate, Fault>) -> bool,
) {
    let sink: Sink<'_> = &mut |item| each(item).then_some(()).ok_or(None);
    let _stopped = paths.iter().try_for_each(|path| {
        if path.as_os_str() == "-" {
            let origin = Origin::from_flags(Path::new("<stdin>"), around);
            match Lines::of_stream(origin.path, std::io::stdin().lock()) {
                Ok(lines) => go_on(paste::read(lines, &origin, sink), sink),
                Err(fault) => sink(Err(fault)),
            }
        } else if path.is_dir() {
            layout::read_folder(path, around, sink)
        } else {
            formats::read(&layout::of_named_file(path, around), sink)
        }
    });
}

/// One JSON record, as on a line of a JSON Lines file.
pub fn from_json(record: &str, around: Surroundings<'_>) -> Result<Candidate, Fault> {
    let record = record.trim_start_matches('\u{FEFF}');
    let origin = Origin::from_flags(Path::new("<record>"), around);
    let mut all = json::read_record(record, 1, &origin)?.into_iter();
    all.next().filter(|_| all.next().is_none()).ok_or_else(|| {
        origin.fault(None, "the record holds several replies").remedy("give each its own")
    })
}
