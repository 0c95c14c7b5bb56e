//! Kattis/ICPC problem packages, in the legacy format and the current one.

mod archive;
mod data;
mod programs;
mod rules;
mod statement;
mod submissions;
mod timing;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use archive::{is_archive, unpack};
use serde_json::Value;

use self::programs::Programs;
use self::rules::Demands;
pub use self::timing::Timing;
use super::{Case, Code, Loader, Problem, Role, Tools, Validator, entries};
use crate::base::{Candidate, CaseResult, Fault};
use crate::input;
use crate::input::yaml::Document;
use crate::run::program::Source;
use crate::run::sandbox::Limits;

/// Names and contents.
pub type Files = Vec<(String, Vec<u8>)>;

/// What a package has beyond a problem of our own format.
#[derive(Clone)]
pub struct Package {
    /// Its example submissions, each expecting the verdict of its folder.
    pub submissions: Vec<Candidate>,
    /// What is demanded of each of them, case by case.
    rules: Vec<Demands>,
    /// Programs that cannot be run here, each with the reason.
    pub skipped: Vec<(PathBuf, Fault)>,
    /// Files put beside every submission in a language, or in any if the language is `default`.
    pub included: Vec<(String, Files)>,
    /// How to infer a time limit, where the package states none.
    pub timing: Option<Timing>,
}

impl Package {
    /// How the results of the example submission at `origin` break its rules for single cases.
    pub fn breaches(&self, origin: &str, results: &[CaseResult], cases: &[Case]) -> Vec<Fault> {
        let own = self.submissions.iter().zip(&self.rules).filter(|(own, _)| own.origin == origin);
        own.flat_map(|(_, rules)| rules.breaches(origin, results, cases)).collect()
    }

    pub fn include_in(&self, source: &mut Source) -> Result<(), Fault> {
        let files_for = |name: &str| self.included.iter().find(|(language, _)| language == name);
        let files = files_for(&source.language).or_else(|| files_for("default"));
        for (name, bytes) in files.iter().flat_map(|(_, files)| files) {
            // Compiled languages find `main` in any file. These would run the submission instead.
            if ["main.py", "__main__.py", "main.js", "main.rs"].contains(&name.as_str()) {
                return Err(fault!(
                    "the package includes {name} as a driver, which is not supported"
                ));
            }
            source.support.retain(|(own, _)| own != name);
            source.support.push((name.clone(), bytes.clone()));
        }
        Ok(())
    }
}

/// A folder with contest data, unless its problem.yaml is in our own format.
pub fn is_package(folder: &Path) -> bool {
    const OURS: [&str; 8] = [
        "/title",
        "/statement",
        "/oracle",
        "/checker",
        "/compare",
        "/tolerance",
        "/cases",
        "/limits/time",
    ];
    let ours = |yaml: Value| OURS.iter().any(|key| yaml.pointer(key).is_some());
    ["data/secret", "data/sample"].iter().any(|data| folder.join(data).is_dir())
        && !read_yaml(&folder.join("problem.yaml"), &[]).is_ok_and(ours)
}

/// `{{name}}` and what it stands for.
type Constants = [(String, String)];

fn with_constants(mut text: String, constants: &Constants) -> String {
    for (sequence, value) in constants {
        text = text.replace(sequence, value);
    }
    text
}

/// Null for a file that is not there. Keys that do not bear on verdicts are never looked at.
fn read_yaml(path: &Path, constants: &Constants) -> Result<Value, Fault> {
    if !path.is_file() {
        return Ok(Value::Null);
    }
    let text = with_constants(input::read_text(path)?, constants);
    Ok(Document::parse(path, text)?.deserialize::<Option<Value>>()?.unwrap_or_default())
}

/// A list of strings, or one string split at white space as the legacy format has it.
fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(word).collect(),
        _ => word(value).split_whitespace().map(String::from).collect(),
    }
}

fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// problem.yaml.
struct Metadata {
    path: PathBuf,
    yaml: Value,
    legacy: bool,
}

impl Metadata {
    fn read(folder: &Path) -> Result<Self, Fault> {
        let path = folder.join("problem.yaml");
        let yaml = read_yaml(&path, &[])?;
        let legacy = words(&yaml["problem_format_version"])
            .iter()
            .all(|version| version.starts_with("legacy"));
        let kinds = [words(&yaml["type"]), words(&yaml["validation"])].concat();
        if let Some(kind) =
            kinds.iter().find(|kind| !["pass-fail", "default", "custom"].contains(&kind.as_str()))
        {
            let kind = if kind.starts_with("scor") { "scored (scoring)" } else { kind };
            return Err(Fault::in_file(
                path,
                format!("this problem is {kind}, which refgrade does not grade"),
            )
            .remedy(
                "it takes pass-fail problems whose programs read one input and print one output",
            ));
        }
        Ok(Self { path, yaml, legacy })
    }

    fn number(&self, pointer: &str) -> Result<Option<f64>, Fault> {
        let Some(value) = self.yaml.pointer(pointer).filter(|value| !value.is_null()) else {
            return Ok(None);
        };
        positive(&word(value)).map(Some).ok_or_else(|| {
            Fault::in_file(
                &self.path,
                format!("`{}` must be a positive number", pointer[1..].replace('/', ".")),
            )
        })
    }

    fn mebibytes(&self, key: &str, default: f64) -> Result<u64, Fault> {
        Ok((self.number(&format!("/limits/{key}"))?.unwrap_or(default) * 1_048_576.0) as u64)
    }

    fn constants(&self) -> Vec<(String, String)> {
        let mut constants = Vec::new();
        for (name, value) in self.yaml["constants"].as_object().into_iter().flatten() {
            let plain = word(value.get("value").unwrap_or(value));
            constants.push((format!("{{{{{name}}}}}"), plain.clone()));
            constants.push((format!("{{{{{name}.value}}}}"), plain));
            let variants = value.as_object().into_iter().flatten();
            constants.extend(
                variants.map(|(variant, value)| (format!("{{{{{name}.{variant}}}}}"), word(value))),
            );
        }
        constants
    }

    /// In problem.yaml, or where contest tools keep it beside a legacy one.
    fn time_limit(&self, folder: &Path) -> Result<Option<f64>, Fault> {
        let text = |name: &str| input::read_text(&folder.join(name)).unwrap_or_default();
        let from_domjudge = || {
            let ini = text("domjudge-problem.ini");
            let mut settings = ini.lines().filter_map(|line| line.split_once('='));
            positive(
                settings
                    .find(|(key, _)| key.trim() == "timelimit")?
                    .1
                    .trim()
                    .trim_matches(['\'', '"']),
            )
        };
        Ok(self
            .number("/limits/time_limit")?
            .or_else(|| positive(&text(".timelimit")))
            .or_else(from_domjudge))
    }
}

fn positive(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number| *number > 0.0 && *number < 1e7)
}

pub fn load(id: &str, folder: &Path, loader: Loader<'_>) -> Result<Problem, Fault> {
    let metadata = Metadata::read(folder)?;
    let constants = metadata.constants();
    let reader = Programs { languages: loader.languages, constants: &constants };
    // Where the package names none, the limits that the specification calls typical.
    let tool_limits = Limits {
        time: Duration::from_secs_f64(metadata.number("/limits/validation_time")?.unwrap_or(60.0)),
        memory: metadata.mebibytes("validation_memory", 2048.0)?,
        output: metadata.mebibytes("validation_output", 8.0)?,
    };
    let stated_time = metadata.time_limit(folder)?;
    let limits = Limits {
        time: stated_time.map_or(Limits::default().time, Duration::from_secs_f64),
        memory: metadata.mebibytes("memory", 2048.0)?,
        output: metadata.mebibytes("output", 8.0)?,
    };

    let checkers = output_validators(folder, &metadata)?;
    let checkers = checkers.iter().map(|path| {
        reader.tool(Role::Checker, path, tool_limits)?.map_err(|why| Fault::in_file(path, why))
    });
    let checkers: Vec<_> = checkers.collect::<Result<_, _>>()?;
    let (mut validators, mut skipped) = (Vec::new(), Vec::new());
    for path in [
        listed(&folder.join("input_validators"))?,
        listed(&folder.join("input_format_validators"))?,
    ]
    .concat()
    {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        match reader.tool(Role::Validator, &path, tool_limits)? {
            Ok(tool) => validators.push(Validator { tool, name, legal: 42 }),
            Err(why) => skipped.push((path, why)),
        }
    }
    let cases = data::cases(&folder.join("data"), &metadata, &constants, checkers.is_empty())?;
    let submissions = submissions::read(
        id,
        &folder.join("submissions"),
        reader,
        metadata.legacy,
        &cases,
        &mut skipped,
    )?;
    let timing = stated_time
        .is_none()
        .then(|| Timing::new(&metadata, &submissions, cases.len()))
        .transpose()?;
    let (submissions, rules) = submissions.into_iter().unzip();
    let name = &metadata.yaml["name"];
    Ok(Problem {
        id: id.to_owned(),
        folder: Some(folder.to_owned()),
        title: name.get("en").unwrap_or(name).as_str().map(String::from),
        statement: statement::read(folder, &constants)?,
        limits,
        tools: Tools { validators, checkers, ..Tools::default() },
        cases,
        code: Code::Contest(Package {
            submissions,
            rules,
            skipped,
            included: included(folder, reader)?,
            timing,
        }),
        ..Problem::default()
    })
}

fn read(path: &Path) -> Result<Vec<u8>, Fault> {
    std::fs::read(path).map_err(|error| input::unreadable(path, &error))
}

/// The entries of a folder that need not exist.
fn listed(folder: &Path) -> Result<Vec<PathBuf>, Fault> {
    if folder.is_dir() { entries(folder) } else { Ok(Vec::new()) }
}

fn output_validators(folder: &Path, metadata: &Metadata) -> Result<Vec<PathBuf>, Fault> {
    let custom = words(&metadata.yaml["validation"]).iter().any(|word| word == "custom");
    let single = folder.join("output_validator");
    let found = match listed(&single)?.as_slice() {
        [] if custom || !metadata.legacy => listed(&folder.join("output_validators"))?,
        [] => Vec::new(),
        [only] if only.is_dir() => vec![only.clone()],
        _ => vec![single],
    };
    if custom && found.is_empty() {
        return Err(Fault::in_file(
            &metadata.path,
            "`validation` is custom, but there is no output validator",
        ));
    }
    Ok(found)
}

fn included(folder: &Path, reader: Programs<'_>) -> Result<Vec<(String, Files)>, Fault> {
    let folders = listed(&folder.join("include"))?.into_iter().filter(|path| path.is_dir());
    let included = folders.map(|path| {
        let code = path.file_name().unwrap_or_default().to_string_lossy();
        Ok((reader.languages.named(&code).unwrap_or(&code).to_owned(), reader.files(&path)?))
    });
    included.collect()
}
