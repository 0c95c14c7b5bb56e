//! Puts the same questions to a built-in oracle and to a user's own programs.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::tool::Trusted;
use super::{Builtin, Checked, Keep, Resolved, builtin};
use crate::base::text::clip;
use crate::base::{Fault, Fingerprint, Verdict};
use crate::run::program::{Invocation, Runner};
use crate::run::sandbox::{Ending, Run};
use crate::suite::{Problem, Setting, Tool, Validator};

/// The exit codes of the Kattis/ICPC format. No runtime uses them for a crash, as Python does 1,
/// and a checker that forgets to decide does not pass everything, as it would with 0.
const ACCEPT: i32 = 42;
const REJECT: i32 = 43;
const MESSAGE_FILE: &str = "feedback/judgemessage.txt";

/// All that one problem trusts, ready to be asked. Every fault names the oracle or tool that failed.
pub struct Oracle {
    pub problem: Arc<Problem>,
    pub builtin: Option<&'static dyn Builtin>,
    program: Option<Trusted>,
    generator: Option<Trusted>,
    validators: Vec<Trusted>,
    checkers: Vec<Trusted>,
    pub(super) resolved: Vec<OnceLock<Result<Resolved, Fault>>>,
    held: AtomicUsize,
}

impl Oracle {
    pub fn new(problem: Arc<Problem>, runner: &Arc<Runner>) -> Self {
        let trust = |tool: &Arc<Tool>| Trusted::new(Arc::clone(tool), Arc::clone(runner));
        let tools = &problem.tools;
        Self {
            builtin: tools.builtin().and_then(|offer| builtin(offer.name)),
            program: tools.oracle_program().map(trust),
            generator: tools.generator.as_ref().map(trust),
            validators: tools.validators.iter().map(|validator| trust(&validator.tool)).collect(),
            checkers: tools.checkers.iter().map(trust).collect(),
            resolved: problem.cases.iter().map(|_| OnceLock::new()).collect(),
            held: problem.weight.into(),
            problem,
        }
    }

    /// The language and the fingerprint of each of the problem's own programs.
    pub fn programs(&self) -> impl Iterator<Item = (&str, Fingerprint)> {
        let all = self.program.iter().chain(&self.generator).chain(&self.validators);
        all.chain(&self.checkers).map(|it| (it.tool.source.language.as_str(), it.fingerprint))
    }

    /// Counts bytes of right answers that stay in memory for as long as this does.
    pub fn hold(&self, bytes: usize) {
        self.held.fetch_add(bytes, Ordering::Relaxed);
    }

    pub fn held(&self) -> usize {
        self.held.load(Ordering::Relaxed)
    }

    pub fn answer(&self, input: &[u8], keep: Keep) -> Result<Vec<u8>, Fault> {
        match (&self.program, self.builtin) {
            (Some(tool), _) => {
                tool.output(Invocation { stdin: input, ..Invocation::default() }, keep)
            }
            (_, Some(builtin)) => (builtin.answer(&String::from_utf8_lossy(input)))
                .map(String::into_bytes)
                .map_err(|why| refusal(builtin, why)),
            _ => Err(fault!("the problem `{}` has no oracle", self.problem.id)),
        }
    }

    /// How the oracle's program does on an input that it may not be made for.
    pub fn attempt(&self, input: &[u8], time: Duration) -> Result<Run, Fault> {
        let program =
            self.program.as_ref().ok_or_else(|| self.problem.fault("it has no oracle"))?;
        program.run_within(Invocation { stdin: input, ..Invocation::default() }, time)
    }

    pub fn generate(&self, seed: u64, size: u32, keep: Keep) -> Result<Vec<u8>, Fault> {
        match (&self.generator, self.builtin) {
            (Some(tool), _) => {
                let args = [seed.to_string(), size.to_string()];
                tool.output(Invocation { args: &args, ..Invocation::default() }, keep)
                    .map_err(|why| fault!("with seed {seed} and size {size}, {why}"))
            }
            (None, Some(builtin)) => Ok(builtin.generate(seed, size).into_bytes()),
            (None, None) => Err(fault!("the problem `{}` has no generator", self.problem.id)
                .remedy("name one in its problem.yaml")),
        }
    }

    /// Fails unless the problem's own validators hold an input legal.
    pub fn validate(&self, input: &[u8], setting: &Setting, keep: Keep) -> Result<(), Fault> {
        let declared = self.problem.tools.validators.iter();
        for (trusted, Validator { tool, name, legal }) in self.validators.iter().zip(declared) {
            let mine = setting.validator_args.iter().filter(|(to, _)| to.is_empty() || to == name);
            let args: Vec<String> = mine.flat_map(|(_, args)| args.clone()).collect();
            let call = Invocation { stdin: input, args: &args, ..Invocation::default() };
            // The entry is the ending, and then the reason on a line of its own.
            let said = trusted.cached(call, keep, |run| match run.ending {
                // A failed assertion, which in C is a signal, is the usual way to object.
                Ending::Exited(_) | Ending::Signalled(_) => {
                    let words = words_of(&run);
                    let reason = words.lines().last().unwrap_or("it gives no reason");
                    Ok(format!("{:?}\n{reason}", run.ending).into_bytes())
                }
                _ => Err(trusted.failure(&run)),
            })?;
            let said = String::from_utf8_lossy(&said);
            let (ending, reason) = said.split_once('\n').unwrap_or_default();
            if ending != format!("{:?}", Ending::Exited(*legal)) {
                return Err(tool.fault(format!("rejects the input: {reason}")));
            }
        }
        Ok(())
    }

    /// The checkers' ruling on an output; `None` where the problem has no checker.
    pub fn check(
        &self,
        case: &Resolved,
        setting: &Setting,
        output: &[u8],
    ) -> Result<Option<Checked>, Fault> {
        for checker in &self.checkers {
            let names = ["case.in", "case.ans", "feedback/"].map(String::from);
            let args = [&names, setting.checker_args.as_slice()].concat();
            let files =
                [("case.in", &case.input[..]), ("case.ans", &case.expected), ("feedback/", b"")];
            let call =
                Invocation { stdin: output, args: &args, files: &files, collect: &[MESSAGE_FILE] };
            let run = checker.run(call)?;
            match run.ending {
                Ending::Exited(ACCEPT) => {}
                Ending::Exited(REJECT) => return Ok(Some(Checked::Wrong(words_of(&run)))),
                _ => {
                    return Err(fault!(
                        "a checker must exit with {ACCEPT} (right) or {REJECT} (wrong), but {}",
                        checker.failure(&run)
                    ));
                }
            }
        }
        Ok((!self.checkers.is_empty()).then_some(Checked::Right))
    }

    /// `None` for a right output; else its verdict and a sentence.
    pub fn objection(
        &self,
        case: &Resolved,
        setting: &Setting,
        got: &[u8],
    ) -> Result<Option<(Verdict, String)>, Fault> {
        let compare = setting.compare.unwrap_or(self.problem.compare);
        let checked = match (self.check(case, setting, got)?, self.builtin) {
            (None, _) if compare.accepts(&case.expected, got) => return Ok(None),
            // It may know of other right outputs than its own.
            (None, Some(builtin)) => {
                let [input, got] = [&case.input, got].map(String::from_utf8_lossy);
                builtin.check(&input, &got).transpose().map_err(|why| refusal(builtin, why))?
            }
            (checked, _) => checked,
        };
        Ok(match checked {
            Some(Checked::Right) => None,
            Some(Checked::Wrong(why)) if why.is_empty() => {
                Some((Verdict::Wrong, "The checker rejects the output.".to_owned()))
            }
            Some(Checked::Wrong(why)) => Some((Verdict::Wrong, why)),
            None => Some(compare.difference(&case.expected, got)),
        })
    }
}

fn refusal(builtin: &dyn Builtin, why: impl std::fmt::Display) -> Fault {
    fault!("the oracle builtin:{} refuses the input: {why}", builtin.offer().name)
}

/// What a validator or checker had to say, wherever it wrote it.
fn words_of(run: &Run) -> String {
    let files = run.collected.iter().map(|(_, bytes)| bytes);
    let said = files.chain([&run.stdout, &run.stderr]).map(|bytes| String::from_utf8_lossy(bytes));
    let said: Vec<String> =
        said.map(|text| clip(text.trim(), 1000)).filter(|text| !text.is_empty()).collect();
    said.join("\n")
}
