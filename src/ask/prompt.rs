//! What there is to ask, and in which words. Nothing here looks at a case or an expected answer.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};

use crate::base::text::{clip, count, pattern};
use crate::base::{Fault, did_you_mean};
use crate::grade::Engine;
use crate::results::report;
use crate::suite::Problem;
use crate::task::Plan;

const TEMPLATE: &str = "{task}\n\n{instruction}";

/// The first three are the same text, under the names that people reach for.
const PLACEHOLDERS: [&str; 8] =
    ["task", "statement", "question", "instruction", "title", "problem", "case", "language"];

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\{\{ *([a-z_]+) *\}\}|\{([a-z_]+)\}"));

fn name_in<'a>(found: &Captures<'a>) -> &'a str {
    found.get(1).or(found.get(2)).map_or("", |name| name.as_str())
}

/// The words in which one task is asked.
pub struct Prompt {
    /// The problem's id. The problem itself is not kept: a benchmark's tests may take gigabytes.
    pub problem: String,
    /// The question's id; none for the problem's code.
    pub question: Option<String>,
    /// The problem has a case of the name that otherwise stands for its code.
    is_name_taken: bool,
    pub text: String,
    /// The form that the answer should take.
    pub instruction: String,
    pub takes_code: bool,
}

impl Prompt {
    pub fn name(&self) -> &str {
        self.question.as_deref().unwrap_or(Problem::PROGRAM)
    }

    /// The `case` that leads a reply back to this task.
    pub fn case(&self) -> Option<&str> {
        (!self.is_name_taken).then(|| self.name())
    }
}

pub struct Template {
    template: String,
    language: String,
}

impl Template {
    pub fn new(template: Option<&Path>, language: &str) -> Result<Self, Fault> {
        let template = template.map_or(Ok(TEMPLATE.to_owned()), read_template)?;
        Ok(Self { template, language: language.to_owned() })
    }

    /// The tasks of `problems`: all, or those that `cases` name.
    pub fn prompts(
        &self,
        engine: &Engine,
        problems: impl Iterator<Item = Arc<Problem>>,
        cases: &[String],
    ) -> Result<Vec<Prompt>, Fault> {
        let mut all = Vec::new();
        for problem in problems {
            all.extend(Plan::all(&problem).map(|plan| self.prompt(engine, &problem, plan)));
        }
        if let Some(case) = cases.iter().find(|case| all.iter().all(|task| task.name() != *case)) {
            return Err(fault!("there is no question `{case}` to ask")
                .remedy(did_you_mean(case, all.iter().take(2000).map(Prompt::name))));
        }
        all.retain(|task| cases.is_empty() || cases.iter().any(|case| case == task.name()));
        let (wordless, tasks): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|task| task.text.is_empty());
        let fault = match wordless.first() {
            None if tasks.is_empty() => {
                Fault::new("there is nothing to ask").remedy("check --cases")
            }
            None => return Ok(tasks),
            Some(first) => fault!(
                "{} cannot be asked for want of words, starting with `{}`",
                count(wordless.len(), "task"),
                first.problem
            )
            .remedy("a program needs a `statement`, and a question its text"),
        };
        if tasks.is_empty() {
            return Err(fault);
        }
        report::warn(&fault.to_string());
        Ok(tasks)
    }

    /// The prompt is empty if the suite has no words for the task.
    fn prompt(&self, engine: &Engine, problem: &Arc<Problem>, plan: Plan) -> Prompt {
        let text = match plan {
            Plan::Question(index) => problem.questions[index].with_choices(),
            _ => problem.statement.as_deref().unwrap_or_default().trim().to_owned(),
        };
        let task = engine.with_tasks(problem, |tasks| tasks.get(plan));
        let (instruction, takes_code) = (task.instruction(&self.language), task.takes_code());
        let mut task = Prompt {
            problem: problem.id.clone(),
            question: plan.case(problem).map(String::from),
            is_name_taken: plan == Plan::Code && problem.has_case(Problem::PROGRAM),
            text: String::new(),
            instruction,
            takes_code,
        };
        if !text.is_empty() {
            // In one pass, so that braces in a statement stay as they are.
            let filled = PLACEHOLDER.replace_all(&self.template, |found: &Captures<'_>| {
                match name_in(found) {
                    "task" | "statement" | "question" => &text,
                    "instruction" => &task.instruction,
                    "title" => problem.title.as_ref().unwrap_or(&problem.id),
                    "problem" => &problem.id,
                    "case" => task.name(),
                    "language" => &self.language,
                    _ => &found[0],
                }
                .to_owned()
            });
            task.text = filled.trim().to_owned();
        }
        task
    }
}

fn read_template(path: &Path) -> Result<String, Fault> {
    let template = crate::input::read_text(path)?;
    let mut has_task = false;
    for found in PLACEHOLDER.captures_iter(&template) {
        let name = name_in(&found);
        has_task |= PLACEHOLDERS[..3].contains(&name);
        // The braces of `\boxed{answer}` are no slip.
        let before = &template[..found.get(0).map_or(0, |whole| whole.start())];
        if !PLACEHOLDERS.contains(&name) && !before.ends_with(char::is_alphanumeric) {
            let cause =
                format!("`{}` is no placeholder, and is sent as it is", clip(&found[0], 40));
            let fault = Fault::in_file(path, cause).at_line(before.matches('\n').count() + 1);
            report::warn(&fault.remedy(did_you_mean(name, PLACEHOLDERS)).to_string());
        }
    }
    if !has_task {
        return Err(Fault::in_file(path, "the template leaves out the problem")
            .remedy("write {task} where the statement or the question belongs"));
    }
    Ok(template)
}
