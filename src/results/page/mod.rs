//! The HTML report: one file with its data, style and script inside.
//!
//! Text from models and files travels only as JSON, and the script puts it into the page only as
//! text nodes, so none of it can become markup.

mod details;
mod index;

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use self::details::Details;
use crate::base::Fault;
use crate::results::history::History;
use crate::results::history::listing::Source;
use crate::results::report::terminal::one_line;

const FRAME: &str = include_str!("frame.html");
const STYLE: &str = include_str!("style.css");
const SCRIPTS: [&str; 6] = [
    include_str!("interval.js"),
    include_str!("data.js"),
    include_str!("trend.js"),
    include_str!("tables.js"),
    include_str!("drawer.js"),
    include_str!("filters.js"),
];

pub const ELSEWHERE: &str = "name another file with --out";

pub fn unwritable(path: &Path, error: &io::Error) -> Fault {
    Fault::in_file(path, format!("cannot write the report: {error}")).remedy(ELSEWHERE)
}

pub struct Page<'a> {
    pub title: &'a str,
    pub history: &'a History,
    pub source: Source<'a>,
}

impl Page<'_> {
    /// Streams the answers out as it reads them. `path` is only for faults.
    pub fn write(&self, path: &Path, mut file: impl Write) -> Result<(), Fault> {
        let mut put =
            |text: &str| file.write_all(text.as_bytes()).map_err(|e| unwritable(path, &e));
        // Each place is filled from the frame alone, so that no filling is searched for places.
        for (at, part) in FRAME.split("@@").enumerate() {
            match part {
                _ if at % 2 == 0 => put(part)?,
                "title" => put(&escaped(self.title))?,
                "style" => put(STYLE)?,
                "fallback" => put(&self.fallback())?,
                "data" => {
                    let mut details = Details::new(self.history.trials(), &mut put);
                    let index = index::build(self.history, self.source, &mut details)?;
                    details.flush()?;
                    let index = script_json(&index)?;
                    put(&format!(
                        "<script type=\"application/json\" id=\"index\">{index}</script>"
                    ))?;
                }
                _ => SCRIPTS.into_iter().try_for_each(&mut put)?,
            }
        }
        file.flush().map_err(|error| unwritable(path, &error))
    }

    /// The rows of a plain leaderboard, for viewers that run no script.
    fn fallback(&self) -> String {
        let row = |row: &crate::results::history::Row<'_>| {
            let model = escaped(&self.history.models[row.model]);
            let rate = row.rate().map(|rate| rate.to_string()).unwrap_or_default();
            let (tally, solved, tasks) = (row.summary.tally, row.summary.solved, row.summary.tasks);
            let (judged, errors) = (tally.counts.samples, tally.errors);
            format!("<tr><th>{model}<td>{rate}<td>{solved}/{tasks}<td>{judged}<td>{errors}</tr>")
        };
        self.history.rows().iter().map(row).collect()
    }
}

fn escaped(text: &str) -> String {
    one_line(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// JSON that cannot end the `script` element around it, nor start a comment there.
fn script_json(value: &impl Serialize) -> Result<String, Fault> {
    Ok(serde_json::to_string(value).map_err(Fault::new)?.replace('<', "\\u003c"))
}
