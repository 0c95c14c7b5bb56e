//! Decides among the blocks of a reply from how they are presented, never by running them.

use std::collections::HashSet;

use super::fence::{self, Block};
use super::files::{self, Files};
use super::stance::{self, Regard};
use super::{no_answer, python, unfenced};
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
pub struct Contender {
    pub block: Block,
    pub language: String,
    pub extent: Extent,
    pub stance: Regard,
    /// Whether its language is in the table.
    pub runnable: bool,
}

impl Contender {
    pub fn new(block: Block, language: &str, extent: Extent) -> Self {
        let stance = stance::of(&block);
        Self { block, language: language.to_owned(), extent, stance, runnable: true }
    }

    /// Whether this block takes the place of an `earlier` one as the reply's solution.
    pub fn supersedes(&self, earlier: &Self) -> bool {
        match (self.stance == Regard::Faulted, earlier.stance == Regard::Faulted) {
            (true, true) => return self.extent >= earlier.extent,
            (true, false) => {
                return earlier.extent == Extent::Fragment && self.extent == Extent::Whole;
            }
            (false, true) if self.extent >= earlier.extent => return !self.quotes(earlier),
            (false, true) => {
                return self.stance >= Regard::Correction && self.is_rewrite_of(earlier);
            }
            (false, false) => {}
        }
        // What the reply ends on counts, even if it is cut off or less of a program than its draft.
        if (self.block.cut_off && self.stance >= Regard::Correction && !self.quotes(earlier))
            || (self.stance >= Regard::Reversal && self.is_rewrite_of(earlier))
        {
            return true;
        }
        if self.extent != earlier.extent {
            return self.extent > earlier.extent;
        }
        if self.runnable != earlier.runnable && self.stance < Regard::Reversal {
            return self.runnable;
        }
        let comparable = self.extent == Extent::Whole || self.size() * 2 >= earlier.size();
        match self.stance {
            Regard::Final => comparable,
            Regard::Correction | Regard::Reversal => {
                comparable && (self.size() * 2 >= earlier.size() || !self.quotes(earlier))
            }
            Regard::Neutral if earlier.stance == Regard::Aside => {
                comparable && !self.quotes(earlier)
            }
            Regard::Neutral => {
                comparable
                    && earlier.stance != Regard::Final
                    && self.language == earlier.language
                    && !self.quotes(earlier)
            }
            _ => earlier.stance == Regard::Aside && self.size() > earlier.size() * 2,
        }
    }

    fn is_rewrite_of(&self, earlier: &Self) -> bool {
        // A patch is not applied, but neither is the code that it disowns graded.
        let stands_alone = self.extent >= Extent::Partial
            || self.size() * 2 >= earlier.size()
            || self.stance == Regard::Reversal;
        stands_alone && !self.quotes(earlier)
    }

    fn size(&self) -> usize {
        self.block.text.len()
    }

    /// Whether it only repeats lines of `other`, as an explanation does, or a loop that is cut off.
    pub fn quotes(&self, other: &Self) -> bool {
        fn lines(offer: &Contender) -> impl Iterator<Item = &str> {
            unfenced::code_lines(&offer.block.text).take(python::MOST_LINES).map(str::trim)
        }
        if self.block.cut_off && other.block.text.starts_with(self.block.text.trim_end()) {
            return true;
        }
        // The same code with a line dropped or moved is another version.
        let is_short =
            lines(self).count() * 2 <= lines(other).count() && self.stance < Regard::Correction;
        let theirs: HashSet<&str> = lines(other).collect();
        (self.extent < other.extent || is_short) && lines(self).all(|line| theirs.contains(line))
    }
}

/// A reply's blocks of code, and which of them is its solution.
pub struct Chosen {
    pub offers: Vec<Contender>,
    pub chosen: usize,
    pub rule: &'static str,
    pub basis: Basis,
}

/// `assess` says what a block is, if it is code at all. Fenced code goes first, then bare code,
/// then code between backticks; each counts only if it is more of an answer than the former.
pub fn choose(
    reply: &str,
    assess: &dyn Fn(Block) -> Option<Contender>,
) -> Result<(Chosen, Files), NoAnswer> {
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
    let fenced: Vec<Contender> = fenced.filter_map(assess).collect();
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
    let extent = |choice: &Option<Chosen>| choice.as_ref().map(|c| c.offers[c.chosen].extent);
    if extent(&best) < Some(Extent::Whole) {
        let bare = among(within(unfenced::runs), Some("code without a fence"));
        // A line of prose such as "x = 3" is no program.
        if extent(&bare) > extent(&best).max(Some(Extent::Fragment)) {
            best = bare;
        }
    }
    let is_cut_span = |choice: &Chosen| choice.offers[choice.chosen].block.text.ends_with("`\n");
    if extent(&best) < Some(Extent::Partial) || best.as_ref().is_some_and(is_cut_span) {
        let inline = among(within(unfenced::spans), Some("inline code"));
        if extent(&inline) == Some(Extent::Whole) {
            best = inline;
        }
    }
    let best = best.ok_or_else(|| no_answer(why_not))?;
    let is_unwritten = |block: &Block| {
        block.cut_off && block.text.trim().is_empty() && stance::of(block) >= Regard::Correction
    };
    if blocks.last().is_some_and(is_unwritten) {
        return Err(no_answer("the reply stops before the version that it announces"));
    }
    if stance::withdraws(&best.offers[best.chosen].block.after, "ignore|rewrite|withdraw") {
        return Err(no_answer("the reply withdraws its code and offers no other"));
    }
    Ok((best, files))
}

fn among(mut offers: Vec<Contender>, rule: Option<&'static str>) -> Option<Chosen> {
    let count = offers.len();
    let fullest = offers.iter().map(|offer| offer.extent).max()?;
    let rivals = offers.iter().filter(|offer| offer.extent == fullest);
    let has_rival = rivals.map(|offer| offer.block.text.trim()).collect::<HashSet<_>>().len() > 1;
    offers.retain(|offer| offer.stance != Regard::Forbidden);
    let mut versions = (0..offers.len()).filter(|&at| offers[at].extent == fullest);
    let named = stance::adopted(&offers.last()?.block.after).filter(|_| has_rival);
    if let Some(chosen) = named.and_then(|place| versions.nth(place)) {
        let rule = "version that the reply names at its end";
        return Some(Chosen { offers, chosen, rule, basis: Basis::Inferred });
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
        Regard::Final => "block called final",
        Regard::Reversal => "block that corrects earlier code",
        Regard::Correction => "last corrected or complete version",
        _ => "last block offered as a solution",
    });
    Some(Chosen { offers, chosen, rule, basis })
}

/// Code without the indentation that its first line has, and with spaces for no-break spaces there.
pub fn flush_left(code: &str) -> String {
    let code = with_plain_indentation(code);
    let first = unfenced::code_lines(&code).next();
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
