//! Finds the problem and case that another tool's id, or the question it asked, stands for.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;

use serde_json::Value;

use crate::base::text::clip;
use crate::base::{Fault, Fingerprinter};
use crate::candidate::defaults::Defaults;
use crate::candidate::provider::text;
use crate::suite::{Problem, Suite};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub problem: String,
    pub case: Option<String>,
}

impl Target {
    /// A table's row is one question under its own id, which needs no case.
    fn new(problem: &str, case: Option<&str>) -> Self {
        let case = case.filter(|case| !case.is_empty() && *case != problem);
        Self { problem: problem.to_owned(), case: case.map(str::to_owned) }
    }

    /// We ask without a case only for a program, so the reply must not be taken for a question's.
    fn or_program(self, suite: &Suite) -> Self {
        let has_both =
            |problem: Arc<Problem>| problem.takes_programs() && !problem.questions.is_empty();
        let program =
            suite.find(&self.problem).is_ok_and(has_both).then(|| Problem::PROGRAM.to_owned());
        Self { case: self.case.or(program), problem: self.problem }
    }

    /// What a sample's variables or metadata say outright.
    pub fn stated(fields: &Value, suite: &Suite) -> Option<Self> {
        let mut ids =
            ["problem", "task_id", "problem_id"].into_iter().filter_map(|key| text(&fields[key]));
        Some(Self::new(&ids.find(|id| suite.knows(id))?, text(&fields["case"]).as_deref()))
    }
}

/// A `custom_id` that every provider takes, for any ids: at most 64 of `a-z A-Z 0-9 _ -`.
/// It is a readable start, a hash that tells problem and case, and the sample's number.
pub fn batch_id(problem: &str, case: Option<&str>, sample: usize) -> String {
    let case = case.unwrap_or_default();
    let hash = Fingerprinter::new("batch id").field(problem).field(case).finish().to_string();
    let readable = spelling(&format!("{problem} {case}"));
    let readable: String = readable.chars().filter(char::is_ascii).take(26).collect();
    format!("{readable}_{hash:.16}-{sample}")
}

/// An id's words and numbers in lower case, joined by hyphens.
fn spelling(id: &str) -> String {
    let words = id.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

/// A spelling less its `-3`, `-s3` or `-sample-3`.
fn without_counter(spelling: &str) -> Option<&str> {
    const WORDS: [&str; 8] = ["", "s", "n", "sample", "run", "try", "attempt", "epoch"];
    let (rest, last) = spelling.rsplit_once('-')?;
    let word = last.trim_end_matches(|c: char| c.is_ascii_digit());
    if word == last || !WORDS.contains(&word) {
        return None;
    }
    let named =
        rest.rsplit_once('-').filter(|(_, before)| word.is_empty() && WORDS[3..].contains(before));
    Some(named.map_or(rest, |(rest, _)| rest))
}

/// `None` where a key would fit several targets.
type Index = BTreeMap<String, Option<Target>>;

/// Indexes of the suite, each built when it is first needed.
#[derive(Default)]
pub struct Targets {
    by_spelling: OnceCell<Index>,
    by_batch_id: OnceCell<Index>,
    by_question: OnceCell<Index>,
    by_wording: OnceCell<Index>,
}

fn index(suite: &Suite, key: impl Fn(&Problem, Option<&str>) -> Option<String>) -> Index {
    let mut index = Index::new();
    for problem in suite.problems() {
        let questions = problem.questions.iter().map(|question| question.id.as_str());
        let cases = questions.chain(problem.cases.iter().map(|case| case.id.as_str()));
        for case in cases.map(Some).chain([None]) {
            let Some(key) = key(&problem, case) else { continue };
            let target = Target::new(&problem.id, case);
            let known = index.entry(key).or_insert_with(|| Some(target.clone()));
            known.take_if(|known| *known != target);
        }
    }
    index
}

impl Targets {
    /// `PROBLEM`, `PROBLEM::CASE::SAMPLE`, a [`batch_id`], or a looser spelling that fits one target.
    pub(super) fn of_id(&self, id: &str, suite: &Suite) -> Option<Target> {
        if suite.knows(id) {
            return Some(Target::new(id, None));
        }
        if let Some((problem, rest)) = id.split_once("::") {
            let case = rest.rsplit_once("::").map_or(rest, |(case, _sample)| case);
            let problem = self.of_id(problem, suite).map_or(problem.to_owned(), |t| t.problem);
            let is_sample = case == rest
                && case.parse::<u64>().is_ok()
                && !suite.find(&problem).is_ok_and(|problem| problem.has_case(case));
            return Some(Target::new(&problem, Some(case).filter(|_| !is_sample)));
        }
        let ours =
            self.by_batch_id.get_or_init(|| index(suite, |p, case| Some(batch_id(&p.id, case, 0))));
        if let Some(target) =
            id.rsplit_once('-').and_then(|(stem, _)| ours.get(&format!("{stem}-0")))
        {
            return target.clone().map(|target| target.or_program(suite));
        }
        let spelt = |problem: &Problem, case: Option<&str>| {
            Some(spelling(&format!("{} {}", problem.id, case.unwrap_or_default())))
        };
        let spellings = self.by_spelling.get_or_init(|| index(suite, spelt));
        let id = spelling(id);
        spellings.get(&id).or_else(|| spellings.get(without_counter(&id)?))?.clone()
    }

    /// The one question that has exactly these words.
    pub(super) fn of_question(&self, question: &str, suite: &Suite) -> Option<Target> {
        let asked = |problem: &Problem, case: Option<&str>| {
            Some(words(&problem.question(case?)?.text)).filter(|text| !text.is_empty())
        };
        self.by_question.get_or_init(|| index(suite, asked)).get(&words(question))?.clone()
    }

    /// The one question or statement that `prompt` holds whole, among other words.
    pub(super) fn quoted_in(&self, prompt: &str, suite: &Suite) -> Option<Target> {
        let wording = |problem: &Problem, case: Option<&str>| {
            let text = match (case, problem.statement.as_deref()) {
                (Some(case), _) => &problem.question(case)?.text,
                // The rest of MBPP's statement is in our words.
                (None, Some(statement)) if problem.benchmark == "MBPP" => {
                    statement.lines().next()?
                }
                (None, statement) => {
                    let statement = statement.filter(|_| problem.questions.is_empty())?;
                    let fenced =
                        statement.strip_prefix("```python").and_then(|s| s.strip_suffix("```"));
                    fenced.unwrap_or(statement)
                }
            };
            Some(words(text)).filter(|text| !text.is_empty())
        };
        let index = self.by_wording.get_or_init(|| index(suite, wording));
        // Each word, and whether a question can end with it: `2 + 2` is not asked in `2 + 2 * 3`.
        let mut all = Vec::new();
        for line in prompt.lines() {
            let mut words = line.split_whitespace().peekable();
            while let Some(word) = words.next() {
                all.push((
                    word,
                    words.peek().is_none() || word.ends_with(['.', '?', '!', '？', '。']),
                ));
            }
        }
        let (mut found, mut reached) = (Vec::new(), 0);
        for start in 0..all.len() {
            let (mut text, mut longest) = (String::new(), None);
            for (end, (word, may_end)) in (start + 1..).zip(&all[start..]) {
                text += word;
                let mut onwards =
                    index.range::<str, _>((Bound::Included(&*text), Bound::Unbounded));
                match onwards.next().filter(|(key, _)| key.starts_with(&text)) {
                    Some((key, target)) if *key == text && *may_end => {
                        longest = Some((end, target))
                    }
                    Some(_) => {}
                    None => break,
                }
                text.push(' ');
            }
            // A question that lies within a longer one is not asked.
            if let Some((end, target)) = longest.filter(|(end, _)| *end > reached) {
                reached = end;
                found.push(target);
            }
        }
        found.dedup();
        if let [only] = found[..] { only.clone() } else { None }
    }
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// For an id that names no problem: the one that the flags or the path give, of which it may name a case.
pub fn by_default(id: Option<&str>, defaults: &Defaults<'_>) -> Result<Target, Fault> {
    let suite = defaults.around.suite;
    match (&defaults.problem, id) {
        (Ok(problem), Some(id)) => {
            let within = defaults.targets.of_id(&format!("{problem}-{id}"), suite);
            let is_same =
                |target: &Target| suite.find(problem).is_ok_and(|p| p.id == target.problem);
            Ok(within.filter(is_same).unwrap_or_else(|| Target::new(problem, None)))
        }
        (Ok(problem), None) => Ok(Target::new(problem, None)),
        (Err(_), Some(id)) => {
            let nearest = suite.find(id).err().and_then(|fault| fault.remedy).unwrap_or_default();
            let cause = format!("the id `{}` does not name exactly one problem", clip(id, 80));
            Err(defaults
                .fault(None, cause)
                .remedy(format!("check --cases, or pass --problem; {nearest}")))
        }
        (Err(_), None) => Err(defaults
            .fault(None, "nothing says which problem this answers")
            .remedy("pass --problem, or give each test a `problem` variable")),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::suite::Question;

    fn suite(problems: &[(&str, &str)]) -> Suite {
        let problem = |&(id, case): &(&str, &str)| Problem {
            id: id.into(),
            questions: vec![Question { id: case.into(), ..Default::default() }],
            ..Default::default()
        };
        Suite::from_problems(problems.iter().map(problem).collect())
    }

    #[test]
    fn plain_spellings_resolve_unless_ambiguous() {
        let suite =
            suite(&[("HumanEval/0", "q"), ("uva-227", "swap-14"), ("a/1", "q"), ("a_1", "q")]);
        let targets = Targets::default();
        for (id, problem, case) in [
            ("HumanEval_0", "HumanEval/0", None),
            ("humaneval-0-sample-2", "HumanEval/0", None),
            ("HumanEval/0::::3", "HumanEval/0", None),
            ("HumanEval/0::3", "HumanEval/0", None),
            ("uva-227-3", "uva-227", None),
            ("uva-227::swap-14::3", "uva-227", Some("swap-14")),
            ("uva-227_swap-14", "uva-227", Some("swap-14")),
            ("uva-227-swap-14-2", "uva-227", Some("swap-14")),
        ] {
            assert_eq!(targets.of_id(id, &suite), Some(Target::new(problem, case)), "{id}");
        }
        for id in ["a-1", "HumanEval_1", "request-1"] {
            assert_eq!(targets.of_id(id, &suite), None, "{id}");
        }
    }

    proptest! {
        #![proptest_config(crate::input::tests::seeded(200))]

        #[test]
        fn a_batch_id_fits_and_comes_back(problem in "[a-zé/:_ -]{1,80}", case in "[0-9é/:-]{1,80}x", sample: usize, named: bool) {
            let case_named = named.then_some(case.as_str());
            let id = batch_id(&problem, case_named, sample);
            prop_assert!(id.len() <= 64 && id.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b)));
            let suite = suite(&[(&problem, &case), (&format!("{problem}/"), &case)]);
            prop_assert_eq!(Targets::default().of_id(&id, &suite), Some(Target::new(&problem, case_named)));
        }
    }
}
