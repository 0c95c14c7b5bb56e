//! `refgrade init`.

use std::path::{Path, PathBuf};

use super::Exit;
use crate::base::Fault;
use crate::base::text::count;
use crate::cli::workspace;
use crate::results::report::Stdout;

/// Start a workspace with the built-in problems and a working example
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  refgrade init my-evals && cd my-evals && refgrade grade")]
pub struct Args {
    /// Where to put it; files that are there already are left as they are
    #[arg(default_value = ".")]
    folder: PathBuf,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let (written, kept) = workspace::start(&args.folder)?;
    let folder = args.folder.display();
    let kept = if kept > 0 { format!(", and left {kept} that were there") } else { String::new() };
    let go = if args.folder == Path::new(".") { String::new() } else { format!("  cd {folder}\n") };
    let text = format!(
        "Wrote {}{kept}. Next:\n\n{go}  \
         refgrade grade                             grade the example answers\n  \
         refgrade fuzz candidates/second-largest    find the bug that the example's cases miss\n  \
         refgrade new NAME --oracle FILE            start a problem of your own\n",
        count(written, "file")
    );
    Stdout::print(text.as_bytes())?;
    Ok(Exit::Done)
}
