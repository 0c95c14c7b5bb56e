//! Picks the program that a reply offers as its final solution.

pub mod braces;
mod choose;
mod fence;
mod files;
mod function;
mod language;
mod program;
mod python;
mod stance;
#[cfg(test)]
mod tests;
mod unfenced;

pub use language::evident as evident_language;
pub use program::reads_input;

use super::mark::{Sign, marks};
use super::{NoAnswer, reasoning};
use crate::base::{Basis, Reading};
use crate::run::program::{Languages, Source};

/// Tokens that end a model's turn. What a server lets through after one is no part of the reply.
const ENDS_OF_TURN: [&str; 7] = [
    "<|im_end|>",
    "<|endoftext|>",
    "<|eot_id|>",
    "<|EOT|>",
    "<end_of_turn>",
    "<|return|>",
    "<｜end▁of▁sentence｜>",
];

pub struct Picked {
    /// Its language may be missing from the table, if the reply names one that we cannot run.
    pub source: Source,
    pub reading: Reading,
    /// For a function task: the code is a body that continues the prompt, not a whole solution.
    pub continues_prompt: bool,
}

impl Picked {
    fn new(source: Source, rule: &str, basis: Basis, continues_prompt: bool) -> Self {
        let reading = Reading { span: source.text.clone(), rule: rule.into(), basis: Some(basis) };
        Self { source, reading, continues_prompt }
    }
}

/// A whole program that reads standard input, or a solver script.
pub fn program(reply: &str, languages: &Languages) -> Result<Picked, NoAnswer> {
    marked_first(reply, |text| program::pick(text, languages))
}

/// Python that defines `entry_point`, with its helpers and imports and without demonstration calls.
pub fn function(reply: &str, entry_point: &str) -> Result<Picked, NoAnswer> {
    marked_first(reply, |text| function::pick(text, entry_point))
}

/// Code in a language with braces that defines a function, or that may be its body.
pub fn function_in_braces(
    reply: &str,
    sought: braces::Sought<'_>,
    languages: &Languages,
) -> Result<Picked, NoAnswer> {
    marked_first(reply, |text| braces::pick(text, sought, languages))
}

/// A function in whichever language the reply has it, and in Python if it has several.
pub fn function_in_any(reply: &str, name: &str, languages: &Languages) -> Result<Picked, NoAnswer> {
    let python = function(reply, name);
    if python.as_ref().is_ok_and(|picked| picked.source.text.contains(&format!("def {name}"))) {
        return python;
    }
    match function_in_braces(reply, braces::Sought { name, language: None }, languages) {
        Ok(other) if other.source.language != "python" => Ok(other),
        _ => python,
    }
}

/// Picks from the last answer tag, if that holds code and no block follows, or else from all.
fn marked_first(
    reply: &str,
    pick: impl Fn(&str) -> Result<Picked, NoAnswer>,
) -> Result<Picked, NoAnswer> {
    let shown = shown(reply)?;
    let tag = marks(&shown).into_iter().rfind(|mark| mark.sign == Sign::Tag && mark.is_closed);
    let tag = tag.filter(|tag| !shown[tag.whole.end..].contains("```"));
    let marked = tag.and_then(|tag| match shown[tag.inside].trim_matches('\n') {
        inside if inside.contains("```") => pick(inside).ok(),
        inside => pick(&format!("```\n{inside}\n```")).ok(),
    });
    marked.map_or_else(|| pick(&unfenced::refenced(&shown).unwrap_or(shown)), Ok)
}

/// The output that a reply gives for one input: its final block of plain text, or all of it.
pub fn output(reply: &str) -> Result<Reading, NoAnswer> {
    let shown = shown(reply)?;
    let (blocks, _) = fence::blocks(&shown);
    if blocks.is_empty() {
        let lines = shown.lines().skip_while(|line| line.trim().is_empty());
        let text: String = lines.flat_map(|line| [line, "\n"]).collect();
        let span = format!("{}\n", text.trim_end_matches('\n'));
        return Ok(Reading { span, rule: "whole reply".to_owned(), basis: Some(Basis::Plain) });
    }
    let is_output = |block: &fence::Block| {
        let introduction = block.before.trim_end().lines().next_back().unwrap_or_default();
        let introduction = introduction.to_lowercase();
        let is_input = matches!(block.tag.as_str(), "input" | "stdin")
            || (introduction.contains("input")
                && introduction.split_whitespace().count() <= 3
                && !introduction.contains("output"));
        let is_code = (block.tag.is_empty() || language::is_program_tag(&block.tag))
            && language::evident(&block.text).is_some();
        !is_input
            && !is_code
            && !block.text.trim().is_empty()
            && stance::of(block) > stance::Regard::Faulted
    };
    let mut outputs = blocks.into_iter().filter(is_output);
    let block = outputs.next_back();
    let block = block.ok_or_else(|| no_answer("none of the reply's blocks holds an output"))?;
    let basis =
        if outputs.all(|other| other.text == block.text) { Basis::Marked } else { Basis::Inferred };
    if stance::says(&block.after, "is wrong|is incorrect|the answer is|the output is|it should be")
    {
        return Err(no_answer(
            "the words after the reply's last output take it back or give another",
        ));
    }
    Ok(Reading {
        span: block.text,
        rule: "last block of plain text".to_owned(),
        basis: Some(basis),
    })
}

/// What pasting may have done to a source that does not build.
pub fn why_rejected(source: &Source) -> Option<String> {
    (source.language == "python").then(|| python::lost_indentation(&source.text))?
}

/// What the reply shows its reader, with `\n` line ends.
fn shown(reply: &str) -> Result<String, NoAnswer> {
    let visible = reasoning::visible(reply);
    let is_quoted = |at: usize| {
        let (before, after) = visible.split_at(at);
        let rest = after.lines().next().unwrap_or_default();
        ['"', '\''].into_iter().any(|quote| before.ends_with(quote) && rest.contains(quote))
    };
    let ends = ENDS_OF_TURN.iter().filter_map(|token| visible.find(token));
    let end = ends.filter(|at| !is_quoted(*at)).min().unwrap_or(visible.len());
    let shown = visible[..end]
        .trim_end_matches("</s>")
        .trim_start_matches('\u{FEFF}')
        .replace("\r\n", "\n");
    match (shown.trim().is_empty(), reply.trim().is_empty()) {
        (false, _) => Ok(shown),
        (true, true) => Err(no_answer("the reply is empty")),
        (true, false) => Err(no_answer("the reply holds nothing but reasoning")),
    }
}

fn no_answer(why: &str) -> NoAnswer {
    NoAnswer(crate::base::text::sentence(why))
}
