//! Strips a reply of the mark-up that boards and coordinates come wrapped in.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::pattern;
use crate::reply::mark::labelled;
use crate::reply::reasoning::visible;

static REWRITES: LazyLock<[(Regex, &str); 9]> = LazyLock::new(|| {
    [
        (r"\\begin\{(?:array|tabular)\}\s*\{[^}]*\}|\\(?:begin|end)\{[^}]*\}|```[a-z]*", " "),
        (r"\\\\(?:\[[^\]]*\])?|<br ?/?>|</tr>", " ; "),
        (r"\\times\b|[×✕✖✗✘❌]", "x"),
        (r"\\(?:big)?circ\b|[○◯⭕]", "o"),
        (r"\\(?:to|rightarrow)\b", "→"),
        (r"\\(?:[hv]space\{[^}]*\}|[a-z]+|.)|</?[a-z]+>", " "),
        (r"[*`${}\u{fe0f}]", " "),
        (r"(\d)\.0+\b", "$1"),
        (r"[^\S\n]+", " "),
    ]
    .map(|(from, to)| (pattern(from), to))
});

/// The visible reply in small letters, with every cross as `x` and every nought as `o`.
pub fn plain(reply: &str) -> String {
    let text = labelled(&visible(reply)).to_lowercase();
    REWRITES.iter().fold(text, |text, (from, to)| from.replace_all(&text, *to).into_owned())
}
