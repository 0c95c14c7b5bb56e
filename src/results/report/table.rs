//! Columns of text that line up, whatever colours and scripts are in them.

use unicode_width::UnicodeWidthStr;

use super::terminal::{BOLD, DIM, paint, plain};

/// Cells may be painted; text from outside goes through `one_line` first.
/// A column in which every cell is empty is left out.
pub struct Table {
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A heading that starts with `>` aligns its column to the right.
    pub fn new(headings: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { headings: headings.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<String>>) {
        let mut cells: Vec<String> = cells.into_iter().map(Into::into).collect();
        cells.resize(self.headings.len(), String::new());
        self.rows.push(cells);
    }

    /// The index, heading and right alignment of each column that has something in it.
    pub(super) fn columns(&self) -> impl Iterator<Item = (usize, &str, bool)> {
        let columns = self.headings.iter().enumerate();
        columns
            .filter(|(at, _)| self.rows.iter().any(|row| !plain(&row[*at]).is_empty()))
            .map(|(at, name)| (at, name.strip_prefix('>').unwrap_or(name), name.starts_with('>')))
    }

    pub(super) fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }

    /// Like [`Self::render`], but narrower: where runs of rows share their first cell, it becomes
    /// a heading above them.
    pub fn render_in_sections(&self) -> String {
        let runs = || self.rows.chunk_by(|a, b| a.first() == b.first());
        if self.headings.len() < 2 || runs().count() * 3 > self.rows.len() {
            return self.render();
        }
        let mut rest = Self::new(&self.headings[1..]);
        self.rows.iter().for_each(|row| rest.row(&row[1..]));
        let rest = rest.render();
        let mut lines = rest.lines().map(|line| format!("  {line}\n"));
        let mut shown = lines.next().unwrap_or_default();
        for run in runs() {
            shown += &(paint(BOLD, &run[0][0]) + "\n");
            shown.extend(lines.by_ref().take(run.len()));
        }
        shown
    }

    /// Lines for a terminal, each ended. Empty if there are no rows.
    pub fn render(&self) -> String {
        if self.rows.is_empty() {
            return String::new();
        }
        let mut lines = vec![String::new(); self.rows.len() + 1];
        for (at, heading, right) in self.columns() {
            let heading = paint(DIM, heading);
            let cells = || [&heading].into_iter().chain(self.rows.iter().map(|row| &row[at]));
            let widths: Vec<usize> = cells().map(|cell| plain(cell).width()).collect();
            let widest = widths.iter().copied().max().unwrap_or(0);
            for ((line, cell), width) in lines.iter_mut().zip(cells()).zip(widths) {
                let (cell, gap) = (if width == 0 { "" } else { cell }, " ".repeat(widest - width));
                line.extend(if right { [&gap, cell, "  "] } else { [cell, &gap, "  "] });
            }
        }
        lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_and_empty_ones_go() {
        let mut table = Table::new(["model", "date", ">n"]);
        table.row([paint(DIM, "模型模"), String::new(), "7".to_owned()]);
        table.row(["b", "", "123"]);
        assert_eq!(plain(&table.render()), "model     n\n模型模    7\nb       123\n");
    }
}
