//! A package's test cases, each with the arguments that it inherits from its groups.

use std::path::Path;

use serde_json::Value;

use super::programs::files_under;
use super::{Constants, Metadata, listed, positive, read_yaml, word, words};
use crate::base::{Compare, ContestRules, Fault};
use crate::input;
use crate::suite::{Case, Data, Place, Setting};

/// Deeper than any package; a loop of links would be endless.
const MOST_DEPTH: usize = 32;

struct Walk<'a> {
    data: &'a Path,
    constants: &'a Constants,
    /// The legacy format's `validator_flags`, which come before each group's own.
    common_args: Vec<String>,
    default_validator: bool,
    cases: Vec<Case>,
}

pub(super) fn cases(
    data: &Path,
    metadata: &Metadata,
    constants: &Constants,
    default_validator: bool,
) -> Result<Vec<Case>, Fault> {
    let common_args = words(&metadata.yaml["validator_flags"]);
    let mut walk = Walk { data, constants, common_args, default_validator, cases: Vec::new() };
    let top = walk.group_setting(data, &Setting::default())?;
    for group in ["sample", "secret"] {
        walk.group(&data.join(group), &top, 0)?;
    }
    // Samples alone would pass programs that the real data fails.
    if !walk.cases.iter().any(|case| case.id.starts_with("secret/")) {
        return Err(Fault::in_file(data.join("secret"), "it holds no test case")
            .remedy("generate the package's data first"));
    }
    Ok(walk.cases)
}

impl Walk<'_> {
    fn group_setting(&self, folder: &Path, inherited: &Setting) -> Result<Setting, Fault> {
        let legacy = self.setting(&folder.join("testdata.yaml"), inherited)?;
        self.setting(&folder.join("test_group.yaml"), &legacy)
    }

    fn setting(&self, file: &Path, inherited: &Setting) -> Result<Setting, Fault> {
        let yaml = read_yaml(file, self.constants)?;
        let either = |kind: &str| {
            yaml.get(format!("{kind}_validator_args"))
                .or_else(|| yaml.get(format!("{kind}_validator_flags")))
        };
        let mut setting = inherited.clone();
        if let Some(args) = either("output") {
            setting.checker_args = words(args.get("flags").unwrap_or(args));
        }
        if let Some(args) = either("input") {
            setting.validator_args = match args {
                Value::Object(map) if map.contains_key("flags") => {
                    vec![(word(&args["name"]), words(&args["flags"]))]
                }
                Value::Object(map) => {
                    map.iter().map(|(name, args)| (name.clone(), words(args))).collect()
                }
                _ => vec![(String::new(), words(args))],
            };
        }
        if let Some(args) = yaml.get("args") {
            setting.program_args = words(args);
        }
        Ok(setting)
    }

    fn group(&mut self, folder: &Path, inherited: &Setting, depth: usize) -> Result<(), Fault> {
        if depth > MOST_DEPTH {
            return Err(Fault::in_file(folder, "its groups are nested too deeply"));
        }
        let setting = self.group_setting(folder, inherited)?;
        for path in listed(folder)? {
            match input::extension(&path).as_str() {
                "files" => {}
                _ if path.is_dir() => self.group(&path, &setting, depth + 1)?,
                "in" => self.case(&path, &setting)?,
                "ans" if !path.with_extension("in").exists() => {
                    return Err(Fault::in_file(path, "this answer file has no .in file beside it"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn case(&mut self, input: &Path, inherited: &Setting) -> Result<(), Fault> {
        let answer = input.with_extension("ans");
        if !answer.is_file() {
            return Err(Fault::in_file(input, "it has no .ans file beside it"));
        }
        let mut setting = self.setting(&input.with_extension("yaml"), inherited)?;
        setting.checker_args.splice(0..0, self.common_args.iter().cloned());
        setting.validator_args.push((String::new(), setting.program_args.clone()));
        if input.with_extension("files").is_dir() {
            setting.files = files_under(&input.with_extension("files"))?;
        }
        if self.default_validator {
            let rules =
                default_rules(&setting.checker_args).map_err(|why| Fault::in_file(input, why))?;
            setting.compare = Some(Compare::Contest(rules));
        }
        let name = input.strip_prefix(self.data).unwrap_or(input).with_extension("");
        let id = name.to_string_lossy().replace('\\', "/");
        let place = Place { file: input.to_owned(), line: None };
        let mut case = Case::new(id, place, Data::File(input.to_owned()), Some(Data::File(answer)));
        case.setting = setting;
        self.cases.push(case);
        Ok(())
    }
}

fn default_rules(flags: &[String]) -> Result<ContestRules, String> {
    let mut rules = ContestRules::default();
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut bound = || {
            let number = flags
                .next()
                .and_then(|text| positive(text).or(text.parse().ok().filter(|zero| *zero == 0.0)));
            number
                .map(Some)
                .ok_or_else(|| format!("the validator flag `{flag}` needs a number after it"))
        };
        match flag.as_str() {
            "case_sensitive" => rules.case_sensitive = true,
            "space_change_sensitive" => rules.space_sensitive = true,
            "float_absolute_tolerance" => rules.tolerance.absolute = bound()?,
            "float_relative_tolerance" => rules.tolerance.relative = bound()?,
            "float_tolerance" => {
                rules.tolerance.absolute = bound()?;
                rules.tolerance.relative = rules.tolerance.absolute;
            }
            _ => return Err(format!("the default output validator has no flag `{flag}`")),
        }
    }
    Ok(rules)
}
