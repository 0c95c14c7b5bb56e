//! A multiple choice as it was put to a model, which need not be in the suite's order.

use super::Rules;
use super::find::choice::Options;
use crate::base::Fault;
use crate::base::text::clip;
use crate::reply::value::Value;

impl Rules {
    /// The expected answer and the rules for a model that was shown the options `offered`,
    /// lettered from A. `None` if they are the same as ever.
    pub fn as_offered(
        &self,
        question: &str,
        expected: &str,
        offered: &[String],
    ) -> Result<Option<(String, Self)>, Fault> {
        let ours = Options::new(question, &self.choices);
        let index_of = |text: &str| match ours.named(text) {
            Some(Value::Choice(index)) => Some(index),
            _ => None,
        };
        let is_option = |index: u8, text: &str| match self.choices.get(usize::from(index)) {
            Some(own) => unlabelled(own).eq(unlabelled(text)),
            None => index_of(text) == Some(index),
        };
        if ours.are_listed() && (0..26).zip(offered).all(|(index, text)| is_option(index, text)) {
            return Ok(None);
        }
        let is_right = |text: &str| {
            let mut answers = self.accept.iter().map(String::as_str).chain([expected]);
            answers.any(|answer| match index_of(answer) {
                Some(index) if ours.are_listed() => is_option(index, text),
                Some(_) => false,
                None => unlabelled(answer).eq(unlabelled(text)),
            })
        };
        let lettered = ('A'..='Z').zip(offered);
        let mut right =
            lettered.filter(|(_, text)| is_right(text)).map(|(letter, _)| letter.into());
        match right.next() {
            Some(first) => {
                let (accept, choices) = (right.collect(), offered.to_vec());
                Ok(Some((
                    first,
                    Self { kind: Some(super::Kind::Choice), accept, choices, ..self.clone() },
                )))
            }
            None if ours.are_listed() => Err(Fault::new(format!(
                "the right option is not among those that the model was shown ({})",
                clip(&offered.join(" | "), 120)
            ))
            .remedy("check that --cases holds the questions that were asked")),
            None => Ok(None),
        }
    }
}

/// An option's words, less a label such as `(B)` that some data sets put before them.
fn unlabelled(option: &str) -> impl Iterator<Item = &str> {
    let text = match option.trim().trim_start_matches('(').as_bytes() {
        [b'A'..=b'J', b')', _, ..] => option.split_once(')').map_or(option, |(_, text)| text),
        _ => option,
    };
    text.split_whitespace()
}
