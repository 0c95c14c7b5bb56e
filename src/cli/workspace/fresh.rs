//! Cases and questions that no model has seen, made from a seed.

use std::collections::HashSet;

use super::quoted;
use crate::base::Fault;
use crate::oracle::{FreshQuestion, Keep, Oracle};
use crate::search::Campaign;
use crate::suite::Setting;

#[derive(Clone, Copy)]
pub struct Fresh {
    pub seed: u64,
    pub count: u32,
    /// Otherwise sizes rise from 1 to 100.
    pub size: Option<u32>,
    pub questions: bool,
}

impl Fresh {
    /// The name of its file, and the start of its cases' ids.
    pub fn name(self) -> String {
        format!("{}-{}", if self.questions { "fresh" } else { "seeded" }, self.seed)
    }
}

/// The text of a case file. Cases are all different, and differ from the problem's questions.
pub fn fresh_cases(oracle: &Oracle, fresh: Fresh) -> Result<String, Fault> {
    const TRIES_EACH: u64 = 20;
    let campaign = Campaign { seed: fresh.seed, count: fresh.count.into(), time: None };
    let own = format!("{}-", fresh.name());
    let asked = oracle.problem.questions.iter().filter(|question| !question.id.starts_with(&own));
    let mut seen: HashSet<_> =
        asked.filter(|_| fresh.questions).filter_map(|question| question.input.clone()).collect();
    let mut yaml = "cases:\n".to_owned();
    let mut made = 0;
    for index in 0..campaign.count * TRIES_EACH {
        let (seed, size) = campaign.arguments(index);
        let size = fresh.size.unwrap_or(size);
        let (input, fields) = if fresh.questions {
            let FreshQuestion { question, input, answer } = question(oracle, seed, size)?;
            let answer = answer.map(|kind| format!("    answer: {kind}\n")).unwrap_or_default();
            (input, format!("    question: {}\n{answer}", quoted(&question)))
        } else {
            (legal_input(oracle, seed, size)?, String::new())
        };
        if seen.insert(input.clone()) {
            made += 1;
            yaml += &format!("  - id: {own}{made}\n{fields}    input: {}\n", quoted(&input));
        }
        if made == fresh.count {
            return Ok(yaml);
        }
    }
    Err(Fault::new(format!("the generator gave only {made} different cases"))
        .remedy("lower --count, or raise --size"))
}

fn legal_input(oracle: &Oracle, seed: u64, size: u32) -> Result<String, Fault> {
    let input = oracle.generate(seed, size, Keep::IfSlow)?;
    let fault = |why: Fault| Fault::new(format!("with seed {seed} and size {size}, {why}"));
    oracle.validate(&input, &Setting::default(), Keep::IfSlow).map_err(fault)?;
    String::from_utf8(input).map_err(|_| fault(Fault::new("the generator's output is not UTF-8")))
}

fn question(oracle: &Oracle, seed: u64, size: u32) -> Result<FreshQuestion, Fault> {
    if let Some(template) = &oracle.problem.question_template {
        let input = legal_input(oracle, seed, size)?;
        let question = template.replace("{input}", input.trim_end_matches('\n'));
        return Ok(FreshQuestion { question, input, answer: None });
    }
    oracle.builtin.and_then(|builtin| builtin.question(seed, size)).ok_or_else(|| {
        Fault::new(format!("the problem `{}` has no way to word a question", oracle.problem.id))
            .remedy("add a `question_template` with {input} in it to its problem.yaml")
    })
}
