//! Each provider's own ways: the Responses API, Gemini's errors, filters, tokens and batch limits.

use serde_json::{Value, json};

use super::server::{Server, completion, error, response, says};
use super::{KEY, ask, asking, bare, contents, run, workspace};

/// A body of the Responses API, whose reasoning holds another answer.
fn responding(content: Value, incomplete: Option<&str>) -> Value {
    json!({
        "object": "response",
        "model": "deep",
        "status": if incomplete.is_some() { "incomplete" } else { "completed" },
        "error": null,
        "incomplete_details": incomplete.map(|reason| json!({"reason": reason})),
        "output": [
            {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Answer: 42"}]},
            {"type": "message", "role": "assistant", "content": content},
        ],
        "text": {"format": {"type": "text"}},
        "usage": {"input_tokens": 31, "output_tokens": 70, "total_tokens": 101},
    })
}

fn output(text: &str) -> Value {
    json!([{"type": "output_text", "text": text}])
}

fn endings() -> [Value; 5] {
    [
        responding(output("Answer: 42"), None),
        responding(output("Answer: 41"), None),
        responding(json!([]), Some("max_output_tokens")),
        responding(json!([{"type": "refusal", "refusal": "I will not."}]), None),
        responding(json!([]), Some("content_filter")),
    ]
}

const VERDICTS: [&str; 5] = ["pass", "wrong", "no_answer", "no_answer", "no_answer"];

#[test]
fn a_model_that_takes_no_chat_is_asked_on_the_responses_api() {
    for refusal in ["It is only supported in v1/responses.", "This is not a chat model."] {
        let server = Server::start(move |request| match request.number {
            _ if !request.head.starts_with("post /v1/responses ") => error(404, "", refusal),
            number => response(200, "", &endings()[number - 1]),
        });
        let words = "answer -n 5 --concurrency 1 --retries 0 --system Brief --max-tokens 99 \
                     --param reasoning_effort=high";
        let space = workspace();
        let asked = ask(&space, &server, words).exits(0).says("6 requests sent");
        assert_eq!(asked.verdicts(), VERDICTS);
        assert_eq!(asked.rows()[0]["output_tokens"], 70);
        assert!(asked.rows()[2]["findings"].to_string().contains("token limit"));
        let due = json!({
            "model": "org/m:1b", "max_output_tokens": 99, "instructions": "Brief", "store": false,
            "input": [{"role": "user", "content": server.seen()[0].turns()[1]}],
            "reasoning": {"effort": "high"},
        });
        assert_eq!(server.seen()[1].body, due);
        ask(&space, &server, words).exits(0).says("0 requests sent");
    }
}

#[test]
fn the_responses_api_is_chosen_by_flag_or_address_and_takes_repairs() {
    let mut server = Server::start(|request| {
        let is_repair = request.body["input"][1]["role"] == "assistant";
        response(200, "", responding(output(if is_repair { "42" } else { "41" }), None))
    });
    let asked = ask(&workspace(), &server, "answer --provider openai-responses --repair 1");
    assert_eq!(asked.exits(0).verdicts(), ["wrong", "pass"]);
    server.url += "/v1/responses";
    ask(&workspace(), &server, "answer").exits(0);
    assert!(server.seen().iter().all(|seen| seen.head.starts_with("post /v1/responses ")));
}

#[test]
fn a_batch_uses_the_responses_api_for_its_models_and_the_results_are_graded() {
    let space = workspace();
    let batch = |model: &str| -> Vec<Value> {
        run(bare(&space, &format!("answer -n 5 --model {model} --batch in.jsonl"))).exits(0);
        space.read("in.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    for model in ["gpt-5", "gemini-2.5-pro"] {
        assert_eq!(batch(model)[0]["url"], "/v1/chat/completions");
    }
    let requests = batch("gpt-5-pro");
    assert_eq!(requests[0]["url"], "/v1/responses");
    assert_eq!(requests[0]["body"]["input"][0]["role"], "user");
    let results = requests.iter().zip(endings()).map(|(request, body)| {
        let response = json!({"status_code": 200, "body": body});
        json!({"custom_id": request["custom_id"], "response": response, "error": null})
    });
    space.records("out.jsonl", results).records("bodies.jsonl", endings());
    for words in [&["out.jsonl"][..], &["bodies.jsonl", "--problem", "answer"]] {
        let graded = space.grade(words).exits(0);
        assert_eq!(graded.verdicts(), VERDICTS);
        assert_eq!(graded.rows()[0]["input_tokens"], 31);
    }
}

#[test]
fn a_batch_over_the_providers_limit_is_split() {
    let space = workspace();
    let batch = |words: &str| run(bare(&space, &format!("answer {words} --batch in.jsonl")));
    batch("--model m").exits(0);
    space.write("in-2-of-2.jsonl", "results");
    batch("--model m -n 97400").exits(2).says("in-2-of-2.jsonl: this file holds something other");
    space.write("in-2-of-2.jsonl", "");
    batch("--model m -n 97400").exits(0).says("in-1-of-2.jsonl, in-2-of-2.jsonl");
    let [first, second] = ["in-1-of-2.jsonl", "in-2-of-2.jsonl"].map(|name| space.read(name));
    assert_eq!((first.lines().count(), second.lines().count()), (50_000, 47_400));
    assert!(second.lines().next().unwrap().contains("-50001\""));
    assert!(!space.path("in.jsonl").exists());
    batch("--model claude-x -n 100001").exits(0);
    assert_eq!(space.read("in-2-of-2.jsonl").lines().count(), 1);
    batch("--model gemini-x -n 50001").exits(0);
    assert_eq!(space.read("in.jsonl").lines().count(), 50_001);
}

fn google(status: u16, name: &str, message: &str, details: Value) -> String {
    let error = json!({"code": status, "message": message, "status": name, "details": details});
    response(status, "", json!([{"error": error}]))
}

#[test]
fn geminis_errors_and_delays_are_read() {
    let spent = |details| google(429, "RESOURCE_EXHAUSTED", "Over your quota.", details);
    let server = Server::start(move |request| match request.number {
        0 => spent(json!([{"links": []}, {"retryDelay": "0.1s"}])),
        _ => {
            let mut body = completion(json!({"content": "42"}), "stop");
            body["usage"]["total_tokens"] = 100.into();
            response(200, "", body)
        }
    });
    let asked = ask(&workspace(), &server, "answer").exits(0);
    let asked = asked.says("Over your quota. (RESOURCE_EXHAUSTED); trying again in 0.1 s");
    assert_eq!(asked.rows()[0]["output_tokens"], 69);

    let daily = json!({"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]});
    for (answer, message) in [
        (spent(json!([daily, {"retryDelay": "0.1s"}])), "the day's quota is used up"),
        (spent(json!([{"retryDelay": "3600s"}])), "wait 60 minutes"),
        (google(400, "INVALID_ARGUMENT", "API key not valid.", Value::Null), "check the key"),
    ] {
        let server = Server::start(move |_| answer.clone());
        ask(&workspace(), &server, "answer -n 3 --concurrency 1").exits(2).says(message);
        assert_eq!(server.seen().len(), 1);
    }
}

#[test]
fn a_blocked_reply_is_no_answer_and_is_not_asked_again() {
    let bare_choice = |reason| json!({"choices": [{"index": 0, "finish_reason": reason}]});
    let failed = |code, message| json!({"error": {"code": code, "message": message}});
    let blocks = [
        (200, completion(json!({"content": null}), "content_filter")),
        (200, completion(json!({"content": "First, 6 * 7 = 42, and then"}), "content_filter")),
        (200, bare_choice("content_filter")),
        (200, bare_choice("content_filter: RECITATION")),
        (400, failed("content_filter", "Filtered by rule 42")),
        (400, failed("invalid_prompt", "Your prompt was flagged by rule 42")),
        (400, failed("invalid_request_error", "Output blocked by content filtering policy")),
    ];
    let space = workspace();
    let rows = blocks.iter().map(|(status, body)| {
        json!({"custom_id": "answer", "response": {"status_code": status, "body": body}})
    });
    space.records("out.jsonl", rows);
    let server = Server::start(move |to| response(blocks[to.number].0, "", &blocks[to.number].1));
    let asked = [(); 2].map(|()| ask(&space, &server, "answer -n 7 --concurrency 1"));
    for ran in asked.into_iter().chain([space.grade(&["out.jsonl"])]).map(|ran| ran.exits(0)) {
        assert_eq!(ran.verdicts(), ["no_answer"; 7]);
        assert!(ran.rows().iter().all(|row| row["findings"].to_string().contains("filter")));
    }
    assert_eq!(server.seen().len(), 7);
    assert!(contents(&space, "candidates").iter().all(|file| file.contains("refused: true")));
}

#[test]
fn a_reply_that_the_server_broke_off_is_an_error_in_a_batch_too() {
    let space = workspace();
    let body = json!({"choices": [{"finish_reason": "abort"}]});
    space.records("out.jsonl", [json!({"custom_id": "answer", "response": {"body": body}})]);
    assert_eq!(space.grade(&["out.jsonl"]).says("broke off").verdicts(), ["error"]);
}

#[test]
fn a_refused_setting_stops_the_run_unless_it_has_been_accepted() {
    let refusal = || error(400, "invalid_request_error", "`temperature` is not for this model.");
    let words = "answer -n 3 --concurrency 1 --temperature 0";
    let server = Server::start(move |_| refusal());
    let stopped = ask(&workspace(), &server, &format!("{words} --provider anthropic"));
    stopped.exits(2).says("change --temperature or leave it out").says("1 request sent");

    let server = Server::start(move |to| if to.number == 1 { refusal() } else { says("42") });
    assert_eq!(ask(&workspace(), &server, words).verdicts(), ["pass", "error", "pass"]);
}

#[test]
fn anthropic_takes_a_bearer_token_and_says_why_it_refuses() {
    let details = json!({"type": "refusal", "explanation": "Declined under rule 42"});
    let body = json!({"content": [], "stop_reason": "refusal", "stop_details": details});
    let (space, server) = (workspace(), Server::start(move |_| response(200, "", &body)));
    let mut command = asking(&space, &server, "answer --provider anthropic");
    command.env("ANTHROPIC_AUTH_TOKEN", KEY);
    assert_eq!(run(command).exits(0).verdicts(), ["no_answer"]);
    let head = &server.seen()[0].head;
    assert!(head.contains(&format!("authorization: bearer {KEY}")) && !head.contains("x-api-key"));
    assert!(contents(&space, "candidates")[0].contains("refusal: \"Declined under rule 42\""));
}
