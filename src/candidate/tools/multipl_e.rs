//! MultiPL-E's file for one task: its `completions`, or the `results` of running them.

use serde_json::{Value, json};

use crate::candidate::origin::Origin;
use crate::candidate::{Flow, Sink, json::read_value};
use crate::input::json::{LineCounter, Object};

const TASK: [&str; 4] = ["name", "language", "prompt", "tests"];

pub fn is_file(object: &Object<'_>) -> bool {
    TASK.iter().all(|key| object.has(key)) && (object.has("completions") || object.has("results"))
}

pub fn read(
    file: &Object<'_>,
    lines: LineCounter<'_>,
    origin: &Origin<'_>,
    sink: Sink<'_>,
) -> Flow {
    let file = file.to_value();
    let [name, language, prompt, tests] = TASK.map(|key| file[key].as_str().unwrap_or_default());
    let mut blank = json!({"task_id": name});
    for key in ["model", "temperature"].into_iter().filter(|&key| !file[key].is_null()) {
        blank[key] = file[key].clone();
    }
    // A task has one name in all languages, so the file's own stands in for one in another.
    let suite = origin.around.suite;
    let ending = format!("-{}", language.trim_end_matches("_test.go"));
    let is_other = suite.find(name).is_ok_and(|problem| !problem.benchmark.ends_with(&ending));
    if is_other || suite.absence().is_some() {
        blank["task"] = json!({"name": name, "language": language, "prompt": prompt, "tests": tests, "stop_tokens": []});
    }
    let Some(answers) = file["completions"].as_array().or(file["results"].as_array()) else {
        return sink(
            Err(origin.fault(lines.line, "neither `completions` nor `results` is a list")),
        );
    };
    answers.iter().try_for_each(|answer| {
        let mut record = blank.clone();
        record["completion"] = match answer["program"].as_str() {
            None => answer.clone(),
            Some(program) => {
                let Some(code) = program.trim_end().strip_suffix(tests.trim_end()) else {
                    let cause = "a result's `program` does not end in the file's `tests`";
                    return sink(Err(origin.fault(lines.line, cause)));
                };
                record["status"] = answer["status"].clone();
                let code = code.strip_suffix('\n').unwrap_or(code);
                Value::from(code.strip_prefix(prompt).unwrap_or(code))
            }
        };
        read_value(Ok((lines.line, &record.to_string())), origin, sink)
    })
}
