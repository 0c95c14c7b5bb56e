//! What the benchmarks in languages with braces share: a prompt that ends inside the function.

use super::function;
use crate::base::Fault;
use crate::reply::code::braces::{LANGUAGES, Part, Syntax, any_of, callable, items};
use crate::suite::Problem;
use crate::suite::assertions::Assertions;
use crate::suite::function::Published;

pub struct Braced {
    pub language: (&'static str, Syntax),
    pub prompt: String,
    pub tests: String,
    pub assumed: String,
    pub libraries: &'static [&'static str],
    pub canonical: Option<String>,
}

/// By any name that a benchmark has for it.
pub fn language(stated: &str) -> Result<(&'static str, Syntax), Fault> {
    let name = match stated {
        "js" => "javascript",
        "ts" => "typescript",
        "rs" => "rust",
        name => name,
    };
    let known = LANGUAGES.iter().find(|entry| entry.0.eq_ignore_ascii_case(name));
    known.map(|entry| (entry.0, entry.2)).ok_or_else(|| {
        fault!("the row is in `{stated}`, and a function must be in {}", any_of(callable()))
    })
}

/// The name and the signature of the function that `prompt` ends inside.
pub fn unfinished(prompt: &str, syntax: Syntax) -> Option<(&str, &str)> {
    let mut last = items(prompt, syntax).pop()?;
    if last.part == Part::Type {
        last = last.members(syntax).pop()?;
    }
    (last.part == Part::Function && last.is_open()).then(|| (last.name, last.code()))
}

impl Braced {
    pub fn problem(self) -> Result<Problem, Fault> {
        let Self { language, prompt, tests, assumed, libraries, canonical } = self;
        let (name, signature) = unfinished(&prompt, language.1)
            .ok_or_else(|| Fault::new("the prompt does not end inside a function"))?;
        let tests = Assertions::new(language, name, signature, tests);
        let tests = Assertions { assumed, libraries, canonical, ..tests };
        Ok(Problem {
            statement: Some(format!("```{}\n{}\n```", language.0, prompt.trim())),
            code: function(name.into(), prompt.clone(), Published::Assertions(tests.into())),
            ..Problem::default()
        })
    }
}
