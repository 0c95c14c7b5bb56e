//! Rows that carry their own tests: contest benchmarks and training sets. They are one shape.

mod packing;
mod script;
mod sets;
mod shapes;
mod statement;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use regex::Regex;

pub use self::sets::is_method;
use self::shapes::{Tests, are_tests};
use self::statement::Wording;
use super::{BenchmarkRow, items, text};
use crate::base::text::pattern;
use crate::base::{Compare, Fault, Fields, Leeway};
use crate::input::parse_date;
use crate::run::program::Source;
use crate::run::sandbox::Limits;
use crate::suite::carried::{Carried, Custom, Official, Wrapping};
use crate::suite::function::{Function, Published};
use crate::suite::{Case, Code, Data, Place, Problem};

/// Where a published set keeps what. Each list names fields, of which the first that a row has
/// counts; a dot goes into an object.
pub struct Set {
    /// Empty where rows name their own `data_source`.
    name: &'static str,
    custom: &'static Custom,
    knows: fn(&BenchmarkRow<'_>) -> bool,
    id: &'static [&'static str],
    statement: &'static [&'static str],
    /// What the tests in each field are called. Fields that share a name are alternatives.
    tests: &'static [(&'static str, &'static str)],
    /// Reads what only this set has.
    more: fn(&BenchmarkRow<'_>, &mut Problem, &mut Carried) -> Result<(), Fault>,
}

#[expect(clippy::unnecessary_wraps, reason = "it is a `Set::more`")]
fn usual(_: &BenchmarkRow<'_>, _: &mut Problem, _: &mut Carried) -> Result<(), Fault> {
    Ok(())
}

impl Set {
    pub fn of(row: &BenchmarkRow<'_>) -> Option<&'static Self> {
        sets::SETS.iter().find(|set| (set.knows)(row))
    }

    /// The id, the benchmark and the fields, for which no test is decoded.
    pub fn head(&self, row: &BenchmarkRow<'_>) -> Problem {
        let mut id = row.first_text(self.id).unwrap_or_default();
        if self.custom.official == Official::TokenSets && id.parse::<u64>().is_ok() {
            id = format!("{}/{id}", self.name);
        }
        let benchmark = match self.name {
            "" => row.text("data_source").unwrap_or_default(),
            name => name.to_owned(),
        };
        Problem { id, benchmark, fields: fields(row), ..Problem::default() }
    }

    pub fn problem(&self, row: &BenchmarkRow<'_>) -> Result<Problem, Fault> {
        let statement = self.statement.iter().find_map(|path| asked(row.at(path)?));
        let statement = statement.map(|statement| statement + &sets::sections(row));
        let wording = Wording::new(statement.as_deref().unwrap_or_default());
        let starter = row.first_text(&["starter_code", "meta.lang_code"]).unwrap_or_default();
        let (mut tests, ids) = self.tests(row)?;
        let mut carried = Carried {
            custom: self.custom,
            prelude: self.custom.prelude.concat() + &tests.prelude.take().unwrap_or_default(),
            solutions: solutions(row),
            has_many_answers: wording.allows_many_answers(),
            any_order: wording.allows_any_order(),
            wrapping: Wrapping::Never,
            in_place: false,
            output_file: None,
            caveat: None,
        };
        let function = function(&tests, &starter, statement.as_deref(), &mut carried)?;
        // Read as empty, it would pass a program that does nothing.
        let unstated = ids.iter().zip(&tests.pairs).find(|(_, pair)| pair.1.is_null());
        if let Some((id, _)) = unstated.filter(|_| function.is_none()) {
            return Err(fault!("the output of `{id}` is null"));
        }
        let case = |(id, pair): (String, (shapes::Given, shapes::Given))| {
            let (input, output) = match function {
                Some(_) => shapes::call(pair),
                None => (pair.0.lines(), pair.1.lines()),
            };
            Case::new(id, Place::default(), Data::Inline(input), Some(Data::Inline(output)))
        };
        let cases: Vec<Case> = ids.into_iter().zip(tests.pairs).map(case).collect();
        let size = |data: &Data| if let Data::Inline(text) = data { text.len() } else { 0 };
        let outputs = cases.iter().filter_map(|case| case.expected.as_ref()).map(size);
        let output = Limits::default().output + 2 * outputs.clone().max().unwrap_or(0) as u64;
        let inputs = cases.iter().map(|case| size(&case.input) + size_of::<Case>());
        let tolerance = wording.tolerance();
        let by_line = !matches!(self.custom.official, Official::Doubles | Official::Tokens);
        let mut problem = Problem {
            title: row.first_text(&["question_title", "title"]),
            statement: statement.map(|statement| with_starter(statement, &starter)),
            limits: Limits {
                time: Duration::from_secs(self.custom.seconds),
                memory: 4 << 30,
                output,
            },
            compare: Compare::Stated(Leeway {
                by_line,
                any_case: wording.allows_any_case(),
                any_case_of_yes: !by_line,
                tolerance: tolerance.unwrap_or_default(),
            }),
            code: function.map_or(Code::Program, |function| {
                let tolerance = tolerance.unwrap_or_default();
                Code::Function(Function { tolerance, ..function }.into())
            }),
            weight: inputs.chain(outputs).sum::<usize>() + tests.script.len(),
            cases,
            ..self.head(row)
        };
        (self.more)(row, &mut problem, &mut carried)?;
        problem.weight += carried.solutions.iter().map(|one| one.text.len()).sum::<usize>();
        Ok(Problem { carried: Some(carried.into()), ..problem })
    }

    /// With an id for each of their pairs.
    fn tests(&self, row: &BenchmarkRow<'_>) -> Result<(Tests, Vec<String>), Fault> {
        let (mut tests, mut ids) = (Tests::default(), Vec::new());
        tests.function = row.first_text(&["entry_point", "metadata.func_name"]);
        for group in self.tests.chunk_by(|a, b| a.0 == b.0) {
            let fields = group.iter().filter_map(|&(name, path)| Some((name, path, row.at(path)?)));
            let mut fields = fields.filter(|(.., json)| group.len() == 1 || are_tests(json));
            let Some((name, path, json)) = fields.next() else { continue };
            tests.add(json).map_err(|why| fault!("`{path}` {why}"))?;
            ids.extend(
                (1..=tests.pairs.len() - ids.len()).map(|number| format!("{name}-{number}")),
            );
        }
        if ids.is_empty() && tests.script.is_empty() {
            return Err(Fault::new("the row has no tests"));
        }
        Ok((tests, ids))
    }
}

/// The function that the tests call, if they are not a program's. Its prompt is its starter code.
fn function(
    tests: &Tests,
    starter: &str,
    statement: Option<&str>,
    carried: &mut Carried,
) -> Result<Option<Function>, Fault> {
    static DEFINITION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^[ \t]*def ([A-Za-z0-9][A-Za-z_0-9]*)\("));
    let named = tests.function.as_deref().map(script::bare);
    let (entry_point, published) = if !tests.script.is_empty() {
        let script = script::read(&tests.script, named)?;
        (script.functions[0].clone(), Some(Published::Script(Arc::new(script))))
    } else if let Some(name) = named {
        (name.to_owned(), None)
    } else if tests.are_functional {
        let first = DEFINITION.captures(starter);
        let first =
            first.ok_or_else(|| Fault::new("the tests call a function and do not name it"))?;
        (first[1].to_owned(), None)
    } else {
        return Ok(None);
    };
    let opening = format!("def {entry_point}(");
    let in_statement = || {
        let line = statement?.lines().rfind(|line| line.trim_start().starts_with(&opening))?;
        let class = if line.contains("(self") { "class Solution:\n    " } else { "" };
        Some(format!("{class}{}\n", line.trim()))
    };
    let prompt = Some(starter.to_owned()).filter(|starter| starter.contains(&opening));
    let prompt = prompt.or_else(in_statement).unwrap_or_default();
    carried.in_place = prompt.rsplit(&opening).next().is_some_and(|rest| rest.contains("-> None"));
    if published.is_none() && !tests.are_functional {
        let is_bare = carried.custom.official == Official::TokenSets
            && !prompt.is_empty()
            && !prompt.contains("class Solution");
        carried.wrapping = if is_bare { Wrapping::Always } else { Wrapping::Unknown };
    }
    Ok(Some(Function { entry_point, prompt, published, ..Function::default() }))
}

fn with_starter(statement: String, starter: &str) -> String {
    if starter.trim().is_empty() || statement.contains(starter.trim()) {
        return statement;
    }
    format!("{}\n\n```python\n{}\n```", statement.trim_end(), starter.trim_matches('\n').trim_end())
}

/// Text, or what the user says in a list of chat messages.
fn asked(json: &str) -> Option<String> {
    let Some(messages) = items(json) else { return text(json) };
    let said = messages.into_iter().filter_map(|message| {
        let message = BenchmarkRow::read(message).ok()?;
        let is_users = message.text("role").is_none_or(|role| role == "user");
        // Parts of a message hold `text`.
        let content = message.raw("content").or(message.raw("text")).filter(|_| is_users)?;
        text(content).or_else(|| asked(content).filter(|_| content.matches('[').count() < 100))
    });
    Some(said.collect::<Vec<_>>().join("\n\n")).filter(|said| !said.is_empty())
}

/// One program or a list of them, perhaps as JSON text, and each perhaps in a fence.
fn solutions(row: &BenchmarkRow<'_>) -> Vec<Source> {
    let json = row.raw("solutions").or_else(|| row.raw("gold_standard_solution"));
    let inner = json.and_then(text);
    let listed = inner.as_deref().or(json).and_then(items);
    let all: Vec<String> = match listed {
        Some(listed) => listed.into_iter().filter_map(text).collect(),
        None => inner.into_iter().collect(),
    };
    let source =
        |code: String| match code.trim().strip_prefix("```").and_then(|it| it.split_once('\n')) {
            Some((tag, rest)) => {
                let language = if tag.trim().is_empty() { "python" } else { tag.trim() };
                Source::new(language, rest.trim_end_matches('`'))
            }
            None => Source::new("python", code),
        };
    all.into_iter().filter(|code| !code.trim().is_empty()).map(source).collect()
}

fn fields(row: &BenchmarkRow<'_>) -> Fields {
    const SOURCES: [&str; 7] =
        ["", "codechef", "codeforces", "hackerearth", "codejam", "atcoder", "aizu"];
    const GRADES: [&str; 7] = ["", "easy", "medium", "hard", "harder", "hardest", "external"];
    // CodeContests numbers both; its further difficulties are a contest's letters.
    let is_numbered = row.has("private_tests");
    let named = |value: String, names: &[&str]| match value.parse::<u8>() {
        Ok(number @ ..33) if is_numbered => match names.get(usize::from(number)) {
            Some(name) => (*name).to_owned(),
            None => char::from(b'A' + number - 7).to_string(),
        },
        _ => value,
    };
    let site = || {
        let url = row.text("url")?;
        let host = url.split('/').nth(2)?.trim_start_matches("www.").trim_start_matches("open.");
        host.split('.').next().map(String::from)
    };
    let by_set = || {
        let is_codeforces = row.has("official_tests").then_some("codeforces");
        is_codeforces.or(is_method(row).then_some("leetcode")).map(String::from)
    };
    let platform = row.first_text(&["platform", "source"]).map(|name| named(name, &SOURCES));
    let difficulty =
        row.first_text(&["difficulty", "meta.difficulty", "verifier_metadata.difficulty"]);
    let rating = row.first_text(&["cf_rating", "rating"]).filter(|rating| rating != "0");
    // Beside a reply, `date` would be that of the reply.
    let taco = if row.has("input_output") { "date" } else { "contest_date" };
    let date = row.first_text(&[
        "contest_date",
        "estimated_date",
        "meta.estimated_date",
        "contest_start",
        taco,
    ]);
    let all = [
        ("difficulty", difficulty.map(|name| named(name, &GRADES))),
        ("platform", platform.or_else(site).or_else(by_set)),
        ("rating", rating),
        ("contest_date", date.and_then(|date| parse_date(&date).ok())),
    ];
    let known = all.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
    known.filter(|(_, value)| !value.is_empty()).collect()
}
