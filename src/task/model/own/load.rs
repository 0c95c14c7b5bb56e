//! Gets the model out of a question's reference, and finds its optimum.

use super::{Own, file, shown};
use crate::base::text::{clip, count};
use crate::base::{Fault, Fingerprinter, cache};
use crate::oracle::Keep;
use crate::run::program::{Runner, Source, abnormal};
use crate::suite::{Question, ReferenceModel, Written};
use crate::task::model::capture::{self, Capture, Solved, limits};
use crate::task::model::form::Model;
use crate::task::model::linear::{self, Options};

const CACHE_AREA: &str = "reference-models";

impl Own {
    pub fn load(
        question: &Question,
        reference: &ReferenceModel,
        runner: &Runner,
        keep: Keep,
    ) -> Result<Self, Fault> {
        let name = if reference.name.is_empty() { "" } else { &format!(" {}", reference.name) };
        let blame = |why: Fault| question.fault(format!("its reference{name}: {why}"));
        let (model, solved) = match &reference.written {
            Written::Script(script) => of_script(script, runner, keep).map_err(blame)?,
            written => (file::read(written).map_err(blame)?, None),
        };
        if model.objective.variables().next().is_none() {
            return Err(blame(Fault::new("it has no objective")));
        }
        let stated = question.expected.as_ref().and_then(|stated| stated.trim().parse().ok());
        let optimum = match solved.map_or_else(|| linear::optimum(&model, false), Ok) {
            Ok(optimum) => optimum,
            Err(why) if ["infeasible", "unbounded"].iter().any(|word| why.ends_with(word)) => {
                return Err(blame(Fault::new(why)));
            }
            Err(why) => stated.filter(|stated: &f64| stated.is_finite()).ok_or_else(|| {
                blame(fault!("its optimum was not found: {why}")).remedy("give it as `expected`")
            })?,
        };
        let options = Options { free_integrality: reference.free_integrality };
        let tolerance = question.rules.tolerance;
        let own = Self { model, optimum, options, tolerance, readings: Default::default() };
        let is_right = |stated: &&String| {
            stated.trim().parse().is_ok_and(|stated| own.reached(stated).is_some())
        };
        match question.expected.iter().find(|stated| !is_right(stated)) {
            None => Ok(own),
            Some(stated) => {
                let (stated, optimum) = (clip(stated.trim(), 80), shown(optimum));
                let cause = format!(
                    "its `expected` is `{stated}`, but its reference's optimum is {optimum}"
                );
                Err(question.fault(cause).remedy("correct one of them"))
            }
        }
    }

    /// Whether two runs of a script gave the same model.
    pub fn is_same(&self, other: &Self) -> bool {
        is_same(&self.model, &other.model)
    }
}

/// But for the order of things, which Python's sets change from run to run.
fn is_same(one: &Model, other: &Model) -> bool {
    let numbers = |model: &Model| {
        let terms = model.operands().flat_map(|operand| &operand.0).map(|term| term.0);
        let rules = model.constraints.iter().map(|it| format!("{:?}", it.rule));
        let kinds = model.variables.iter().map(|it| format!("{:?}", (it.low, it.high, it.integer)));
        let mut all: Vec<_> = terms.map(shown).chain(rules).chain(kinds).collect();
        all.sort();
        (model.maximise, all)
    };
    numbers(one) == numbers(other)
}

/// The script's model, and its optimum if the script proved one.
fn of_script(script: &Source, runner: &Runner, keep: Keep) -> Result<(Model, Option<f64>), Fault> {
    let key = Fingerprinter::new("reference model").field(script.fingerprint());
    let key = key.field(runner.toolchain(&script.language)?).finish();
    let kept = (keep != Keep::Never).then(|| runner.recall(CACHE_AREA, key)).flatten();
    if let Some(capture) = kept.as_deref().and_then(Capture::parse) {
        return only_model(capture);
    }
    let (run, capture) = capture::run(runner, script, &["reference".to_owned()])?;
    capture.blame_the_machine()?;
    if let Some((_, what)) = abnormal(&run, limits()) {
        return Err(fault!("the script {what}"));
    }
    let found = only_model(capture)?;
    if let Some((_, bytes)) = run.collected.first().filter(|_| keep != Keep::Never) {
        cache::put(CACHE_AREA, key, bytes);
    }
    Ok(found)
}

fn only_model(capture: Capture) -> Result<(Model, Option<f64>), Fault> {
    let Capture { mut solves, written, uncaptured, .. } = capture;
    solves.dedup_by(|a, b| {
        a.model.as_ref().zip(b.model.as_ref()).is_some_and(|(a, b)| is_same(a, b))
    });
    if solves.len() > 1 {
        let fault = fault!("the script has {}", count(solves.len(), "different model"));
        return Err(fault.remedy("keep the one that answers the question"));
    }
    let (status, value, model, unread) = match solves.pop() {
        Some(solve) => (solve.status, solve.value, solve.model, solve.unread),
        None => (Solved::Failed, None, None, None),
    };
    match (model, written, unread, uncaptured) {
        _ if status == Solved::Infeasible => Err(Fault::new("its solver finds it infeasible")),
        (Some(model), ..) => Ok((model, value.filter(|_| status == Solved::Optimal))),
        (_, Some(text), ..) => Ok((file::read(&Written::recognise(text))?, None)),
        (_, _, Some(why), _) => Err(fault!("its model cannot be captured: {why}")),
        (.., Some(route)) => {
            Err(fault!("it is solved by {}, which is not captured", clip(&route, 80))
                .remedy("let it write an LP or MPS file"))
        }
        _ => Err(Fault::new("the script builds no model")),
    }
}
