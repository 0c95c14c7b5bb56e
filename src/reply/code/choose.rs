//! Decides among the blocks of a reply from how they are presented, never by running them.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::fence::{self, Block};
use super::files::{self, Files};
use super::stance::{self, Stance};
use super::{closing, no_answer, python, unfenced};
use crate::base::Basis;
use crate::reply::{NoAnswer, keep};

/// How much of an answer a block is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Fragment,
    /// It would run, but reads no input; or it defines functions, but not the one asked for.
    Partial,
    Whole,
}

/// A block that holds code.
pub struct Offer {
    pub block: Block,
    pub language: String,
    pub extent: Extent,
    pub stance: Stance,
    /// Whether its language is in the table.
    pub runnable: bool,
    /// The prose after it; for the last block of code, also the prose that ends the reply.
    closing_words: String,
    /// Kept, since one long block may be compared with every other.
    lines: OnceCell<Lines>,
}

/// Lines of code, without indentation or comments.
struct Lines {
    in_order: Vec<String>,
    all: HashSet<String>,
}

impl Offer {
    pub fn new(block: Block, language: &str, extent: Extent) -> Self {
        let stance = stance::of(&block);
        let closing_words = block.after.clone();
        Self {
            block,
            language: language.to_owned(),
            extent,
            stance,
            runnable: true,
            closing_words,
            lines: OnceCell::new(),
        }
    }

    /// Whether this block takes the place of an `earlier` one as the reply's solution.
    pub fn supersedes(&self, earlier: &Self) -> bool {
        match (self.stance == Stance::Faulted, earlier.stance == Stance::Faulted) {
            (true, true) => return self.extent >= earlier.extent,
            (true, false) => {
                return earlier.extent == Extent::Fragment && self.extent == Extent::Whole;
            }
            (false, true) if self.extent >= earlier.extent => return !self.quotes(earlier),
            (false, true) => {
                return self.stance >= Stance::Correction && self.is_rewrite_of(earlier);
            }
            (false, false) => {}
        }
        // What the reply ends on counts, even if it is cut off or less of a program than its draft.
        if (self.block.cut_off && self.stance >= Stance::Correction && !self.quotes(earlier))
            || (self.stance >= Stance::Reversal && self.is_rewrite_of(earlier))
        {
            return true;
        }
        if self.extent != earlier.extent {
            return self.extent > earlier.extent;
        }
        if self.runnable != earlier.runnable && self.stance < Stance::Reversal {
            return self.runnable;
        }
        let comparable = self.extent == Extent::Whole || self.size() * 2 >= earlier.size();
        match self.stance {
            Stance::Final => comparable,
            Stance::Correction | Stance::Reversal => {
                comparable && (self.size() * 2 >= earlier.size() || !self.quotes(earlier))
            }
            Stance::Neutral if earlier.stance == Stance::Aside => {
                comparable && !self.quotes(earlier)
            }
            Stance::Neutral => {
                comparable
                    && earlier.stance != Stance::Final
                    && self.language == earlier.language
                    && !self.quotes(earlier)
            }
            _ => earlier.stance == Stance::Aside && self.size() > earlier.size() * 2,
        }
    }

    fn is_rewrite_of(&self, earlier: &Self) -> bool {
        // A patch is not applied, but neither is the code that it disowns graded.
        let stands_alone = self.extent >= Extent::Partial
            || self.size() * 2 >= earlier.size()
            || self.stance == Stance::Reversal;
        stands_alone && !self.quotes(earlier)
    }

    fn size(&self) -> usize {
        self.block.text.len()
    }

    /// Whether it only repeats lines of `other`, as an explanation does.
    pub fn quotes(&self, other: &Self) -> bool {
        let is_elided = |line: &String| line.ends_with("...") || line.ends_with("(...)");
        let mut ours = &self.lines().in_order[..];
        let Lines { in_order: theirs, all } = other.lines();
        if let Some((stump, rest)) = ours.split_last().filter(|_| self.block.cut_off) {
            if theirs.iter().any(|line| line.starts_with(stump)) {
                ours = rest;
            }
        } else if self.extent == Extent::Whole && !ours.iter().any(is_elided) {
            // The same code with a line dropped, moved or indented anew is another version.
            let has_same_ends = ours.first() == theirs.first() && ours.last() == theirs.last();
            let is_offered = self.stance >= Stance::Correction && ours.len() * 2 >= theirs.len();
            if has_same_ends || is_offered || ours.len() >= theirs.len() {
                return false;
            }
        }
        ours.iter().all(|line| is_elided(line) || all.contains(line))
    }

    fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| {
            let lines = self.block.text.lines().take(python::MOST_LINES);
            let lines = lines.filter(|line| !unfenced::is_comment(line));
            let code = lines.map(|line| line.split(" #").next().unwrap_or_default().trim());
            let in_order: Vec<String> = code.filter(|l| !l.is_empty()).map(str::to_owned).collect();
            Lines { all: in_order.iter().cloned().collect(), in_order }
        })
    }
}

/// A reply's blocks of code, and which of them is its solution.
pub struct Choice {
    pub offers: Vec<Offer>,
    pub chosen: usize,
    pub rule: &'static str,
    pub basis: Basis,
}

const NAMED: &str = "version that the reply names at its end";

/// `assess` says what a block is, if it is code at all. Fenced code goes first, then bare code,
/// then code between backticks; each counts only if it is more of an answer than the former.
pub fn choose(
    reply: &str,
    assess: &dyn Fn(Block) -> Option<Offer>,
) -> Result<(Choice, Files), NoAnswer> {
    let (blocks, last_prose) = fence::blocks(reply);
    let mut prose: Vec<&str> = blocks.iter().map(|block| block.before.as_str()).collect();
    prose.push(&last_prose);
    let within = |find: fn(&str) -> Vec<Block>| {
        let mut found = Vec::new();
        prose.iter().flat_map(|text| find(text)).for_each(|block| keep(&mut found, block));
        found.into_iter().filter_map(assess).collect::<Vec<_>>()
    };
    let mut fenced = Vec::new();
    let parts = blocks.iter().flat_map(unfenced::here_documents).flat_map(files::split);
    parts.for_each(|block| keep(&mut fenced, block));
    let files = Files::new(&fenced);
    let fenced = fenced.into_iter().filter(|block| !files.is_module(block));
    let mut fenced: Vec<Offer> = fenced.filter_map(assess).collect();
    // Sample runs may stand between the last version and what the reply concludes.
    if let Some(last) = fenced.last_mut().filter(|last| last.block.after != last_prose) {
        last.closing_words += &last_prose;
    }
    let why_not = if !fenced.is_empty() {
        "the reply shows code only as something not to write"
    } else if blocks.is_empty() {
        "the reply holds no code"
    } else if blocks.iter().all(|block| block.text.trim().is_empty()) {
        "the reply's code block is empty"
    } else {
        "the reply's blocks hold commands, data or text, but no program"
    };
    let mut best = among(fenced, None);
    let extent = |choice: &Option<Choice>| choice.as_ref().map(|c| c.offers[c.chosen].extent);
    if extent(&best) < Some(Extent::Whole) {
        let bare = among(within(unfenced::runs), Some("code without a fence"));
        // A line of prose such as "x = 3" is no program.
        if extent(&bare) > extent(&best).max(Some(Extent::Fragment)) {
            best = bare;
        }
    }
    let is_cut_span = |choice: &Choice| choice.offers[choice.chosen].block.text.ends_with("`\n");
    if extent(&best) < Some(Extent::Partial) || best.as_ref().is_some_and(is_cut_span) {
        let inline = among(within(unfenced::spans), Some("inline code"));
        if extent(&inline) == Some(Extent::Whole) {
            best = inline;
        }
    }
    let best = best.ok_or_else(|| no_answer(why_not))?;
    let is_unwritten = |block: &Block| {
        block.cut_off && block.text.trim().is_empty() && stance::of(block) >= Stance::Correction
    };
    if blocks.last().is_some_and(is_unwritten) {
        return Err(no_answer("the reply stops before the version that it announces"));
    }
    if best.rule != NAMED && stance::withdraws(&best.offers[best.chosen].block.after) {
        return Err(no_answer("the reply withdraws its code and offers no other"));
    }
    Ok((best, files))
}

fn among(mut offers: Vec<Offer>, rule: Option<&'static str>) -> Option<Choice> {
    if let Some(turn) =
        offers.iter().skip(1).position(|o| stance::is_invented_turn(&o.block.before))
    {
        offers.truncate(turn + 1);
    }
    let count = offers.len();
    let fullest = offers.iter().map(|offer| offer.extent).max()?;
    let rivals = offers.iter().filter(|offer| offer.extent == fullest);
    let has_rival = rivals.map(|offer| offer.block.text.trim()).collect::<HashSet<_>>().len() > 1;
    offers.retain(|offer| offer.stance != Stance::Forbidden);
    if let Some(chosen) = heed_closing_words(&mut offers) {
        return Some(Choice { offers, chosen, rule: NAMED, basis: Basis::Inferred });
    }
    let later =
        |best: usize, next: usize| if offers[next].supersedes(&offers[best]) { next } else { best };
    let chosen = (0..offers.len()).reduce(later)?;
    let basis = match rule {
        _ if has_rival || offers[chosen].extent < fullest => Basis::Inferred,
        Some(_) => Basis::Plain,
        None => Basis::Marked,
    };
    let rule = rule.unwrap_or(match offers[chosen].stance {
        _ if count == 1 => "only code block",
        Stance::Final => "block called final",
        Stance::Reversal => "block that corrects earlier code",
        Stance::Correction => "last corrected or complete version",
        _ => "last block offered as a solution",
    });
    Some(Choice { offers, chosen, rule, basis })
}

/// Marks the versions that the words after the last block reject, and gives the one they adopt.
fn heed_closing_words(offers: &mut [Offer]) -> Option<usize> {
    let extent = offers.iter().map(|offer| offer.extent).max()?;
    let all = (0..offers.len()).filter(|index| offers[*index].extent == extent);
    // Code that was shown as a mistake is not counted, if there is a choice without it.
    let sound: Vec<usize> = all.clone().filter(|i| offers[*i].stance > Stance::Faulted).collect();
    let versions = if sound.len() > 1 { sound } else { all.collect() };
    if versions.len() < 2 {
        return None;
    }
    let introductions: Vec<&str> = versions.iter().map(|i| &*offers[*i].block.before).collect();
    let closing = closing::read(&offers.last()?.closing_words, &introductions);
    for version in closing.rejected {
        offers[versions[version]].stance = Stance::Faulted;
    }
    closing.adopted.map(|version| versions[version])
}

/// Code without the indentation that its first line has, and with spaces for no-break spaces there.
pub fn flush_left(code: &str) -> String {
    let code = with_plain_indentation(code);
    let first = code.lines().find(|line| !line.trim().is_empty() && !unfenced::is_comment(line));
    let margin = first.map_or("", |line| &line[..line.len() - line.trim_start().len()]);
    let lines = code.lines().skip_while(|line| line.trim().is_empty());
    lines.flat_map(|line| [line.strip_prefix(margin).unwrap_or(line), "\n"]).collect()
}

/// Web pages indent with no-break spaces, which no compiler takes.
pub fn with_plain_indentation(code: &str) -> String {
    let plain = |line: &str| {
        let (margin, rest) = line.split_at(line.len() - line.trim_start().len());
        format!("{}{rest}\n", margin.replace('\u{A0}', " "))
    };
    code.lines().map(plain).collect()
}
