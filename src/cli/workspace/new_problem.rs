//! Starts a problem's folder around programs that the user already has.

use std::path::{Path, PathBuf};

use super::create;
use crate::base::Fault;
use crate::base::text::as_yaml;
use crate::oracle;
use crate::run::program::Languages;
use crate::run::sandbox::Limits;
use crate::suite::{Loader, Role, Tool};

#[derive(clap::Args, Debug)]
pub struct NewProblem {
    /// The problem's id, and the name of its folder
    pub name: String,
    /// The reference solution, in any language of the table, or builtin:NAME
    #[arg(long, value_name = "FILE")]
    oracle: PathBuf,
    /// A program that gets SEED SIZE (1 to 100) as arguments and prints one input
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// A program that reads an input and exits 0 if it is legal
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// A program that rules on an output, where many are right
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,
    /// Ask for this function, which the oracle defines, instead of a whole program
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
}

/// Gives the new folder. If anything is wrong, nothing is left behind.
pub fn start_problem(
    cases: &Path,
    new: &NewProblem,
    languages: &Languages,
) -> Result<PathBuf, Fault> {
    if new.name.is_empty() || new.name.starts_with('.') || new.name.contains(['/', '\\']) {
        return Err(fault!("`{}` cannot name a problem's folder", new.name)
            .remedy("use a name like two-sum"));
    }
    let folder = cases.join(&*new.name);
    if folder.symlink_metadata().is_ok() {
        return Err(Fault::in_file(&folder, "it exists already").remedy("choose another name"));
    }
    let files = files(cases, new, languages)?;
    let written =
        files.iter().try_for_each(|(name, bytes)| create(&folder.join(name), bytes).map(drop));
    let fault = written
        .and_then(|()| {
            Loader { languages, builtins: &oracle::offers(), columns: &[] }
                .load(std::slice::from_ref(&folder))
        })
        .map_or_else(Some, |suite| suite.faults().first().cloned());
    match fault {
        None => Ok(folder),
        Some(fault) => {
            std::fs::remove_dir_all(&folder).ok();
            Err(fault)
        }
    }
}

fn files(
    cases: &Path,
    new: &NewProblem,
    languages: &Languages,
) -> Result<Vec<(String, Vec<u8>)>, Fault> {
    let mut files = Vec::new();
    let mut yaml = String::new();
    if cases.join("../schemas/problem.schema.json").is_file() {
        yaml += "# yaml-language-server: $schema=../../schemas/problem.schema.json\n";
    }
    yaml += &format!("title: {}\nstatement: statement.md\n", as_yaml(&*new.name));
    if let Some(function) = new.function.as_deref() {
        yaml += &format!("function: {}\n", as_yaml(function));
    }
    let mut generates = false;
    let paths =
        [Some(&new.oracle), new.generator.as_ref(), new.validator.as_ref(), new.checker.as_ref()];
    for (role, path) in Role::ALL.into_iter().zip(paths) {
        let key = role.name();
        let Some(path) = path else {
            yaml += &format!("# {key}: {}\n", hint(role));
            continue;
        };
        let builtin =
            path.to_str().filter(|name| role == Role::Oracle && name.starts_with("builtin:"));
        generates |= role == Role::Generator || builtin.is_some();
        let name = builtin
            .map_or_else(|| path.file_name().unwrap_or_default().to_string_lossy(), Into::into);
        yaml += &format!("{key}: {}\n", as_yaml(&*name));
        if builtin.is_none() {
            let source = Tool::load(role, path, languages, Limits::default())?.source;
            files.push((name.into_owned(), source.text.into_bytes()));
            files.extend(source.support);
        }
    }
    yaml += if generates { "generated: {count: 20}\n" } else { "# generated: {count: 20}\n" };
    let example = if new.function.is_some() { "args: [1, 2]" } else { "input: \"1 2\\n\"" };
    yaml += &format!(
        "# Each NAME.in file in this folder is a case too.\n# cases:\n#   - id: small\n#     {example}\n"
    );
    files.push(("problem.yaml".to_owned(), yaml.into_bytes()));
    let statement =
        format!("# {}\n\nSay here what a program reads and what it must print.\n", new.name);
    files.push(("statement.md".to_owned(), statement.into_bytes()));
    files.sort();
    files.dedup();
    match files.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(pair) => {
            Err(fault!("two different files are called {}", pair[0].0).remedy("rename one"))
        }
        None => Ok(files),
    }
}

fn hint(role: Role) -> &'static str {
    match role {
        Role::Oracle => "reference.py  # reads an input, prints the right output",
        Role::Generator => {
            "generate.py  # gets SEED SIZE (1 to 100) as arguments, prints one input"
        }
        Role::Validator => "validate.py  # reads an input, exits 0 if it is legal",
        Role::Checker => "check.py  # where many outputs are right; exits 42 or 43",
    }
}
