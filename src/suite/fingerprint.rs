//! Fingerprints of all in a suite that bears on a verdict. Ledgers and baselines store them, so
//! these recipes are permanent.

use super::function::{Function, Inputs, Published, Script};
use super::{Case, Code, Data, Problem, Question, Reference, Setting, Timing, Wanted};
use crate::base::{Compare, Fingerprint, Fingerprinter};
use crate::reply::claim::Kind;
use crate::run::program::Source;
use crate::run::sandbox::Limits;

impl Problem {
    /// Of its code task. Titles, statements and questions have no part in it.
    pub fn code_fingerprint(&self) -> Fingerprint {
        let Limits { time, memory, output } = self.limits;
        let mut all = Fingerprinter::new("program suite")
            .field(time.as_millis().to_le_bytes())
            .number(memory)
            .number(output)
            .optional(self.tools.oracle.as_ref().map(Reference::fingerprint))
            .field(self.compare.describe());
        all = match &self.code {
            Code::Program => all,
            Code::Contest(package) => {
                package.timing.iter().map(Timing::fingerprint).fold(all, Fingerprinter::field)
            }
            Code::Function(function) => function.add_to(all),
        };
        if let Some(carried) = &self.carried {
            let function =
                self.function().map(|it| format!("{} {}", it.prompt, it.tolerance.describe()));
            all = carried.add_to(all).optional(function);
        }
        for validator in self.tools.validators.iter().filter(|_| self.package().is_none()) {
            all = all.field("validator").field(validator.tool.source.fingerprint());
        }
        all = self.with_checkers(all);
        for (language, files) in self.package().iter().flat_map(|package| &package.included) {
            all = files.iter().fold(all.field(language), |all, (n, b)| all.field(n).field(b));
        }
        self.cases.iter().fold(all, |all, case| all.field(self.case_fingerprint(case))).finish()
    }

    fn with_checkers(&self, all: Fingerprinter) -> Fingerprinter {
        self.tools.checkers.iter().fold(all, |all, checker| all.field(checker.source.fingerprint()))
    }

    fn case_fingerprint(&self, case: &Case) -> Fingerprint {
        let data = |data: &Data| match *data {
            Data::Generated { seed, size } => Fingerprinter::new("generated")
                .optional(self.tools.generator.as_ref().map(|tool| tool.source.fingerprint()))
                .number(seed)
                .number(size.into())
                .finish(),
            // An unreadable file makes the trial an `error`, which is never reused.
            _ => Fingerprinter::new("stored").optional(data.stored().ok().flatten()).finish(),
        };
        let Setting { compare, checker_args, program_args, files, validator_args: _ } =
            &case.setting;
        let all = Fingerprinter::new("case")
            .field(&case.id)
            .field(data(&case.input))
            .optional(case.expected.as_ref().map(data))
            .optional(compare.map(Compare::describe))
            .field(checker_args.join("\0"))
            .field(program_args.join("\0"));
        files.iter().fold(all, |all, (name, bytes)| all.field(name).field(bytes)).finish()
    }

    pub fn question_fingerprint(&self, question: &Question) -> Fingerprint {
        let rules = &question.rules;
        let kind = Kind::NAMES.iter().find(|(_, kind)| Some(*kind) == rules.kind);
        let wanted = match question.wanted {
            Wanted::Value => kind.map_or("", |(name, _)| name),
            Wanted::Json => "json",
            Wanted::Model => "model",
            Wanted::Witness(name) => name,
        };
        let oracle = self.tools.oracle.as_ref().filter(|_| question.input.is_some());
        let all = self
            .with_checkers(Fingerprinter::new("question"))
            .field(&question.text)
            .optional(question.input.as_ref())
            .optional(question.expected.as_ref())
            .optional(question.source.as_ref())
            .optional(oracle.map(Reference::fingerprint))
            .field(wanted)
            .field(rules.accept.join("\0"))
            .field(rules.choices.join("\0"))
            .field(rules.tolerance.describe())
            .optional(rules.pattern.as_ref().map(regex::Regex::as_str));
        let all = question.reference.iter().fold(all, |all, reference| reference.add_to(all));
        match &rules.leniency {
            leniency if *leniency == Default::default() => all.finish(),
            leniency => {
                all.field(leniency.unordered.join("\0")).field(leniency.ignore.join("\0")).finish()
            }
        }
    }
}

impl Reference {
    fn fingerprint(&self) -> Fingerprint {
        match self {
            Self::Builtin(offer) => Fingerprinter::new("builtin")
                .field(offer.name)
                .number(offer.revision.into())
                .finish(),
            Self::Program(tool) => tool.source.fingerprint(),
        }
    }
}

impl Timing {
    fn fingerprint(&self) -> Fingerprint {
        let start = Fingerprinter::new("timing")
            .number(self.multiplier.to_bits())
            .number(self.resolution.to_bits())
            .number(self.legacy.into());
        let add = |all: Fingerprinter, (source, only): &(Source, Option<Vec<usize>>)| {
            let only = only.iter().flatten();
            only.fold(all.field(source.fingerprint()), |all, &at| all.number(at as u64))
        };
        self.timed.iter().fold(start, add).finish()
    }
}

impl Function {
    fn add_to(&self, all: Fingerprinter) -> Fingerprinter {
        let tests = match &self.published {
            None => return all.field(&self.entry_point).field(self.tolerance.describe()),
            Some(Published::Script(script)) => script.fingerprint(),
            Some(Published::Inputs(inputs)) => inputs.fingerprint(&self.entry_point),
            Some(Published::Assertions(tests)) => tests.fingerprint(),
        };
        all.field(Fingerprinter::new("function task").field(&self.prompt).field(tests).finish())
    }
}

impl Script {
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprinter::new("function tests")
            .field(&self.prompt)
            .field(&self.reference)
            .field(&self.tests)
            .field(self.functions.join(" "))
            .number(self.has_check.into())
            .finish()
    }
}

impl Inputs {
    pub fn fingerprint(&self, entry_point: &str) -> Fingerprint {
        Fingerprinter::new("function table")
            .field(entry_point)
            .optional(Some(self.reference.fingerprint()))
            .field(&self.base)
            .field(&self.plus)
            .field(self.shapes.join(" "))
            .field(self.rule.describe())
            .finish()
    }
}
