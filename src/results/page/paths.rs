//! Keeps the folders of the author's machine out of a page that is made to be shared.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::pattern;
use crate::results::report::terminal::one_line;

const SEPARATORS: [char; 2] = ['/', '\\'];

/// The folders of an absolute path, after what may stand before one. A folder's name may have
/// spaces, but not at its ends, so `/a/b and /c/d` is two paths.
static FOLDERS: LazyLock<Regex> = LazyLock::new(|| {
    let word = r#"[^\s/\\"'`:,;()<>]+"#;
    let start = r#"(^|[\s"'`“=(\[{,;:<]|file://)(?:/|~/|[A-Za-z]:[\\/]+|\\\\)"#;
    pattern(&format!(r"{start}(?:{word}(?: {word}){{0,3}}[/\\]+)+"))
});

/// `text` with each absolute path cut down to its last part.
pub fn without_folders(text: &str) -> Cow<'_, str> {
    if text.contains(SEPARATORS) { FOLDERS.replace_all(text, "$1…/") } else { text.into() }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(SEPARATORS).next().unwrap_or(path)
}

/// Names as the page shows them. Those that are paths, as a local model's often is, keep as many of
/// their last parts as tell them from all the others.
pub fn shown_apart(names: &[&str]) -> Vec<String> {
    let is_path = |name: &str| FOLDERS.find(name).is_some_and(|found| found.start() == 0);
    let tail = |name: &str, parts: usize| {
        let mut starts = name.trim_end_matches(SEPARATORS).rmatch_indices(SEPARATORS);
        starts.nth(parts - 1).map_or(name.to_owned(), |(at, _)| format!("…{}", &name[at..]))
    };
    let mut shown: Vec<String> = names.iter().map(|&name| name.to_owned()).collect();
    let mut unsettled: Vec<usize> = (0..names.len()).filter(|&at| is_path(names[at])).collect();
    let mut parts = 0;
    while !unsettled.is_empty() {
        parts += 1;
        let mut uses = HashMap::<String, usize>::new();
        for &at in &unsettled {
            shown[at] = tail(names[at], parts);
            *uses.entry(shown[at].clone()).or_default() += 1;
        }
        unsettled.retain(|&at| uses[&shown[at]] > 1 && shown[at] != names[at]);
    }
    shown.iter().map(|name| one_line(name).into_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_absolute_paths_lose_their_folders() {
        for (text, shown) in [
            ("File \"/home/ada/My Evals/oracle.py\", line 3", "File \"…/oracle.py\", line 3"),
            ("/srv/a/b.py and /opt/c/d.py failed", "…/b.py and …/d.py failed"),
            ("PATH=/opt/a/bin:/home/ada/bin", "PATH=…/bin:…/bin"),
            (r"read C:\Users\ada\run.jsonl", "read …/run.jsonl"),
            ("HumanEval/0 gives 1/2/3, a / b / c and https://example.org/a/b", ""),
        ] {
            assert_eq!(without_folders(text), if shown.is_empty() { text } else { shown });
        }
    }

    #[test]
    fn names_that_are_paths_stay_distinct() {
        let names = ["/home/ada/sft/final", "/home/ada/rl/final", "/home/ada/base/", "org/model"];
        assert_eq!(shown_apart(&names), ["…/sft/final", "…/rl/final", "…/base/", "org/model"]);
    }
}
