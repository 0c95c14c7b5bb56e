//! The function that a reply offers, with its helpers and without its demonstrations.

use std::collections::HashSet;

use super::{Item, Part, Sought, Syntax, definition, items};
use crate::reply::NoAnswer;
use crate::reply::code::choose::{Contender, Extent, choose, with_plain_indentation};
use crate::reply::code::fence::Block;
use crate::reply::code::stance::Regard;
use crate::reply::code::{Picked, language, no_answer, unfenced};
use crate::run::program::{Languages, Source};

/// Rounds of following names; real code settles in two or three.
const MAX_ROUNDS: usize = 32;

/// The code may be in a language that is not taken, if the reply offers it in no other.
pub fn pick(reply: &str, sought: Sought<'_>, languages: &Languages) -> Result<Picked, NoAnswer> {
    let (choice, _) = choose(reply, &|block| assess(block, sought, languages))?;
    let chosen = &choice.offers[choice.chosen];
    let picked = |code: &str| {
        Picked::new(Source::new(&chosen.language, code), choice.rule, choice.basis, false)
    };
    let Some(syntax) = Syntax::of(&chosen.language) else { return Ok(picked(&chosen.block.text)) };
    let mut own = items(&chosen.block.text, syntax);
    let Some(found) = definition(&own, sought, syntax) else {
        // A reply with no fence that continues the prompt may have been cut at what looks like prose.
        let is_bare = !reply.contains("```") && reply.starts_with([' ', '\t', '\n']);
        return match chosen.extent {
            Extent::Fragment => Err(no_answer("the reply's code defines no function")),
            _ => Ok(picked(if is_bare { reply } else { &chosen.block.text })),
        };
    };
    // The reply may stop inside something that the function can do without.
    if own.last().is_some_and(Item::is_open) && !needed(&own, found.at).contains(&(own.len() - 1)) {
        own.pop();
    }
    let others = choice.offers.iter().enumerate().filter(|(index, offer)| {
        *index != choice.chosen
            && offer.language == chosen.language
            && !offer.block.cut_off
            && (offer.stance > Regard::Faulted || *index < choice.chosen)
    });
    let others: Vec<_> = others.flat_map(|(_, offer)| items(&offer.block.text, syntax)).collect();
    let mut all = borrowed(&own, found.at, others);
    let at = all.len() + found.at;
    all.extend(own);
    if syntax == Syntax::JavaScript {
        all = without_demonstrations(all, at);
    }
    let texts = all.iter().map(|item| item.text);
    let code = texts.fold(String::new(), |code, text| {
        let joint =
            if code.is_empty() || text.starts_with(char::is_whitespace) { "" } else { "\n" };
        code + joint + text
    });
    Ok(picked(&(code + "\n")))
}

fn assess(mut block: Block, sought: Sought<'_>, languages: &Languages) -> Option<Contender> {
    let tag = block.tag.as_str();
    if language::is_data(tag) || language::is_shell(tag) || language::is_transcript(&block.text) {
        return None;
    }
    block.text = with_plain_indentation(&block.text);
    let language = language_of(&block, sought, languages)?;
    let extent = match Syntax::of(&language) {
        Some(syntax) => extent(&block.text, sought, syntax),
        None if block.text.contains(sought.name) => Extent::Partial,
        None => Extent::Fragment,
    };
    let runnable = sought.language.map_or(Syntax::of(&language).is_some(), |it| it == language);
    // What is taken goes first, even if it is only a body.
    let extent = if runnable { extent } else { extent.min(Extent::Partial) };
    Some(Contender { runnable, ..Contender::new(block, &language, extent) })
}

fn language_of(block: &Block, sought: Sought<'_>, languages: &Languages) -> Option<String> {
    let tag = block.tag.as_str();
    let named = languages.named(tag).or(language::is_program_tag(tag).then_some(tag));
    let language = match (named, sought.language) {
        // People and models tag these alike.
        (Some("c"), Some(taken @ "cpp"))
        | (Some("javascript" | "typescript"), Some(taken @ ("javascript" | "typescript"))) => taken,
        (Some(named), _) => named,
        (None, taken) => {
            let shown = signature_language(&block.text, sought);
            match taken {
                Some(taken) if shown.is_none_or(|shown| Syntax::of(shown) == Syntax::of(taken)) => {
                    taken
                }
                // A bare method of Java's reads as C++ does.
                Some(taken @ "java") if shown == Some("cpp") && !block.text.contains("::") => taken,
                _ => shown.or_else(|| language::evident(&block.text))?,
            }
        }
    };
    Some(language.to_owned())
}

/// The language that the line which defines the function is in.
pub fn signature_language(code: &str, sought: Sought<'_>) -> Option<&'static str> {
    code.lines().filter(|line| !unfenced::is_comment(line)).find_map(|line| {
        let (before, after) = line.split_once(['(', '='])?;
        let words = before.split(|c: char| !c.is_alphanumeric() && c != '_');
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let (_, words) = words.split_last().filter(|(name, _)| sought.is_spelled(name))?;
        let is_typed = after.split(['{', '=']).next().is_some_and(|head| head.contains(':'));
        Some(match *words.last()? {
            "def" => "python",
            // Prose names a function too.
            _ if !line.contains('{') && !line.contains("=>") => return None,
            "fn" => "rust",
            "func" => "go",
            "function" | "const" | "let" | "var" if is_typed => "typescript",
            "function" | "const" | "let" | "var" => "javascript",
            "if" | "return" => return None,
            _ if line.split('{').next().is_none_or(|head| !head.trim_end().ends_with(')'))
                && !line.contains("throws") =>
            {
                return None;
            }
            _ if words.contains(&"public") || language::evident(code) == Some("java") => "java",
            _ => "cpp",
        })
    })
}

fn extent(code: &str, sought: Sought<'_>, syntax: Syntax) -> Extent {
    let items = items(code, syntax);
    // In Rust a body needs no `return`.
    let is_value = |last: &Item<'_>| syntax == Syntax::Rust && last.part == Part::Statement;
    let is_function =
        |item: &Item<'_>| matches!(item.part, Part::Function | Part::Type) && item.name != "main";
    match definition(&items, sought, syntax) {
        Some(found) if found.function.is_stub() => Extent::Fragment,
        Some(_) => Extent::Whole,
        None if items.iter().any(|item| item.returns() || is_function(item)) => Extent::Partial,
        None if items.last().is_some_and(is_value) && code.contains(['(', ';']) => Extent::Partial,
        None => Extent::Fragment,
    }
}

/// The places of `items[from]` and of all that it needs.
fn needed(items: &[Item<'_>], from: usize) -> HashSet<usize> {
    let (mut needed, mut words) = (HashSet::from([from]), HashSet::new());
    words.extend(items[from].words());
    for _ in 0..MAX_ROUNDS {
        let is_new = |at: &usize| words.contains(items[*at].name) && !needed.contains(at);
        for at in (0..items.len()).filter(is_new).collect::<Vec<_>>() {
            needed.insert(at);
            words.extend(items[at].words());
        }
    }
    needed
}

/// The last definitions in other blocks of what the function uses and its own block lacks, and the
/// imports of a reply that has none beside the function.
fn borrowed<'a>(own: &[Item<'a>], function: usize, mut others: Vec<Item<'a>>) -> Vec<Item<'a>> {
    let imports = others.iter().take_while(|item| item.part == Part::Import);
    let has_imports = own.iter().any(|item| item.part == Part::Import);
    let mut borrowed: Vec<_> = imports.filter(|_| !has_imports).cloned().collect();
    let mut defined: HashSet<_> = own.iter().map(|item| item.name).collect();
    others.reverse();
    others.retain(|item| matches!(item.part, Part::Function | Part::Type));
    others.retain(|item| defined.insert(item.name));
    others.reverse();
    let count = others.len();
    others.extend_from_slice(own);
    let needed = needed(&others, count + function);
    borrowed.extend((0..count).filter(|at| needed.contains(at)).map(|at| others[at].clone()));
    borrowed
}

/// Only JavaScript runs statements outside any function.
fn without_demonstrations(items: Vec<Item<'_>>, function: usize) -> Vec<Item<'_>> {
    let needed = needed(&items, function);
    let mut signs = HashSet::from([items[function].name, "console", "assert", "describe"]);
    let mut kept = Vec::new();
    for (at, item) in items.into_iter().enumerate() {
        // As `f.cache = {}` does.
        let sets_member = matches!(&item.tokens[..], [_, dot, _, sign, ..] if (dot.text, sign.text) == (".", "="));
        let shows = item.words().any(|word| signs.contains(word));
        if shows && !sets_member && !needed.contains(&at) {
            signs.insert(item.name);
        } else {
            kept.push(item);
        }
    }
    kept
}
