//! `--format text`: the verdicts, the reasons, the rates, the gates, and one line to sum up.

use super::digest::{Digest, Group};
use super::terminal::{BOLD, DIM, RED, one_line, paint, painted};

pub fn render(digest: &Digest, gates: &[String]) -> String {
    let mut sections = Vec::new();
    sections.extend(digest.trial_table().map(|table| table.render_in_sections()));
    let (groups, left_out) = digest.groups();
    sections.extend(groups.into_iter().map(group));
    sections.extend(left_out.map(|sentence| paint(DIM, sentence) + "\n"));
    sections.extend(digest.model_table().map(|table| table.render()));
    if let Some((title, table, notes)) = digest.rates() {
        sections.push(format!("{}\n{}{}\n", paint(BOLD, title), table.render(), paint(DIM, notes)));
    }
    let heading = paint(RED.bold(), "gate failed:");
    sections.push(gates.iter().map(|gate| format!("{heading} {}\n", one_line(gate))).collect());
    sections.push(digest.summary(!gates.is_empty()) + "\n");
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn group(group: &Group) -> String {
    let (verdict, task) = (paint(BOLD, painted(group.verdict)), paint(BOLD, &group.task));
    let mut shown = format!("{} {verdict}  {task}{}\n", paint(DIM, "──"), group.size_remark());
    shown.extend(group.members().map(|member| format!("   {}\n", paint(DIM, member))));
    shown.extend(group.explanation.lines().map(|line| format!("   {line}\n")));
    shown
}
