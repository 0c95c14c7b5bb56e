//! A candidate's code made ready to run, and what it does with one input.

use std::time::Duration;

use super::{Judge, abnormal, compare};
use crate::base::text::sentence;
use crate::base::{Cut, Cuts, Failure, Fault, Judgement, Reading, Verdict};
use crate::candidate::{Answer, Candidate};
use crate::function::{Code, Task};
use crate::oracle::Keep;
use crate::program::{BuildError, Invocation, Program, Source};
use crate::reply::{NoAnswer, code};
use crate::sandbox::{Limits, Run};
use crate::suite::{Resolved, Setting};

pub enum Subject<'a> {
    Program(Program),
    Function { task: &'a Task, text: String, continues_prompt: bool },
}

/// How code fails on one input.
#[derive(Clone)]
pub struct Miss {
    pub verdict: Verdict,
    /// Whole, where `failure.input` is made to be read.
    pub input: Vec<u8>,
    pub failure: Failure,
    pub findings: Vec<String>,
}

/// Code that was taken from a candidate.
pub struct Offered {
    pub source: Source,
    pub reading: Option<Reading>,
    continues_prompt: bool,
}

/// The judgement on a candidate that never gets as far as running.
pub type Stopped = Box<Judgement>;

pub fn no_answer(NoAnswer(why): NoAnswer) -> Judgement {
    Judgement::new(Verdict::NoAnswer).finding(why)
}

impl<'a> Judge<'a> {
    /// The code in a candidate: a function called `entry_point`, or else a whole program.
    pub(super) fn offered(
        self,
        candidate: &Candidate,
        entry_point: Option<&str>,
    ) -> Result<Offered, Stopped> {
        let whole = |language: &str, text: &str| Offered {
            source: Source::new(language, text),
            reading: None,
            continues_prompt: matches!(candidate.answer, Answer::Completion(_)),
        };
        let mut offered = match &candidate.answer {
            Answer::Reply(reply) => {
                let picked = match entry_point {
                    Some(name) => code::function(reply, name),
                    None => code::program(reply, self.runner.languages()),
                };
                let code::Picked { source, reading, continues_prompt } =
                    picked.map_err(no_answer)?;
                Offered { source, reading: Some(reading), continues_prompt }
            }
            Answer::Program { language, text } => whole(language, text),
            Answer::Completion(text) | Answer::Solution(text) => whole("python", text),
            Answer::Output(_) | Answer::Unavailable(_) => {
                let cause = format!(
                    "A candidate of the kind `{}` holds no code to run.",
                    candidate.answer.kind()
                );
                return Err(Judgement::error(cause).into());
            }
        };
        offered.source.support.extend(candidate.support_files());
        Ok(offered)
    }

    /// Picks the code out and builds it.
    pub fn subject(self, candidate: &Candidate) -> Result<(Subject<'a>, Option<Reading>), Stopped> {
        let Offered { mut source, reading, continues_prompt } =
            self.offered(candidate, self.problem.entry_point())?;
        let stopped =
            |judgement: Judgement| Box::new(Judgement { reading: reading.clone(), ..judgement });
        if let Some(task) = self.problem.task(self.runner).map_err(Judgement::error)? {
            if source.language != "python" {
                let finding = format!(
                    "The problem asks for a Python function, and this is {}.",
                    source.language
                );
                return Err(stopped(Judgement::new(Verdict::CompileError).finding(finding)));
            }
            return Ok((Subject::Function { task, text: source.text, continues_prompt }, reading));
        }
        if let Some(package) = &self.problem.package {
            package.include_in(&mut source).map_err(Judgement::error)?;
        }
        match self.workers.one(|| self.runner.build(&source)) {
            Ok(program) => Ok((Subject::Program(program), reading)),
            Err(BuildError::Fault(fault)) => Err(stopped(Judgement::error(fault))),
            Err(BuildError::Rejected(message)) => {
                let mut judgement = Judgement::new(Verdict::CompileError);
                if source.language == "python" {
                    judgement.findings.extend(code::lost_indentation(&source.text));
                }
                judgement.isolation = Some(self.runner.isolation());
                Err(stopped(
                    judgement
                        .finding(format!("The program does not build:\n{}", message.trim_end())),
                ))
            }
        }
    }

    pub fn execute(
        self,
        program: &Program,
        stdin: &[u8],
        setting: &Setting,
        limits: Limits,
    ) -> Result<Run, Fault> {
        let files: Vec<(&str, &[u8])> =
            setting.files.iter().map(|(name, bytes)| (&name[..], &bytes[..])).collect();
        self.runner.run(
            program,
            Invocation { stdin, args: &setting.program_args, files: &files, collect: &[] },
            limits,
        )
    }

    /// Judges a program on one input. The duration is the CPU time that it took.
    pub(super) fn run_case(
        self,
        program: &Program,
        case: &Resolved,
        setting: &Setting,
    ) -> Result<(Option<Miss>, Duration), String> {
        let limits = self.limits;
        let run = self
            .execute(program, &case.input, setting, limits)
            .map_err(|fault| fault.to_string())?;
        let ruling = match abnormal(&run, limits) {
            Some((verdict, how)) => Some((verdict, sentence(format!("the program {how}")))),
            None => compare::output(self.problem, self.runner, case, setting, &run.stdout)?,
        };
        Ok((
            ruling.map(|(verdict, finding)| Miss::new(verdict, case, &run.stdout, finding)),
            run.cpu,
        ))
    }

    /// Tries an input that is not a case. The caller has made sure that it is legal.
    pub fn try_input(
        self,
        subject: &Subject<'_>,
        input: Vec<u8>,
    ) -> Result<(Option<Miss>, Duration), String> {
        match subject {
            Subject::Program(program) => {
                let expected = self.problem.answer(self.runner, &input, Keep::IfSlow)?;
                self.run_case(program, &Resolved { input, expected }, &Setting::default())
            }
            Subject::Function { task, text, continues_prompt } => {
                let arguments = String::from_utf8_lossy(&input);
                let code = function_code(text, *continues_prompt);
                let judgement =
                    task.judge_arguments(self.runner, code, self.problem.limits, arguments.trim());
                let spent = match judgement.verdict {
                    Verdict::Error => return Err(judgement.findings.join(" ")),
                    Verdict::Timeout => self.problem.limits.time,
                    _ => Duration::ZERO,
                };
                Ok((Miss::of(judgement, input), spent))
            }
        }
    }
}

pub fn function_code(text: &str, continues_prompt: bool) -> Code<'_> {
    if continues_prompt { Code::Completion(text) } else { Code::Solution(text) }
}

/// The most that a failure keeps of each of its texts.
const KEPT: usize = 64 << 10;

impl Miss {
    pub fn new(verdict: Verdict, case: &Resolved, got: &[u8], finding: String) -> Self {
        // Where outputs are too long to keep, keep the part in which they first differ.
        let same = case.expected.iter().zip(got).take_while(|(e, g)| e == g).count();
        let is_long = case.expected.len().max(got.len()) > KEPT;
        let near = if is_long { same.saturating_sub(KEPT / 2) } else { 0 };
        // At the start of a line if one is near, or else of a character.
        let from = (near..=same).find(|&at| at == 0 || got[at - 1] == b'\n');
        let from =
            from.or_else(|| (near..same).find(|&at| starts_character(got[at]))).unwrap_or(near);
        let (input, expected, got) =
            (excerpt(&case.input, 0), excerpt(&case.expected, from), excerpt(got, from));
        let cuts = Cuts { input: input.1, expected: expected.1, got: got.1 };
        let failure = Failure {
            case: String::new(),
            input: input.0,
            expected: expected.0,
            got: got.0,
            cut: (is_long || case.input.len() > KEPT).then(|| cuts.into()),
        };
        Self { verdict, input: case.input.clone(), failure, findings: vec![finding] }
    }

    pub fn of(judgement: Judgement, input: Vec<u8>) -> Option<Self> {
        let Judgement { verdict, failure, findings, .. } = judgement;
        (verdict != Verdict::Pass).then(|| Self {
            verdict,
            input,
            failure: failure.unwrap_or_default(),
            findings,
        })
    }
}

fn starts_character(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}

fn excerpt(bytes: &[u8], from: usize) -> (String, Cut) {
    let to = bytes.len().min(from + KEPT);
    let before = if from > 0 { format!("[{from} bytes left out]\n") } else { String::new() };
    let after = if to < bytes.len() {
        format!("\n[{} bytes left out]\n", bytes.len() - to)
    } else {
        String::new()
    };
    let kept = String::from_utf8_lossy(&bytes[from..to]);
    let line_ends = |bytes| memchr::memchr_iter(b'\n', bytes).count();
    let on_its_line = bytes[..from].iter().rev().take_while(|&&byte| byte != b'\n');
    let cut = Cut {
        line: line_ends(&bytes[..from]) + 1,
        column: on_its_line.filter(|&&byte| starts_character(byte)).count() + 1,
        lines: line_ends(bytes) + usize::from(bytes.last().is_some_and(|&last| last != b'\n')),
        kept: before.len()..before.len() + kept.len(),
    };
    (format!("{before}{kept}{after}"), cut)
}
