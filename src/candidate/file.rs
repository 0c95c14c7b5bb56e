//! Tells from a file's extension what it holds, and reads the files that hold one answer.

use std::ops::ControlFlow;

use super::defaults::Defaults;
use super::{Sink, front_matter, record, records, tools};
use crate::base::{Answer, Candidate, Fault};
use crate::input::{self, MIB};

/// The largest reply, program or recorded output in a file of its own.
const MAX_ANSWER: usize = 64 * MIB;

enum Form<'a> {
    Reply,
    Output,
    Program(&'a str),
}

pub fn read(defaults: &Defaults<'_>, sink: Sink<'_>) -> ControlFlow<()> {
    let path = defaults.path;
    let extension = input::extension(path);
    let form = match extension.as_str() {
        "jsonl" | "ndjson" | "json" => return records::read_json(defaults, sink),
        // A pipe, such as the shell's `<(…)`, has no extension to go by.
        "" if !path.is_file() => return records::read_json(defaults, sink),
        "eval" => return tools::read_inspect_archive(defaults, sink),
        "csv" | "tsv" => return records::read_table(defaults, sink),
        "yaml" | "yml" => return records::read_yaml(defaults, sink),
        "md" | "markdown" | "txt" => Form::Reply,
        "out" => Form::Output,
        other => match defaults.around.languages.for_extension(other) {
            Some(language) => Form::Program(language),
            None => return sink(Err(unknown_kind(defaults, other))),
        },
    };
    let candidate = read_answer(defaults, &form);
    let answers_another_case = |c: &Candidate| {
        c.case
            .as_ref()
            .is_some_and(|case| defaults.is_other_than_asked(&c.problem, case, &c.answer))
    };
    if defaults.walked && candidate.as_ref().is_ok_and(answers_another_case) {
        return ControlFlow::Continue(());
    }
    sink(candidate)
}

fn read_answer(defaults: &Defaults<'_>, form: &Form<'_>) -> Result<Candidate, Fault> {
    let text = match form {
        Form::Program(_) => input::source::read(defaults.path, MAX_ANSWER)?,
        Form::Reply | Form::Output => input::read_text_within(defaults.path, MAX_ANSWER)?,
    };
    let (matter, body) = match form {
        Form::Program(_) => (front_matter::in_comments(defaults.path, &text)?, text.as_str()),
        Form::Reply | Form::Output => front_matter::split(defaults.path, &text)?,
    };
    let answer = match form {
        Form::Reply => Answer::Reply(body.to_owned()),
        Form::Output => Answer::Output(body.to_owned()),
        Form::Program(language) => {
            Answer::Program { language: (*language).to_owned(), text: body.to_owned() }
        }
    };
    record::from_front_matter(&matter, answer, defaults)
}

fn unknown_kind(defaults: &Defaults<'_>, extension: &str) -> Fault {
    if let Err(error) = defaults.path.metadata() {
        return input::unreadable(defaults.path, &error);
    }
    let cause = match extension {
        "" => "a file without an extension is no known kind of candidate".to_owned(),
        _ => format!("a `.{extension}` file is no known kind of candidate"),
    };
    defaults.fault(None, cause).remedy(format!(
        "use .md or .txt for a reply, .out for an output, .jsonl or .yaml for records, or a source \
         file in {}; languages.yaml adds languages",
        defaults.around.languages.names().join(", ")
    ))
}
