//! The published sets whose rows carry their tests: where each keeps what.

use std::sync::Arc;
use std::time::Duration;

use super::shapes::are_tests;
use super::{Set, usual};
use crate::base::Fault;
use crate::run::program::Source;
use crate::run::sandbox::Limits;
use crate::suite::benchmark::{BenchmarkRow, items, text};
use crate::suite::carried::{self, Carried};
use crate::suite::{Problem, Role, Tool};

/// A row is of the first that knows it.
pub static SETS: [Set; 10] = [
    Set {
        name: "LeetCodeDataset",
        custom: &carried::LEETCODE,
        knows: |row| row.has("test") && is_method(row),
        id: &["task_id"],
        statement: &["problem_description", "query"],
        tests: &[("call", "test")],
        more: |row, _, carried| {
            carried.prelude += &row.text("prompt").unwrap_or_default();
            carried
                .solutions
                .extend(row.text("completion").map(|code| Source::new("python", code)));
            Ok(())
        },
    },
    Set {
        name: "LiveCodeBench",
        custom: &carried::LIVE_CODE_BENCH,
        knows: |row| row.has("public_test_cases") || row.has("private_test_cases"),
        id: &["question_id"],
        statement: &["question_content"],
        tests: &[("public", "public_test_cases"), ("private", "private_test_cases")],
        more: live_code_bench,
    },
    Set {
        name: "TACO",
        custom: &carried::TACO,
        knows: |row| row.has("input_output") && (row.has("raw_tags") || row.has("skill_types")),
        id: &["id"],
        statement: &["question"],
        tests: &[("test", "input_output")],
        more: usual,
    },
    Set {
        name: "APPS",
        custom: &carried::APPS,
        knows: |row| row.has("input_output") && row.has("question"),
        id: &["problem_id", "id"],
        statement: &["question"],
        tests: &[("test", "input_output")],
        more: usual,
    },
    Set {
        name: "CodeContests",
        custom: &carried::CODE_CONTESTS,
        knows: |row| row.has("public_tests") && row.has("private_tests"),
        id: &["name"],
        statement: &["description"],
        tests: &[
            ("public", "public_tests"),
            ("private", "private_tests"),
            ("generated", "generated_tests"),
        ],
        more: code_contests,
    },
    Set {
        name: "Codeforces",
        custom: &carried::CODEFORCES,
        knows: |row| row.has("official_tests"),
        id: &["id"],
        statement: &["description"],
        tests: &[("example", "examples"), ("test", "official_tests")],
        more: codeforces,
    },
    Set {
        name: "NeMo Gym",
        custom: &carried::NEMO_GYM,
        knows: |row| row.at("verifier_metadata.unit_tests").is_some(),
        id: &["hash_id", "verifier_metadata.problem_id"],
        statement: &["responses_create_params.input"],
        tests: &[("test", "verifier_metadata.unit_tests")],
        more: usual,
    },
    Set {
        name: "open-r1",
        custom: &carried::OPEN_R1,
        knows: |row| row.raw("verification_info").is_some_and(are_tests),
        id: &["problem_id"],
        statement: &["problem_statement", "problem", "prompt"],
        tests: &[("test", "verification_info")],
        more: usual,
    },
    Set {
        name: "DeepCoder",
        custom: &carried::TRAINING,
        knows: |row| row.has("problem") && row.raw("tests").is_some_and(are_tests),
        id: &["id", "task_id"],
        statement: &["problem"],
        tests: &[("test", "tests")],
        more: usual,
    },
    Set {
        name: "",
        custom: &carried::TRAINING,
        knows: |row| {
            let mut truths = GROUND_TRUTHS.iter().filter_map(|(_, path)| row.at(path));
            truths.any(|truth| are_tests(truth) || is_for_verls_code_scorer(row))
        },
        id: &["id", "task_id", "problem_id", "question_id"],
        statement: &["prompt", "question", "problem", "extra_info.question"],
        tests: GROUND_TRUTHS,
        more: |row, _, carried| {
            if is_for_verls_code_scorer(row) {
                carried.custom = &carried::VERL;
            }
            Ok(())
        },
    },
];

/// Where a training row keeps its tests.
const GROUND_TRUTHS: &[(&str, &str)] = &[
    ("test", "reward_model.ground_truth"),
    ("test", "ground_truth"),
    ("test", "extra_info.ground_truth"),
    ("test", "tests"),
    ("test", "test_cases"),
];

/// Its ground truth is meant for tests, so one that holds none is a fault and not an answer.
fn is_for_verls_code_scorer(row: &BenchmarkRow<'_>) -> bool {
    let scored = ["codecontests", "apps", "codeforces", "taco"];
    row.text("data_source").is_some_and(|source| scored.contains(&source.as_str()))
}

/// Such a row has the fields of HumanEval's, too.
pub fn is_method(row: &BenchmarkRow<'_>) -> bool {
    row.raw("entry_point").is_some_and(|name| name.starts_with("\"Solution()"))
}

/// What LiveCodeBench's errata say, by `question_id` or `question_title`.
fn live_code_bench(
    row: &BenchmarkRow<'_>,
    problem: &mut Problem,
    carried: &mut Carried,
) -> Result<(), Fault> {
    const MANY_ANSWERS: [&str; 8] = [
        "abc311_c", "abc326_d", "abc327_b", "abc333_e", "abc343_a", "abc343_e", "abc362_c",
        "arc185_c",
    ];
    const UNSOLVABLE: [&str; 6] = [
        "abc337_e",
        "abc355_e",
        "abc350_c",
        "arc189_a",
        "apply-operations-to-make-string-empty",
        "most-frequent-ids",
    ];
    let title = row.text("question_title").unwrap_or_default();
    carried.has_many_answers |= MANY_ANSWERS.contains(&problem.id.as_str());
    if UNSOLVABLE.iter().any(|name| [&problem.id, &title].iter().any(|own| own == name)) {
        let flaw =
            "LiveCodeBench's errata list this problem as interactive or as having a bad test.";
        carried.caveat = Some(flaw.into());
    }
    Ok(())
}

fn limit(limits: &mut Limits, seconds: Option<f64>, bytes: Option<f64>) {
    /// An interpreter needs about this much to start.
    const LEAST_BYTES: u64 = 64 << 20;
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limits.time = time.filter(|time| !time.is_zero()).unwrap_or(limits.time);
    let bytes = bytes.filter(|bytes| *bytes > 0.0);
    limits.memory = bytes.map_or(limits.memory, |bytes| LEAST_BYTES.max(bytes as u64));
}

/// Gives each case its input as a file too.
fn through_files(problem: &mut Problem, name: &str) -> Result<(), Fault> {
    for case in &mut problem.cases {
        let input = case.input.stored()?.unwrap_or_default().into_owned();
        case.setting.files.push((name.to_owned(), input));
    }
    Ok(())
}

fn code_contests(
    row: &BenchmarkRow<'_>,
    problem: &mut Problem,
    carried: &mut Carried,
) -> Result<(), Fault> {
    let nanos = row.number("time_limit.nanos").unwrap_or(0.0);
    let seconds = row.number("time_limit.seconds").map(|seconds| seconds + nanos / 1e9);
    limit(&mut problem.limits, seconds, row.number("memory_limit_bytes"));
    let plain =
        |name: &String| name.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c));
    if let Some(name) = row.text("input_file").filter(plain) {
        through_files(problem, &name)?;
    }
    carried.output_file = row.text("output_file").filter(plain);
    let column = |path| row.at(path).and_then(items).unwrap_or_default().into_iter().map(text);
    for (language, code) in column("solutions.language").zip(column("solutions.solution")) {
        let language = match language.as_deref() {
            Some("2" | "CPP") => "cpp",
            Some("3" | "PYTHON3") => "python",
            Some("4" | "JAVA") => "java",
            // Python 2.
            _ => continue,
        };
        carried.solutions.extend(code.map(|code| Source::new(language, code)));
    }
    Ok(())
}

fn codeforces(
    row: &BenchmarkRow<'_>,
    problem: &mut Problem,
    carried: &mut Carried,
) -> Result<(), Fault> {
    if row.text("interaction_format").is_some() {
        return Err(Fault::new("the problem is interactive, and the row has no interactor"));
    }
    let bytes = row.number("memory_limit").map(|megabytes| megabytes * f64::from(1 << 20));
    limit(&mut problem.limits, row.number("time_limit"), bytes);
    if row.text("input_mode").is_some_and(|mode| mode == "file") {
        through_files(problem, "input.txt")?;
        carried.output_file = Some("output.txt".into());
    }
    if row.raw("official_tests_complete") == Some("false") {
        carried.caveat = Some("The row holds only some of the contest's tests.".into());
    }
    if let Some(scorer) = row.text("generated_checker") {
        let mut source = Source::new("python", include_str!("checker.py"));
        source.support.push(("scorer.py".into(), scorer.into_bytes()));
        let limits = Limits { time: Duration::from_secs(10), ..Limits::default() };
        let path = "generated_checker".into();
        let checker = Tool { role: Role::Checker, path, source, limits, prepares: false };
        problem.tools.checkers.push(Arc::new(checker));
        carried.has_many_answers = false;
    }
    Ok(())
}

/// A statement of open-r1's Codeforces rows goes on in these fields.
pub fn sections(row: &BenchmarkRow<'_>) -> String {
    let section = |title: &str, text: Option<String>| {
        text.map(|text| format!("\n\n## {title}\n{}", text.trim())).unwrap_or_default()
    };
    if !row.has("official_tests") {
        return String::new();
    }
    let example = |json| {
        let example = BenchmarkRow::read(json).ok()?;
        let (input, output) = (example.text("input")?, example.text("output")?);
        let shown =
            format!("```input\n{}\n```\n```output\n{}\n```", input.trim_end(), output.trim_end());
        Some(section("Example", Some(shown)))
    };
    let examples = row.raw("examples").and_then(items).unwrap_or_default();
    section("Input", row.text("input_format"))
        + &section("Output", row.text("output_format"))
        + &examples.into_iter().filter_map(example).collect::<String>()
        + &section("Note", row.text("note"))
}
