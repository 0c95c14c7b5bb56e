//! Makes whole code of an answer, which may be a body, a function, or a file with a `main`.

use super::{Blueprint, go};
use crate::reply::code::braces::{Item, Part, Syntax, definition, depth, items, tokens};

/// The class that bare methods of Java's are put in, if the prompt has none.
const CLASS: &str = "Solution";

pub struct Assembled {
    pub imports: String,
    pub code: String,
    /// As the answer spells it.
    pub function: String,
    pub owner: Option<String>,
    pub is_static: bool,
    pub parameters: String,
    /// Go's imports that the answer has no use for.
    pub spare: Vec<String>,
}

/// `answer` is the text of the blueprint's. The error is the names of what it defines in place of
/// the function.
pub fn assemble(
    blueprint: &Blueprint<'_>,
    answer: &str,
    syntax: Syntax,
) -> Result<Assembled, Vec<String>> {
    let given = items(blueprint.prompt, syntax);
    let class = given.last().filter(|last| syntax == Syntax::Java && last.part == Part::Type);
    // Harnesses save a completion with the prompt before it.
    let prompt = blueprint.prompt.trim();
    let continues = !prompt.is_empty() && answer.trim_start().starts_with(prompt);
    let is_completion = blueprint.is_completion || continues;
    let mut whole = match (is_whole(blueprint, answer, syntax), is_completion) {
        (true, false) => answer.into(),
        (true, true) => closed(answer, blueprint.prompt, syntax),
        (false, _) => closed(&[blueprint.prompt, answer].concat(), blueprint.prompt, syntax),
    };
    if syntax == Syntax::Java {
        whole = in_class(&whole, blueprint, class);
    }
    let own = items(&whole, syntax);
    let found = definition(&own, blueprint.sought, syntax).ok_or_else(|| defined(&own, syntax))?;
    let is_import = |item: &&Item<'_>| item.part == Part::Import;
    let lines = |items: Vec<&Item<'_>>| -> String {
        items.iter().flat_map(|item| [item.code(), "\n"]).collect()
    };
    let mut imports = lines(given.iter().filter(is_import).collect()) + blueprint.assumed;
    let mut spare = Vec::new();
    let opening = own.iter().take_while(is_import).count();
    let mut code: String = own[..opening].iter().map(|item| item.text).collect();
    if syntax == Syntax::Go {
        spare = go::spare(&whole, &code, &imports);
        imports += &std::mem::take(&mut code);
    }
    let helpers = lacking(&given, &own).filter(|item| item.part != Part::Import);
    code.extend(helpers.flat_map(|item| ["\n", item.code(), "\n"]));
    for (at, item) in own.iter().enumerate().skip(opening) {
        if at == found.at || !is_scaffold(item, syntax) {
            code += item.text;
        }
    }
    Ok(Assembled {
        imports,
        code: code + "\n",
        function: found.function.name.into(),
        owner: found.owner.map(String::from),
        is_static: found
            .function
            .words()
            .take_while(|&word| word != found.function.name)
            .any(|word| word == "static"),
        parameters: found.function.parameters().into(),
        spare,
    })
}

/// Otherwise it continues the prompt.
fn is_whole(blueprint: &Blueprint<'_>, answer: &str, syntax: Syntax) -> bool {
    let own = items(answer, syntax);
    match definition(&own, blueprint.sought, syntax) {
        // A body may be followed by a function of the same name.
        Some(found) => own[..found.at].iter().all(|item| item.tokens[0].text != "}"),
        None => {
            own.iter().any(|item| matches!(item.part, Part::Function | Part::Type))
                && own.iter().all(|item| item.part != Part::Statement)
        }
    }
}

/// With as many closing braces as it should have: stop tokens take away those of the prompt's, and
/// some answers close more than is open. An unfinished function that nothing calls is dropped.
fn closed(code: &str, prompt: &str, syntax: Syntax) -> String {
    let mut items = items(code, syntax);
    if let Some(stray) = items.iter().position(|item| item.tokens[0].text == "}") {
        items.truncate(stray);
    }
    if let [earlier @ .., last] = &items[..]
        && last.is_open()
        && last.part == Part::Function
        && !earlier.iter().any(|item| item.mentions(last.name))
        && !prompt.contains(last.name)
    {
        items.pop();
    }
    let open = items.last().map_or(0, |last| depth(&last.tokens));
    let missing = if open <= depth(&tokens(prompt, syntax)) { open.max(0) } else { 0 };
    items.iter().map(|item| item.text).collect::<String>() + &"\n}".repeat(missing as usize)
}

/// What the prompt defines, and the answer does not.
fn lacking<'i, 'a>(
    given: &'i [Item<'a>],
    own: &'i [Item<'_>],
) -> impl Iterator<Item = &'i Item<'a>> {
    given.iter().filter(|item| {
        let is_named = !item.name.is_empty() && item.name != "main";
        is_named && !item.is_open() && own.iter().all(|other| other.name != item.name)
    })
}

/// What an answer runs or tests itself with. In JavaScript nothing starts by itself.
fn is_scaffold(item: &Item<'_>, syntax: Syntax) -> bool {
    let is_test = syntax == Syntax::Go && item.mentions("testing");
    item.part == Part::Function && syntax != Syntax::JavaScript && (item.name == "main" || is_test)
}

/// Java in which the function is a method that can be called, of a class that has the name and the
/// helpers of the prompt's `class`.
fn in_class(code: &str, blueprint: &Blueprint<'_>, class: Option<&Item<'_>>) -> String {
    let own = items(code, Syntax::Java);
    let Some(found) = definition(&own, blueprint.sought, Syntax::Java) else { return code.into() };
    let name = class.map(|class| class.name).or(found.owner).unwrap_or(CLASS);
    let is_member = |item: &Item<'_>| !matches!(item.part, Part::Import | Part::Type);
    let (members, [head, _, tail]) = match found.owner.and(own[found.at].parts()) {
        Some(parts) => (own[found.at].members(Syntax::Java), parts),
        None => (own.iter().filter(|item| is_member(item)).cloned().collect(), ["", "", "\n}"]),
    };
    let mut text = if head.is_empty() { format!("\nclass {name} {{\n") } else { head.into() };
    for member in members.iter().filter(|it| it.name != "main" || found.function.name == "main") {
        let is_it = member.name == found.function.name;
        text += &if is_it { renamed(member.text, "private", "") } else { member.text.into() };
    }
    let given = class.map(|class| class.members(Syntax::Java)).unwrap_or_default();
    text.extend(lacking(&given, &members).flat_map(|helper| ["\n", helper.code()]));
    text.extend(["\n", tail]);
    let each = own.iter().enumerate().map(|(at, item)| match item {
        _ if at == found.at => &text[..],
        _ if found.owner.is_none() && is_member(item) => "",
        _ if item.name == "Main" && !own[found.at].mentions("Main") => "",
        _ => item.text,
    });
    let code: String = each.collect();
    match found.owner.filter(|_| own.iter().all(|item| item.name != name)) {
        Some(owner) => renamed(&code, owner, name),
        None => code,
    }
}

fn renamed(java: &str, word: &str, other: &str) -> String {
    let mut text = java.to_owned();
    for token in tokens(java, Syntax::Java).iter().rev().filter(|token| token.text == word) {
        text.replace_range(token.start..token.end(), other);
    }
    text
}

fn defined(items: &[Item<'_>], syntax: Syntax) -> Vec<String> {
    let members: Vec<_> = items.iter().flat_map(|item| item.members(syntax)).collect();
    let functions = items.iter().chain(&members).filter(|item| item.part == Part::Function);
    functions.map(|item| item.name.to_owned()).collect()
}
