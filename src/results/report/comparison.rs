//! Prints what `refgrade compare` found.

use anstyle::Style;
use serde_json::json;

use super::Table;
use super::scores::cell;
use super::terminal::{BOLD, DIM, GREEN, RED, YELLOW, paint};
use crate::base::text::count;
use crate::results::stats::{Comparison, Counts, Outcome, p_value};

const ROWS_SHOWN: usize = 30;
const SIGNIFICANT: f64 = 0.05;

/// Each outcome's name in JSON, its heading, and its colour.
const OUTCOMES: [(Outcome, &str, &str, Style); 8] = [
    (Outcome::Broke, "broke", "Broke", RED),
    (Outcome::Worse, "worse", "Worse", RED),
    (Outcome::Fixed, "fixed", "Fixed", GREEN),
    (Outcome::Better, "better", "Better", GREEN),
    (Outcome::SuiteChanged, "suite_changed", "Suite changed, so left out of the test", YELLOW),
    (Outcome::OnlyBefore, "only_a", "Only in", BOLD),
    (Outcome::OnlyAfter, "only_b", "Only in", BOLD),
    (Outcome::Unchanged, "unchanged", "Unchanged", DIM),
];

/// A comparison with what its two sides are called.
pub struct Named<'a> {
    pub comparison: &'a Comparison,
    /// As `("model", "gpt")`.
    pub sides: [(&'a str, &'a str); 2],
    /// Repairs and partial runs.
    pub left_out: u64,
}

impl Named<'_> {
    fn names(&self) -> [String; 2] {
        let is_plain = self.sides[0].1 != self.sides[1].1;
        self.sides
            .map(|(kind, name)| if is_plain { cell(name) } else { cell(&format!("{kind}:{name}")) })
    }

    pub fn text(&self, show_all: bool) -> String {
        let lists =
            OUTCOMES.iter().filter(|(outcome, ..)| show_all || *outcome != Outcome::Unchanged);
        let mut sections: Vec<String> = lists
            .map(|&(outcome, _, title, style)| self.list(outcome, title, style, show_all))
            .collect();
        sections.push(self.rates());
        sections.push(self.remarks().iter().map(|remark| paint(DIM, remark) + "\n").collect());
        let tally =
            OUTCOMES.iter().map(|(outcome, name, ..)| (self.comparison.count(*outcome), name));
        let [a, b] = self.names();
        let tally = tally.filter(|(count, _)| *count > 0).map(|(count, name)| match *name {
            "only_a" => format!("{count} only in {a}"),
            "only_b" => format!("{count} only in {b}"),
            "suite_changed" => format!("{count} under a changed suite"),
            name => format!("{count} {name}"),
        });
        let tally = tally.collect::<Vec<_>>().join(", ");
        sections.push(format!("{tally}\n{}\n", paint(BOLD, self.sentence())));
        sections.retain(|section| !section.is_empty());
        sections.join("\n")
    }

    fn list(&self, outcome: Outcome, title: &str, style: Style, show_all: bool) -> String {
        let ([a, b], all) = (self.names(), self.comparison.count(outcome));
        if all == 0 {
            return String::new();
        }
        let mut table =
            Table::new(["problem", "case", "model", &format!(">{a}"), &format!(">{b}")]);
        let most = if show_all { all } else { ROWS_SHOWN };
        let rows = self.comparison.rows.iter().filter(|row| row.0 == outcome);
        for (_, unit, change) in rows.take(most) {
            let name = |name: &Option<String>| cell(name.as_deref().unwrap_or_default());
            let side = |it: Counts| if it.samples == 0 { String::new() } else { it.to_string() };
            let (case, model) = (name(&unit.case), name(&unit.model));
            table.row([cell(&unit.problem), case, model, side(change.before), side(change.after)]);
        }
        let title = match outcome {
            Outcome::OnlyBefore => format!("{title} {a}"),
            Outcome::OnlyAfter => format!("{title} {b}"),
            _ => title.to_owned(),
        };
        let mut shown = format!("{} ({all})\n", paint(style.bold(), title));
        shown.extend(table.render().lines().map(|line| format!("  {line}\n")));
        if all > most {
            shown += &paint(DIM, format!("  … {} more; --show-all lists them\n", all - most));
        }
        shown
    }

    fn rates(&self) -> String {
        let Some(test) = &self.comparison.test else { return String::new() };
        let [(kind, _), (other, _)] = self.sides;
        let kind = if kind == other { kind.to_owned() } else { format!("{kind}, {other}") };
        let mut table = Table::new([&kind, ">tasks", ">samples", ">pass@1 (95% interval)"]);
        for (name, rate) in self.names().into_iter().zip(test.rates) {
            table.row([name, rate.tasks.to_string(), rate.samples.to_string(), rate.to_string()]);
        }
        table.render()
    }

    fn remarks(&self) -> Vec<String> {
        let Comparison { errors, set_aside, .. } = self.comparison;
        let [a, b] = self.names();
        let left_out = [
            (errors[0], format!("in {a} for an error")),
            (errors[1], format!("in {b} for an error")),
            (self.left_out, "as repairs or partial runs".to_owned()),
            (*set_aside, "as judged by another suite than the one compared".to_owned()),
        ];
        let left_out = left_out.into_iter().filter(|(trials, _)| *trials > 0);
        let mut remarks: Vec<String> =
            left_out.map(|(n, why)| format!("Left out {why}: {}.", count(n, "trial"))).collect();
        if self.comparison.count(Outcome::SuiteChanged) > 0 {
            remarks
                .push("`refgrade regrade` judges stored answers under today's suite.".to_owned());
        }
        remarks
    }

    fn sentence(&self) -> String {
        let [a, b] = self.names();
        let Some(test) = &self.comparison.test else {
            return format!(
                "No task was judged by one suite in both {a} and {b}: nothing to test."
            );
        };
        let points = (test.rates[1].value - test.rates[0].value) * 100.0;
        let tasks = count(test.rates[0].tasks, "task");
        let fact = match points {
            _ if points.abs() < 1e-9 => format!("{b} scores the same as {a} on {tasks}"),
            ..0.0 => format!("{b} scores {:.1} points below {a} on {tasks}", -points),
            _ => format!("{b} scores {points:.1} points above {a} on {tasks}"),
        };
        let paired = format!("paired test, {}", p_value(test.p));
        match test.p_these_tasks {
            _ if test.p < SIGNIFICANT => {
                format!("{fact}. That is unlikely to be noise ({paired}).")
            }
            Some(p) if p < SIGNIFICANT => format!(
                "{fact}. On what was tried, the change is unlikely to be noise ({}), but it may not \
                 hold on other tasks ({paired}).",
                p_value(p)
            ),
            _ => format!("{fact}. That could be noise ({paired})."),
        }
    }

    /// A line for each pair, then one that sums up.
    pub fn json_lines(&self) -> Vec<String> {
        let side = |it: Counts| {
            (it.samples > 0).then(|| json!({"passed": it.passed, "samples": it.samples}))
        };
        let mut lines = Vec::new();
        let test = self.comparison.test.as_ref();
        let whole = |at: usize| {
            let ((kind, name), errors) = (self.sides[at], self.comparison.errors[at]);
            json!({"kind": kind, "name": name, "rate": test.map(|t| t.rates[at]), "errors": errors})
        };
        let mut summary = json!({
            "kind": "summary",
            "a": whole(0),
            "b": whole(1),
            "difference": test.map(|test| test.rates[1].value - test.rates[0].value),
            "p": test.map(|test| test.p),
            "p_these_tasks": test.and_then(|test| test.p_these_tasks),
            "left_out": self.left_out + self.comparison.set_aside,
            "sentence": self.sentence(),
        });
        for (outcome, kind, ..) in OUTCOMES {
            summary[kind] = self.comparison.count(outcome).into();
            for (_, unit, change) in self.comparison.rows.iter().filter(|row| row.0 == outcome) {
                let row = json!({
                    "kind": kind, "problem": unit.problem, "case": unit.case, "model": unit.model,
                    "a": side(change.before), "b": side(change.after),
                });
                lines.push(row.to_string());
            }
        }
        lines.push(summary.to_string());
        lines
    }
}
