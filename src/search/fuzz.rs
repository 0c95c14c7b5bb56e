//! Differential testing: an answer beside the oracle on generated inputs, small ones first.

use std::time::{Duration, Instant};

use super::{Fuzzed, Miss, Search};
use crate::base::text::count;
use crate::base::{Failure, Fault, Fingerprinter, Judgement, Verdict};
use crate::oracle::Keep;
use crate::suite::{Setting, rising_size};

#[derive(Clone, Copy)]
pub struct Campaign {
    pub seed: u64,
    pub count: u64,
    pub time: Option<Duration>,
}

/// Sizes rise over this many inputs and then start again, so a longer run begins as a shorter one.
const ROUND: u64 = 1000;

impl Campaign {
    /// The generator's arguments for one input. Seeds stay below 2^31, which C's `atoi` can read.
    pub fn arguments(self, index: u64) -> (u64, u32) {
        let mixed = Fingerprinter::new("fuzz").number(self.seed).number(index).finish();
        let seed = (u128::from_be_bytes(mixed.0) >> 97) as u64;
        (seed, rising_size(index % ROUND, self.count.min(ROUND)))
    }
}

impl Search<'_> {
    pub fn fuzz(self, campaign: Campaign) -> Result<Fuzzed, Fault> {
        let (passed, miss) = self.first_miss(campaign)?;
        let Some(miss) = miss else {
            let finding =
                format!("It agrees with the oracle on {}.", count(passed, "generated input"));
            return Ok(Judgement::new(Verdict::Pass).finding(finding).into());
        };
        let ((seed, size), before) = (campaign.arguments(passed), miss.input.len());
        let miss = self.shrink(miss);
        let shrunk = match miss.input.len() {
            after if after < before => format!(", and shrunk from {before} bytes to {after}"),
            _ => String::new(),
        };
        let judgement = Judgement {
            score: passed as f64 / (passed + 1) as f64,
            failure: Some(Failure { case: format!("seed-{seed}-size-{size}"), ..miss.failure }),
            findings: miss.findings,
            ..Judgement::new(miss.verdict)
        };
        let found = format!("Found at input {} of --seed {}{shrunk}.", passed + 1, campaign.seed);
        Ok(Fuzzed { judgement: judgement.finding(found), input: Some(miss.input) })
    }

    /// How many inputs passed, and the failure that followed them.
    fn first_miss(self, campaign: Campaign) -> Result<(u64, Option<Miss>), Fault> {
        let start = Instant::now();
        let in_time = || campaign.time.is_none_or(|time| start.elapsed() < time);
        let mut passed = 0;
        while passed < campaign.count && (passed == 0 || in_time()) {
            let first = passed;
            let outcomes =
                self.workers.each((campaign.count - first).min(ROUND) as usize, |offset| {
                    let outcome = self.try_one(campaign.arguments(first + offset as u64));
                    let go_on = matches!(outcome, Ok(None)) && in_time();
                    (outcome, go_on)
                });
            for outcome in outcomes {
                match outcome? {
                    Some(miss) => return Ok((passed, Some(miss))),
                    None => passed += 1,
                }
            }
        }
        Ok((passed, None))
    }

    fn try_one(self, (seed, size): (u64, u32)) -> Result<Option<Miss>, Fault> {
        let input = self.oracle.generate(seed, size, Keep::IfSlow)?;
        let legal = self.oracle.validate(&input, &Setting::default(), Keep::IfSlow);
        legal.and_then(|()| Ok(self.probe.try_input(input)?.0)).map_err(|why| {
            fault!("on what the generator makes of seed {seed} and size {size}, {why}")
        })
    }
}
