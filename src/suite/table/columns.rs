//! Which of a table's columns holds what.

use super::choices::is_first_option;
use crate::base::{Fault, did_you_mean};
use crate::input::delimited::column_name;

/// Our name for each column, then the usual others, the likeliest first.
const ROLES: [&str; 9] = [
    "question problem prompt input query statement text responses_create_params.input",
    "expected answer target expected_answer final_answer correct_answer gold gold_answer \
     ground_truth answerkey answer_key answers ideal expected_output reference label solution \
     reward_model.ground_truth.target reward_model.ground_truth",
    "id task_id problem_id question_id unique_id uid qid idx problem name",
    "choices options",
    "accept aliases",
    "answer_type answer",
    "tolerance",
    "unordered",
    "ignore",
];

/// Those of them that lie within other columns.
pub const NESTED: [&str; 3] = [
    "responses_create_params.input",
    "reward_model.ground_truth.target",
    "reward_model.ground_truth",
];

fn own_name(names: &'static str) -> &'static str {
    names.split(' ').next().unwrap_or_default()
}

pub fn is_column(column: &str, mapped: &[(String, String)]) -> bool {
    ROLES.iter().flat_map(|names| names.split_ascii_whitespace()).any(|name| name == column)
        || mapped.iter().any(|(_, theirs)| !theirs.is_empty() && column_name(theirs) == column)
}

/// The file's name for each of our columns that it has.
#[derive(Clone, Default)]
pub struct Columns {
    found: Vec<(&'static str, String)>,
    mapped: Vec<&'static str>,
    /// In one column, or in one for each.
    pub has_choices: bool,
}

impl Columns {
    /// `mapped` is what `--columns` says, with an empty name for no column;
    /// `present` is every column of the file.
    pub fn find(present: &[String], mapped: &[(String, String)]) -> Result<Self, Fault> {
        let present: Vec<&str> = present.iter().map(String::as_str).collect();
        let (mut found, mut named) = (Vec::new(), Vec::new());
        // A flat row's reply is no part of its question.
        for (ours, theirs) in mapped.iter().filter(|(ours, _)| ours != "reply") {
            let roles = ROLES.map(own_name);
            let Some(role) = roles.into_iter().find(|role| *role == column_name(ours)) else {
                let fault = Fault::new(format!("--columns cannot map `{ours}`"));
                return Err(
                    fault.remedy(format!("write OURS=THEIRS; {}", did_you_mean(ours, roles)))
                );
            };
            named.push(role);
            if theirs.is_empty() {
                continue;
            }
            if !present.contains(&column_name(theirs).as_str()) {
                let fault = Fault::new(format!("there is no column `{theirs}`"));
                return Err(fault.remedy(did_you_mean(theirs, present.iter().copied())));
            }
            found.push((role, column_name(theirs)));
        }
        for names in ROLES.into_iter().filter(|names| !named.contains(&own_name(names))) {
            let is_free = |name: &&str| {
                present.contains(name) && found.iter().all(|(_, taken)| taken != name)
            };
            if let Some(name) = names.split_ascii_whitespace().find(is_free) {
                found.push((own_name(names), name.to_owned()));
            }
        }
        let has_choices = found.iter().any(|(role, _)| *role == "choices")
            || present.iter().copied().any(is_first_option);
        let columns = Self { found, mapped: named, has_choices };
        if columns.name("expected").or(columns.name("accept")).is_none() {
            let listed = present.iter().take(12).copied().collect::<Vec<_>>().join(", ");
            return Err(Fault::new(format!(
                "no column holds the expected answers (there are: {listed})"
            ))
            .remedy("call it `expected`, or pass --columns expected=NAME"));
        }
        Ok(columns)
    }

    pub fn name(&self, role: &str) -> Option<&str> {
        self.found.iter().find(|(ours, _)| *ours == role).map(|(_, theirs)| theirs.as_str())
    }

    pub fn role(&self, column: &str) -> Option<&str> {
        self.found.iter().find(|(_, theirs)| theirs == column).map(|(ours, _)| *ours)
    }

    /// Whether a column, or one within it, has a part in the question.
    pub fn uses(&self, column: &str) -> bool {
        let outer = |name: &'_ str| name == column || name.split('.').next() == Some(column);
        self.found.iter().any(|(_, theirs)| outer(theirs))
    }

    pub fn is_mapped(&self, role: &str) -> bool {
        self.mapped.contains(&role)
    }
}
