//! Questions that bring their own optimisation model.

use serde_json::{Value, json};

use crate::support::{Ran, Workspace, shipped};

fn workshop() -> String {
    std::fs::read_to_string(shipped("cases/workshop/reference.lp")).unwrap()
}

/// A problem `p`, whose one question has these keys.
fn asking(keys: &str) -> Workspace {
    let space = Workspace::new();
    let case = format!("cases:\n  - {{id: m, question: Plan it., answer: model, {keys}}}\n");
    space.write("cases/p/problem.yaml", case);
    space
}

/// A script that leaves the capture that a solver library would, so that no library is needed.
/// Its variables are chairs and then tables, and each row is two coefficients and their limit.
fn solving(costs: [f64; 2], rows: &[[f64; 3]], integer: bool, value: f64, printed: &str) -> String {
    let variable = |name| json!({"name": name, "low": 0, "high": 1e30, "integer": integer});
    let row = |[a, b, most]: &[f64; 3]| json!({"rule": {"within": [[-1e30, most]]}, "of": [[[a, [0]], [b, [1]]]], "when": []});
    let model = json!({
        "variables": [variable("x"), variable("y")],
        "constraints": rows.iter().map(row).collect::<Value>(),
        "objective": [[costs[0], [0]], [costs[1], [1]]],
        "maximise": costs[0] > 0.0,
    });
    let solve = json!({"status": "optimal", "value": value, "model": model});
    let capture = json!({"solves": [solve], "printed": printed}).to_string();
    format!("import os\nwith open('capture.json', 'w') as f: f.write({capture:?})\nos._exit(0)\n")
}

const COSTS: [f64; 2] = [50.0, 70.0];
const ROWS: [[f64; 3]; 3] = [[1.0, 2.0, 100.0], [3.0, 2.0, 180.0], [0.0, 1.0, 40.0]];

fn graded(space: &Workspace, scripts: &[String], flags: &[&str]) -> Ran {
    let record = |script| json!({"problem": "p", "language": "python", "program": script});
    space.records("scripts.jsonl", scripts.iter().map(record));
    space.grade(&[&["scripts.jsonl"], flags].concat())
}

fn outcomes(ran: &Ran) -> Vec<String> {
    let word = |row: &Value, key: &str| row[key].as_str().unwrap_or("-").to_owned();
    ran.rows()
        .iter()
        .map(|row| format!("{} {}", word(row, "verdict"), word(row, "audit")))
        .collect()
}

#[test]
fn the_verdict_weighs_the_model_its_value_and_what_is_printed() {
    let space = asking("reference: r.lp");
    space.write("cases/p/r.lp", workshop());
    let cases = [
        ("pass exact", solving(COSTS, &ROWS, true, 4100.0, "Tables: 30\nTotal weight: 50")),
        ("unsound wrong", solving(COSTS, &ROWS[..2], true, 4100.0, "")),
        ("wrong wrong", solving(COSTS, &ROWS[1..], true, 4450.0, "")),
        ("unsound wrong", solving(COSTS, &ROWS, false, 4100.0, "")),
        ("pass exact", solving([-50.0, -70.0], &ROWS, true, -4100.0, "")),
        ("pass exact", solving([5.0, 7.0], &ROWS, true, 410.0, "Profit: $4,100.00")),
        ("wrong exact", solving([5.0, 7.0], &ROWS, true, 410.0, "Profit: 410")),
        ("wrong exact", solving(COSTS, &ROWS, true, 4100.0, "The maximum profit is $4,200.")),
        ("wrong exact", solving(COSTS, &ROWS, true, 4100.0, "4200")),
        ("pass exact", solving(COSTS, &ROWS, true, 4100.0, "Optimal number of chairs: 40")),
        ("unsound no_model", "print(4100)".into()),
        ("unsound no_model", "print('Earned 4100 from 2 products')".into()),
        ("wrong no_model", "print('Objective: 4200, not 4100')".into()),
    ];
    let ran = graded(&space, &cases.clone().map(|case| case.1), &[]).exits(0);
    assert_eq!(outcomes(&ran), cases.map(|case| case.0), "{}", ran.stdout);
    let rows = ran.rows();
    assert!(rows[1]["findings"].to_string().contains("showroom"), "{}", rows[1]);
    assert!(rows[1]["plan"]["reference"]["tables"].as_f64().unwrap() > 40.0, "{}", rows[1]);
    assert!(rows[2]["findings"].to_string().contains("wood"), "{}", rows[2]);
}

#[test]
fn free_integrality_gives_each_reading_its_own_optimum() {
    let space = asking("reference: r.lp, integrality: free");
    space.write("cases/p/r.lp", "Max\n 2 a + b\nst\n 2 a <= 5\n 2 b <= 3\nEnd\n");
    let (costs, rows) = ([2.0, 1.0], [[2.0, 0.0, 5.0], [0.0, 2.0, 3.0]]);
    let mixed = |value| solving(costs, &rows, true, value, "").replacen("true", "false", 1);
    let scripts = [
        solving(costs, &rows, false, 6.5, ""),
        solving(costs, &rows, true, 5.0, ""),
        mixed(6.0),
        mixed(4.0),
        solving(costs, &[rows[0], rows[1], [1.0, -1.0, 1.0]], true, 5.0, ""),
    ];
    let ran = graded(&space, &scripts, &[]).exits(0);
    let due = ["pass exact", "pass exact", "pass exact", "wrong exact", "unsound wrong"];
    assert_eq!(outcomes(&ran), due, "{}", ran.stdout);
}

#[test]
fn a_model_that_cannot_be_checked_is_an_error_and_strictly_no_answer() {
    let space = asking("reference: r.lp");
    space.write("cases/p/r.lp", workshop());
    let unread = [solving(COSTS, &ROWS, true, 4100.0, "").replace("model", "unknown")];
    assert_eq!(outcomes(&graded(&space, &unread, &[]).exits(2)), ["error inconclusive"]);
    assert_eq!(outcomes(&graded(&space, &unread, &["--strict"])), ["no_answer inconclusive"]);
}

#[test]
fn a_changed_reference_is_a_changed_suite() {
    let (space, script) =
        (asking("reference: r.lp"), [solving(COSTS, &ROWS[..2], true, 4100.0, "")]);
    space.write("cases/p/r.lp", workshop());
    assert_eq!(graded(&space, &script, &[]).verdicts(), ["unsound"]);
    space.write("cases/p/r.lp", workshop().replace("<= 40", "<= 50"));
    assert_eq!(graded(&space, &script, &[]).verdicts(), ["pass"]);
}

#[test]
fn a_broken_reference_is_our_error_and_says_why() {
    let lp = |rows: &str| format!("Maximize\n x + y\nSubject To\n{rows}\nEnd\n");
    let mps = "NAME\nROWS\n N c\nCOLUMNS\n x c 1\nQUADOBJ\n x x 2\nENDATA\n";
    let random = format!(
        "import random; random.seed()\nopen('m.lp', 'w').write({:?} % random.random())",
        lp(" x + y <= %r")
    );
    for (name, text, why) in [
        ("r.lp", lp(" x + y <= 1\n x >= 2"), "infeasible"),
        ("r.lp", lp(" x <= 1"), "unbounded"),
        ("r.lp", lp(" x + y <= 4\n q: [ x ^ 2 ] <= 1"), "line 5"),
        ("r.lp", lp(" x-y <= 1"), "spaces around"),
        ("r.lp", lp(" x + y <= 1").replace("End", ""), "cut short"),
        ("r.mps", mps.into(), "line 6"),
        ("r.py", "print(4100)".into(), "builds no model"),
        ("r.py", "1 / 0".into(), "exited with code 1"),
        ("other.lp", String::new(), "no file `r.lp`"),
    ] {
        let space = asking(&format!("reference: {}", name.replace("other", "r")));
        space.write(&format!("cases/p/{name}"), text);
        let ran = graded(&space, &["print(1)".into()], &[]).exits(2).says(why);
        assert!(ran.verdicts().iter().all(|verdict| verdict == "error"), "{ran:?}");
    }
    let space = asking("reference: r.py");
    space.write("cases/p/r.py", random).run(&["check"]).says("another model each time");
    let space = asking("reference: r.lp, expected: 4000");
    space.write("cases/p/r.lp", workshop()).run(&["check"]).says("optimum is 4100");
}

/// Each file has the optimum 17 only if all of it is read rightly.
#[test]
fn files_are_read_as_solvers_write_them() {
    let files = [
        "\\ LP format - for model browsing.\nMaximize\n  3 x[São-Paulo,1] + 2 a/b + 5 Constant\n\
         Subject To\n c: x[São-Paulo,1] <= 2.5\n c: a/b <= 3\n idle: <= 0\nBounds\n Constant = 1\n\
         Generals\n x[São-Paulo,1]\nEnd\n",
        "\\* pulp *\\\r\nMaximize\r\nOBJ: 10 bin - s1 + max\r\nSubject To\r\nend: s1>=-4\r\n\
         Bounds\r\n s1 free\r\n max <= 3\r\nBinaries\r\nbin\r\nEnd\r\n",
        "*SENSE:Maximize\nNAME m\nROWS\n N OBJ\n L c\nCOLUMNS\n    M 'MARKER' 'INTORG'\n x OBJ 5 c 2\n    \
         M 'MARKER' 'INTEND'\nRHS\n RHS c 7 OBJ -2\nBOUNDS\n LO BND x 0\nENDATA\n",
    ];
    for file in files {
        let space = asking("reference: r.txt, expected: 17");
        space.write("cases/p/r.txt", file).run(&["check"]).exits(0);
    }
    let space = asking("reference: r.txt");
    space.write("cases/p/r.txt", files[0].replace("idle: <= 0", "idle:  >= 1"));
    space.run(&["check"]).exits(1).says("infeasible");
}

#[test]
fn a_table_and_a_record_can_hold_a_reference() {
    let space = Workspace::new();
    let script = solving(COSTS, &ROWS, false, 4100.0, "");
    let table = "id,question,answer,reference,integrality\np,Plan it.,model,r.lp,free\n\
                 q,Plan it.,model,r.lp,\nr,What walks a runway?,model,a dictionary,\n";
    space.write("set/questions.csv", table).write("set/r.lp", workshop());
    let fenced = format!("```python\n{script}```");
    let replies = [("p", fenced.as_str()), ("q", &fenced), ("r", "model")];
    space.records("a.jsonl", replies.map(|(id, reply)| json!({"problem": id, "reply": reply})));
    let ran = space.grade(&["a.jsonl", "--cases", "set/questions.csv"]).exits(0);
    assert_eq!(outcomes(&ran), ["pass exact", "unsound wrong", "pass -"]);

    let task =
        |text: &str| json!({"question": "Plan it.", "answer_type": "model", "reference": text});
    let mut flat = task(&workshop());
    (flat["integrality"], flat["response"]) = ("free".into(), fenced.as_str().into());
    let own = |text: &str| json!({"task": task(text), "reply": fenced});
    space.records("b.jsonl", [own(&workshop()), flat, own("set/r.lp")]);
    let ran = space.grade(&["b.jsonl"]).exits(2).says("cannot name a file");
    assert_eq!(outcomes(&ran)[..2], ["unsound wrong", "pass exact"]);
}

#[test]
#[ignore = "second tier: needs gurobipy, coptpy, pyomo and highspy"]
fn a_reference_script_need_not_solve() {
    let gurobi = "import gurobipy as gp, json\nmost = json.load(open('data.json'))\n";
    let body = "x = m.addVar(vtype='I', ub=most); m.setObjective(2 * x + 3, -1)";
    for script in [
        format!("{gurobi}def main():\n  m = gp.Model(); {body}\nmain()"),
        format!("{gurobi}with gp.Model() as m:\n  {body}; m.write('model.lp')"),
        format!("import coptpy\nmost = 7\nm = coptpy.Envr().createModel()\n{body}\nm.solve()"),
        "import pyomo.environ as p\nm = p.ConcreteModel()\nm.x = p.Var(bounds=(17, 20))\n\
         m.o = p.Objective(expr=m.x)"
            .into(),
        "import highspy\nh = highspy.Highs()\nh.addVariable(lb=17, obj=1)".into(),
    ] {
        let space = asking("reference: r.py, expected: 17");
        space.write("cases/p/data.json", "7").write("cases/p/model.lp", "left by an earlier run");
        space.write("cases/p/r.py", script).run(&["check"]).exits(0);
    }
}
