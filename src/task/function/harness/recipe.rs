//! The program that is built around an answer, by its language's recipe in `languages.yaml`.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use regex::{Captures, Regex};
use serde::{Deserialize, Deserializer};

use super::assemble::Assembled;
use super::{Blueprint, Calling, go};
use crate::base::Fault;
use crate::base::text::pattern;
use crate::input::yaml::Document;
use crate::reply::code::braces::Syntax;
use crate::run::program::Source;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/task/function/harness/drivers");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    folder: String,
    /// The driver, which is built with every program.
    files: Vec<String>,
    /// The source, of `{imports}`, `{code}`, `{tests}` and `{calls}`.
    program: String,
    /// In a reference, what goes before the program and what before its `{code}`, to make undefined
    /// behaviour a crash.
    #[serde(default)]
    guards: [String; 2],
    /// `{callee}`, where the `{function}` belongs to an `{owner}`.
    member: Option<String>,
    static_member: Option<String>,
    /// One of the calls, on `{arguments}` as a test writes them.
    written: String,
    /// The only call, on arguments that are given as data, which its `{parameters}` take.
    given: String,
    /// The only call: it runs the `{tests}`, and returns its argument.
    shared: String,
    /// Patterns, each with what takes its place.
    #[serde(default)]
    in_code: Vec<(Pattern, String)>,
    #[serde(default)]
    in_imports: Vec<(Pattern, String)>,
    #[serde(default)]
    in_arguments: Vec<(Pattern, String)>,
    #[serde(default)]
    in_tests: Vec<(Pattern, String)>,
    /// A body that builds under any signature.
    pub stub: String,
    #[serde(default)]
    libraries: BTreeMap<String, Library>,
}

/// What stands in for a library that a benchmark's own grader has.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Library {
    /// Imports that are dropped, since they do not build without it.
    unimported: Option<Pattern>,
    /// Where this is found, the program gets `imports` and `files`.
    used: Pattern,
    #[serde(default)]
    imports: String,
    #[serde(default)]
    files: Vec<String>,
    /// What a compiler says of a part that we do not have.
    lacking: Option<Pattern>,
}

struct Pattern(Regex);

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Regex::new(&String::deserialize(from)?).map(Self).map_err(serde::de::Error::custom)
    }
}

impl Recipe {
    pub fn of(language: &str) -> Result<&'static Self, Fault> {
        static ALL: LazyLock<Result<HashMap<String, Recipe>, Fault>> = LazyLock::new(|| {
            let text = include_str!("languages.yaml").into();
            Document::parse(Path::new("built-in recipes"), text)?.deserialize()
        });
        let recipe = ALL.as_ref().map_err(Fault::clone)?.get(language);
        recipe.ok_or_else(|| fault!("a function in {language} cannot be called"))
    }

    fn libraries<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = (&'a str, &'a Library)> {
        names.iter().filter_map(|&name| Some((name, self.libraries.get(name)?)))
    }

    /// The one of `libraries` for want of which the compiler `said` this.
    pub fn lacking<'a>(&'a self, libraries: &'a [&str], said: &str) -> Option<&'a str> {
        let is_named = |it: &Library| it.lacking.as_ref().is_some_and(|sign| sign.0.is_match(said));
        self.libraries(libraries).find(|(_, library)| is_named(library)).map(|(name, _)| name)
    }

    pub fn prepared(&self, code: &str) -> String {
        rewritten(code, &self.in_code)
    }

    pub fn source(&self, blueprint: &Blueprint<'_>, answer: Assembled) -> Source {
        let Assembled { mut imports, mut code, function, owner, is_static, parameters, spare } =
            answer;
        let member = self.static_member.as_ref().filter(|_| is_static).or(self.member.as_ref());
        let callee = member.filter(|_| owner.is_some()).map_or("{function}", String::as_str);
        let mut names = vec![("function", &*function), ("owner", owner.as_deref().unwrap_or(""))];
        let callee = filled(callee, &names);
        let tests = match blueprint.calling {
            Calling::Shared(tests) => {
                let named = |(pattern, with): &(Pattern, String)| {
                    (Pattern(pattern.0.clone()), filled(with, &names))
                };
                rewritten(tests, &self.in_tests.iter().map(named).collect::<Vec<_>>())
            }
            _ => String::new(),
        };
        names.extend([("callee", &*callee), ("parameters", &parameters), ("tests", &tests)]);
        let calls = match blueprint.calling {
            Calling::Given | Calling::Grown { .. } => filled(&self.given, &names),
            Calling::Shared(_) => filled(&self.shared, &names),
            Calling::Written(checks) => (checks.iter().enumerate())
                .map(|(index, check)| {
                    let arguments = rewritten(&check.arguments, &self.in_arguments);
                    let own = [("index", &*index.to_string()), ("arguments", &arguments)];
                    filled(&self.written, &[&names[..], &own].concat()) + "\n"
                })
                .collect(),
        };
        let mut files: Vec<&String> = self.files.iter().collect();
        for (_, library) in self.libraries(blueprint.libraries) {
            if let Some(Pattern(import)) = &library.unimported {
                [imports, code] = [imports, code].map(|text| import.replace_all(&text, "").into());
            }
            if [&imports, &code, &tests, &calls].iter().any(|text| library.used.0.is_match(text)) {
                imports = format!("{imports}\n{}\n", library.imports);
                files.extend(&library.files);
            }
        }
        if Syntax::of(&blueprint.answer.language) == Some(Syntax::Go) {
            imports = go::imports(&imports, &spare, &[&code, &tests, &calls]);
        }
        let imports = rewritten(&imports, &self.in_imports);
        let [first, before_code] = match blueprint.calling {
            Calling::Grown { is_reference: true } => self.guards.clone(),
            _ => Default::default(),
        };
        let code = before_code + &code;
        names.extend([("imports", &*imports), ("code", &code), ("calls", &calls)]);
        let text = first + &filled(&self.program, &names);
        let mut source = Source::new(&blueprint.answer.language, text);
        source.support.clone_from(&blueprint.answer.support);
        source.support.extend(files.into_iter().filter_map(|name| {
            let file = FILES.get_file(Path::new(&self.folder).join(name))?;
            Some((name.clone(), file.contents().to_vec()))
        }));
        source
    }
}

fn rewritten(text: &str, rules: &[(Pattern, String)]) -> String {
    rules.iter().fold(text.into(), |text, (from, to)| from.0.replace_all(&text, to).into_owned())
}

/// In one pass, since code may hold anything.
fn filled(template: &str, names: &[(&str, &str)]) -> String {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{([a-z]+)\}"));
    let fill = |found: &Captures<'_>| {
        let known = names.iter().find(|(name, _)| *name == &found[1]);
        known.map_or(&found[0], |(_, text)| text).to_owned()
    };
    PLACEHOLDER.replace_all(template, fill).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reply::code::braces::LANGUAGES;

    #[test]
    fn every_language_has_a_recipe_and_its_files() {
        for (language, ..) in LANGUAGES {
            let recipe = Recipe::of(language).unwrap();
            let libraries = recipe.libraries.values().flat_map(|library| &library.files);
            for file in recipe.files.iter().chain(libraries) {
                assert!(FILES.contains(Path::new(&recipe.folder).join(file)), "{file}");
            }
        }
    }
}
