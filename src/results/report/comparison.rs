//! Prints what `refgrade compare` found.

use anstyle::Style;
use serde_json::{Value, json};

use super::scores::cell;
use super::terminal::{BOLD, DIM, GREEN, RED, YELLOW, one_line, paint};
use super::{Reviewed, Sheet, TextTable};
use crate::base::text::{count, some_of};
use crate::results::stats::{Comparison, Counts, SIGNIFICANT, Shift, p_value};

const ROWS_SHOWN: usize = 30;

/// Each outcome's name in JSON, its heading, and its colour.
const OUTCOMES: [(Shift, &str, &str, Style); 8] = [
    (Shift::Broke, "broke", "Broke", RED),
    (Shift::Worse, "worse", "Worse", RED),
    (Shift::Fixed, "fixed", "Fixed", GREEN),
    (Shift::Better, "better", "Better", GREEN),
    (Shift::SuiteChanged, "suite_changed", "Suite changed, so left out of the test", YELLOW),
    (Shift::OnlyBefore, "only_a", "Only in", BOLD),
    (Shift::OnlyAfter, "only_b", "Only in", BOLD),
    (Shift::Unchanged, "unchanged", "Unchanged", DIM),
];

/// A comparison in one benchmark, with what its two sides are called.
pub struct Named {
    pub comparison: Comparison,
    /// Empty for problems that are in none.
    pub benchmark: String,
    /// The field of `--by`, and the value that these trials have.
    pub group: Option<(String, Option<String>)>,
    pub sides: [NamedSide; 2],
    /// Repairs and partial runs.
    pub left_out: u64,
    pub reviews: Vec<Reviewed>,
}

pub struct NamedSide {
    /// `label`, `model` or `date`.
    pub kind: &'static str,
    pub name: String,
    pub models: Vec<String>,
    pub undated: u64,
}

impl Named {
    /// Each of these is paired with itself. With none, one model is set against another.
    fn shared_models(&self) -> Vec<&String> {
        self.sides[0].models.iter().filter(|it| self.sides[1].models.contains(it)).collect()
    }

    fn names(&self) -> [String; 2] {
        let is_plain = self.sides[0].name != self.sides[1].name;
        self.sides.each_ref().map(|NamedSide { kind, name, models, .. }| {
            let mut shown = if is_plain { name.clone() } else { format!("{kind}:{name}") };
            if *kind != "model" && self.shared_models().is_empty() {
                shown += &format!(" ({})", models.join(", "));
            }
            one_line(&shown).into_owned()
        })
    }

    /// The benchmark and the group, ready to go before a title.
    fn scope(&self) -> String {
        let benchmark = Some(self.benchmark.clone()).filter(|name| !name.is_empty());
        let group = self.group.as_ref().map(|(field, value)| match value {
            Some(value) => format!("{field} {value}"),
            None => format!("no {field}"),
        });
        let parts: Vec<String> = benchmark.into_iter().chain(group).collect();
        if parts.is_empty() { String::new() } else { format!("{}: ", one_line(&parts.join(", "))) }
    }

    /// With `lists`, a sheet for each kind of change; then one that sums up.
    pub fn sheets(&self, lists: bool, show_all: bool) -> Vec<Sheet> {
        let listed = OUTCOMES.iter().filter(|(outcome, ..)| {
            lists
                && (show_all || *outcome != Shift::Unchanged)
                && self.comparison.count(*outcome) > 0
        });
        let mut sheets: Vec<Sheet> = listed
            .map(|&(outcome, _, title, style)| self.list(outcome, title, style, show_all))
            .collect();
        let tally =
            OUTCOMES.iter().map(|(outcome, name, ..)| (self.comparison.count(*outcome), name));
        let [a, b] = self.names();
        let tally = tally.filter(|(count, _)| *count > 0).map(|(count, name)| match *name {
            "only_a" => format!("{count} only in {a}"),
            "only_b" => format!("{count} only in {b}"),
            "suite_changed" => format!("{count} under a changed suite"),
            name => format!("{count} {name}"),
        });
        let mut notes = self.remarks();
        notes.push(tally.collect::<Vec<_>>().join(", ") + ".");
        notes.push(paint(BOLD, self.sentence()));
        let title = format!("{}{a} against {b}", self.scope());
        sheets.push(Sheet { title, table: self.rates(), notes });
        sheets
    }

    fn list(&self, outcome: Shift, title: &str, style: Style, show_all: bool) -> Sheet {
        let ([a, b], all) = (self.names(), self.comparison.count(outcome));
        let mut table =
            TextTable::new(["problem", "case", "model", &format!(">{a}"), &format!(">{b}")]);
        let most = if show_all { all } else { ROWS_SHOWN };
        let rows = self.comparison.rows.iter().filter(|row| row.0 == outcome);
        for (_, unit, change) in rows.take(most) {
            let name = |name: Option<&String>| cell(name.map_or("", |name| name));
            let side = |it: Counts| if it.samples == 0 { String::new() } else { it.to_string() };
            let case = name(unit.case.as_ref().filter(|case| **case != unit.problem));
            let model = name(unit.model.as_ref());
            table.row([cell(&unit.problem), case, model, side(change.before), side(change.after)]);
        }
        let title = match outcome {
            Shift::OnlyBefore => format!("{title} {a}"),
            Shift::OnlyAfter => format!("{title} {b}"),
            _ => title.to_owned(),
        };
        let more = (all > most).then(|| format!("… {} more; --show-all lists them", all - most));
        let title = self.scope() + &paint(style, format!("{title} ({all})"));
        Sheet { title, table, notes: more.into_iter().collect() }
    }

    fn rates(&self) -> TextTable {
        let [kind, other] = self.sides.each_ref().map(|side| side.kind);
        let kind = if kind == other { kind.to_owned() } else { format!("{kind}, {other}") };
        let mut table = TextTable::new([&kind, ">tasks", ">samples", ">pass@1 (95% interval)"]);
        for (name, rate) in
            self.names().into_iter().zip(self.comparison.test.iter().flat_map(|it| it.rates))
        {
            table.row([name, rate.tasks.to_string(), rate.samples.to_string(), rate.to_string()]);
        }
        table
    }

    fn remarks(&self) -> Vec<String> {
        let Comparison { errors, set_aside, .. } = &self.comparison;
        let [a, b] = self.names();
        let left_out = [
            (errors[0], format!("in {a} for an error")),
            (errors[1], format!("in {b} for an error")),
            (self.left_out, "as repairs or partial runs".to_owned()),
            (*set_aside, "as judged by another suite than the one compared".to_owned()),
        ];
        let left_out = left_out.into_iter().filter(|(trials, _)| *trials > 0);
        let mut remarks = Vec::new();
        match &self.shared_models()[..] {
            [] => {}
            [only] => remarks.push(format!("The model is {only}.")),
            several => remarks.push(format!(
                "Each model is paired with itself, and the rates are their mean: {}.",
                some_of(several, 20)
            )),
        }
        for (side, name) in self.sides.iter().zip([&a, &b]) {
            let shared = self.shared_models();
            let alone: Vec<_> = side.models.iter().filter(|it| !shared.contains(it)).collect();
            if !shared.is_empty() && !alone.is_empty() {
                remarks.push(format!("Left out as only in {name}: {}.", some_of(&alone, 20)));
            }
            if side.kind == "date" && side.undated > 0 {
                let answers = count(side.undated, "undated answer");
                remarks.push(format!("{name} holds {answers}, by the day of first grading."));
            }
        }
        remarks.extend(left_out.map(|(n, why)| format!("Left out {why}: {}.", count(n, "trial"))));
        if self.comparison.count(Shift::SuiteChanged) > 0 {
            remarks
                .push("`refgrade regrade` judges stored answers under today's suite.".to_owned());
        }
        let remarks = remarks.iter().map(|remark| one_line(remark).into_owned());
        remarks.chain(Reviewed::notes(&self.reviews)).collect()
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

    /// A row for each pair, then one that sums up.
    pub fn rows(&self) -> Vec<Value> {
        let side = |it: Counts| {
            (it.samples > 0).then(|| json!({"passed": it.passed, "samples": it.samples}))
        };
        let mut lines = Vec::new();
        let test = self.comparison.test.as_ref();
        let whole = |at: usize| {
            let NamedSide { kind, name, models, undated } = &self.sides[at];
            json!({
                "kind": kind, "name": name, "rate": test.map(|t| t.rates[at]),
                "errors": self.comparison.errors[at], "models": models, "undated": undated,
            })
        };
        let benchmark = Some(&self.benchmark).filter(|name| !name.is_empty());
        let group = self.group.as_ref().and_then(|(_, value)| value.as_ref());
        let mut summary = json!({
            "kind": "summary",
            "benchmark": benchmark,
            "group": group,
            "a": whole(0),
            "b": whole(1),
            "difference": test.map(|test| test.rates[1].value - test.rates[0].value),
            "p": test.map(|test| test.p),
            "p_these_tasks": test.and_then(|test| test.p_these_tasks),
            "left_out": self.left_out + self.comparison.set_aside,
            "sentence": self.sentence(),
            "reviews": self.reviews,
        });
        for (outcome, kind, ..) in OUTCOMES {
            summary[kind] = self.comparison.count(outcome).into();
            for (_, unit, change) in self.comparison.rows.iter().filter(|row| row.0 == outcome) {
                let models =
                    self.sides.each_ref().map(|it| unit.model.as_ref().or(it.models.first()));
                lines.push(json!({
                    "kind": kind, "benchmark": benchmark, "group": group,
                    "problem": unit.problem, "case": unit.case, "model": unit.model,
                    "models": models, "a": side(change.before), "b": side(change.after),
                }));
            }
        }
        lines.push(summary);
        lines
    }
}
