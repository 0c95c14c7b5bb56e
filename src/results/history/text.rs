//! History for a terminal: models against dates.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use jiff::civil::Date;

use super::{History, Milestone, ModelRow, ProblemLog, Status, Summary, Totals, rows_of};
use crate::base::text::{count, some_of};
use crate::base::{Drift, Fault};
use crate::results::report::terminal::{BOLD, DIM, GREEN, RED, YELLOW, one_line, paint};
use crate::results::report::{Reviewed, TextTable};

/// Up to this many problems each get a table; more get a line each.
const TABLES: usize = 8;
/// Dates are gathered into longer periods until they fit in this many columns.
const COLUMNS: usize = 6;

/// Each benchmark by itself.
pub fn render(history: &History) -> Result<String, Fault> {
    let mut sections = Vec::new();
    for problems in history.benchmarks() {
        let benchmark = &problems[0].benchmark;
        if problems.len() <= TABLES {
            let alone = history.problems.iter().all(|problem| problem.id == problems[0].id);
            for problem in problems {
                sections.push(heading(history, problem) + &models(history, &problem.rows(), true));
                if alone && problem.tasks.len() > 1 {
                    sections.push(tasks(history, problem));
                }
            }
        } else {
            let name = (!benchmark.is_empty()).then(|| paint(BOLD, one_line(benchmark)) + "\n");
            sections.push(name.unwrap_or_default() + &problem_lines(history, problems));
        }
        if problems.len() > 1 {
            sections.push(overall(history, problems));
        }
        let reviews = history.reviews(benchmark, problems.iter().flat_map(ProblemLog::series))?;
        let reviews: String = Reviewed::notes(&reviews).into_iter().map(|it| it + "\n").collect();
        sections.extend(Some(reviews).filter(|reviews| !reviews.is_empty()));
    }
    if history.problems.iter().flat_map(|p| &p.tasks).any(|task| task.summary.mixed_suites) {
        sections.push(format!(
            "{} some answers were judged under different suites, so a difference between them may \
             not be the models'.\n`refgrade regrade` judges them all under today's cases.\n",
            paint(YELLOW, "suite changed:"),
        ));
    }
    Ok(sections.join("\n"))
}

/// Each model over the problems of one benchmark.
fn overall(history: &History, problems: &[ProblemLog]) -> String {
    let heading = match problems[0].benchmark.as_str() {
        "" if problems.len() == history.problems.len() => "All problems".to_owned(),
        "" => "All problems that are in no benchmark".to_owned(),
        benchmark => format!("All problems of {}", one_line(benchmark)),
    };
    let rows = rows_of(problems);
    let mut shown = format!("{}\n{}", paint(BOLD, heading), models(history, &rows, false));
    let tasks = || problems.iter().flat_map(|problem| &problem.tasks);
    let (shared, all) =
        (tasks().filter(|it| it.series.len() == rows.len()).count(), tasks().count());
    if shared < all {
        shown += &paint(
            DIM,
            format!(
                "Each rate is over the model's own tasks; all models tried {shared} of the {all}. \
             `refgrade leaderboard` ranks on shared ones.\n"
            ),
        );
    }
    shown
}

/// The date of an answer that states none is that of its first grading.
pub(super) fn dated(date: impl Display, undated: bool) -> String {
    if undated { format!("{date} (undated)") } else { date.to_string() }
}

fn heading(history: &History, problem: &ProblemLog) -> String {
    let summary = problem.summary();
    let mut line = format!("{}  {}", paint(BOLD, one_line(&problem.title())), status(&summary));
    if let Some(first) = summary.first_solved {
        let what = if summary.tasks > 1 { "its last task was " } else { "" };
        line += &format!("; {what}first solved {}", milestone(history, first, &summary));
    }
    line + "\n"
}

/// `of_problem`: the rows are those of one problem, and so have a status.
fn models(history: &History, rows: &[ModelRow<'_>], of_problem: bool) -> String {
    let by_date: Vec<ByDate> = rows.iter().map(tally_by_date).collect();
    let columns = |undated: bool| {
        let dates = by_date.iter().flat_map(|it| it[usize::from(undated)].keys()).copied();
        let periods = periods(dates.collect()).into_iter();
        periods.map(move |(name, period)| (dated(name, undated), (undated, period)))
    };
    let periods: Vec<_> = columns(false).chain(columns(true)).collect();
    let mut headings = vec!["model".to_owned()];
    headings.extend(periods.iter().map(|(name, _)| format!(">{name}")));
    headings
        .extend([">trials", ">pass rate (95%)", "first solved", "status", ""].map(String::from));
    let mut table = TextTable::new(headings);
    for (row, dates) in rows.iter().zip(by_date) {
        let mut cells = vec![one_line(&history.models[row.model]).into_owned()];
        for (_, (undated, period)) in &periods {
            let mut sum = Totals::default();
            dates[usize::from(*undated)].range(period.clone()).for_each(|(_, tally)| sum += *tally);
            cells.push(passes(&sum));
        }
        let summary = &row.summary;
        cells.push(summary.tally.trials().to_string());
        cells.push(row.rate().map(|rate| rate.to_string()).unwrap_or_default());
        let first = summary.first_solved.filter(|_| of_problem);
        cells.push(first.map(|first| dated(first.when.0, first.undated)).unwrap_or_default());
        cells.push(if of_problem { status(summary) } else { solved(summary) });
        let regressed = row.tasks.iter().filter(|(_, series)| series.summary.regressed > 0);
        let regressed = regressed.filter(|_| of_problem && summary.tasks > 1);
        cells.push(notes(summary, regressed.map(|(task, _)| task.title())));
        table.row(cells);
    }
    table.render()
}

/// Of the answers that state a date, and of the others.
type ByDate = [BTreeMap<Date, Totals>; 2];

fn tally_by_date(row: &ModelRow<'_>) -> ByDate {
    let mut dates = ByDate::default();
    for (_, series) in &row.tasks {
        for day in series.attempts.chunk_by(|a, b| (a.date, a.undated) == (b.date, b.undated)) {
            let tally = dates[usize::from(day[0].undated)].entry(day[0].date).or_default();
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

fn tasks(history: &History, problem: &ProblemLog) -> String {
    let mut table = summaries("task");
    for task in &problem.tasks {
        let regressed = task.series.iter().filter(|series| series.summary.regressed > 0);
        let regressed = regressed.map(|series| series.model);
        table.row(summary_row(history, task.title(), &task.summary, regressed));
    }
    table.render()
}

fn problem_lines(history: &History, problems: &[ProblemLog]) -> String {
    let mut table = summaries("problem");
    for problem in problems {
        let regressed = problem.series().filter(|series| series.summary.regressed > 0);
        let regressed: BTreeSet<usize> = regressed.map(|series| series.model).collect();
        table.row(summary_row(history, &problem.id, &problem.summary(), regressed));
    }
    table.render()
}

fn summaries(first: &str) -> TextTable {
    TextTable::new([first, ">passed", "first solved", "status", ""])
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
        summary.first_solved.map(|first| milestone(history, first, summary)).unwrap_or_default(),
        status(summary),
        notes(summary, regressed.into_iter().map(|model| history.models[model].as_str())),
    ]
}

fn passes(tally: &Totals) -> String {
    let counts = tally.counts;
    let style = match (counts.passed, counts.failed()) {
        (0, 0) => return paint(DIM, if tally.trials() == 0 { "·" } else { "0/0" }),
        (_, 0) => GREEN,
        (0, _) => RED,
        _ => YELLOW,
    };
    paint(style, format!("{}/{}", counts.passed, counts.samples))
}

fn milestone(history: &History, first: Milestone, summary: &Summary) -> String {
    let after = match first.failures {
        0 if summary.tally.counts.failed() == 0 => ", at the first try".to_owned(),
        // A failure may be of the same run, and so neither before nor after.
        0 => String::new(),
        failures => format!(", after {}", count(failures, "failure")),
    };
    let model = one_line(&history.models[first.model]);
    format!("{} by {model}{after}", dated(first.when.0, first.undated))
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
fn notes<'a>(summary: &Summary, regressed: impl Iterator<Item = &'a str>) -> String {
    let tally = &summary.tally;
    let mut notes = Vec::new();
    let names: Vec<_> = regressed.map(one_line).collect();
    if !names.is_empty() {
        notes.push(paint(RED, format!("regressed: {}", some_of(&names, 3))));
    }
    if tally.flipped > 0 {
        notes.push(paint(YELLOW, format!("suite changed {}", count(tally.flipped, "verdict"))));
    } else if summary.mixed_suites {
        notes.push(paint(YELLOW, "suite changed"));
    }
    notes.extend(summary.drift.contains(Drift::MACHINE).then(|| paint(YELLOW, "machine changed")));
    notes.extend(summary.drift.contains(Drift::RULES).then(|| paint(YELLOW, "refgrade changed")));
    if tally.reviewed > 0 {
        notes.push(paint(YELLOW, format!("† {} reviewed", tally.reviewed)));
    }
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
