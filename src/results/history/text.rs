//! History for a terminal: models against dates.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

use super::{History, Milestone, Problem, Row, Status, Summary, Tally};
use crate::base::text::count;
use crate::results::report::Table;
use crate::results::report::terminal::{BOLD, DIM, GREEN, RED, YELLOW, one_line, paint};

/// Up to this many problems each get a table; more get a line each.
const TABLES: usize = 8;
/// Dates are gathered into longer periods until they fit in this many columns.
const COLUMNS: usize = 6;

pub fn render(history: &History) -> String {
    let mut sections = Vec::new();
    if history.problems.len() <= TABLES {
        let alone = history.problems.iter().all(|problem| problem.id == history.problems[0].id);
        for problem in &history.problems {
            sections.push(heading(history, problem) + &models(history, &problem.rows(), true));
            if alone && problem.tasks.len() > 1 {
                sections.push(tasks(history, problem));
            }
        }
    } else {
        sections.push(problems(history));
    }
    if history.problems.len() > 1 {
        let heading = paint(BOLD, "All problems");
        sections.push(format!("{heading}\n{}", models(history, &history.rows(), false)));
    }
    if history.problems.iter().flat_map(|p| &p.tasks).any(|task| task.summary.mixed_suites) {
        sections.push(format!(
            "{} some answers were judged under different suites, so a difference between them may \
             not be the models'.\n`refgrade regrade` judges them all under today's cases.\n",
            paint(YELLOW, "suite changed:"),
        ));
    }
    sections.join("\n")
}

fn heading(history: &History, problem: &Problem) -> String {
    let summary = problem.summary();
    let mut line = format!("{}  {}", paint(BOLD, one_line(&problem.title())), status(&summary));
    if let Some(first) = summary.first_solved {
        let what = if summary.tasks > 1 { "its last task was " } else { "" };
        line += &format!("; {what}first solved {}", milestone(history, first));
    }
    line + "\n"
}

/// `of_problem`: the rows are those of one problem, and so have a status.
fn models(history: &History, rows: &[Row<'_>], of_problem: bool) -> String {
    let by_date: Vec<BTreeMap<Date, Tally>> = rows.iter().map(tally_by_date).collect();
    let periods = periods(by_date.iter().flat_map(BTreeMap::keys).copied().collect());
    let mut headings = vec!["model".to_owned()];
    headings.extend(periods.iter().map(|(name, _)| format!(">{name}")));
    headings
        .extend([">trials", ">pass rate (95%)", "first solved", "status", ""].map(String::from));
    let mut table = Table::new(headings);
    for (row, dates) in rows.iter().zip(by_date) {
        let mut cells = vec![one_line(&history.models[row.model]).into_owned()];
        for (_, period) in &periods {
            let mut sum = Tally::default();
            dates.range(period.clone()).for_each(|(_, tally)| sum += *tally);
            cells.push(passes(&sum));
        }
        let summary = &row.summary;
        cells.push(summary.tally.trials().to_string());
        cells.push(row.rate().map(|rate| rate.to_string()).unwrap_or_default());
        let first = summary.first_solved.filter(|_| of_problem);
        cells.push(first.map(|first| first.when.0.to_string()).unwrap_or_default());
        cells.push(if of_problem { status(summary) } else { solved(summary) });
        let regressed = row.tasks.iter().filter(|(_, series)| series.summary.regressed > 0);
        let regressed = regressed.filter(|_| of_problem && summary.tasks > 1);
        cells.push(notes(summary, regressed.map(|(task, _)| task.title())));
        table.row(cells);
    }
    table.render()
}

fn tally_by_date(row: &Row<'_>) -> BTreeMap<Date, Tally> {
    let mut dates: BTreeMap<Date, Tally> = BTreeMap::new();
    for (_, series) in &row.tasks {
        for day in series.attempts.chunk_by(|a, b| a.date == b.date) {
            let tally = dates.entry(day[0].date).or_default();
            day.iter().for_each(|attempt| tally.add(attempt));
        }
    }
    dates
}

/// The columns: days, months, quarters or years, whichever is the finest that fits.
fn periods(dates: BTreeSet<Date>) -> Vec<(String, std::ops::RangeInclusive<Date>)> {
    let grains: [fn(&Date) -> String; 4] = [
        |date| date.to_string(),
        |date| date.strftime("%Y-%m").to_string(),
        |date| format!("{} Q{}", date.year(), (date.month() + 2) / 3),
        |date| date.year().to_string(),
    ];
    let dates: Vec<Date> = dates.into_iter().collect();
    let mut columns = Vec::new();
    for name in grains {
        let groups = dates.chunk_by(|a, b| name(a) == name(b));
        columns = groups.map(|days| (name(&days[0]), days[0]..=days[days.len() - 1])).collect();
        if columns.len() <= COLUMNS {
            break;
        }
    }
    columns
}

fn tasks(history: &History, problem: &Problem) -> String {
    let mut table = summaries("task");
    for task in &problem.tasks {
        let regressed = task.series.iter().filter(|series| series.summary.regressed > 0);
        let regressed = regressed.map(|series| series.model);
        table.row(summary_row(history, task.title(), &task.summary, regressed));
    }
    table.render()
}

fn problems(history: &History) -> String {
    let mut table = summaries("problem");
    for problem in &history.problems {
        let regressed = problem.series().filter(|series| series.summary.regressed > 0);
        let regressed: BTreeSet<usize> = regressed.map(|series| series.model).collect();
        table.row(summary_row(history, &problem.title(), &problem.summary(), regressed));
    }
    table.render()
}

fn summaries(first: &str) -> Table {
    Table::new([first, ">passed", "first solved", "status", ""])
}

fn summary_row(
    history: &History,
    name: &str,
    summary: &Summary,
    regressed: impl IntoIterator<Item = usize>,
) -> [String; 5] {
    [
        one_line(name).into_owned(),
        passes(&summary.tally),
        summary.first_solved.map(|first| milestone(history, first)).unwrap_or_default(),
        status(summary),
        notes(summary, regressed.into_iter().map(|model| history.models[model].as_str())),
    ]
}

fn passes(tally: &Tally) -> String {
    let counts = tally.counts;
    let style = match (counts.passed, counts.failed()) {
        (0, 0) => return paint(DIM, if tally.trials() == 0 { "·" } else { "0/0" }),
        (_, 0) => GREEN,
        (0, _) => RED,
        _ => YELLOW,
    };
    paint(style, format!("{}/{}", counts.passed, counts.samples))
}

fn milestone(history: &History, first: Milestone) -> String {
    let after = match first.failures {
        0 => "at the first try".to_owned(),
        failures => format!("after {}", count(failures, "failure")),
    };
    format!("{} by {}, {after}", first.when.0, one_line(&history.models[first.model]))
}

fn status(summary: &Summary) -> String {
    let Some(status) = summary.status else { return paint(DIM, "not judged") };
    let style = match status {
        Status::Solved => GREEN,
        Status::Inconsistent => YELLOW,
        Status::Regressed => RED.bold(),
        Status::Unsolved => RED,
    };
    match summary.tasks {
        1 => paint(style, status.name()),
        _ => {
            format!("{} ({}/{} tasks)", paint(style, status.name()), summary.solved, summary.tasks)
        }
    }
}

fn solved(summary: &Summary) -> String {
    let solved = format!("solves {} of {}", summary.solved, count(summary.tasks, "task"));
    match summary.regressed {
        0 => solved,
        regressed => format!("{solved}, {}", paint(RED.bold(), format!("{regressed} regressed"))),
    }
}

/// All that the rates leave out, and the names of the first few models or tasks that regressed.
fn notes<'a>(summary: &Summary, mut regressed: impl Iterator<Item = &'a str>) -> String {
    let tally = &summary.tally;
    let mut notes = Vec::new();
    let names: Vec<_> = regressed.by_ref().take(3).map(one_line).collect();
    if !names.is_empty() {
        let more = Some(regressed.count()).filter(|&more| more > 0);
        let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
        notes.push(paint(RED, format!("regressed: {}{more}", names.join(", "))));
    }
    if tally.flipped > 0 {
        notes.push(paint(YELLOW, format!("suite changed {}", count(tally.flipped, "verdict"))));
    } else if summary.mixed_suites {
        notes.push(paint(YELLOW, "suite changed"));
    }
    notes.extend(summary.drift.machine.then(|| paint(YELLOW, "machine changed")));
    notes.extend(summary.drift.rules.then(|| paint(YELLOW, "refgrade changed")));
    if tally.errors > 0 {
        notes.push(count(tally.errors, "error"));
    }
    if tally.partial > 0 {
        notes.push(format!("{} partial", tally.partial));
    }
    match tally.mean_rounds() {
        Some(_) if tally.repaired == 1 => {
            notes.push(format!("repaired in {}", count(tally.rounds, "round")));
        }
        Some(mean) => notes.push(format!("{} repaired, in {mean:.1} rounds each", tally.repaired)),
        None if tally.repairs > 0 => notes.push(count(tally.repairs, "failed repair")),
        None => {}
    }
    if summary.cited && summary.tasks == 1 {
        notes.push(paint(DIM, "cited"));
    }
    notes.join("; ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_gathered_until_they_fit() {
        let names = |days: i64, step: i64| {
            let first = jiff::civil::date(2024, 1, 1);
            let dates = (0..days).map(|day| first + jiff::Span::new().days(day * step));
            periods(dates.collect()).into_iter().map(|(name, _)| name).collect::<Vec<_>>()
        };
        assert_eq!(names(2, 1), ["2024-01-01", "2024-01-02"]);
        assert_eq!(names(40, 1), ["2024-01", "2024-02"]);
        assert_eq!(names(8, 31), ["2024 Q1", "2024 Q2", "2024 Q3"]);
        assert_eq!(names(24, 31), ["2024", "2025"]);
    }
}
