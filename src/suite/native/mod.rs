//! Reads a problem folder of our own format, and checks it once.

mod case_entry;
pub mod schema;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use walkdir::WalkDir;

use self::case_entry::Defaults;
use self::schema::{CasesFile, CompareName, LimitsEntry, ProblemFile};
use super::function::Function;
use super::{
    Case, Code, Data, Loader, Offer, Place, Problem, Reference, Role, Tool, Tools, Validator,
};
use super::{entries, rising_size, units};
use crate::base::{Compare, Fault, did_you_mean};
use crate::input;
use crate::input::yaml::Document;
use crate::reply::code::braces;
use crate::run::sandbox::Limits;

pub const TOOL_LIMITS: Limits =
    Limits { time: Duration::from_secs(10), memory: 2 << 30, output: 256 << 20 };

const MOST_GENERATED: u32 = 100_000;

pub fn is_yaml(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml")
}

pub fn is_main_file(path: &Path) -> bool {
    is_yaml(path) && path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("problem"))
}

/// A case file, able to say where in it a fault lies.
pub struct File {
    pub path: PathBuf,
    pub document: Document,
}

impl File {
    pub fn read(path: &Path) -> Result<Self, Fault> {
        Ok(Self {
            path: path.to_owned(),
            document: Document::parse(path, input::read_text(path)?)?,
        })
    }

    pub fn fault(&self, node: &str, cause: impl std::fmt::Display) -> Fault {
        Fault::in_file(&self.path, cause).at_line(self.document.line(node))
    }

    pub fn place(&self, node: &str) -> Place {
        Place { file: self.path.clone(), line: self.document.line(node) }
    }

    /// An empty file says nothing, which is allowed.
    pub fn deserialize<T: serde::de::DeserializeOwned + Default>(&self) -> Result<T, Fault> {
        Ok(self.document.deserialize::<Option<T>>()?.unwrap_or_default())
    }
}

pub fn load(id: &str, folder: &Path, loader: Loader<'_>) -> Result<Problem, Fault> {
    let (main, more): (Vec<_>, Vec<_>) =
        entries(folder)?.into_iter().filter(|path| is_yaml(path)).partition(|p| is_main_file(p));
    let file = match main.as_slice() {
        [path] => File::read(path)?,
        [] if more.is_empty() => {
            let path = folder.join("problem.yaml");
            File { document: Document::parse(&path, "{}".to_owned())?, path }
        }
        [] => return Err(Fault::in_file(folder, "it has no problem.yaml").remedy("add one")),
        _ => return Err(Fault::in_file(folder, "it has two problem files").remedy("remove one")),
    };
    let written: ProblemFile = file.deserialize()?;
    let mut problem = settings(id, folder, &file, &written, loader)?;

    let defaults = Defaults::of(&file, &written)?;
    let mut add = |file: &File, written: Option<Vec<schema::CaseEntry>>| {
        let mut all = written.into_iter().flatten().enumerate();
        all.try_for_each(|(at, entry)| case_entry::add(&mut problem, file, at, entry, &defaults))
    };
    add(&file, written.cases)?;
    for path in more {
        let file = File::read(&path)?;
        add(&file, file.deserialize::<CasesFile>()?.cases)?;
    }
    add_case_files(&mut problem, folder)?;
    if let Some(generated) = written.generated {
        add_generated(&mut problem, &file, generated.count, generated.seed.unwrap_or(1))?;
    }
    refuse_repeated_ids(&problem)?;
    Ok(problem)
}

/// The problem without its cases.
fn settings(
    id: &str,
    folder: &Path,
    file: &File,
    written: &ProblemFile,
    loader: Loader<'_>,
) -> Result<Problem, Fault> {
    let tool_limits = limits(file, "tool_limits", written.tool_limits.as_ref(), TOOL_LIMITS)?;
    let tool = |role: Role, name: &Option<String>| {
        let load = |name: &String| {
            let path = beside(folder, name).map_err(|why| file.fault(role.name(), why))?;
            Tool::load(role, &path, loader.languages, tool_limits)
                .map(Arc::new)
                .map_err(|f| file.fault(role.name(), f))
        };
        name.as_ref().map(load).transpose()
    };
    let oracle = match written.oracle.as_deref().and_then(|name| name.strip_prefix("builtin:")) {
        Some(name) => {
            Some(builtin(name.trim(), loader.builtins).map_err(|why| file.fault("oracle", why))?)
        }
        None => tool(Role::Oracle, &written.oracle)?.map(Reference::Program),
    };
    let tolerance = case_entry::tolerance(file, "tolerance", written.tolerance)?;
    let compare = match (written.compare, tolerance.is_set()) {
        (Some(CompareName::Tokens), _) | (None, true) => Compare::Tokens(tolerance),
        (Some(_), true) => {
            let fault = file.fault("tolerance", "a tolerance applies only to tokens");
            return Err(fault.remedy("write `compare: tokens`, or put it on a question"));
        }
        (Some(CompareName::Exact), false) => Compare::Exact,
        (Some(CompareName::Lines) | None, false) => Compare::Lines,
    };
    if written.function.is_some() {
        let is_called = |language: &str| braces::callable().any(|it| it == language);
        let can_be_called = |oracle: &Reference| matches!(oracle, Reference::Program(tool) if is_called(&tool.source.language));
        if !oracle.as_ref().is_none_or(can_be_called) {
            let languages = braces::any_of(braces::callable());
            let cause = format!("the oracle of a function problem must be in {languages}");
            return Err(file.fault("oracle", cause));
        }
        if written.checker.is_some() {
            let fault = file.fault("checker", "a function problem takes no checker");
            return Err(fault.remedy("ask for a program, or for a value in one canonical form"));
        }
    }
    if written.question_template.as_ref().is_some_and(|words| !words.contains("{input}")) {
        return Err(file.fault("question_template", "the template has no {input} in it"));
    }
    let own = |tool| Validator { tool, name: String::new(), legal: 0 };
    Ok(Problem {
        id: id.to_owned(),
        folder: Some(folder.to_owned()),
        fields: written.fields.clone(),
        title: written.title.clone(),
        statement: written.statement.as_ref().map(|s| statement(folder, file, s)).transpose()?,
        limits: limits(file, "limits", written.limits.as_ref(), Limits::default())?,
        question_template: written.question_template.clone(),
        tools: Tools {
            oracle,
            generator: tool(Role::Generator, &written.generator)?,
            validators: tool(Role::Validator, &written.validator)?.map(own).into_iter().collect(),
            checkers: tool(Role::Checker, &written.checker)?.into_iter().collect(),
        },
        compare,
        code: written.function.clone().map_or(Code::Program, |entry_point| {
            Code::Function(Function { entry_point, tolerance, ..Function::default() }.into())
        }),
        ..Problem::default()
    })
}

fn builtin(name: &str, offers: &[Offer]) -> Result<Reference, Fault> {
    let found = offers.iter().find(|offer| offer.name == name);
    found.map(|&offer| Reference::Builtin(offer)).ok_or_else(|| {
        fault!("no built-in oracle `{name}`")
            .remedy(did_you_mean(name, offers.iter().map(|offer| offer.name)))
    })
}

/// A file that problem.yaml names, which has to be there.
fn beside(folder: &Path, name: &str) -> Result<PathBuf, Fault> {
    let path = folder.join(name);
    if path.is_file() {
        return Ok(path);
    }
    let here = entries(folder).unwrap_or_default();
    let names = here.iter().filter_map(|path| path.file_name()?.to_str());
    Err(fault!("there is no file `{name}` beside it; {}", did_you_mean(name, names)))
}

fn statement(folder: &Path, file: &File, written: &str) -> Result<String, Fault> {
    let names_a_file = !written.contains(char::is_whitespace)
        && Path::new(written).extension().is_some_and(|e| !e.is_empty());
    match beside(folder, written) {
        Ok(path) => input::read_text(&path),
        Err(why) if names_a_file => Err(file.fault("statement", why)),
        Err(_) => Ok(written.to_owned()),
    }
}

fn limits(
    file: &File,
    key: &str,
    written: Option<&LimitsEntry>,
    mut limits: Limits,
) -> Result<Limits, Fault> {
    let Some(LimitsEntry { time, memory, output }) = written else { return Ok(limits) };
    let at = |name: &str, why: Fault| file.fault(&format!("{key}.{name}"), why);
    if let Some(time) = time {
        limits.time = units::parse_duration(time).map_err(|why| at("time", why))?;
    }
    if let Some(memory) = memory {
        limits.memory = units::parse_size(memory).map_err(|why| at("memory", why))?;
    }
    if let Some(output) = output {
        limits.output = units::parse_size(output).map_err(|why| at("output", why))?;
    }
    Ok(limits)
}

/// Every `NAME.in` at any depth, with its `NAME.out` or `NAME.ans`.
fn add_case_files(problem: &mut Problem, folder: &Path) -> Result<(), Fault> {
    let mut inputs = Vec::new();
    let mut outputs = HashMap::new();
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(|entry| !input::is_stray(entry.path())) {
        let entry = entry.map_err(|error| Fault::in_file(folder, error))?;
        let path = entry.path();
        let extension = input::extension(path);
        if !entry.file_type().is_file() || !["in", "out", "ans"].contains(&extension.as_str()) {
            continue;
        }
        let mut name = path.strip_prefix(folder).unwrap_or(path).with_extension("");
        if path.extension().is_some_and(|last| last.eq_ignore_ascii_case("gz")) {
            name.set_extension("");
        }
        let id = name.to_string_lossy().replace('\\', "/");
        if extension == "in" {
            inputs.push((id, path.to_owned()));
        } else if let Some(other) = outputs.insert(id, path.to_owned()) {
            let cause = format!("{} is the expected output of the same case", other.display());
            return Err(Fault::in_file(path, cause).remedy("remove one of them"));
        }
    }
    for (id, path) in inputs {
        let expected = outputs.remove(&id).map(Data::File);
        if expected.is_none() && problem.tools.oracle.is_none() {
            return Err(Fault::in_file(&path, "nothing says what the right output is")
                .remedy(format!("add {id}.out, or give the problem an oracle")));
        }
        let place = Place { file: path.clone(), line: None };
        problem.cases.push(Case::new(id, place, Data::File(path), expected));
    }
    // A compiler's a.out is no lost case.
    match outputs.into_iter().filter(|(id, _)| id != "a").min() {
        Some((id, path)) => Err(Fault::in_file(path, "this expected output has no input")
            .remedy(format!("add {id}.in, or remove it"))),
        None => Ok(()),
    }
}

fn add_generated(problem: &mut Problem, file: &File, count: u32, seed: u32) -> Result<(), Fault> {
    if !problem.tools.can_generate() {
        return Err(file.fault("generated", "generated cases need a `generator` and an `oracle`"));
    }
    if count > MOST_GENERATED {
        let fault =
            file.fault("generated", format!("at most {MOST_GENERATED} cases can be generated"));
        return Err(fault.remedy("`refgrade fuzz` tries any number"));
    }
    for index in 0..count {
        let size = rising_size(index.into(), count.into());
        let input = Data::Generated { seed: u64::from(seed) + u64::from(index), size };
        let id = format!("generated-{}", index + 1);
        problem.cases.push(Case::new(id, file.place("generated"), input, None));
    }
    Ok(())
}

fn refuse_repeated_ids(problem: &Problem) -> Result<(), Fault> {
    let inputs = problem.cases.iter().map(|case| (&case.id, &case.place));
    let mut all = inputs.chain(problem.questions.iter().map(|q| (&q.id, &q.place)));
    let mut seen = HashSet::new();
    match all.find(|(id, _)| !seen.insert(*id)) {
        Some((id, place)) => Err(place.fault(id, "another case has this id").remedy("rename one")),
        None => Ok(()),
    }
}
