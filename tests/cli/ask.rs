//! `refgrade ask`, always against a server or a command of the test's own.

mod failures;
mod network;
mod providers;
mod server;

use std::process::Command;

use serde_json::{Value, json};

use self::server::{Server, completion, error, response, says};
use crate::support::{Ran, Workspace, shipped};

const KEY: &str = "sk-test-0123456789abcdef";

fn workspace() -> Workspace {
    let space = Workspace::with_problems();
    let cases = space.read("cases/sum/problem.yaml");
    space.write("cases/sum/problem.yaml", format!("statement: Add two {{integers}}.\n{cases}"));
    space
}

fn add_question_to_sum(space: &Workspace) {
    let question = "  - {id: q, question: What is 20 + 22?, expected: 42}\n";
    space.write("cases/sum/problem.yaml", space.read("cases/sum/problem.yaml") + question);
}

/// `refgrade ask WORDS`, with none of the user's keys and addresses.
fn bare(space: &Workspace, words: &str) -> Command {
    let mut command = space.command(&["ask"]);
    for end in ["API_KEY", "AUTH_TOKEN", "BASE_URL"] {
        command.env_remove(format!("OPENAI_{end}")).env_remove(format!("ANTHROPIC_{end}"));
    }
    command.args(words.split_whitespace());
    command
}

/// On a fixed date, so that midnight changes nothing.
fn asking(space: &Workspace, server: &Server, words: &str) -> Command {
    let mut command = bare(space, words);
    command.args(["--base-url", &server.url, "--format", "jsonl"]);
    for default in [["--model", "org/m:1b"], ["--date", "2025-03-04"]] {
        command.args(default.iter().filter(|_| !words.contains(default[0])));
    }
    command
}

fn run(command: Command) -> Ran {
    Ran::from(command, "")
}

fn ask(space: &Workspace, server: &Server, words: &str) -> Ran {
    run(asking(space, server, words))
}

/// Of every file under `folder`.
fn contents(space: &Workspace, folder: &str) -> Vec<String> {
    let entries = walkdir::WalkDir::new(space.path(folder)).sort_by_file_name().into_iter();
    let files = entries.flatten().filter(|entry| entry.file_type().is_file());
    files.map(|file| String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()).into()).collect()
}

fn history(space: &Workspace) -> Vec<Value> {
    space.run(&["history", "--format", "jsonl"]).exits(0).rows()
}

#[test]
fn replies_are_saved_and_grade_finds_the_same_trials() {
    let space = workspace();
    let server = Server::start(|request| match request.turns()[0].contains("20 + 22") {
        true => says("Answer: 42"),
        false => says("```python\nprint(sum(map(int, input().split())))\n```"),
    });
    let asked = ask(&space, &server, "-n 2").exits(0);
    assert_eq!(asked.verdicts(), ["pass"; 4]);
    let row = &asked.rows()[0];
    assert_eq!((&row["model"], &row["date"]), (&json!("org/m:1b"), &json!("2025-03-04")));
    assert_eq!((&row["output_tokens"], &row["finish_reason"]), (&json!(7), &json!("stop")));
    assert!(server.seen()[0].head.starts_with("post /v1/chat/completions "));
    assert!(server.seen().iter().any(|seen| seen.turns()[0].starts_with("Add two {integers}.")));

    let before = history(&space);
    assert_eq!(space.grade(&["--model", "org/m:1b"]).exits(0).verdicts(), ["pass"; 4]);
    assert_eq!(history(&space), before);
    assert_eq!(contents(&space, "candidates").len(), 4);
}

#[test]
fn only_what_is_missing_is_asked_and_nothing_else_is_taken_for_it() {
    let (space, server) = (workspace(), Server::saying("42"));
    space.write("template.txt", "Think. {task} \\boxed{answer}");
    for (words, requests) in [
        ("-n 2", 2),
        ("-n 2", 2),
        ("-n 3", 3),
        ("--temperature 0.5", 4),
        ("--template template.txt", 5),
        ("--system Hello", 6),
        ("--param top_p=0.9", 7),
        ("--date 2025-03-05", 8),
        ("--model ../Org/M", 9),
        ("--model readme", 10),
    ] {
        ask(&space, &server, &format!("answer {words}")).exits(0);
        assert_eq!(server.seen().len(), requests, "{words}");
    }
    assert_eq!(space.grade(&[]).exits(0).verdicts(), ["pass"; 10]);
    assert_eq!(server.seen()[4].turns(), ["Think. What is 20 + 22? \\boxed{answer}"]);
    assert_eq!(server.seen()[6].body["top_p"], 0.9);
}

#[test]
fn odd_replies_are_kept_as_they_came() {
    const FRONT: &str = "---\nmodel: other\nexpect: wrong\n---\nThe answer is 42.";
    let space = workspace();
    let server = Server::start(|request| {
        let (message, finish_reason) = match request.number {
            0 => (json!({"content": FRONT}), "stop"),
            1 => (
                json!({"content": null, "reasoning_content": "42\n---\n\u{85}\0\u{ffff}"}),
                "length",
            ),
            2 => (json!({"content": null, "refusal": "I cannot help with that."}), "stop"),
            _ => (json!({"content": "\0\nAnswer: 41"}), "stop"),
        };
        response(200, "", completion(message, finish_reason))
    });
    let asked = ask(&space, &server, "answer -n 4 --concurrency 1").exits(0);
    assert_eq!(asked.verdicts(), ["pass", "no_answer", "no_answer", "wrong"]);
    assert_eq!(asked.rows()[0]["model"], "org/m:1b");
    assert!(asked.rows()[1]["findings"].to_string().contains("cut off by the token limit"));
    let files = contents(&space, "candidates");
    assert!(files[0].ends_with(FRONT) && files[2].contains("refused: true"), "{files:?}");
}

#[test]
fn anthropic_is_spoken_to_in_its_own_way() {
    let space = workspace();
    let server = Server::start(|request| match request.number {
        0 => error(529, "overloaded_error", "Overloaded"),
        _ => {
            let content =
                json!([{"type": "thinking", "thinking": "41?"}, {"type": "text", "text": "42"}]);
            response(200, "", json!({"content": content, "stop_reason": "end_turn"}))
        }
    });
    let mut command = asking(&space, &server, "answer --provider anthropic --system Brief");
    command.env("ANTHROPIC_API_KEY", KEY).env("OPENAI_API_KEY", "the-other-key");
    assert_eq!(run(command).exits(0).verdicts(), ["pass"]);
    let sent = &server.seen()[1];
    for part in
        ["post /v1/messages ", "anthropic-version: 2023-06-01", &format!("x-api-key: {KEY}")]
    {
        assert!(sent.head.contains(part), "{}", sent.head);
    }
    assert!(!sent.head.contains("the-other-key"));
    assert_eq!((&sent.body["system"], &sent.body["max_tokens"]), (&json!("Brief"), &json!(8192)));
}

#[test]
fn repairs_get_the_counterexample_and_are_kept_apart() {
    let space = workspace();
    let server = Server::start(|request| match request.turns().len() {
        1 => says("```python\nprint(3)\n```"),
        3 => says(""),
        _ => says("```python\nprint(sum(map(int, input().split())))\n```"),
    });
    assert_eq!(ask(&space, &server, "sum --repair 1").exits(0).verdicts(), ["wrong", "no_answer"]);
    let resumed = ask(&space, &server, "sum --repair 5").exits(0);
    assert_eq!(resumed.verdicts(), ["wrong", "no_answer", "pass"]);
    assert_eq!(resumed.rows()[2]["repair_of"], resumed.rows()[0]["id"]);
    let seen = server.seen();
    assert_eq!(seen.len(), 3);
    assert!(!seen[0].turns()[0].contains("-5 2"));
    assert!(seen[2].turns()[2].contains("-5 2\n```\n\nExpected:\n```\n-3"), "{:?}", seen[2]);
    assert_eq!(
        (&history(&space)[0]["repairs"], &history(&space)[0]["repaired"]),
        (&json!(2), &json!(1))
    );
    space.run(&["history"]).says("0/1").says("repaired in 2 rounds");
}

#[test]
fn a_repair_does_not_give_away_the_answer_to_a_question() {
    let (space, server) = (workspace(), Server::saying("Answer: 41"));
    assert_eq!(ask(&space, &server, "answer --repair 2").exits(0).verdicts(), ["wrong"; 3]);
    let last = server.seen()[2].body.to_string();
    assert!(last.contains("Your answer, 41, is wrong") && !last.contains("42"), "{last}");
}

#[test]
fn a_reply_for_the_program_is_not_taken_for_the_only_question() {
    let (space, server) = (workspace(), Server::saying("The answer is 42."));
    add_question_to_sum(&space);
    assert_eq!(ask(&space, &server, "sum").exits(0).verdicts(), ["no_answer", "pass"]);
    assert_eq!(ask(&space, &server, "--case program").exits(0).verdicts(), ["no_answer"]);
    ask(&space, &server, "sum --case small").exits(2).says("no question `small`");
}

#[test]
fn a_dry_run_shows_prompts_without_hidden_cases_and_sends_nothing() {
    let (space, server) = (Workspace::new(), Server::saying(""));
    let mut command = asking(&space, &server, "tictactoe-3d --case program --case line-count -n 3");
    command.args(["--dry-run", "--cases", &shipped("cases")]);
    let ran = run(command).exits(0).says("6 requests").says("How many winning lines");
    assert!(!ran.stdout.contains("49") && !ran.stdout.contains("XOXXOOOXOOXOO"), "{}", ran.stdout);
    assert!(server.seen().is_empty() && contents(&space, "").is_empty());
}

#[test]
fn the_results_of_a_batch_are_graded() {
    let (space, server) = (workspace(), Server::saying(""));
    add_question_to_sum(&space);
    let text = "Answer: 42";
    for provider in ["openai", "anthropic"] {
        ask(&space, &server, &format!("-n 2 --provider {provider} --batch in.jsonl")).exits(0);
        let requests = space.read("in.jsonl");
        let results = requests.lines().map(|line| {
            let request: Value = serde_json::from_str(line).unwrap();
            let id = &request["custom_id"];
            if provider == "openai" {
                assert_eq!(request["body"]["model"], "org/m:1b");
                let body = completion(json!({"content": text}), "stop");
                return json!({"custom_id": id, "response": {"status_code": 200, "body": body}});
            }
            assert_eq!(request["params"]["max_tokens"], 8192);
            json!({"custom_id": id, "result": {"type": "succeeded", "message": {"content": text}}})
        });
        space.records("out.jsonl", results);
        let verdicts = space.grade(&["out.jsonl"]).exits(0).verdicts();
        assert_eq!(verdicts, ["pass", "pass", "no_answer", "no_answer", "pass", "pass"]);
    }
    ask(&space, &server, "--batch out.jsonl").exits(2).says("other than requests");
    assert!(server.seen().is_empty());
}

#[test]
fn a_command_reads_the_prompt_and_prints_the_reply() {
    let space = workspace();
    let with = |line: &str, words: &str| {
        let mut command = bare(&space, &format!("answer --model m --format jsonl {words}"));
        command.args(["--command", line]);
        run(command)
    };
    let learns = format!("MY_KEY={KEY}; if grep -q 'is wrong'; then echo 42; else echo 41; fi");
    assert_eq!(with(&learns, "--repair 1").exits(0).verdicts(), ["wrong", "pass"]);
    assert!(contents(&space, "").iter().all(|file| !file.contains(KEY)));
    with("echo 42; echo broken >&2; exit 3", "--retries 0").exits(2).says("broken");
    with("sleep 20", "--retries 0 --timeout 50ms").exits(2).says("within --timeout");
    with("./missing", "-n 3 --concurrency 1").exits(2).says("1 request sent");
    assert_eq!(contents(&space, "candidates").len(), 2);
}

#[test]
fn a_key_reaches_the_server_and_nothing_else() {
    let space = workspace();
    let mut server = Server::start(|request| match request.number {
        0 => error(500, "echo", &format!("{}{KEY}", "x".repeat(385))),
        1 => says(&format!("```python\nimport os\nprint(os.environ) # {KEY} pass-w0rd\n```")),
        _ => error(401, "invalid_api_key", &format!("Incorrect key: {KEY}, pass-w0rd")),
    });
    server.url = server.url.replace("//", "//me:pass-w0rd@");
    let mut command = asking(&space, &server, "sum -n 2 --concurrency 1 --key-env MINE");
    command.env("MINE", KEY);
    let ran = run(command).exits(2).says("Incorrect key: [redacted]");
    assert_eq!(ran.verdicts(), ["wrong", "error"]);
    assert!(server.seen()[0].head.contains(&format!("authorization: bearer {KEY}")));
    for text in contents(&space, "").into_iter().chain([ran.stdout, ran.stderr]) {
        assert!(!text.contains("sk-test") && !text.contains("pass-w0rd"), "{text}");
    }
}

#[test]
fn neither_a_proxy_nor_a_redirect_draws_off_the_key() {
    let (space, other) = (workspace(), Server::saying("42"));
    let location = format!("location: {}/v1/chat/completions\r\n", other.url);
    let server = Server::start(move |_| response(307, &location, ""));
    let mut command = asking(&space, &server, "answer");
    command.env("OPENAI_API_KEY", KEY).env("ALL_PROXY", &other.url);
    command.env_remove("NO_PROXY").env_remove("no_proxy");
    run(command).exits(2).says("redirects are not followed");
    assert_eq!((server.seen().len(), other.seen().len()), (1, 0));
}

#[test]
fn a_model_is_told_when_several_options_are_right() {
    let (space, server) = (Workspace::new(), Server::saying("Answer: A, C"));
    let case = |id, expected| json!({"id": id, "question": id, "choices": ["2", "4", "5"], "expected": expected});
    let cases = json!({"cases": [case("prime", "A, C"), case("square", "B")]});
    space.write("cases/quiz/problem.yaml", cases.to_string());
    assert_eq!(ask(&space, &server, "").exits(0).verdicts(), ["pass", "no_answer"]);
    for seen in server.seen() {
        let prompt = seen.turns()[0];
        assert_eq!(prompt.contains("all the right options"), prompt.contains("prime"), "{prompt}");
        assert_eq!(prompt.contains("one option"), prompt.contains("square"), "{prompt}");
    }
}

#[test]
fn asking_strictly_takes_no_inference() {
    let (space, server) = (workspace(), Server::saying("Tom counted them, so 42."));
    let verdict = |words| ask(&space, &server, words).exits(0).verdicts();
    assert_eq!(verdict("answer --strict"), ["no_answer"]);
    assert_eq!(verdict("answer"), ["pass"]);
}
