//! Finds the spans that a reply itself marks as its answer: boxes, tags and labels.
//!
//! It takes one pass, and says nothing of what a span holds or whether the reply means it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    /// `\boxed{49}`
    Box,
    /// `<answer>49</answer>`
    Tag,
    /// `Answer: 49`, `the answer is 49`, `#### 49`, `答案是49`
    Label,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub sign: Sign,
    /// In bytes, with the sign itself.
    pub whole: Range<usize>,
    /// What is marked. A label marks the rest of its line, or else the next line with anything
    /// on it, up to the next label.
    pub inside: Range<usize>,
    /// False for a box or a tag that is left open.
    pub is_closed: bool,
}

/// One alternative a line. Word boundaries are ASCII ones, which the fast engine can follow.
const SIGNS: &str = r#"(?xim)
    \\(?:boxed|fbox|framebox)\ *\{
  | </?(?:final_?answer|answer|ans|final|result)> | \[/?answer\] | <\|(?:begin|end)_of_box\|>
  | ^[\#*\ ]*(?:(?:final\ )?answer|final\ result)[*\ \r]*\n
  | (?:^\ *|\ )\#\#\#\#\  | ^\ *(?-i:A:)
  | (?-u:\b)(?:answer|final\ result|(?:correct|right|best)\ (?:option|choice)(?:\ letter)?)
    (?:\ (?:to|for)\ [a-z\ ]{1,40}?|\ \([a-z\ ]{1,20}\))??[*_"'}\]\ ]*
    (?:[:：=]|\ (?:is|are|(?:would|should|will|must)\ be)(?-u:\b))
  | (?-u:\b)(?:respuesta|resposta|réponse|antwort|(?:alternativa|opción|opção)\ correc?ta)
    (?:\ (?:correc?t[ae]|finale?))?[*\ \u{a0}]*(?::|\ (?:es|é|est|ist|lautet)[\ :])
  | ответ[*\ ]*[:—–-]
  | 答案[*\ ]*(?:】|[:：]|(?:应该|应)?(?:是|为|為|选)) | 故选 | 答[:：]
  | (?:答え|正解|解答|回答)[*\ ]*[は:：]
  | (?:정답|답)[*\ ]*[은:]
"#;

/// In the order of their starts. A mark may lie inside a tag or a label, but none inside a box.
pub fn marks(text: &str) -> Vec<Mark> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern(SIGNS));
    let mut marks: Vec<Mark> = Vec::new();
    let (mut open_tag, mut label) = (None::<usize>, None::<usize>);
    let (mut box_end, mut line_end) = (0, 0);
    let lists_options = std::cell::LazyCell::new(|| text.contains("\nB:"));
    for found in PATTERN.find_iter(text) {
        let (start, end, written) = (found.start(), found.end(), found.as_str().trim_start());
        if start < box_end {
            continue;
        }
        let mark = |sign, inside: Range<usize>, is_closed| {
            let whole = start..inside.end + usize::from(sign == Sign::Box && is_closed);
            Mark { sign, whole, inside, is_closed }
        };
        if written.starts_with('\\') {
            let (length, is_closed) = group(&text[end..]);
            box_end = end + length;
            marks.push(mark(Sign::Box, end..box_end, is_closed));
        } else if written.starts_with(['<', '[']) {
            let closes = written.contains('/') || written.starts_with("<|end");
            if let Some(at) = open_tag.take() {
                marks[at].stop(start);
                if closes {
                    (marks[at].whole.end, marks[at].is_closed) = (end, true);
                }
            }
            // `<answer> tags` speaks of the tag.
            if !closes && !text[end..].starts_with(" tag") {
                open_tag = Some(marks.len());
                marks.push(mark(Sign::Tag, end..text.len(), false));
            }
        } else {
            let rest = text[end..].trim_start_matches(|c: char| c.is_whitespace() || c == ':');
            let after_stars = rest.trim_start_matches(['*', '_', ':', ' ', '\r']);
            let rest = if after_stars.starts_with('\n') { after_stars.trim_start() } else { rest };
            let from = text.len() - rest.len();
            if line_end <= from {
                line_end = from + rest.find('\n').unwrap_or(rest.len());
            }
            let line = &text[from..line_end];
            let is_short = || line.split_whitespace().nth(3).is_none();
            let is_heading = |first: char| first.is_alphabetic() || first == '*';
            let is_label = match written {
                // Both also open headings, turns and lists of options.
                "#### " => is_short() && !line.contains(". ") && !line.starts_with(is_heading),
                "A:" => is_short() && !*lists_options,
                _ => true,
            };
            if is_label {
                if let Some(at) = label.replace(marks.len()) {
                    marks[at].stop(start);
                }
                marks.push(mark(Sign::Label, from..line_end, true));
            }
        }
    }
    marks
}

/// The text with `Answer:` for every sign, for readers that go by lines.
pub fn labelled(text: &str) -> String {
    let (mut plain, mut from) = (String::new(), 0);
    for Mark { sign, whole, inside, .. } in marks(text) {
        let (start, end) = (whole.start.max(from), inside.start.max(from));
        let opener = if sign == Sign::Label { " " } else { "\n" };
        let closer = if text[start..end].contains('\n') { "\n" } else { " " };
        plain.extend([&text[from..start], opener, "Answer:", closer]);
        from = end;
    }
    plain + &text[from..]
}

impl Mark {
    fn stop(&mut self, at: usize) {
        self.inside = self.inside.start.min(at)..self.inside.end.min(at);
        self.whole.end = self.inside.end;
    }
}

/// How far a brace that is open at the start reaches, and whether it closes in its paragraph.
fn group(text: &str) -> (usize, bool) {
    let (bytes, mut depth, mut at) = (text.as_bytes(), 1, 0);
    while let Some(byte) = bytes.get(at) {
        match (byte, bytes.get(at + 1)) {
            (b'\\', Some(b'{' | b'}' | b'\\')) => at += 1,
            (b'{', _) => depth += 1,
            (b'}', _) if depth == 1 => return (at, true),
            (b'}', _) => depth -= 1,
            (b'\n', Some(b'\n' | b'\r')) => break,
            _ => {}
        }
        at += 1;
    }
    (at, false)
}

#[cfg(test)]
mod tests {
    use super::marks;

    #[test]
    fn finds_what_each_sign_marks() {
        for (text, marked) in [
            (r"\boxed{\frac{1}{2}} or \fbox{\}} \boxed{3", &[r"\frac{1}{2}", r"\}", "3"][..]),
            ("Use <answer> tags: <ANSWER>4</ANSWER>.", &["4"]),
            ("The answer is 4. Answer: 5\nBye", &["4. ", "5"]),
            ("**Final Answer:**\n\n6\nBye", &["6"]),
            ("## Answer\n7", &["7"]),
            ("#### Step 1\nI will answer\nsoon\n#### 8", &["8"]),
            ("A: red\nB: blue", &[]),
            ("【答案】: B\n答えは9\n정답은 9\nОтвет: 9", &["B", "9", "9", "9"]),
            ("La réponse est 1\nDie Antwort lautet 2\nResposta: 3", &["1", "2", "3"]),
        ] {
            let found: Vec<_> = marks(text).into_iter().map(|mark| &text[mark.inside]).collect();
            assert_eq!(found, marked, "{text}");
        }
    }
}
