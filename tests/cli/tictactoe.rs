//! The tic-tac-toe oracle, its witnesses and its examples, through the binary.

use serde_json::{Value, json};

use crate::support::{Ran, Workspace, reference_data, shipped};

fn oracle(input: &str) -> Ran {
    let args = ["oracle", "tictactoe-3d", "--cases", &shipped("cases")];
    Workspace::new().run_with_input(&args, input)
}

fn graded(case: &str, replies: impl IntoIterator<Item = String>) -> Ran {
    let space = Workspace::new();
    let record = |reply| json!({"problem": "tictactoe-3d", "case": case, "reply": reply});
    space.records("replies.jsonl", replies.into_iter().map(record));
    space.grade(&["replies.jsonl", "--no-record", "--cases", &shipped("cases")]).exits(0)
}

#[test]
fn the_oracle_answers_or_refuses() {
    let input = "lines 3 3\nmin 3 3 14\r\n\nmax 3 3 14\nscore 3 3 XOXXOOOXOOXOOXXXOXXOOOXXXXO";
    assert_eq!(oracle(input).exits(0).stdout, "49\n4\n22\n4\n");
    oracle("max 4 3 32\n").exits(2).says("beyond reach");
}

#[test]
fn the_examples_get_what_they_expect() {
    let args = [&shipped("candidates/tictactoe-3d"), "--cases", &shipped("cases")];
    let ran = Workspace::new().grade(&args).exits(0);
    ran.says("leaving out the 4 space diagonals").says("claims 4 lines, but its board has 13");
}

/// Every board with 14 crosses and at most 4 lines, found without the oracle.
fn minimal_boards(board: &mut Vec<u8>, lines: usize, found: &mut Vec<String>) {
    let crosses = board.iter().filter(|&&mark| mark == b'X').count();
    let last = board.len();
    if lines > 4 || crosses > 14 || last - crosses > 13 {
        return;
    }
    if last == 27 {
        return found.push(String::from_utf8(board.clone()).unwrap());
    }
    for mark in [b'X', b'O'] {
        let ends_a_line = |&step: &usize| {
            let (a, b) = (last - 2 * step, last - step);
            let straight = |unit: usize| a / unit % 3 + last / unit % 3 == 2 * (b / unit % 3);
            board[a] == mark && board[b] == mark && straight(1) && straight(3) && straight(9)
        };
        let more = (1..=last / 2).filter(ends_a_line).count();
        board.push(mark);
        minimal_boards(board, lines + more, found);
        board.pop();
    }
}

#[test]
#[ignore = "second tier: grades 1,800 boards"]
fn every_minimal_board_passes() {
    let mut boards = Vec::new();
    minimal_boards(&mut Vec::new(), 0, &mut boards);
    assert_eq!(graded("min-board", boards).verdicts(), ["pass"; 1800]);
}

#[test]
#[ignore = "second tier: needs the reference data"]
fn the_oracle_reproduces_the_reference_values() {
    let text = std::fs::read_to_string(reference_data("tictactoe/truth.json")).unwrap();
    let truth: Value = serde_json::from_str(&text).unwrap();
    let (mut input, mut expected) = (String::new(), String::new());
    let mut ask = |query: String, answer: &dyn std::fmt::Display| {
        input += &format!("{query}\n");
        expected += &format!("{answer}\n");
    };
    for (name, facts) in truth["boards"].as_object().unwrap() {
        let shape = name.replace('^', " ");
        let each = |key: &str| facts[key].as_object().into_iter().flatten();
        ask(format!("lines {shape}"), &facts["lines"]);
        for sense in ["min", "max"] {
            let (board, value) = (&facts[sense]["milp"]["board"], &facts[sense]["value"]);
            ask(format!("score {shape} {}", board.as_str().unwrap()), value);
            if name != "4^3" {
                ask(format!("{sense} {shape} {}", facts["x"]), value);
            }
            for (crosses, row) in each("by_x_count") {
                ask(format!("{sense} {shape} {crosses}"), &row[sense]);
            }
        }
        for (score, board) in each("witness_by_score") {
            ask(format!("score {shape} {}", board.as_str().unwrap()), score);
        }
    }
    assert!(input.lines().count() > 100);
    assert_eq!(oracle(&input).exits(0).stdout, expected);
}
