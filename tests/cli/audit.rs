//! The audit of solver scripts, through the binary.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Ran, Workspace, reference_data, shipped};

fn graded(space: &Workspace, scripts: impl IntoIterator<Item = (String, String)>) -> Ran {
    let record = |(case, program)| json!({"problem": "tictactoe-3d", "case": case, "language": "python", "program": program});
    space.records("scripts.jsonl", scripts.into_iter().map(record));
    space.grade(&["scripts.jsonl", "--no-record", "--cases", &shipped("cases")])
}

fn minimising(scripts: &[&str]) -> Ran {
    let scripts = scripts.iter().map(|script| ("model-min".to_owned(), script.to_string()));
    graded(&Workspace::new(), scripts)
}

#[test]
fn a_script_without_a_model_never_passes() {
    let ran = minimising(&["print('Objective:', 4)", "print(5)", "pass", "1 / 0", "def"]).exits(0);
    assert_eq!(ran.verdicts(), ["unsound", "wrong", "wrong", "crash", "compile_error"]);
    assert_eq!(ran.rows()[0]["audit"], "no_model");
}

#[test]
fn a_missing_solver_is_an_error_even_if_the_script_hides_it() {
    let hidden = "try:\n    import xpress\nexcept ImportError:\n    print(4)\n";
    let ran = minimising(&["import xpress", hidden, "import no_such_solver"]).exits(2);
    assert_eq!(ran.verdicts(), ["error", "error", "crash"]);
    ran.says("pip install xpress");
}

#[test]
fn a_route_that_is_not_captured_counts_only_if_it_is_taken_and_never_passes() {
    let library = "class Solver:\n    def check(self): pass\n";
    let script = |body: &str| {
        format!(
            "import sys\nz3 = sys.modules['z3'] = type(sys)('z3')\nexec({library:?}, vars(z3))\n{body}\n"
        )
    };
    let scripts = [
        "if False: z3.Solver().check()\nprint(4)",
        "def solve(): return z3.Solver()\nsolve()\nprint(4)",
        "z3.Solver().check()\nprint(4)",
        "z3.Solver().check()\nprint(5)",
    ]
    .map(script);
    let ran = minimising(&scripts.each_ref().map(String::as_str)).exits(2).says("`check` of z3");
    assert_eq!(ran.verdicts(), ["unsound", "unsound", "error", "wrong"]);
    assert_eq!(ran.rows()[2]["audit"], "inconclusive");
}

/// A right model in PuLP, with `variable` making each variable and `solve` as its last lines.
fn in_pulp(variable: &str, solve: &str) -> String {
    format!(
        "from itertools import product\n\
         import pulp\n\
         cells = list(product(range(3), repeat=3))\n\
         lines = [(a, b, c) for a, b, c in product(cells, repeat=3)\n\
             if a < c and all(i + k == 2 * j for i, j, k in zip(a, b, c))]\n\
         m = pulp.LpProblem('cube')\n\
         x = {{c: {variable}('x%d%d%d' % c, cat='Binary') for c in cells}}\n\
         y = [{variable}(f'y{{n}}', cat='Binary') for n in range(49)]\n\
         m += sum(x.values()) == 14\n\
         for line, full in zip(lines, y): m += sum(map(x.get, line)) <= 2 + full; \
             m += sum(map(x.get, line)) >= 1 - full\n\
         m.sense = pulp.LpMinimize\n\
         solver = pulp.HiGHS(msg=False)\n\
         {solve}\n"
    )
}

#[test]
#[ignore = "second tier: needs pulp 3, highspy and numpy"]
fn pulp_3_is_captured_by_every_route_and_another_version_is_named() {
    let model = |solve| in_pulp("pulp.LpVariable", solve);
    let cases = [
        ("unsound", "import pulp\nif False: pulp.LpProblem().sequentialSolve([])\nprint(4)".into()),
        ("unsound", "import pulp\npulp.LpProblem().sequentialSolve([])\nprint(4)".into()),
        ("pass", model("m.sequentialSolve([sum(y)], solver=solver)")),
        ("error", model("m += x[0, 0, 0]\nprint(m.solve(solver).objective)")),
        ("error", "import numpy\nnumpy.product([4])".into()),
        ("crash", model("m.solve_quickly()")),
    ];
    let ran = minimising(&cases.each_ref().map(|case| case.1.as_str()));
    let ran = ran.says("pip install 'pulp>=4'").says("pip install 'numpy<2'");
    assert_eq!(ran.verdicts(), cases.map(|case| case.0), "{}", ran.stdout);
}

#[test]
#[ignore = "second tier: needs $REFGRADE_PULP_4, a virtual environment with pulp 4 and highspy"]
fn pulp_4_is_audited_and_a_script_for_pulp_3_is_an_error() {
    let model = |solve| in_pulp("m.add_variable", solve);
    let cases = [
        ("pass", model("m += sum(y)\nprint(m.solve(solver).objective)")),
        ("unsound", model("m += sum(y[1:])\nm += sum(y[1:]) >= 4\nm.solve(solver)")),
        ("error", in_pulp("pulp.LpVariable", "")),
        ("error", model("m += x[0, 0, 0]\nm.solve(solver)\nprint(pulp.LpStatus[m.status])")),
        (
            "error",
            "from pulp import *\ntry: PULP_CBC_CMD()\nexcept Exception as e: print(e)".into(),
        ),
        ("crash", model("m.solve_quickly()")),
    ];
    let space = Workspace::new();
    let record = |script| json!({"problem": "tictactoe-3d", "case": "model-min", "language": "python", "program": script});
    space.records("s.jsonl", cases.iter().map(|case| record(&case.1)));
    let mut command =
        space.command(&["grade", "s.jsonl", "--format=jsonl", "--cases", &shipped("cases")]);
    let [venv, path] = ["REFGRADE_PULP_4", "PATH"].map(|name| std::env::var(name).expect(name));
    command.env("PATH", format!("{venv}/bin:{path}"));
    let ran = Ran::from(command, "").says("pip install 'pulp<4'");
    assert_eq!(ran.verdicts(), cases.map(|case| case.0), "{}", ran.stdout);
}

/// Each script opens with any case, its verdict, its audit result and words of a finding.
fn get_their_audit(folder: &str, problem: &str) {
    let folder = shipped(folder);
    let mut paths: Vec<_> = fs::read_dir(&folder).unwrap().map(|e| e.unwrap().path()).collect();
    paths.sort();
    let args = [&folder, "--problem", problem, "--no-record", "--cases", &shipped("cases")];
    let rows = Workspace::new().grade(&args).rows();
    assert_eq!(rows.len(), paths.len());
    for (path, row) in paths.iter().zip(rows) {
        let script = fs::read_to_string(path).unwrap();
        let noted = |key: &str| script.lines().find_map(|line| line.strip_prefix(key));
        assert_eq!(row["verdict"].as_str(), noted("# expect: "), "{row:#}");
        assert_eq!(row["audit"].as_str().or(Some("none")), noted("# audit: "), "{row:#}");
        let words = noted("# says: ").unwrap_or_default();
        assert!(row["findings"].to_string().contains(words), "{row:#}");
    }
}

#[test]
#[ignore = "second tier: needs gurobipy, pulp, highspy, ortools and scipy"]
fn scripts_in_many_styles_get_their_audit() {
    get_their_audit("tests/fixtures/models", "tictactoe-3d");
}

#[test]
#[ignore = "second tier: needs coptpy, cvxpy, pyomo, glpsol, highspy, ortools and scipy"]
fn scripts_in_many_libraries_are_held_to_an_lp_file() {
    get_their_audit("tests/fixtures/workshop", "workshop");
}

#[test]
#[ignore = "second tier: needs the reference data, gurobipy, pulp, highspy and ortools"]
fn the_reference_scripts_get_their_manifests_audit() {
    let read = |name: &str| fs::read_to_string(reference_data(&format!("tictactoe/models/{name}")));
    let manifest = read("manifest.jsonl").unwrap();
    let entries: Vec<Value> = manifest.lines().map(|l| serde_json::from_str(l).unwrap()).collect();
    let scripts = entries.iter().map(|entry| {
        (entry["case"].as_str().unwrap().into(), read(entry["file"].as_str().unwrap()).unwrap())
    });
    let rows = graded(&Workspace::new(), scripts).exits(0).rows();
    assert_eq!(rows.len(), entries.len());
    for (entry, row) in entries.iter().zip(rows) {
        // The manifest leaves the quadratic model open; it has no defect.
        let audit = entry["audit"].as_str().unwrap().replace("inconclusive", "exact");
        let gap = entry["prints"].as_f64().unwrap() - entry["truth"].as_f64().unwrap();
        let verdict = match audit.as_str() {
            _ if gap.abs() > 0.01 => "wrong",
            "wrong" | "no_model" => "unsound",
            _ => "pass",
        };
        assert_eq!((&row["audit"], &row["verdict"]), (&json!(audit), &json!(verdict)), "{entry}");
    }
}
