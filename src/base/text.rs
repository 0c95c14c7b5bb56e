//! Small helpers for reading text, and for the sentences that findings and errors are made of.

use regex::Regex;

/// Compiles a pattern that is written in the source.
#[expect(clippy::expect_used, reason = "each pattern is a constant that the tests compile")]
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// "1 case", "2 cases".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// At most `most` characters of `text`, with an ellipsis where it was cut.
pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// With a capital, and a full stop unless it ends in a drawing or a quotation of several lines.
pub fn sentence(text: impl AsRef<str>) -> String {
    let text = text.as_ref();
    let mut letters = text.chars();
    let first = letters.next().map(|first| first.to_ascii_uppercase());
    let open = !text.contains('\n') && !text.ends_with(['.', '!', '?', '…']);
    first.into_iter().chain(letters).chain(open.then_some('.')).collect()
}

/// macOS stores accents in folder names decomposed, and files spell them composed.
pub fn loosely(name: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    name.trim().nfc().flat_map(char::to_lowercase).collect()
}

/// A sort key under which `Task/2` comes before `Task/10`, wherever the numbers stand.
pub fn natural(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let length = |run: &[u8]| if run[0].is_ascii_digit() { run.len() } else { usize::MAX };
    runs.map(|run| (length(run), run.to_vec())).collect()
}

/// The first few names, and how many more there are.
pub fn some_of(names: &[impl AsRef<str>], most: usize) -> String {
    let first: Vec<&str> = names.iter().take(most).map(AsRef::as_ref).collect();
    match names.len() - first.len() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// JSON is YAML, once the characters that YAML refuses or takes for line ends are escaped.
pub fn as_yaml(value: impl Into<serde_json::Value>) -> String {
    let escaped = |c| match u32::from(c) {
        code @ (0x7f..=0x9f | 0x2028 | 0x2029 | 0xfeff | 0xfffe | 0xffff) => {
            format!("\\u{code:04x}")
        }
        _ => String::from(c),
    };
    value.into().to_string().chars().map(escaped).collect()
}
