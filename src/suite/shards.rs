//! The files of a dataset that comes in several, as a hub's do.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use super::table::benchmark_of;
use crate::base::text::pattern;
use crate::input::{self, encoding};

const EXTENSIONS: [&str; 8] = ["jsonl", "ndjson", "json", "parquet", "csv", "tsv", "xlsx", "xlsm"];

/// What hubs keep beside the data.
const METADATA: [&str; 4] = ["dataset_info", "dataset_infos", "dataset_dict", "state"];

/// Files whose rows are one sequence, such as `test.jsonl` and `test2.jsonl`.
pub struct Split {
    /// Its path within the folder, less the shards' numbers.
    pub name: String,
    pub files: Vec<PathBuf>,
}

/// The files of rows in a folder and in those within it.
pub fn within(folder: &Path) -> Vec<PathBuf> {
    let walk =
        WalkDir::new(folder).min_depth(1).max_depth(3).follow_links(true).sort_by_file_name();
    let entries = walk.into_iter().filter_entry(|entry| !input::is_stray(entry.path()));
    // A link to a file that was never downloaded is kept, to be reported.
    let paths = entries.filter_map(|entry| match entry {
        Ok(entry) => Some(entry.into_path()),
        Err(error) => error.path().map(Path::to_owned),
    });
    let holds_rows = |path: &PathBuf| {
        let (stem, extension) = input::split_name(path);
        EXTENSIONS.contains(&&*extension) && !METADATA.contains(&&*stem) && !path.is_dir()
    };
    paths.filter(holds_rows).collect()
}

/// Groups files, each group in the order of its shards, whatever order they were given in.
pub fn splits(files: Vec<PathBuf>) -> Vec<Split> {
    static SHARD: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(.*?)(?:[-_.]?(\d+)(?:-of-(\d+)(?:-[0-9a-f]+)?)?)?$"));
    let mut top = files.first().cloned().unwrap_or_default();
    while files.iter().any(|file| !file.starts_with(&top) || *file == top) && top.pop() {}
    let mut splits: BTreeMap<String, Vec<(u64, Option<usize>, PathBuf)>> = BTreeMap::new();
    for file in files {
        let (stem, _) = input::split_name(&file);
        let parts = SHARD.captures(&stem);
        let part = |at| parts.as_ref().and_then(|parts| parts.get(at)).map(|it| it.as_str());
        // `aime2024` and `aime2025` are two datasets.
        let number = part(2)
            .filter(|number| part(3).is_some() || number.len() < 3 || number.starts_with('0'));
        let name = number.and(part(1)).map_or_else(|| benchmark_of(&file), str::to_owned);
        let name = file.strip_prefix(&top).unwrap_or(&file).with_file_name(name);
        let number = number.and_then(|number| number.parse().ok()).unwrap_or(0);
        let count = part(3).and_then(|count| count.parse().ok());
        splits.entry(name.to_string_lossy().into()).or_default().push((number, count, file));
    }
    let split = |(name, mut shards): (String, Vec<(u64, Option<usize>, PathBuf)>)| {
        shards.sort();
        shards.dedup();
        if let Some((_, Some(count), file)) = shards.first().filter(|it| it.1 > Some(shards.len()))
        {
            encoding::warn(&format!(
                "{}: {} of its {count} shards are read, and rows without ids are numbered through those",
                file.display(),
                shards.len()
            ));
        }
        Split { name, files: shards.into_iter().map(|(.., file)| file).collect() }
    };
    splits.into_iter().map(split).collect()
}

/// What a dataset in this folder is called. A hub keeps its files in `data`, and its cache in
/// `datasets--OWNER--NAME/snapshots/COMMIT`.
pub fn name_of(folder: &Path) -> Option<String> {
    let folder = folder.canonicalize().ok()?;
    let mut names = folder.iter().rev().map(|name| name.to_string_lossy());
    let cached = names
        .clone()
        .find_map(|name| Some(name.strip_prefix("datasets--")?.rsplit("--").next()?.to_owned()));
    cached.or_else(|| names.find(|name| name != "data").map(String::from))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_are_grouped_and_put_in_order() {
        let files = "d/test10.jsonl d/test.jsonl d/test2.jsonl d/x/train-00001-of-00002.parquet \
                     d/x/train-00000-of-00002-9f3a.parquet d/aime2024.csv d/aime2025.csv";
        let found = splits(files.split_whitespace().map(PathBuf::from).collect());
        let shown = found.iter().map(|split| {
            let files = split.files.iter().map(|file| input::split_name(file).0);
            format!("{}: {}", split.name, files.collect::<Vec<_>>().join(" "))
        });
        assert_eq!(
            shown.collect::<Vec<_>>(),
            [
                "aime2024: aime2024",
                "aime2025: aime2025",
                "test: test test2 test10",
                "x/train: train-00000-of-00002-9f3a train-00001-of-00002"
            ]
        );
    }
}
