//! The whole program that a reply offers.

use super::choose::{Chosen, Contender, Extent, choose, flush_left};
use super::fence::Block;
use super::python::{self, PythonStatement};
use super::stance::Regard;
use super::{Picked, files, language, unfenced};
use crate::reply::NoAnswer;
use crate::run::program::{Languages, Source};

pub const READS: &str = "input( stdin open(0 read(0 fileinput scanf cin getchar fgets getline \
    system.in readline read_line readfilesync .scan gets getcontents interact io.read";
const WRITES: &str = "print stdout cout puts putchar putstr console.log console.write write( echo";

pub fn pick(reply: &str, languages: &Languages) -> Result<Picked, NoAnswer> {
    let (choice, files) = choose(reply, &|block| assess(block, languages))?;
    let Contender { block, language, .. } = &choice.offers[choice.chosen];
    let text = if language == "python" { assembled(&choice) } else { block.text.clone() };
    let mut source = Source::new(language, text);
    source.support.extend(files.beside(block).into_iter().map(|(name, text)| (name, text.into())));
    let is_es_module = |(name, text): &(String, Vec<u8>)| {
        name.ends_with(".js")
            && text.split(|&byte| byte == b'\n').any(|l| l.starts_with(b"export "))
    };
    if source.support.iter().any(is_es_module) {
        source.support.push(("package.json".into(), br#"{"type": "module"}"#.into()));
    }
    let beside: String = source.support.iter().map(|(name, _)| format!(", with {name}")).collect();
    Ok(Picked::new(source, &format!("{}{beside}", choice.rule), choice.basis, false))
}

fn assess(mut block: Block, languages: &Languages) -> Option<Contender> {
    block.text = flush_left(&block.text);
    let name = language_of(&block, languages)?;
    let known = languages.named(name).or_else(|| languages.for_extension(name));
    let (name, runnable) = (known.unwrap_or(name).to_owned(), known.is_some());
    let extent = extent(&block.text, &name);
    let is_test = files::is_test(&block);
    let mut offer = Contender::new(block, &name, extent);
    offer.runnable = runnable;
    if is_test && offer.stance < Regard::Reversal {
        offer.stance = offer.stance.min(Regard::Aside);
    }
    Some(offer)
}

/// `None` for a block that is no program: a command, a transcript, sample data or prose.
fn language_of<'a>(block: &'a Block, languages: &'a Languages) -> Option<&'a str> {
    let (tag, text) = (block.tag.as_str(), block.text.as_str());
    if text.trim().is_empty() || language::is_transcript(text) || language::is_data(tag) {
        return None;
    }
    let has_statement = text.lines().any(unfenced::is_statement);
    let first = unfenced::code_lines(text).next();
    let evident = language::evident(text).filter(|_| first.is_some_and(|l| !is_command(l)));
    if language::is_shell(tag) {
        let reads =
            text.lines().any(|line| line.starts_with("read ") || line.contains("while read "));
        return if reads {
            Some(tag)
        } else {
            evident.filter(|_| first.is_some_and(unfenced::is_statement))
        };
    }
    let stated = languages.named(tag).or_else(|| language::is_python(tag).then_some("python"));
    match (stated, evident) {
        (Some("c"), Some("cpp")) => evident,
        (Some("cpp"), Some("c")) => stated,
        (Some(stated @ ("python" | "c" | "cpp" | "rust" | "java" | "javascript")), _) => {
            let is_mislabelled = |other: &&str| {
                language::evidence(text, stated) == 0 && language::evidence(text, other) >= 2
            };
            evident
                .filter(is_mislabelled)
                .or((has_statement || evident.is_some()).then_some(stated))
        }
        (Some(stated), _) => Some(stated),
        _ if language::is_program_tag(tag) || languages.for_extension(tag).is_some() => Some(tag),
        _ => evident.filter(|_| has_statement),
    }
}

fn is_command(line: &str) -> bool {
    let tools =
        ["python", "python3", "pip", "gcc", "g++", "node", "java", "javac", "rustc", "echo"];
    line.split_once(' ').is_some_and(|(word, rest)| tools.contains(&word) && !rest.starts_with('='))
}

fn extent(text: &str, language: &str) -> Extent {
    let code = unfenced::code_lines(text).collect::<Vec<_>>().join("\n").to_lowercase();
    let shows = |signs: &str| shows_any(&code, signs);
    let runs = match language {
        "c" | "cpp" | "rust" | "java" | "go" => code.contains("main(") || code.contains("main ("),
        "python" | "javascript" => shows(WRITES) || shows(".optimize( .solve("),
        _ => true,
    };
    match (runs, shows(READS) || code.contains("read ")) {
        (true, true) => Extent::Whole,
        (true, false) => Extent::Partial,
        (false, _) => Extent::Fragment,
    }
}

/// The chosen block, with what it needs from other blocks if the program is given in steps.
fn assembled(choice: &Chosen) -> String {
    let (earlier, rest) = choice.offers.split_at(choice.chosen);
    let Some((chosen, later)) = rest.split_first() else { return String::new() };
    // A whole program is a draft or an alternative, and never a step.
    let steps = |offers: &[Contender]| -> Vec<PythonStatement> {
        let is_step = |offer: &&Contender| {
            offer.language == "python"
                && offer.extent < Extent::Whole
                && offer.stance > Regard::Faulted
        };
        let all = offers.iter().filter(is_step).flat_map(|o| python::statements(&o.block.text));
        all.take(python::MOST_LINES).collect()
    };
    let own = python::statements(&chosen.block.text);
    let mut others = steps(earlier);
    others.extend(steps(later).into_iter().filter(PythonStatement::is_definition));
    let mut text: String = python::borrowed(&own, &others).into_iter().map(|s| s.text).collect();
    text += &chosen.block.text;
    if own.iter().all(|statement| statement.is_definition() || statement.is_import()) {
        let defined: python::Names = own.iter().flat_map(PythonStatement::binds).collect();
        let is_call = |s: &PythonStatement| {
            !s.is_definition() && !s.is_import() && !s.mentions().is_disjoint(&defined)
        };
        text.extend(steps(later).into_iter().find(is_call).map(|call| call.text));
    }
    text
}

/// Whether lower-case code has one of the `signs` at the start of a word.
pub fn shows_any(code: &str, signs: &str) -> bool {
    signs.split_ascii_whitespace().any(|sign| {
        let starts_word = |at: usize| !code[..at].ends_with(char::is_alphabetic);
        code.match_indices(sign).any(|(at, _)| sign.starts_with('.') || starts_word(at))
    })
}

/// Whether code shows any sign of reading standard input.
pub fn reads_input(source: &Source) -> bool {
    let beside = source.support.iter().map(|(_, text)| String::from_utf8_lossy(text));
    beside.chain([source.text.as_str().into()]).any(|code| shows_any(&code.to_lowercase(), READS))
}
