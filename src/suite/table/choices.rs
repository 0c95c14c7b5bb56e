//! The options of a multiple choice, and which of them a row's answer means.

use super::rows::{Cell, Row};

const PREFIXES: [&str; 5] = ["", "option_", "choice_", "option", "choice"];

pub struct OptionList {
    pub texts: Vec<String>,
    /// The file's own labels, such as ARC's `1` to `4`; otherwise empty.
    labels: Vec<String>,
}

/// What a number in the answer's column stands for, judged over the whole table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Numbering {
    FromZero,
    FromOne,
    Text,
}

fn letter(index: usize) -> Option<String> {
    ('A'..='Z').nth(index).map(String::from)
}

impl OptionList {
    /// From one cell that holds them all, or from the columns `A`, `B`, … or `option_a`, ….
    pub fn of(row: &Row, cell: Option<&Cell>, answer: &str) -> Option<Self> {
        let texts_of = |cell: &Cell| match cell {
            Cell::List(items) => {
                items.iter().map(|i| i.member("text").unwrap_or(i).text()).collect()
            }
            _ => Vec::new(),
        };
        let (texts, labels) = match cell.map(Cell::structured) {
            Some(ref map @ Cell::Map(ref members)) => match map.member("text") {
                Some(texts) => {
                    (texts_of(texts), map.member("label").map(texts_of).unwrap_or_default())
                }
                None => labelled(members.iter()),
            },
            Some(Cell::Text(text)) => {
                (text.split(['|', '\n']).map(|t| t.trim().into()).collect(), Vec::new())
            }
            // NeMo Gym's options are maps of one label each.
            Some(Cell::List(items)) if items.iter().all(|item| only_member(item).is_some()) => {
                labelled(items.iter().filter_map(only_member))
            }
            Some(list) => (texts_of(&list), Vec::new()),
            None => (in_columns(row, answer)?, Vec::new()),
        };
        (2..=26).contains(&texts.len()).then_some(Self { texts, labels })
    }

    fn index(&self, answer: &str, numbering: Numbering) -> Option<usize> {
        let number = answer.parse::<usize>().ok();
        let index = match numbering {
            Numbering::FromZero => number,
            Numbering::FromOne => number?.checked_sub(1),
            Numbering::Text => self.texts.iter().position(|text| text == answer),
        };
        index.filter(|index| *index < self.texts.len())
    }

    pub fn is_numbered(&self, answer: &str) -> bool {
        self.labels.is_empty() && answer.parse::<usize>().is_ok()
    }

    /// The letter of the option that `answer` means.
    pub fn letter(
        &self,
        answer: &str,
        numbering: Option<Numbering>,
    ) -> Result<String, (String, &'static str)> {
        let bare = answer.trim_matches(['(', ')', '.', ' ']);
        let index = if self.is_numbered(answer) {
            let cause = format!(
                "the answer `{answer}` is ambiguous: it may count the choices from 0, count them from 1, or be one of them"
            );
            self.index(answer, numbering.ok_or((cause, "write each answer as a letter"))?)
        } else {
            let lettered =
                |index: &usize| letter(*index).is_some_and(|l| l.eq_ignore_ascii_case(bare));
            (self.labels.iter().position(|label| label.eq_ignore_ascii_case(bare)))
                .or_else(|| (0..self.texts.len()).find(lettered))
                .or_else(|| self.texts.iter().position(|text| text.eq_ignore_ascii_case(answer)))
        };
        index.and_then(letter).or_else(|| self.several(bare)).ok_or_else(|| {
            (
                format!(
                    "the answer `{}` is none of the choices",
                    crate::base::text::clip(answer, 40)
                ),
                "write its letter",
            )
        })
    }

    /// `A, C and D` or `ACD`, where more than one choice is right.
    fn several(&self, answer: &str) -> Option<String> {
        let letters = answer.replace("and", "").replace([',', ' '], "");
        let is_choice = |c| ('A'..='Z').take(self.texts.len()).any(|letter| letter == c);
        (letters.len() > 1 && letters.chars().all(is_choice)).then(|| answer.to_owned())
    }
}

fn only_member(cell: &Cell) -> Option<&(String, Cell)> {
    let Cell::Map(members) = cell else { return None };
    members.first().filter(|(label, _)| members.len() == 1 && label != "text")
}

/// Texts and their labels. Letters keep their options, in whatever order a map has them.
fn labelled<'a>(members: impl Iterator<Item = &'a (String, Cell)>) -> (Vec<String>, Vec<String>) {
    let mut members: Vec<_> = members.collect();
    if members.iter().all(|(label, _)| label.len() == 1 && label.starts_with(char::is_alphabetic)) {
        members.sort_by_key(|(label, _)| label.to_lowercase());
    }
    members.into_iter().map(|(label, text)| (text.text(), label.clone())).unzip()
}

/// Whether a column of this name may be the first of several that hold an option each.
pub fn is_first_option(column: &str) -> bool {
    column.strip_suffix(['a', '1']).is_some_and(|prefix| PREFIXES.contains(&prefix))
}

/// Whether a column is named as an option's would be.
pub fn is_option(column: &str) -> bool {
    let prefix = column.strip_suffix(|end: char| end.is_ascii_alphanumeric());
    prefix.is_some_and(|prefix| PREFIXES.contains(&prefix))
}

fn in_columns(row: &Row, answer: &str) -> Option<Vec<String>> {
    PREFIXES.into_iter().find_map(|prefix| {
        let under = |ends: std::ops::RangeInclusive<char>| -> Vec<String> {
            ends.map_while(|end| Some(row.get(&format!("{prefix}{end}"))?.text())).collect()
        };
        // Beside a number, bare columns `a`, `b` and `c` are more often its terms than options.
        let is_letter = answer.len() == 1 && answer.starts_with(char::is_alphabetic);
        let least = if prefix.is_empty() && !is_letter { 4 } else { 2 };
        let numbered = || (!prefix.is_empty()).then(|| under('1'..='9'));
        [Some(under('a'..='z')), numbered()]
            .into_iter()
            .flatten()
            .find(|texts| texts.len() >= least)
    })
}

/// The one reading that fits every numeric answer, if there is one.
pub fn numbering(rows: impl Iterator<Item = (OptionList, Cell)>) -> Option<Numbering> {
    let mut fitting = vec![Numbering::FromZero, Numbering::FromOne, Numbering::Text];
    let mut typed = true;
    for (choices, answer) in rows.filter(|(choices, answer)| choices.is_numbered(&answer.text())) {
        fitting.retain(|numbering| choices.index(&answer.text(), *numbering).is_some());
        typed &= matches!(answer, Cell::Number(_));
    }
    match fitting[..] {
        [only] => Some(only),
        // Published sets in JSON give an index as a number from 0, and an option's text as a string.
        [Numbering::FromZero, Numbering::FromOne] if typed => Some(Numbering::FromZero),
        [.., Numbering::Text] if !typed => Some(Numbering::Text),
        [] => Some(Numbering::Text),
        _ => None,
    }
}
