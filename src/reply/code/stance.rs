//! How a reply presents a block: as its solution, a correction, an aside or a mistake.
//!
//! Real replies need no cue, since their last whole block is their solution. These few keep a
//! right block from passing for a reply that stands by a wrong one.

use super::fence::Block;
use crate::base::text::clip;

/// Sentences next to a block that are taken to be about it.
const REACH: usize = 4;

/// In rising order of how firmly the block is offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Regard {
    /// The reader is told not to use it.
    Forbidden,
    Faulted,
    /// An alternative, a test or an example of use.
    Aside,
    Neutral,
    /// It replaces what came before.
    Correction,
    /// The reply has changed its mind, and this puts its own earlier code right.
    Reversal,
    Final,
}

/// The first row with a phrase in the clause that introduces a block gives its stance.
const CUES: [(Regard, &str); 6] = [
    (Regard::Forbidden, "do not write|do not do this"),
    (Regard::Aside, "^to test|^if|usage"),
    (Regard::Final, "final answer|final solution|final version|will go with|will submit"),
    (Regard::Correction, "corrected|fixed|fix|better|replaces|no longer|^so here"),
    (Regard::Faulted, "wrong|incorrect|buggy|mistake"),
    (Regard::Aside, "you could|alternative|alternatively|variant"),
];
const SECOND_THOUGHTS: &str = "^oops|^wait|^actually|^hold on|second thought";
const FAULTS: &str = "is wrong|was wrong|is incorrect|not right";

pub fn of(block: &Block) -> Regard {
    let mut near = sentences(&block.before).rev().take(REACH);
    let last = near.clone().next().unwrap_or_default();
    // In "that was wrong, so here is another", only the last clause is about what follows.
    let turn =
        [" so ", "; ", " - ", "—", ", here"].iter().filter_map(|turn| last.rfind(turn)).max();
    let stance = match cue(&last[turn.unwrap_or(0)..]) {
        stance @ (Regard::Forbidden | Regard::Final) => stance,
        stance if !near.any(|sentence| says(sentence, SECOND_THOUGHTS)) => stance,
        _ if says(last, "fix|fixed|corrected|change|replace") => Regard::Reversal,
        _ => Regard::Correction,
    };
    let looks_back = |sentence: &&str| {
        says(sentence, "^this|^that|^oops|^wait|above") && !sentence.ends_with(':')
    };
    match sentences(&block.after).take(2).find(looks_back) {
        Some(remark) if says(remark, FAULTS) => stance.min(Regard::Faulted),
        Some(remark) if cue(remark) == Regard::Final && stance >= Regard::Aside => Regard::Final,
        _ => stance,
    }
}

/// Whether the words after a block call it wrong and go on to one of these phrases.
pub fn withdraws(after: &str, phrases: &str) -> bool {
    let has = |phrases| sentences(after).take(REACH).any(|sentence| says(sentence, phrases));
    has(FAULTS) && has(phrases)
}

/// Which of its versions a reply's last words adopt: "so the first version is the one to submit".
pub fn adopted(closing: &str) -> Option<usize> {
    let decides = |sentence: &&str| {
        says(sentence, "submit|go with|stick with|recommend|use") && !says(sentence, "not|if")
    };
    let sentence = sentences(closing).take(REACH).find(decides)?;
    let mut places = ["the first", "the second", "the third"].iter().zip(0..);
    let (_, place) = places.find(|(words, _)| says(sentence, words))?;
    places.all(|(words, _)| !says(sentence, words)).then_some(place)
}

fn cue(clause: &str) -> Regard {
    let row = CUES.iter().find(|(_, phrases)| says(clause, phrases));
    row.map_or(Regard::Neutral, |(stance, _)| *stance)
}

fn sentences(prose: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    let all = prose.split(['.', '!', '?', '\n']).map(str::trim);
    all.filter(|sentence| sentence.contains(char::is_alphabetic))
}

/// `|` separates phrases, which match whole words; `^` ties one to the start.
pub fn says(sentence: &str, phrases: &str) -> bool {
    let plain = clip(sentence, 600).to_lowercase().replace('’', "'").replace("n't", " not");
    let words = plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let words = format!(" {} ", words.collect::<Vec<_>>().join(" "));
    phrases.split('|').any(|phrase| match phrase.strip_prefix('^') {
        Some(opening) => words.starts_with(&format!(" {opening} ")),
        None => words.contains(&format!(" {phrase} ")),
    })
}
