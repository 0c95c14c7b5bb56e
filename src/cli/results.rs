//! Where trials go once they are judged: the output, the gates and the exit code.

use super::Exit;
use super::options::report_suite_faults;
use crate::base::text::count;
use crate::base::{Fault, Standing};
use crate::grade::{Engine, Event};
use crate::results::gate::{GateArgs, Gates};
use crate::results::report::{self, Output, OutputArgs};

pub struct Results {
    output: Output,
    gates: Gates,
    /// Candidates that were graded, here or in another shard.
    found: u64,
    unplaced: u64,
    exit: Exit,
}

impl Results {
    /// Reports the problems that could not be read.
    pub fn open(engine: &Engine, output: &OutputArgs, gates: &GateArgs) -> Result<Self, Fault> {
        let exit = report_suite_faults(engine);
        let (gates, output) = (Gates::open(gates)?, Output::open(output)?);
        Ok(Self { output, gates, found: 0, unplaced: 0, exit })
    }

    pub fn take(&mut self, event: Event<'_>) -> Result<(), Fault> {
        /// A file of the wrong kind can have a million bad lines.
        const MOST_COMPLAINTS: u64 = 100;
        match event {
            Event::Trial(trial) => {
                if trial.is_error() {
                    self.exit = Exit::Trouble;
                }
                if trial.standing == Standing::Unplaced {
                    self.unplaced += 1;
                    if self.unplaced <= MOST_COMPLAINTS {
                        report::complain(&Fault::new(trial.judgement.findings.join(" ")));
                    } else if self.unplaced == MOST_COMPLAINTS + 1 {
                        report::note("more of the input is bad; --format jsonl gives each reason");
                    }
                }
                self.gates.trial(trial);
                self.output.trial(trial)
            }
            Event::Note(note) => {
                report::note(&note);
                Ok(())
            }
            Event::Waiting => self.output.flush(),
            Event::Counted { trials, in_other_shards, not_picked } => {
                if not_picked > 0 {
                    let left_out = count(not_picked, "candidate");
                    report::note(&format!("--case leaves out {left_out} that cannot answer it"));
                }
                self.found = trials + in_other_shards;
                self.output.expect_total(trials);
                Ok(())
            }
        }
    }

    pub fn finish(self) -> Result<Exit, Fault> {
        if self.found == 0 {
            return Err(Fault::new("there is no candidate to grade").remedy(
                "put answers in candidates/PROBLEM/MODEL/ or name their files, and check \
                 --problem, --model and --case",
            ));
        }
        let failed = self.gates.finish();
        self.output.finish(failed.as_deref().unwrap_or_default())?;
        Ok(self.exit.max(if failed?.is_empty() { Exit::Done } else { Exit::GateFailed }))
    }
}
