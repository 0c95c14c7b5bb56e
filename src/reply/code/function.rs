//! The Python function that a reply offers, with its helpers and without its demonstrations.

use std::collections::HashMap;

use super::choose::{Chosen, Contender, Extent, choose, flush_left, with_plain_indentation};
use super::fence::Block;
use super::python::{self, Names, PythonStatement};
use super::stance::Regard;
use super::{Picked, language, no_answer, unfenced};
use crate::reply::NoAnswer;
use crate::run::program::Source;

/// Names that show a statement to be a test or a demonstration.
const DEMONSTRATION: [&str; 11] = [
    "print", "pprint", "input", "assert", "exit", "quit", "stdin", "__name__", "unittest",
    "doctest", "pytest",
];

/// Built-in functions that sample data is often named after, as in `list = [1, 2]`.
const SHADOWED: [&str; 11] =
    ["list", "str", "dict", "set", "tuple", "sum", "min", "max", "len", "input", "range"];

/// Rounds of following names; real code settles in two or three.
const MAX_ROUNDS: usize = 32;

pub fn pick(reply: &str, entry_point: &str) -> Result<Picked, NoAnswer> {
    let (mut choice, files) = choose(reply, &|block| assess(block, entry_point))?;
    choice.chosen = helped(&choice, entry_point).unwrap_or(choice.chosen);
    let chosen = &choice.offers[choice.chosen];
    let picked = |code: String, is_body| match code.trim() {
        "" => Err(no_answer("the reply's code defines no function")),
        _ => Ok(Picked::new(Source::new("python", code), choice.rule, choice.basis, is_body)),
    };
    let text = &chosen.block.text;
    if is_body(text, entry_point) {
        let code = without_demonstrations(python::statements(&indented(text)), entry_point, true);
        return picked(code, true);
    }
    let text = flush_left(text);
    if python::lost_indentation(&text).is_some() || text.lines().count() > python::MOST_LINES {
        return picked(text, false);
    }
    let mut own = python::statements(&text);
    drop_stump(&mut own, entry_point, chosen.block.cut_off);
    drop_echoes(&mut own, entry_point);
    let later = choice.offers.iter().skip(choice.chosen + 1);
    for offer in later.filter(|o| o.stance >= Regard::Correction && o.extent < Extent::Whole) {
        if !offer.block.cut_off && !offer.quotes(chosen) {
            mend_helpers(&mut own, &flush_left(&offer.block.text));
        }
    }
    let others = choice.offers.iter().enumerate().filter(|(index, offer)| {
        *index != choice.chosen && (offer.stance > Regard::Faulted || *index < choice.chosen)
    });
    let is_solution = |s: &PythonStatement| {
        s.is_definition() || s.is_import() || !is_demonstration(s, entry_point)
    };
    let others = others.flat_map(|(_, offer)| python::statements(&flush_left(&offer.block.text)));
    let others: Vec<_> = others.take(python::MOST_LINES).filter(is_solution).collect();
    let solution: Vec<_> = own.iter().filter(|s| is_solution(s)).cloned().collect();
    let mut statements = python::borrowed(&solution, &others);
    statements.extend(own);
    statements.retain(|statement| !is_test(statement, entry_point));
    let mut code = without_demonstrations(statements, entry_point, false);
    let future = code.rfind("from __future__").and_then(|at| Some(at + code[at..].find('\n')? + 1));
    for (name, text) in files.beside(&chosen.block) {
        code.insert_str(future.unwrap_or(0), &as_module(&name, text));
    }
    picked(code, false)
}

/// A line of Python that lets a file be imported, since a function is run without any beside it.
fn as_module(file: &str, text: &str) -> String {
    let Some(path) = file.strip_suffix(".py") else { return String::new() };
    let name = path.trim_end_matches("/__init__").replace('/', ".");
    let module = format!(
        "__import__('sys').modules.setdefault('{name}', type(__import__('sys'))('{name}'))"
    );
    format!("exec({}, {module}.__dict__)\n", serde_json::Value::from(text))
}

/// If the chosen block only corrects a helper, the block with the function that calls it.
fn helped(choice: &Chosen, entry_point: &str) -> Option<usize> {
    let Contender { block, extent, .. } = &choice.offers[choice.chosen];
    if *extent == Extent::Whole || block.cut_off || is_body(&block.text, entry_point) {
        return None;
    }
    let whole = choice.offers[..choice.chosen].iter().rposition(|o| o.extent == Extent::Whole)?;
    let defined = |text: &str| -> Names {
        let statements = python::statements(&flush_left(text));
        statements.iter().filter_map(PythonStatement::name).map(str::to_owned).collect()
    };
    (!defined(&block.text).is_disjoint(&defined(&choice.offers[whole].block.text))).then_some(whole)
}

fn assess(mut block: Block, entry_point: &str) -> Option<Contender> {
    let tag = block.tag.as_str();
    let is_foreign =
        !language::is_python(tag) && (language::is_program_tag(tag) || language::is_data(tag));
    if (is_foreign && !block.text.contains("def ")) || language::is_transcript(&block.text) {
        return None;
    }
    block.text = with_plain_indentation(&block.text);
    let statements = python::statements(&flush_left(&block.text));
    let is_whole =
        |s: &PythonStatement| !s.is_import() && !s.is_stub() && s.binds().contains(entry_point);
    let is_flat = || {
        block.text.contains(&format!("def {entry_point}"))
            && python::lost_indentation(&block.text).is_some()
    };
    let extent = if statements.iter().any(is_whole) || is_flat() {
        Extent::Whole
    } else if is_body(&block.text, entry_point)
        || statements.iter().any(PythonStatement::is_definition)
    {
        Extent::Partial
    } else if statements.iter().any(|s| s.is_import() || !s.binds().is_empty()) {
        Extent::Fragment
    } else {
        return None;
    };
    let mut offer = Contender::new(block, "python", extent);
    // A corrected helper or constant joins the function, and does not take its place.
    if offer.stance == Regard::Reversal && extent < Extent::Whole {
        offer.stance = Regard::Correction;
    }
    Some(offer)
}

/// Whether code returns from outside any function, so that it can only continue the prompt.
fn is_body(code: &str, entry_point: &str) -> bool {
    let statements = python::statements(&flush_left(&indented(code)));
    let returns = |s: &PythonStatement| {
        !s.is_definition() && s.mentions().iter().any(|n| n == "return" || n == "yield")
    };
    let defines = |s: &PythonStatement| s.is_definition() && s.binds().contains(entry_point);
    statements.iter().any(returns) && !python::statements(&flush_left(code)).iter().any(defines)
}

/// A body, indented to follow the prompt's `def`.
fn indented(body: &str) -> String {
    let depth = |line: &str| line.len() - line.trim_start().len();
    let mut lines = unfenced::code_lines(body);
    let Some(first) = lines.next().filter(|first| depth(first) == 0) else {
        return body.to_owned();
    };
    // Trimming a reply takes the indentation from its first line alone.
    let expected = if first.trim_end().ends_with([':', '(', '[', '{', ',']) { 4 } else { 0 };
    let was_trimmed = lines.next().is_some_and(|second| depth(second) == expected + 4);
    let mut indented = String::new();
    let mut wants_indent = true;
    for line in body.lines() {
        indented.extend([if wants_indent { "    " } else { "" }, line, "\n"]);
        wants_indent &= !(was_trimmed && line == first);
    }
    indented
}

/// Drops a last definition that the reply stops inside, if the solution stands without it.
fn drop_stump(statements: &mut Vec<PythonStatement>, entry_point: &str, cut_off: bool) {
    let Some((last, rest)) = statements.split_last() else { return };
    let defined: Names = rest.iter().flat_map(PythonStatement::binds).collect();
    let used: Names = rest.iter().flat_map(PythonStatement::uses).collect();
    let binds = last.binds();
    let is_spare = binds.is_disjoint(&used) && !binds.contains(entry_point);
    let is_stump = if is_spare {
        cut_off || last.unfinished
    } else {
        let stump = last.source();
        let repeats = |earlier: &PythonStatement| earlier.source().starts_with(stump);
        cut_off && binds.is_subset(&defined) && (last.unfinished || rest.iter().any(repeats))
    };
    if is_stump && defined.contains(entry_point) {
        statements.pop();
    }
}

/// Drops what would hide the solution once it is defined: its bare signature, or an import of it.
fn drop_echoes(statements: &mut Vec<PythonStatement>, entry_point: &str) {
    let mut is_defined = false;
    statements.retain(|statement| {
        let names_it = statement.binds() == Names::from([entry_point.to_owned()]);
        let is_echo = names_it && (statement.is_stub() || statement.is_import());
        is_defined |= names_it && !is_echo;
        !(is_defined && is_echo)
    });
}

/// Puts the definitions of a later correction in the place of those with the same names.
fn mend_helpers(own: &mut [PythonStatement], correction: &str) {
    let mended = python::statements(correction).into_iter();
    let mended = mended.filter(|s| s.is_definition() && !s.is_stub());
    let mut mended: HashMap<_, _> =
        mended.filter_map(|s| Some((s.name()?.to_owned(), s))).collect();
    for statement in own.iter_mut().rev() {
        if let Some(newer) = statement.name().and_then(|name| mended.remove(name)) {
            *statement = newer;
        }
    }
}

/// A test, or the import of its framework, which may not be installed or not be imported.
fn is_test(statement: &PythonStatement, entry_point: &str) -> bool {
    let mentions = statement.mentions();
    let is_named_test = |name: &str| name.to_lowercase().starts_with("test");
    let tests = statement.is_import() && statement.binds().len() == 1
        || statement.name().is_some_and(|name| name != entry_point && is_named_test(name));
    tests && ["unittest", "pytest", "TestCase"].iter().any(|name| mentions.contains(*name))
}

fn talks(mentions: &Names) -> bool {
    DEMONSTRATION.iter().any(|name| mentions.contains(*name))
}

fn is_demonstration(statement: &PythonStatement, entry_point: &str) -> bool {
    let mentions = statement.mentions();
    let is_wrapper = statement.binds().contains(entry_point) && !mentions.contains("__name__");
    let sets_attribute = statement.text.trim_start().starts_with(&format!("{entry_point}."))
        && statement.text.contains('=');
    let is_script = !statement.is_definition()
        && ["sys.exit(", "sys.stdin", "sys.argv"].iter().any(|s| statement.source().contains(s));
    let shows = mentions.contains(entry_point) || talks(&mentions) || is_script;
    shows && !is_wrapper && !sets_attribute
}

/// Keeps imports, definitions, and whatever else sets up something that they use.
fn without_demonstrations(
    statements: Vec<PythonStatement>,
    entry_point: &str,
    is_body: bool,
) -> String {
    let mut kept: Vec<bool> = statements
        .iter()
        .map(|s| s.is_definition() || s.is_import() || s.keyword() == "return")
        .collect();
    if let Some(body) = kept.first_mut().filter(|_| is_body) {
        *body = true;
    }
    let (mut needed, mut tainted) = (Names::from([entry_point.to_owned()]), Names::new());
    for (statement, _) in statements.iter().zip(&kept).filter(|(_, kept)| **kept) {
        needed.extend(statement.binds());
        if statement.keyword() == "def" && is_demonstration(statement, entry_point) {
            tainted.extend(statement.binds());
        }
        needed.extend(statement.uses());
    }
    let defined: Names = statements.iter().flat_map(PythonStatement::binds).collect();
    // Sample data comes after the definitions; a `max = 100` before them is a constant.
    let preamble = statements.iter().take_while(|statement| !statement.is_definition());
    let constants: Names = preamble.flat_map(PythonStatement::binds).collect();
    let is_called = |name: &str| statements.iter().any(|s| s.text.contains(&format!("{name}(")));
    let is_data =
        |name: &str| SHADOWED.contains(&name) && (!constants.contains(name) || is_called(name));
    needed.retain(|name| defined.contains(name) && !is_data(name));
    let mut open = Vec::new();
    for (index, statement) in statements.iter().enumerate().filter(|(index, _)| !kept[*index]) {
        let (mentions, binds) = (statement.mentions(), statement.binds());
        let is_assignment = binds.contains(statement.keyword());
        // A table that the solution reads may be filled by calling the solution.
        let is_setup = is_assignment && !binds.is_disjoint(&needed) && !talks(&mentions);
        if !is_setup
            && (is_demonstration(statement, entry_point) || !mentions.is_disjoint(&tainted))
        {
            tainted.extend(binds.into_iter().filter(|name| !needed.contains(name)));
        } else if !statement.unfinished && statement.text.lines().any(unfenced::is_statement) {
            // An assignment matters for what it binds; a loop or a call, for what it touches.
            open.push((index, if is_assignment { binds } else { mentions }));
        }
    }
    for _ in 0..MAX_ROUNDS {
        let wanted: Vec<_> =
            open.extract_if(.., |(_, names)| !names.is_disjoint(&needed)).collect();
        for (index, _) in wanted {
            kept[index] = true;
            needed
                .extend(statements[index].uses().into_iter().filter(|name| defined.contains(name)));
        }
    }
    statements.into_iter().zip(kept).filter(|(_, kept)| *kept).map(|(s, _)| s.text).collect()
}
