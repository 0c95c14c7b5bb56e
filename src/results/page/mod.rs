//! The HTML report: one file with its data, style and script inside.
//!
//! Text from models and files travels only as JSON, and the script puts it into the page only as
//! text nodes, so none of it can become markup.

mod benchmark;
mod cases;
mod columns;
mod detail;
mod packer;
mod paths;

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::Path;

use serde_json::json;

use self::packer::{CHUNK, Packer};
use crate::base::{Fault, Verdict};
use crate::results::history::{History, ModelRow, ProblemLog, rows_of};
use crate::results::ledger::benchmark_title;
use crate::results::report::terminal::one_line;

const FRAME: &str = include_str!("frame.html");
const STYLE: &str = include_str!("style.css");
/// They share one scope. Each may use the others, but only those before it while it loads.
const SCRIPTS: [&str; 15] = [
    include_str!("script/dom.js"),
    include_str!("script/data.js"),
    include_str!("script/address.js"),
    include_str!("script/interval.js"),
    include_str!("script/paired.js"),
    include_str!("script/search.js"),
    include_str!("script/view.js"),
    include_str!("script/compare.js"),
    include_str!("script/leaderboard.js"),
    include_str!("script/trend.js"),
    include_str!("script/grid.js"),
    include_str!("script/trial.js"),
    include_str!("script/drawer.js"),
    include_str!("script/controls.js"),
    include_str!("script/main.js"),
];

pub const ELSEWHERE: &str = "name another file with --out";

pub fn unwritable(path: &Path, error: &io::Error) -> Fault {
    Fault::in_file(path, format!("cannot write the report: {error}")).remedy(ELSEWHERE)
}

/// Streams the answers out as it reads them. `path` is only for faults.
pub fn write(
    title: &str,
    history: &History,
    path: &Path,
    mut file: impl Write,
) -> Result<(), Fault> {
    let mut put = |text: &str| file.write_all(text.as_bytes()).map_err(|e| unwritable(path, &e));
    let models = paths::shown_apart(&history.models.iter().map(|it| &**it).collect::<Vec<_>>());
    // Each place is filled from the frame alone, so that no filling is searched for places.
    for (at, part) in FRAME.split("@@").enumerate() {
        match part {
            _ if at % 2 == 0 => put(part)?,
            "title" => put(&escaped(title))?,
            "style" => put(STYLE)?,
            "fallback" => history.benchmarks().try_for_each(|one| put(&fallback(one, &models)))?,
            "data" => data(history, &models, &mut Packer::new(history.trials(), &mut put))?,
            _ => SCRIPTS.into_iter().try_for_each(&mut put)?,
        }
    }
    file.flush().map_err(|error| unwritable(path, &error))
}

fn name_of(benchmark: &[ProblemLog]) -> String {
    one_line(benchmark_title(benchmark.first().map_or("", |it| &it.benchmark))).into_owned()
}

fn data(history: &History, models: &[String], packer: &mut Packer<'_>) -> Result<(), Fault> {
    let (mut benchmarks, mut sizes) = (Vec::new(), Vec::new());
    for (at, problems) in history.benchmarks().enumerate() {
        benchmark::write(at, problems, history, models, packer)?;
        let tasks: usize = problems.iter().map(|problem| problem.tasks.len()).sum();
        benchmarks.push(json!({"name": name_of(problems), "tasks": tasks}));
        let series = problems.iter().flat_map(ProblemLog::series);
        sizes.push(series.map(|series| series.attempts.len()).sum::<usize>());
    }
    let index = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "label": history.label.as_deref().map(one_line),
        "chunk": CHUNK,
        "verdicts": Verdict::ALL,
        "benchmarks": benchmarks,
        "first": (0..sizes.len()).min_by_key(|&at| Reverse(sizes[at])),
    });
    packer.plain("index", &index)
}

/// A plain table of one benchmark, for viewers that run no script.
fn fallback(benchmark: &[ProblemLog], models: &[String]) -> String {
    let row = |row: &ModelRow<'_>| {
        let model = escaped(&models[row.model]);
        let rate = row.rate().map(|rate| rate.to_string()).unwrap_or_default();
        let (tally, solved, tasks) = (row.summary.tally, row.summary.solved, row.summary.tasks);
        let (judged, errors) = (tally.counts.samples, tally.errors);
        format!("<tr><th>{model}<td>{rate}<td>{solved}/{tasks}<td>{judged}<td>{errors}</tr>")
    };
    format!(
        "<h2>{}</h2><table><tr><th>Model<th>Pass rate (95%)<th>Solved<th>Judged<th>Errors</tr>{}</table>",
        escaped(&name_of(benchmark)),
        rows_of(benchmark).iter().map(row).collect::<String>()
    )
}

fn escaped(text: &str) -> String {
    one_line(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
