//! The code that a problem holds to be right, which mutants are made of.

use crate::base::{Answer, Candidate, Fault};
use crate::run::program::Source;
use crate::suite::Problem;
use crate::suite::function::Published;

pub struct Original {
    /// A whole program or module.
    pub source: Source,
    /// Up to this byte it is the prompt, which no answer has to write.
    pub from: usize,
    /// Where a person finds it.
    pub name: String,
    /// Its last braces may be left to the tests.
    is_completion: bool,
}

impl Original {
    /// The oracle; or else a benchmark's own solution, or a package's first accepted submission.
    pub fn of(problem: &Problem) -> Result<Self, Fault> {
        let whole = |source, name| Self { source, from: 0, name, is_completion: false };
        if !problem.takes_programs() {
            return Err(Fault::new("it has no case that code runs on"));
        }
        if let Some(tool) = problem.tools.oracle_program() {
            return Ok(whole(tool.source.clone(), tool.path.display().to_string()));
        }
        if let Some(offer) = problem.tools.builtin() {
            let cause = fault!("its oracle, builtin:{}, has no source to mutate", offer.name);
            return Err(cause.remedy("name a right program as the `oracle` of a copy"));
        }
        let mut submissions = problem.package().into_iter().flat_map(|it| &it.submissions);
        if let Some(it) = submissions.find(|it| it.name().starts_with("accepted/")) {
            let mut source = Source::new(it.answer.language().unwrap_or(""), it.answer.text());
            source.support.extend(it.support_files());
            return Ok(whole(source, it.origin.clone()));
        }
        let prompt = problem.function().map_or("", |function| &function.prompt);
        let published = problem.function().and_then(|function| function.published.as_ref());
        let source = match (&problem.carried, published) {
            (Some(row), _) => row.solutions.first().cloned(),
            (_, Some(Published::Script(script))) => {
                script.solution().map(|text| Source::new("python", text))
            }
            (_, Some(Published::Inputs(inputs))) => Some(inputs.reference.clone()),
            (_, Some(Published::Assertions(tests))) => tests
                .canonical
                .as_ref()
                .map(|body| Source::new(tests.language, [prompt, body].concat())),
            (None, None) => None,
        };
        let source = source.ok_or_else(|| match problem.folder {
            Some(_) if problem.package().is_some() => {
                Fault::new("it has no accepted submission to mutate")
            }
            Some(_) => {
                Fault::new("it has no oracle to mutate").remedy("name one in its problem.yaml")
            }
            None => Fault::new("its row has no solution to mutate"),
        })?;
        Ok(Self {
            from: if source.text.starts_with(prompt) { prompt.len() } else { 0 },
            is_completion: matches!(published, Some(Published::Assertions(_))),
            ..whole(source, "its solution".into())
        })
    }

    /// It, or a mutant of it, as a model would have answered.
    pub fn answer(&self, source: Source) -> Candidate {
        let Source { language, text, support } = source;
        let answer = match self.is_completion {
            true => Answer::Completion(text),
            false => Answer::Program { language, text },
        };
        let as_text = |(name, bytes): (_, Vec<u8>)| (name, String::from_utf8_lossy(&bytes).into());
        let support = support.into_iter().map(as_text).collect();
        Candidate { support, ..Candidate::new(&self.name, "", answer) }
    }
}
