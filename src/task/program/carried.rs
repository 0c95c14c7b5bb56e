//! A program for a row that carries its tests: run as its benchmark lets it assume.

use std::sync::{Arc, LazyLock, Mutex};

use regex::{Captures, Regex};

use super::{Built, ProgramTask};
use crate::base::text::pattern;
use crate::base::{Judgement, Verdict, lock};
use crate::run::program::Source;
use crate::suite::carried::Carried;
use crate::task::Stopped;
use crate::task::assumed::Assumed;
use crate::task::carried::remarked;

impl ProgramTask {
    /// What Python may assume, and the code that goes before it for that.
    pub(super) fn assumed(
        &self,
        carried: &Carried,
        source: &Source,
    ) -> Result<(Option<Arc<Assumed>>, String), Stopped> {
        let (bench, custom) = (&*self.bench, carried.custom);
        let assumed = (source.language == "python" && !carried.prelude.is_empty())
            .then(|| bench.workers.one(|| Assumed::of(&bench.runner, &carried.prelude, custom)))
            .transpose()?;
        let before = assumed.as_ref().map(|it| it.before(&source.text, custom)).unwrap_or_default();
        Ok((assumed, before))
    }

    pub(super) fn build_carried(
        &self,
        carried: &Carried,
        source: &Source,
        before: &str,
    ) -> Result<Built<'_>, Stopped> {
        let build = |text: &str| self.build(Source { text: after(before, text), ..source.clone() });
        match build(&source.text) {
            Err(Stopped(rejected))
                if carried.custom.wraps_programs && needs_a_function(&rejected) =>
            {
                let literal = serde_json::Value::from(source.text.as_str()).to_string();
                build(&include_str!("wrapped.py").replacen("\"\"", &literal, 1))
            }
            built => built,
        }
    }

    pub(super) fn run_carried(
        &self,
        carried: &Carried,
        source: &Source,
        only: Option<&str>,
    ) -> Result<Judgement, Stopped> {
        let bench = &*self.bench;
        let python = (source.language == "python").then_some(source.text.as_str());
        let (assumed, before) = self.assumed(carried, source)?;
        let built = self.build_carried(carried, source, &before);
        let rulings = Mutex::default();
        let judged = built
            .and_then(|built| self.run_built(Built { rulings: Some(&rulings), ..built }, only));
        let mut judgement = judged.unwrap_or_else(|stopped| *stopped.0);
        for finding in &mut judgement.findings {
            *finding = with_own_lines(finding, before.lines().count());
        }
        if bench.problem.tools.checkers.is_empty() && only.is_none() {
            let count = bench.problem.cases.len();
            let dissent = lock(&rulings).finding(carried, &judgement, python, count);
            judgement.findings.extend(dissent);
        }
        Ok(remarked(judgement, carried, assumed.as_deref()))
    }
}

/// `code` with `before` as early as Python allows.
fn after(before: &str, code: &str) -> String {
    let code = code.trim_start_matches('\u{FEFF}');
    let future = code.rfind("from __future__ ").filter(|&at| at == 0 || code[..at].ends_with('\n'));
    let line_end = future.and_then(|at| {
        let is_bracketed = code[at..].split(['\n', '#']).next()?.contains('(');
        let last = if is_bracketed { at + code[at..].find(')')? } else { at };
        Some(last + code[last..].find('\n')? + 1)
    });
    let (first, rest) = code.split_at(line_end.unwrap_or(0));
    [first, before, rest].concat()
}

fn needs_a_function(rejected: &Judgement) -> bool {
    let signs = ["'return' outside function", "no binding for nonlocal"];
    rejected.verdict == Verdict::CompileError
        && rejected.findings.iter().any(|finding| signs.iter().any(|sign| finding.contains(sign)))
}

/// A traceback with the lines numbered as in the answer, to which `added` were put before.
fn with_own_lines(finding: &str, added: usize) -> String {
    static LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(main\.py", line )([0-9]+)"#));
    if !finding.contains("main.py") {
        return finding.to_owned();
    }
    let renumber = |found: &Captures<'_>| {
        let line = found[2].parse().unwrap_or(0_usize).saturating_sub(added).max(1);
        format!("{}{line}", &found[1])
    };
    LINE.replace_all(finding, renumber).into_owned()
}
