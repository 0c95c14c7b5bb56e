//! A Python function or a method of `Solution`, for a row that carries its tests.

mod explore;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::process::{CallJob, Caller, Mishap, Reported, Solution};
use super::script::ScriptTests;
use super::wire::Datum;
use super::{compare, drivers, in_sentences, miss, show};
use crate::base::marshal::Encoder;
use crate::base::{Candidate, Conditions, Fault, Fingerprint, Judgement, Verdict};
use crate::reply::code;
use crate::run::program::Source;
use crate::search::{Budget, Campaign, Fuzzed, Miss};
use crate::suite::Data;
use crate::suite::carried::Carried;
use crate::suite::function::{Function, Published, Rule, Script};
use crate::task::assumed::Assumed;
use crate::task::carried::{dissent, remarked};
use crate::task::code::Offered;
use crate::task::tally::{Ranked, Tally, Wording, with_miss};
use crate::task::{Bench, Entrant, Stopped, Task};

const LANGUAGE: &str = "python";

/// What every such function may assume, unless its row says otherwise.
const NODES: &str = "from refgrade_leetcode import ListNode, TreeNode, list_node, tree_node\n\
    from refgrade_leetcode import is_same_list, is_same_tree\n";
const ADOPTION: &str = "__import__('refgrade_leetcode').adopt()\n";

/// All the calls of a task together get this many time limits.
const LIMITS_IN_ALL: usize = 10;

pub struct CarriedTask {
    bench: Arc<Bench>,
    function: Arc<Function>,
    carried: Arc<Carried>,
    ready: OnceLock<Result<(Arc<Assumed>, Tests), Fault>>,
}

enum Tests {
    Stated(Stated),
    /// Tests that do more than compare a call's value with a literal.
    Script(ScriptTests),
}

struct Stated {
    calls: Vec<Vec<u8>>,
    /// For each call, the values that are right.
    right: Vec<Vec<Vec<u8>>>,
}

impl CarriedTask {
    pub fn new(bench: Arc<Bench>, function: Arc<Function>, carried: Arc<Carried>) -> Self {
        Self { bench, function, carried, ready: OnceLock::new() }
    }

    fn ready(&self) -> Result<&(Arc<Assumed>, Tests), Fault> {
        let prepare = || {
            let (custom, prelude) = (self.carried.custom, [NODES, &self.carried.prelude].concat());
            let assumed = Assumed::of(&self.bench.runner, &prelude, custom)?;
            let tests = match (self.stated()?, &self.function.published) {
                (Some(stated), _) => Tests::Stated(stated),
                (None, Some(Published::Script(script))) => {
                    let prompt = ADOPTION.to_owned() + &assumed.imports(&script.tests);
                    let (tests, functions) = (script.tests.clone(), script.functions.clone());
                    let has_check = script.has_check;
                    let script =
                        Script { reference: prompt.clone(), prompt, tests, functions, has_check };
                    Tests::Script(ScriptTests::new(&Arc::new(script)))
                }
                (None, _) => return Err(Fault::new("the row has no tests")),
            };
            Ok((assumed, tests))
        };
        self.ready.get_or_init(prepare).as_ref().map_err(Fault::clone)
    }

    fn stated(&self) -> Result<Option<Stated>, Fault> {
        let Function { entry_point, prompt, published, .. } = &*self.function;
        let mut request = Encoder::default();
        match published {
            Some(Published::Script(script)) if script.has_check => {
                request.list(3).text("asserted").text(entry_point).text(&script.tests);
            }
            Some(_) => return Ok(None),
            None => {
                let cases = &self.bench.problem.cases;
                request.list(6).text("listed").text(entry_point).list(cases.len());
                for case in cases {
                    let (Data::Inline(arguments), Some(Data::Inline(value))) =
                        (&case.input, &case.expected)
                    else {
                        return Err(case.fault("it states no value"));
                    };
                    request.list(3).text(&case.id).text(arguments).text(value);
                }
                request.text(prompt).text(self.carried.wrapping.name()).flag(self.carried.in_place);
            }
        }
        let reply = drivers::ask(&self.bench.runner, &request)
            .map_err(|why| self.bench.problem.fault(why))?;
        self.bench.oracle.hold(reply.len());
        let reply = Datum::read(&reply);
        let stated = Stated {
            calls: reply.at(0).blobs(),
            right: reply.at(1).items().iter().map(Datum::blobs).collect(),
        };
        Ok(Some(stated).filter(|stated| !stated.calls.is_empty()))
    }

    /// Whole code for an answer that may be only a method, or only a body.
    fn whole(&self, code: &str) -> String {
        let Function { entry_point, prompt, .. } = &*self.function;
        let opening = format!("def {entry_point}(self");
        let is_method = code.lines().any(|line| line.trim_start().starts_with(&opening));
        let indented =
            |by: &str| code.lines().flat_map(|line| [by, line, "\n"]).collect::<String>();
        if is_method && !code.lines().any(|line| line.starts_with("class ")) {
            return format!("class Solution:\n{}", indented(" "));
        }
        if !super::is_body(code) || prompt.is_empty() {
            return code.to_owned();
        }
        // A body has to lie deeper than its `def`, and as deep as a docstring that is there.
        let depth = |line: &str| line.len() - line.trim_start().len();
        let last = prompt.trim_end().lines().next_back().unwrap_or_default();
        let first = code.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let wanted = depth(last) + usize::from(last.ends_with(':'));
        format!(
            "{}\n{}",
            prompt.trim_end(),
            indented(&" ".repeat(wanted.saturating_sub(depth(first))))
        )
    }

    /// What runs before an answer, and its whole code.
    fn completed(&self, assumed: &Assumed, source: &Source) -> Result<(String, Source), Stopped> {
        if source.language != LANGUAGE {
            return Err(super::not_taken([LANGUAGE], &source.language).into());
        }
        let code = self.whole(&source.text);
        let prompt = ADOPTION.to_owned() + &assumed.before(&code, self.carried.custom);
        Ok((prompt, Source::new(LANGUAGE, code)))
    }

    fn solution<'a>(&'a self, prompt: &'a str, source: &Source) -> Solution<'a> {
        Solution::in_python(prompt, source.clone(), &self.function.entry_point)
    }

    fn offered(&self, candidate: &Candidate) -> Result<Offered, Stopped> {
        let pick = |reply: &str| {
            let is_class = reply.contains("class Solution");
            code::function(reply, if is_class { "Solution" } else { &self.function.entry_point })
        };
        self.bench.offered(candidate, pick)
    }

    fn run(&self, source: &Source, only: Option<&str>) -> Result<Judgement, Stopped> {
        let bench = &*self.bench;
        let (assumed, tests) = bench.workers.one(|| self.ready())?;
        let (prompt, source) = self.completed(assumed, source)?;
        let solution = self.solution(&prompt, &source);
        let index = |id: &str| match &self.function.published {
            Some(published) => published.index(id),
            None => bench.problem.case_index(id),
        };
        let judged = match tests {
            Tests::Stated(stated) => {
                let count = stated.calls.len();
                let scope = bench.scope(only, count, |id| index(id).filter(|&at| at < count))?;
                self.run_stated(stated, &solution, scope)
            }
            Tests::Script(tests) => bench.workers.one(|| {
                let only = only.map(|_| bench.scope(only, 0, index)).transpose()?;
                tests.judge(&bench.runner, &solution, bench.problem.limits, only)
            }),
        };
        Ok(remarked(in_sentences(judged.map(with_miss)), &self.carried, Some(assumed)))
    }

    /// The calls share a process, as they do on LeetCode, and the first that ends it is the last.
    fn run_stated(
        &self,
        stated: &Stated,
        solution: &Solution<'_>,
        scope: Range<usize>,
    ) -> Result<(Judgement, Option<Miss>), Stopped> {
        let (bench, mut limits) = (&*self.bench, self.bench.problem.limits);
        let sizes = stated.calls.iter().chain(stated.right.iter().flatten()).map(Vec::len);
        limits.output += 2 * sizes.sum::<usize>() as u64;
        let is_none = |value: &Vec<u8>| value == b"N";
        let expects_nothing = stated.right.iter().all(|right| right.iter().any(is_none));
        let in_place = self.carried.in_place && !expects_nothing;
        let (seconds, freedom) = (limits.time.as_secs_f64(), OnceLock::new());
        let mut tally = Tally::new(scope.clone());
        tally.run(bench, scope.clone(), scope.len(), |batch| {
            let calls = &stated.calls[batch.clone()];
            let job = CallJob {
                solution,
                caller: if in_place { Caller::UnderTests } else { Caller::Candidate },
                calls,
                allowances: &vec![seconds; calls.len()],
                limits,
                total: seconds * (calls.len() + 1).min(LIMITS_IN_ALL) as f64,
            };
            let transcript = job.run(&bench.runner)?;
            let results =
                calls.iter().zip(&stated.right[batch]).zip(transcript.results(calls.len()));
            let outcome = |((call, right), got): ((&Vec<u8>, &Vec<Vec<u8>>), _)| {
                let used = self.compare(call, right, got, in_place);
                if let Ok(Some(used)) = used {
                    freedom.get_or_init(|| used);
                }
                used.err().map(|ranked| *ranked)
            };
            Ok(results.map(outcome).collect())
        })?;
        let id = |index| {
            bench.problem.cases.get(index).map_or_else(|| Script::id(index), |case| case.id.clone())
        };
        let (mut judgement, miss) = tally.finish(id, Wording::ManyCalls);
        let custom = self.carried.custom;
        if judgement.verdict == Verdict::Pass {
            let why = freedom.get().filter(|_| !custom.owner.is_empty());
            judgement.findings.extend(why.map(|why| dissent(&self.carried, "would fail", why)));
            let blind = "every test expects None, so a function that does nothing would pass too";
            judgement.findings.extend(expects_nothing.then(|| blind.to_owned()));
        }
        Ok((judgement, miss))
    }

    /// For a right value, the freedom that it takes and Python's `==` does not give.
    fn compare(
        &self,
        call: &[u8],
        right: &[Vec<u8>],
        got: Result<Reported<'_>, Mishap>,
        in_place: bool,
    ) -> Result<Option<&'static str>, Box<Ranked>> {
        let is_the_same =
            |got: &Reported<'_>| got.kind == b'v' && right.iter().any(|it| it == got.payload);
        if !in_place && got.as_ref().is_ok_and(is_the_same) {
            return Ok(None);
        }
        let like = call.len() + right.iter().map(Vec::len).sum::<usize>();
        let got = got.and_then(|report| match (report.value(like)?, report.kind) {
            (Datum::None, b'm') => {
                Ok(Datum::read_at_most(report.payload, like + (1 << 20)).at(1).at(1).at(0).clone())
            }
            (Datum::None, _) if in_place => Ok(Datum::read(call).at(1).at(0).clone()),
            (value, _) => Ok(value),
        });
        let right: Vec<Datum<'_>> = right.iter().map(|value| Datum::read(value)).collect();
        let found = got
            .as_ref()
            .ok()
            .and_then(|got| right.iter().find_map(|right| self.accepts(right, got)));
        found.ok_or_else(|| miss::against(call, right.first().unwrap_or(&Datum::None), &got).into())
    }

    fn rule(&self) -> Rule {
        // LeetCode's judge allows 10^-5 where a statement is silent.
        let usual = if self.function.prompt.contains("class Solution") { 1e-5 } else { 1e-9 };
        match self.function.tolerance {
            stated if stated.is_set() => Rule::Within(stated),
            _ => Rule::Close { atol: usual },
        }
    }

    #[expect(clippy::option_option, reason = "whether it is right, and then by which freedom")]
    fn accepts(&self, right: &Datum<'_>, got: &Datum<'_>) -> Option<Option<&'static str>> {
        // JSON has no tuples, and LeetCode takes one for a list.
        let (right, got) = (compare::listed(right), compare::listed(got));
        let sorted = |list: &Datum<'_>| {
            let mut shown: Vec<String> = list.items().iter().map(show::in_full).collect();
            shown.sort_unstable();
            matches!(list, Datum::List(_)).then_some(shown)
        };
        if compare::equal(&right, &got) {
            Some(None)
        } else if compare::accepts(self.rule(), b"", &right, &got) {
            Some(Some("it has no tolerance for floats"))
        } else {
            let is_reordered = self.carried.any_order
                && sorted(&right).is_some_and(|all| Some(all) == sorted(&got));
            is_reordered.then_some(Some("it takes one order, where the statement allows any"))
        }
    }
}

impl Task for CarriedTask {
    fn fingerprint(&self) -> Fingerprint {
        self.bench.code_fingerprint()
    }

    fn conditions(&self, _: &Candidate) -> Conditions {
        self.bench.conditions(Some(LANGUAGE))
    }

    fn instruction(&self, _: &str) -> String {
        let Function { entry_point, prompt, .. } = &*self.function;
        let what = match prompt.contains("class Solution") {
            true => format!("class `Solution`, with its method `{entry_point}`"),
            false => format!("function `{entry_point}`"),
        };
        format!("Write the whole Python {what}, in one fenced code block.")
    }

    fn takes_code(&self) -> bool {
        true
    }

    fn judge(&self, candidate: &Candidate, only: Option<&str>) -> Result<Judgement, Stopped> {
        let offered = self.offered(candidate)?;
        Ok(offered.sign(&self.bench, self.run(&offered.source, only)))
    }

    fn fuzz(
        &self,
        entrants: &[Entrant<'_>],
        campaign: Campaign,
        budget: Budget,
    ) -> Result<Vec<Fuzzed>, Fault> {
        self.explore(entrants, campaign, budget)
    }

    fn check(&self) -> Vec<Fault> {
        if let Err(fault) = self.bench.workers.one(|| self.ready()) {
            return vec![fault];
        }
        let judge =
            |solution: &Source| self.run(solution, None).unwrap_or_else(|stopped| *stopped.0);
        self.bench.check_solutions(&self.carried, judge)
    }
}
