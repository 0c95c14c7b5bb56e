//! `--format markdown`: a summary for a pull request or a CI job's page.
//!
//! A model's words appear only inside code fences, and names only escaped.

use super::TextTable;
use super::digest::{Digest, Group};
use super::terminal::{one_line, plain};

pub fn render(digest: &Digest, gates: &[String]) -> String {
    let summary = plain(&digest.summary(!gates.is_empty()));
    let mut blocks = vec!["## refgrade".to_owned(), format!("**{summary}**")];
    if !gates.is_empty() {
        let items: Vec<_> = gates.iter().map(|gate| format!("- {}", escape(gate))).collect();
        blocks.extend(["### Failed gates".to_owned(), items.join("\n")]);
    }
    if let Some((title, rates, notes)) = digest.rates() {
        blocks.extend([format!("### {}", escape(&title)), table(&rates), notes]);
    }
    let verdicts = [digest.model_table(), digest.trial_table()].into_iter().flatten();
    let verdicts: Vec<String> = verdicts.map(|t| table(&t)).filter(|t| !t.is_empty()).collect();
    let (groups, left_out) = digest.groups();
    let findings = groups.into_iter().map(group).chain(left_out).collect();
    for (heading, section) in [("### Verdicts", verdicts), ("### Findings", findings)] {
        if !section.is_empty() {
            blocks.push(heading.to_owned());
            blocks.extend(section);
        }
    }
    blocks.join("\n\n") + "\n"
}

fn group(group: &Group) -> String {
    let members: String = group.members().map(|member| member + "\n").collect();
    let body = members + &plain(&group.explanation);
    let longest = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((longest + 1).max(3));
    let (verdict, task, size) = (group.verdict, escape(&group.task), group.size_remark());
    format!("**{verdict}** {task}{size}\n\n{fence}text\n{body}{fence}")
}

pub(super) fn table(table: &TextTable) -> String {
    let columns: Vec<_> = table.columns().collect();
    if columns.is_empty() {
        return String::new();
    }
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let rule = |right| if right { "--:" } else { "---" }.to_owned();
    // A heading may be a name from outside. Ours, such as `pass@1`, mention nobody.
    let heading = |text: &str| match text.strip_prefix("pass@") {
        Some(rest) => format!("pass@{}", escape(rest)),
        None => escape(&plain(text)),
    };
    let mut lines = vec![
        line(columns.iter().map(|(_, text, _)| heading(text)).collect()),
        line(columns.iter().map(|&(.., right)| rule(right)).collect()),
    ];
    let cells =
        |row: &Vec<String>| columns.iter().map(|(at, ..)| escape(&plain(&row[*at]))).collect();
    lines.extend(table.rows.iter().map(|row| line(cells(row))));
    lines.join("\n")
}

pub(super) fn escape(text: &str) -> String {
    let chars: Vec<char> = one_line(text).chars().collect();
    let is_word = |at: usize| chars.get(at).is_some_and(|c| c.is_alphanumeric());
    let mut escaped = String::new();
    for (at, &c) in chars.iter().enumerate() {
        match c {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            // Inside a word an underscore marks nothing up.
            '_' if is_word(at.wrapping_sub(1)) && is_word(at + 1) => escaped.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => escaped.extend(['\\', c]),
            // GitHub links addresses and notifies @names even when escaped; a joiner stops it.
            '@' => escaped += "@&#8288;",
            ':' if chars.get(at + 1) == Some(&'/') => escaped += ":&#8288;",
            '.' if chars[..at].ends_with(&['w'; 3]) => escaped += "&#8288;.",
            _ => escaped.push(c),
        }
    }
    escaped
}
