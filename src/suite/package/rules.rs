//! What a submission's folder and submissions.yaml demand of it, case by case.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::{word, words};
use crate::base::{CaseResult, Expect, Fault, Verdict, did_you_mean};
use crate::suite::Case;

bitflags::bitflags! {
    /// The format's verdicts from the mildest to the gravest. A trial gets its cases' gravest.
    #[derive(Clone, Copy)]
    struct Verdicts: u8 {
        const AC = 1;
        const WA = 2;
        const TLE = 4;
        const RTE = 8;
    }
}

/// Our verdicts for each of them.
const OURS: [(Verdicts, &[Verdict]); 4] = [
    (Verdicts::AC, &[Verdict::Pass]),
    (Verdicts::WA, &[Verdict::Wrong, Verdict::Format, Verdict::OutputLimit]),
    (TLE, &[Verdict::Timeout]),
    (Verdicts::RTE, &[Verdict::Crash, Verdict::Memory]),
];

const TLE: Verdicts = Verdicts::TLE;
const ANY: Verdicts = Verdicts::all();

const TIMING: &str = "use_for_time_limit";

/// Every one of `cases` must have a `permitted` verdict, and one of them a `required` one.
#[derive(Clone)]
struct Demand {
    cases: Vec<usize>,
    permitted: Verdicts,
    required: Verdicts,
}

#[derive(Clone, Default)]
pub struct Demands {
    rules: Vec<Demand>,
    /// The cases on which the submission's time bounds the limit from below, in order.
    pub(super) timed: Vec<usize>,
}

/// A folder's default entry.
fn of_folder(folder: &str, legacy: bool) -> Map<String, Value> {
    let (permitted, required) = match folder {
        "accepted" => ("AC", "AC"),
        "wrong_answer" => ("AC WA", "WA"),
        "time_limit_exceeded" => (if legacy { "AC WA TLE" } else { "AC TLE" }, "TLE"),
        "run_time_error" => (if legacy { "AC WA TLE RTE" } else { "AC RTE" }, "RTE"),
        "rejected" => ("AC WA TLE RTE", "WA TLE RTE"),
        "brute_force" => ("AC TLE RTE", "TLE RTE"),
        _ => return Map::new(),
    };
    let timed = !legacy || folder == "accepted";
    [("permitted", json!(permitted)), ("required", json!(required)), (TIMING, json!(timed))]
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

/// The entries of submissions.yaml whose globs match the submission `folder/name`.
pub(super) fn entries<'a>(
    yaml: &'a Value,
    id: &'a str,
) -> impl Iterator<Item = (&'a String, &'a Value)> {
    yaml.as_object().into_iter().flatten().filter(|(glob, _)| matcher(glob)(id))
}

impl Demands {
    pub(super) fn new(yaml: &Value, id: &str, legacy: bool, cases: &[Case]) -> Result<Self, Fault> {
        let folder = id.split('/').next().unwrap_or_default();
        // The folder's own name replaces its defaults; any other glob adds to them.
        let mut own = of_folder(folder, legacy);
        own.extend(yaml[folder].as_object().cloned().unwrap_or_default());
        let own = Value::Object(own);
        let added = entries(yaml, id).filter(|(glob, _)| *glob != folder).map(|(_, entry)| entry);
        let mut rules = Self::default();
        for entry in [&own].into_iter().chain(added) {
            rules.add(entry, cases)?;
        }
        rules.timed.sort_unstable();
        rules.timed.dedup();
        Ok(rules)
    }

    /// One glob's entry, whose other maps are for the cases that their keys match.
    fn add(&mut self, entry: &Value, cases: &[Case]) -> Result<(), Fault> {
        let groups = entry.as_object().into_iter().flatten();
        let groups = groups.filter(|(key, value)| value.is_object() && *key != "authors");
        let mut parts = vec![((0..cases.len()).collect::<Vec<_>>(), entry)];
        for (glob, part) in groups {
            let matches = matcher(glob);
            parts.push(((0..cases.len()).filter(|&at| matches(&cases[at].id)).collect(), part));
        }
        // For each case, whether it must be in time, and whether that is to set the limit.
        let mut timing = vec![(false, true); cases.len()];
        for (cases, part) in parts.into_iter().filter(|(cases, _)| !cases.is_empty()) {
            let (mut permitted, required) = (set(&part["permitted"])?, set(&part["required"])?);
            let used = part.get(TIMING).map(word);
            match used.as_deref() {
                None | Some("true" | "false") => {}
                Some("lower") => permitted = Some(permitted.unwrap_or(ANY) - TLE),
                Some("upper") => {
                    self.rules.push(Demand { cases: cases.clone(), permitted: ANY, required: TLE });
                }
                Some(other) => {
                    return Err(Fault::new(format!("`{TIMING}` cannot be `{other}`"))
                        .remedy("write false, lower or upper"));
                }
            }
            for &at in &cases {
                timing[at].0 |= permitted.is_some_and(|set| !set.contains(TLE));
                timing[at].1 = used.as_ref().map_or(timing[at].1, |used| used != "false");
            }
            if permitted.or(required).is_some() {
                let (permitted, required) = (permitted.unwrap_or(ANY), required.unwrap_or(ANY));
                self.rules.push(Demand { cases, permitted, required });
            }
        }
        self.timed.extend((0..cases.len()).filter(|&at| timing[at] == (true, true)));
        Ok(())
    }

    /// The verdicts that a whole trial may get, if any rule speaks of them.
    pub(super) fn expect(&self, cases: usize) -> Result<Option<Expect>, Fault> {
        let mut permitted = vec![ANY; cases];
        for rule in &self.rules {
            rule.cases.iter().for_each(|&at| permitted[at] &= rule.permitted);
        }
        let (mut verdicts, mut up_to) = (Vec::new(), Verdicts::empty());
        for (gravest, ours) in OURS {
            up_to |= gravest;
            let can_be_met = |rule: &Demand| {
                rule.cases.iter().any(|&at| permitted[at].intersects(rule.required & up_to))
            };
            if permitted.iter().any(|set| set.contains(gravest))
                && permitted.iter().all(|set| set.intersects(up_to))
                && self.rules.iter().all(can_be_met)
            {
                verdicts.extend(ours);
            }
        }
        if verdicts.is_empty() {
            return Err(Fault::new("no verdict meets its rules"));
        }
        Ok((!self.rules.is_empty()).then_some(Expect::OneOf(verdicts)))
    }

    /// The rules that `results` break. Cases that were not run break none.
    pub(super) fn breaches(
        &self,
        origin: &str,
        results: &[CaseResult],
        cases: &[Case],
    ) -> Vec<Fault> {
        let by_id: HashMap<_, _> =
            results.iter().map(|result| (&result.case, result.verdict)).collect();
        let is_in = |set: Verdicts, verdict: &Verdict| {
            OURS.iter().any(|(it, ours)| set.contains(*it) && ours.contains(verdict))
        };
        let listed = |set: Verdicts| names(set).collect::<Vec<_>>().join(" or ");
        let breach = |rule: &Demand| {
            let verdict = |&at: &usize| Some((&cases[at].id, *by_id.get(&cases[at].id)?));
            let known: Vec<_> =
                rule.cases.iter().filter_map(verdict).filter(|(_, v)| is_in(ANY, v)).collect();
            if let Some((id, verdict)) = known.iter().find(|(_, v)| !is_in(rule.permitted, v)) {
                let permitted = listed(rule.permitted);
                return Some(format!(
                    "it gets `{verdict}` on case `{id}`, where only {permitted} is permitted"
                ));
            }
            let ((first, _), (last, _)) = known.first().zip(known.last())?;
            (known.len() == rule.cases.len() && !known.iter().any(|(_, v)| is_in(rule.required, v)))
                .then(|| {
                    format!(
                        "{} is required on some case from `{first}` to `{last}`, and none gets it",
                        listed(rule.required)
                    )
                })
        };
        self.rules.iter().filter_map(breach).map(|cause| Fault::in_file(origin, cause)).collect()
    }
}

fn names(set: Verdicts) -> impl Iterator<Item = &'static str> {
    set.iter_names().map(|(name, _)| name)
}

fn set(written: &Value) -> Result<Option<Verdicts>, Fault> {
    let named = |name: &String| {
        let unknown = Fault::new(format!("unknown verdict `{name}`"));
        Verdicts::from_name(name).ok_or_else(|| unknown.remedy(did_you_mean(name, names(ANY))))
    };
    (!written.is_null()).then(|| words(written).iter().map(named).collect()).transpose()
}

/// The format's globs, with `*` within a name and `{a,b}`, match a path or any folder above it.
fn matcher(glob: &str) -> impl Fn(&str) -> bool + use<> {
    let mut depth = 0;
    let pattern = glob.trim_end_matches('/').chars().map(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        match c {
            '*' => "[^/]*".to_owned(),
            '{' => "(?:".to_owned(),
            '}' => ")".to_owned(),
            ',' if depth > 0 => "|".to_owned(),
            _ => regex::escape(&c.to_string()),
        }
    });
    let regex = regex::Regex::new(&format!("^{}(?:/|$)", pattern.collect::<String>()));
    move |path| regex.as_ref().is_ok_and(|regex| regex.is_match(path))
}
