//! What makes an answer the same answer. Ledgers store the result, so this is permanent.

use super::Memory;
use super::twins::Twins;
use crate::base::{Candidate, Fault, Fingerprint, Fingerprinter};

/// The key of an answer that has no twin earlier in the run. `problem` and `task` are as the suite
/// spells them, so that spellings add no trial.
pub fn first_key(problem: &str, task: Option<&str>, candidate: &Candidate) -> Fingerprint {
    let answer = Fingerprinter::new("identity")
        .field(problem)
        .optional(task)
        .field(&candidate.model)
        .optional(candidate.date.as_ref())
        .optional(candidate.id.as_ref())
        .field(candidate.answer.fingerprint());
    let choices = candidate.choices.iter().filter(|choices| choices.rearranged);
    let answer = choices.flat_map(|choices| &choices.texts).fold(answer, Fingerprinter::field);
    let files = candidate.support.iter();
    files.fold(answer, |all, (name, text)| all.field(name).field(text)).finish()
}

/// The answer as `memory` knows it, where that is not as it is described today: under a name that
/// its model had before a `rename`, or without the date inside its file's name, which release 0.1.0
/// did not read. Either way it is the same trial, and must keep its key.
pub fn as_known(
    problem: &str,
    task: Option<&str>,
    candidate: &Candidate,
    memory: &dyn Memory,
) -> Option<Candidate> {
    fn file(origin: &str) -> &str {
        let name = origin.rsplit('/').next().unwrap_or_default();
        name.split(':').next().unwrap_or_default()
    }
    let (names, own_file) = (memory.former_names(&candidate.model), file(&candidate.origin));
    let year = candidate.date.as_ref().and_then(|date| date.get(..4));
    let is_dated_within = year.is_some_and(|year| own_file.rfind(year).is_some_and(|at| at > 0));
    let origin = |one: &Candidate| memory.origin(first_key(problem, task, one));
    if names.is_empty() && !is_dated_within || origin(candidate).is_some() {
        return None;
    }
    let named = |model: &String| Candidate { model: model.clone(), ..candidate.clone() };
    let undated = names.iter().chain([&candidate.model]).filter(|_| is_dated_within);
    let mut undated = undated.map(|model| Candidate { date: None, ..named(model) });
    let is_of_this_file = |one: &Candidate| origin(one).is_some_and(|it| file(&it) == own_file);
    names
        .iter()
        .map(named)
        .find(|one| origin(one).is_some())
        .or_else(|| undated.find(is_of_this_file))
}

impl Twins {
    /// Gives each answer of one run its key, which for twins follows from their order.
    pub fn key(
        &mut self,
        problem: &str,
        task: Option<&str>,
        candidate: &Candidate,
    ) -> Result<Fingerprint, Fault> {
        let answer = first_key(problem, task, candidate);
        let seen_before = self.count(answer).map_err(|error| {
            fault!("cannot keep count of the answers: {error}")
                .remedy("make room in the temporary folder, or set TMPDIR")
        })?;
        Ok(match seen_before {
            0 => answer,
            repeats => Fingerprinter::new("repeat").field(answer).number(repeats.into()).finish(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Answer;

    fn reply(origin: &str) -> Candidate {
        Candidate::new(origin, "P", Answer::Reply("49".into()))
    }

    fn key_of(candidate: &Candidate) -> Fingerprint {
        first_key("p", Some("q"), candidate)
    }

    /// The values were worked out apart from this code, with Python's hashlib.
    #[test]
    fn keys_never_change() {
        let mut identities = Twins::default();
        let keys =
            [0, 1, 2].map(|_| identities.key("p", Some("q"), &reply("a")).unwrap().to_string());
        assert_eq!(
            keys,
            [
                "c0beb61166dc60e9de76e16ea1043eb3",
                "7c6e6a12d802aa4452a7992a6c7ec212",
                "e00730957ad3d773b15229dfbc541132"
            ]
        );
    }

    #[test]
    fn model_date_id_and_content_count_and_the_path_does_not() {
        let plain = key_of(&reply("a"));
        assert_eq!(key_of(&reply("moved")), plain);
        for other in [
            Candidate { model: "m".into(), ..reply("a") },
            Candidate { date: Some("2025-01-01".into()), ..reply("a") },
            Candidate { id: Some("x".into()), ..reply("a") },
            Candidate { answer: Answer::Reply("45".into()), ..reply("a") },
        ] {
            assert_ne!(key_of(&other), plain);
        }
    }
}
