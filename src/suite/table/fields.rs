//! What a table says beside its questions: its name, and its other columns.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::columns::Columns;
use super::rows::{Cell, Row};
use crate::base::Fields;
use crate::base::text::pattern;

/// A longer cell is a worked solution or a passage, and nothing to group by.
const LONGEST: usize = 200;

/// The file's name without its extensions or a shard's `-00000-of-00009`. The `.1` of `squad-v1.1.json` is none.
pub fn benchmark_of(path: &Path) -> String {
    const EXTENSIONS: &str = "gz zst csv tsv txt json jsonl ndjson yaml yml parquet xlsx xls ods";
    let is_extension = |end: &str| EXTENSIONS.split(' ').any(|it| it.eq_ignore_ascii_case(end));
    let whole = path.file_name().unwrap_or_default().to_string_lossy();
    let mut name = &*whole;
    while let Some((stem, _)) =
        name.rsplit_once('.').filter(|(stem, end)| !stem.is_empty() && is_extension(end))
    {
        name = stem;
    }
    static SHARD: LazyLock<Regex> = LazyLock::new(|| pattern(r"-\d{5}-of-\d{5}$"));
    SHARD.replace(name, "").into_owned()
}

/// The cells that are no part of the question. A map's are named like `metadata.level`.
pub fn of(row: &Row, columns: &Columns) -> Fields {
    let mut fields = Fields::new();
    // A question's type of answer is worth grouping by, too.
    let is_free = |name: &str| columns.role(name).is_none_or(|role| role == "answer_type");
    for (name, cell) in row.cells.iter().filter(|(name, _)| !name.is_empty() && is_free(name)) {
        cell.iter().for_each(|cell| add(&mut fields, name.clone(), cell));
    }
    // Nor is a column within another, such as `reward_model.ground_truth`.
    fields.retain(|name, _| is_free(name));
    fields
}

fn add(fields: &mut Fields, name: String, cell: &Cell) {
    if let Cell::Map(members) = cell {
        return members.iter().for_each(|(key, cell)| add(fields, format!("{name}.{key}"), cell));
    }
    let text = cell.text();
    if (1..=LONGEST).contains(&text.chars().count()) {
        fields.insert(name, text);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_named_without_its_extensions() {
        for (file, name) in
            [("a/gsm8k.JSONL.gz", "gsm8k"), ("squad-v1.1.json", "squad-v1.1"), (".csv", ".csv")]
        {
            assert_eq!(benchmark_of(Path::new(file)), name);
        }
    }
}
