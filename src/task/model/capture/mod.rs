//! Runs a solver script in the sandbox and brings back the models that it solved.

use std::time::Duration;

use serde::Deserialize;

use super::form::Model;
use crate::base::Fault;
use crate::base::text::clip;
use crate::run::program::{Driver, Invocation, Runner, Source, lent};
use crate::run::sandbox::{Limits, Run};

/// Sound scripts take up to a minute, on as many threads as the solver likes.
pub fn limits() -> Limits {
    let cores = std::thread::available_parallelism().map_or(2, |cores| cores.get().clamp(2, 8));
    Limits { time: Duration::from_secs(150 * cores as u64), memory: 8 << 30, output: 64 << 20 }
}

static DRIVER: Driver = Driver { name: "capture", source: include_str!("driver.py") };
const VERSIONS: &str = include_str!("refgrade_versions.py");
const MODULES: [(&str, &[u8]); 10] = [
    ("refgrade_built.py", include_bytes!("refgrade_built.py")),
    ("refgrade_copt.py", include_bytes!("refgrade_copt.py")),
    ("refgrade_layers.py", include_bytes!("refgrade_layers.py")),
    ("refgrade_routes.py", include_bytes!("refgrade_routes.py")),
    ("refgrade_versions.py", VERSIONS.as_bytes()),
    ("refgrade_mathopt.py", include_bytes!("refgrade_mathopt.py")),
    ("refgrade_form.py", include_bytes!("refgrade_form.py")),
    ("refgrade_gurobi.py", include_bytes!("refgrade_gurobi.py")),
    ("refgrade_cpsat.py", include_bytes!("refgrade_cpsat.py")),
    ("refgrade_linear.py", include_bytes!("refgrade_linear.py")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Solved {
    Optimal,
    /// Stopped with a solution but no proof.
    Feasible,
    Infeasible,
    Failed,
}

#[derive(Debug, Deserialize)]
pub struct Solve {
    pub status: Solved,
    pub value: Option<f64>,
    /// A value for each variable, or nothing.
    #[serde(default)]
    pub solution: Vec<f64>,
    pub model: Option<Model>,
    /// Why there is no `model`.
    pub unread: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Capture {
    pub solves: Vec<Solve>,
    /// What the script printed, without the solver's log.
    pub printed: String,
    /// Packages that it imports and that are not installed, by their pip names.
    pub missing: Vec<String>,
    /// A route by which it was seen to solve, and which is not captured.
    pub uncaptured: Option<String>,
    /// The version of a library that it is written for, as pip takes it, if another is installed.
    pub needs: Option<String>,
    /// A solver's refusal to work here, such as for want of a licence.
    pub refusal: Option<String>,
    /// The missing package, the version or the refusal ended the script.
    pub fatal: bool,
    /// The LP or MPS file that a reference wrote, if it solved nothing that was captured.
    pub written: Option<String>,
}

impl Capture {
    /// The script could have written these bytes itself, so nothing in them is taken on trust.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let mut capture: Self = serde_json::from_slice(bytes).ok()?;
        // A person may paste these into a pip command, so only names that the driver lists are kept.
        let listed = |source: &str, name: &str| {
            name.chars().all(|c| c.is_ascii_alphanumeric() || "-<>=.".contains(c))
                && source.contains(&format!("\"{name}\""))
        };
        capture.missing.retain(|name| listed(DRIVER.source, name));
        capture.needs.take_if(|requirement| !listed(VERSIONS, requirement));
        for solve in &mut capture.solves {
            if let Some(Err(why)) = solve.model.as_mut().map(Model::check) {
                (solve.model, solve.unread) = (None, Some(why.cause));
            }
            if solve.model.as_ref().is_none_or(|m| m.variables.len() != solve.solution.len()) {
                solve.solution.clear();
            }
        }
        Some(capture)
    }

    /// Fails if the script was held back by what is installed here, which is no fault of its own.
    pub fn blame_the_machine(&self) -> Result<(), Fault> {
        if !self.fatal && self.solves.iter().any(|solve| solve.value.is_some()) {
            return Ok(());
        }
        if let Some(needs) = &self.needs {
            let cause =
                format!("the script is written for {needs}, and another version is installed");
            return Err(Fault::new(cause).remedy(format!("run `python3 -m pip install '{needs}'`")));
        }
        if let Some(refusal) = &self.refusal {
            let fault = fault!("the solver does not work here: {}", clip(refusal, 300));
            return Err(fault.remedy("install it, with any licence that this model needs"));
        }
        if self.missing.is_empty() {
            return Ok(());
        }
        let packages = self.missing.join(" ");
        let fault = fault!("the script needs packages that are not installed ({packages})");
        Err(fault.remedy(format!("run `python3 -m pip install {packages}`")))
    }
}

/// Without a readable capture, all that is known is what the script printed.
pub fn run(runner: &Runner, script: &Source, args: &[String]) -> Result<(Run, Capture), Fault> {
    let mut files = vec![("model_script.py", script.text.as_bytes())];
    files.extend(MODULES);
    files.extend(lent(&script.support));
    let call =
        Invocation { args, files: &files, collect: &["capture.json"], ..Invocation::default() };
    let run = runner.run_driver(&DRIVER, &[], call, limits())?;
    let mut capture =
        run.collected.first().and_then(|(_, bytes)| Capture::parse(bytes)).unwrap_or_default();
    // Output that went round the driver's copy, such as bytes written to the descriptor.
    if capture.printed.is_empty() && capture.solves.is_empty() {
        capture.printed = String::from_utf8_lossy(&run.stdout).into_owned();
    }
    Ok((run, capture))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_that_names_an_unknown_variable_is_dropped() {
        let text = r#"{"solves": [{"status": "optimal", "value": 1, "solution": [1], "model":
            {"variables": [], "constraints": [], "objective": [[1, [7]]], "maximise": false}}]}"#;
        let solve = &Capture::parse(text.as_bytes()).unwrap().solves[0];
        assert!(solve.model.is_none() && solve.unread.is_some() && solve.solution.is_empty());
        assert!(Capture::parse(b"{\"solves\": 3}").is_none());
    }
}
