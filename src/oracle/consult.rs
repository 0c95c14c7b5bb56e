//! Puts the same questions to a built-in oracle and to a user's own programs.
//!
//! Every `Err` here is a sentence that names the oracle or tool at fault.

use super::{Builtin, Checked, Keep, Tool};
use crate::base::text::clip;
use crate::base::{Fingerprint, Fingerprinter};
use crate::program::{Invocation, Runner};
use crate::sandbox::{Ending, Run};
use crate::suite::{Problem, Resolved, Setting};

/// The exit codes of the Kattis/ICPC format. No runtime uses them for a crash, as Python does 1,
/// and a checker that forgets to decide does not pass everything, as it would with 0.
const ACCEPT: i32 = 42;
const REJECT: i32 = 43;
const MESSAGE_FILE: &str = "feedback/judgemessage.txt";

pub enum Oracle {
    Builtin(&'static dyn Builtin),
    Program(Box<Tool>),
}

impl Oracle {
    pub fn answer(&self, runner: &Runner, input: &[u8], keep: Keep) -> Result<Vec<u8>, String> {
        match self {
            Self::Builtin(builtin) => (builtin.answer(&String::from_utf8_lossy(input)))
                .map(String::into_bytes)
                .map_err(|why| refusal(*builtin, &why)),
            Self::Program(tool) => {
                tool.output(runner, Invocation { stdin: input, ..Invocation::default() }, keep)
            }
        }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        match self {
            Self::Builtin(builtin) => Fingerprinter::new("builtin")
                .field(builtin.name())
                .number(builtin.revision().into())
                .finish(),
            Self::Program(tool) => tool.source.fingerprint(),
        }
    }
}

fn refusal(builtin: &dyn Builtin, why: &str) -> String {
    format!("the oracle builtin:{} refuses the input: {why}", builtin.name())
}

pub struct Validator {
    pub tool: Tool,
    /// What a contest package calls it when it gives it arguments.
    pub name: String,
    /// The exit code for a legal input.
    pub legal: i32,
}

impl Validator {
    pub fn own(tool: Tool) -> Self {
        Self { tool, name: String::new(), legal: 0 }
    }

    fn objection(
        &self,
        runner: &Runner,
        input: &[u8],
        setting: &Setting,
        keep: Keep,
    ) -> Result<Option<String>, String> {
        let mine =
            setting.validator_args.iter().filter(|(name, _)| name.is_empty() || *name == self.name);
        let args: Vec<String> = mine.flat_map(|(_, args)| args.clone()).collect();
        let call = Invocation { stdin: input, args: &args, ..Invocation::default() };
        // The entry is the ending, and then the reason on a line of its own.
        let said = self.tool.cached(runner, call, keep, |run| match run.ending {
            // A failed assertion, which in C is a signal, is the usual way to object.
            Ending::Exited(_) | Ending::Signalled(_) => {
                let words = words_of(&run);
                let reason = words.lines().last().unwrap_or("it gives no reason");
                Ok(format!("{:?}\n{reason}", run.ending).into_bytes())
            }
            _ => Err(self.tool.failure(&run).unwrap_or_default()),
        })?;
        let said = String::from_utf8_lossy(&said);
        let (ending, reason) = said.split_once('\n').unwrap_or_default();
        let is_legal = ending == format!("{:?}", Ending::Exited(self.legal));
        Ok((!is_legal).then(|| self.tool.says(format!("rejects the input: {reason}"))))
    }
}

/// What a validator or checker had to say, wherever it wrote it.
fn words_of(run: &Run) -> String {
    let files = run.collected.iter().map(|(_, bytes)| bytes);
    let said = files.chain([&run.stdout, &run.stderr]).map(|bytes| String::from_utf8_lossy(bytes));
    let said: Vec<String> =
        said.map(|text| clip(text.trim(), 1000)).filter(|text| !text.is_empty()).collect();
    said.join("\n")
}

/// The size of the `index`-th of `count` generated inputs: from 1 to 100, lingering on small ones,
/// where most bugs show and all are easy to read.
pub fn rising_size(index: u64, count: u64) -> u32 {
    let last = u128::from(count.saturating_sub(1).max(1));
    let index = u128::from(index).min(last);
    let along = index * 1_000_000 / last;
    1 + (99 * along * along / 1_000_000_000_000) as u32
}

impl Problem {
    /// The oracle's output; for a function problem, the value that the reference returns.
    pub fn answer(&self, runner: &Runner, input: &[u8], keep: Keep) -> Result<Vec<u8>, String> {
        if self.function.is_some()
            && let Some(task) = self.task(runner).map_err(|fault| fault.to_string())?
        {
            let value = task.answer(runner, String::from_utf8_lossy(input).trim());
            return value.map(|value| format!("{value}\n").into_bytes()).map_err(|f| f.to_string());
        }
        let oracle = self.oracle.as_ref();
        oracle
            .ok_or_else(|| format!("the problem `{}` has no oracle", self.id))?
            .answer(runner, input, keep)
    }

    pub fn can_generate(&self) -> bool {
        self.generator.is_some() || self.builtin().is_some()
    }

    pub fn generate(
        &self,
        runner: &Runner,
        seed: u64,
        size: u32,
        keep: Keep,
    ) -> Result<Vec<u8>, String> {
        match (&self.generator, self.builtin()) {
            (Some(tool), _) => {
                let args = [seed.to_string(), size.to_string()];
                let call = Invocation { args: &args, ..Invocation::default() };
                tool.output(runner, call, keep)
                    .map_err(|why| format!("with seed {seed} and size {size}, {why}"))
            }
            (None, Some(builtin)) => Ok(builtin.generate(seed, size).into_bytes()),
            (None, None) => Err(format!(
                "the problem `{}` has no generator; name one in its problem.yaml",
                self.id
            )),
        }
    }

    /// Why the problem's own validators hold an input illegal, if they do.
    pub fn objection(
        &self,
        runner: &Runner,
        input: &[u8],
        setting: &Setting,
        keep: Keep,
    ) -> Result<Option<String>, String> {
        let mut objections =
            self.validators.iter().map(|v| v.objection(runner, input, setting, keep));
        objections.find_map(Result::transpose).transpose()
    }

    /// The checkers' ruling on an output; `None` where the problem has no checker.
    pub fn check(
        &self,
        runner: &Runner,
        case: &Resolved,
        setting: &Setting,
        output: &[u8],
    ) -> Result<Option<Checked>, String> {
        for checker in &self.checkers {
            let names = ["case.in", "case.ans", "feedback/"].map(String::from);
            let args = [&names, setting.checker_args.as_slice()].concat();
            let files =
                [("case.in", &case.input[..]), ("case.ans", &case.expected), ("feedback/", b"")];
            let call =
                Invocation { stdin: output, args: &args, files: &files, collect: &[MESSAGE_FILE] };
            let run = checker.run(runner, call)?;
            match run.ending {
                Ending::Exited(ACCEPT) => {}
                Ending::Exited(REJECT) => return Ok(Some(Checked::Wrong(words_of(&run)))),
                _ => {
                    let how =
                        checker.failure(&run).unwrap_or_else(|| checker.says("exited with code 0"));
                    return Err(format!(
                        "a checker must exit with {ACCEPT} (right) or {REJECT} (wrong), but {how}"
                    ));
                }
            }
        }
        Ok((!self.checkers.is_empty()).then_some(Checked::Right))
    }

    /// A built-in oracle's ruling on an output other than its own, where several are right.
    pub fn second_opinion(&self, input: &[u8], output: &[u8]) -> Result<Option<Checked>, String> {
        let Some(builtin) = self.builtin() else { return Ok(None) };
        let ruling =
            builtin.check(&String::from_utf8_lossy(input), &String::from_utf8_lossy(output));
        ruling.transpose().map_err(|why| refusal(builtin, &why))
    }
}

#[cfg(test)]
mod tests {
    use super::rising_size;

    #[test]
    fn sizes_rise_from_1_to_100() {
        let sizes: Vec<u32> = (0..5).map(|index| rising_size(index, 5)).collect();
        assert_eq!(sizes, [1, 7, 25, 56, 100]);
        assert_eq!(rising_size(0, 1), 1);
        assert_eq!(rising_size(u64::MAX - 1, u64::MAX), 100);
    }
}
