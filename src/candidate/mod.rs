//! The files that candidates are read from.

mod defaults;
mod file;
mod front_matter;
mod layout;
pub mod provider;
mod record;
mod records;
mod tools;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

pub use tools::batch_id;

use self::defaults::Defaults;
use crate::base::{Candidate, Fault};
use crate::run::program::Languages;
use crate::suite::Suite;

/// What `--problem`, `--case` and `--model` say.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub problem: Option<String>,
    pub case: Option<String>,
    pub model: Option<String>,
}

/// What a reader needs to know besides the file.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub suite: &'a Suite,
    pub languages: &'a Languages,
    pub flags: &'a Flags,
}

/// Takes each candidate or fault as it is read, and says whether to go on.
type Sink<'a> = &'a mut dyn FnMut(Result<Candidate, Fault>) -> ControlFlow<()>;

/// Streams every candidate under `paths` (`-` is standard input) to `each`, in a fixed order, in
/// bounded memory. A bad file or line is one `Err` and the rest goes on, until `each` says false.
pub fn read(
    paths: &[PathBuf],
    around: Surroundings<'_>,
    each: &mut dyn FnMut(Result<Candidate, Fault>) -> bool,
) {
    let sink: Sink<'_> =
        &mut |item| if each(item) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let _stopped = paths.iter().try_for_each(|path| {
        if path.as_os_str() == "-" {
            let defaults = Defaults::from_flags(Path::new("<stdin>"), around);
            records::read_stream(std::io::stdin().lock(), &defaults, sink)
        } else if path.is_dir() {
            layout::read_folder(path, around, sink)
        } else {
            file::read(&layout::of_named_file(path, around), sink)
        }
    });
}

/// One JSON record, as on a line of a JSON Lines file.
pub fn from_json(record: &str, around: Surroundings<'_>) -> Result<Candidate, Fault> {
    records::read_one(record, &Defaults::from_flags(Path::new("<record>"), around))
}
