//! Tables to publish, in each format that `leaderboard` and `compare` print.

use serde::Serialize;
use serde_json::{Map, Value};

use super::terminal::{BOLD, DIM, one_line, paint, plain};
use super::{Stdout, TextTable, csv, markdown};
use crate::base::text::{clip, count};
use crate::base::{Fault, Fingerprint, Review, short_key};

#[derive(clap::ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SheetFormat {
    #[default]
    Text,
    Jsonl,
    Csv,
    Markdown,
    Latex,
}

/// A table with what a reader must know about it.
pub struct Sheet {
    pub title: String,
    pub table: TextTable,
    pub notes: Vec<String>,
}

impl SheetFormat {
    /// Formats for programs print `rows`, and those for people `sheets`.
    pub fn print(
        self,
        rows: impl FnOnce() -> Vec<Value>,
        sheets: impl FnOnce() -> Vec<Sheet>,
    ) -> Result<(), Fault> {
        let render = match self {
            Self::Jsonl => {
                let mut out = Stdout::default();
                rows().iter().try_for_each(|row| out.line(&row.to_string()))?;
                return out.flush();
            }
            Self::Csv => return Stdout::print(&as_csv(rows())),
            Self::Text => Sheet::text,
            Self::Markdown => Sheet::markdown,
            Self::Latex => Sheet::latex,
        };
        Stdout::show(&sheets().iter().map(render).collect::<Vec<_>>().join("\n"))
    }
}

impl Sheet {
    fn text(&self) -> String {
        let notes = self.notes.iter().map(|note| match plain(note) == *note {
            true => paint(DIM, note) + "\n",
            false => format!("{note}\n"),
        });
        format!("{}\n{}{}", paint(BOLD, &self.title), self.table.render(), String::from_iter(notes))
    }

    fn markdown(&self) -> String {
        let words = |text: &String| markdown::escape(&plain(text));
        let blocks = [format!("### {}", words(&self.title)), markdown::table(&self.table)];
        let blocks = blocks.into_iter().chain(self.notes.iter().map(words));
        blocks.filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
    }

    fn latex(&self) -> String {
        let columns: Vec<_> = self.table.columns().collect();
        let line = |cells: Vec<&str>| {
            cells.into_iter().map(latex).collect::<Vec<_>>().join(" & ") + r" \\"
        };
        let mut lines = [r"% Needs \usepackage{booktabs}", r"\begin{table}[htbp]", r"\centering"]
            .map(String::from)
            .to_vec();
        let caption: Vec<String> = self.notes.iter().map(|note| latex(note)).collect();
        let caption = format!("{}. {}", latex(&self.title), caption.join(" "));
        lines.push(format!(r"\caption{{{}}}", caption.trim_end()));
        if !columns.is_empty() {
            let sides = columns.iter().map(|&(.., right)| if right { 'r' } else { 'l' });
            lines.push(format!(r"\begin{{tabular}}{{{}}}", String::from_iter(sides)));
            let headings = line(columns.iter().map(|(_, heading, _)| *heading).collect());
            lines.extend([r"\toprule".into(), headings, r"\midrule".into()]);
            for row in &self.table.rows {
                lines.push(line(columns.iter().map(|(at, ..)| row[*at].as_str()).collect()));
            }
            lines.extend([r"\bottomrule", r"\end{tabular}"].map(String::from));
        }
        lines.join("\n") + "\n\\end{table}\n"
    }
}

fn latex(text: &str) -> String {
    let mut escaped = String::new();
    for c in plain(text).chars() {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            // At the start of a row they would be taken for an argument of the line end before it.
            '[' | '*' => escaped.extend(['{', c, '}']),
            '<' | '>' | '|' => escaped.extend(['$', c, '$']),
            '\\' => escaped += r"\textbackslash{}",
            '~' => escaped += r"\textasciitilde{}",
            '^' => escaped += r"\textasciicircum{}",
            '–' => escaped += "--",
            '…' => escaped += r"\dots{}",
            '†' => escaped += r"$\dagger$",
            _ => escaped.push(c),
        }
    }
    escaped
}

/// A column for each field of any row. An object's fields become columns like `a_passed`.
fn as_csv(rows: Vec<Value>) -> Vec<u8> {
    fn flatten(name: String, value: Value, cells: &mut Map<String, Value>) {
        match value {
            Value::Object(members) => members.into_iter().for_each(|(key, value)| {
                flatten(if name.is_empty() { key } else { format!("{name}_{key}") }, value, cells);
            }),
            _ => _ = cells.insert(name, value),
        }
    }
    fn text(value: &Value) -> String {
        match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join("; "),
            _ => value.to_string(),
        }
    }
    let (mut columns, mut flat) = (Map::new(), Vec::new());
    for row in rows {
        let mut cells = Map::new();
        flatten(String::new(), row, &mut cells);
        columns.extend(cells.keys().map(|name| (name.clone(), Value::Null)));
        flat.push(cells);
    }
    // Where an object is null, its fields are just empty.
    let is_object = |name: &String| {
        flat.iter().all(|cells| cells.get(name).is_none_or(Value::is_null))
            && columns.keys().any(|other| other.starts_with(&format!("{name}_")))
    };
    let names: Vec<&String> = columns.keys().filter(|name| !is_object(name)).collect();
    let mut bytes =
        names.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(",").into_bytes();
    for cells in &flat {
        bytes.push(b'\n');
        csv::write_row(
            &mut bytes,
            names.iter().map(|name| cells.get(*name).map(text).unwrap_or_default()),
        );
    }
    bytes.extend((!flat.is_empty()).then_some(b'\n'));
    bytes
}

/// A verdict in a figure that a person gave.
#[derive(Clone, Serialize)]
pub struct Reviewed {
    pub trial: Fingerprint,
    pub problem: String,
    pub model: String,
    #[serde(flatten)]
    pub review: Review,
}

impl Reviewed {
    /// A sentence for each of the first few.
    pub fn notes(all: &[Self]) -> Vec<String> {
        const NAMED: usize = 20;
        let sentence = |Self { trial, problem, model, review }: &Self| {
            let Review { verdict, computed, why } = review;
            let (trial, why) = (short_key(*trial), clip(why, 300));
            let what = format!("{model} on {problem} (trial {trial})");
            one_line(&format!("† Reviewed: {what} is {verdict}, computed as {computed}: {why}"))
                .into_owned()
        };
        let more = Some(all.len().saturating_sub(NAMED)).filter(|more| *more > 0);
        let more = more.map(|more| format!("† --format jsonl has {}.", count(more, "more review")));
        all.iter().take(NAMED).map(sentence).chain(more).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_name_cannot_make_latex() {
        assert_eq!(latex(r"[a_1] 5% \x{}"), r"{[}a\_1] 5\% \textbackslash{}x\{\}");
    }

    #[test]
    fn csv_has_a_column_for_each_field_of_any_row() {
        let rows =
            [json!({"m": "=x", "a": null}), json!({"m": "y", "a": {"n": 2}, "l": ["p", "q"]})];
        let text = String::from_utf8(as_csv(rows.to_vec())).unwrap();
        assert_eq!(text, "m,a_n,l\n\"'=x\",\"\",\"\"\n\"y\",2,\"p; q\"\n");
    }
}
