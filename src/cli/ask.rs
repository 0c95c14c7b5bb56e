//! `refgrade ask`.

use std::collections::HashSet;
use std::path::PathBuf;

use serde_json::Value;

use super::Exit;
use super::options::{EngineArgs, RecordArgs, report_suite_faults};
use super::results::Results;
use crate::ask::{
    Client, Endpoint, Http, Prompt, Protocol, Replies, RequestArgs, Route, Sampling, Secrets,
    Session, Template, batch,
};
use crate::base::text::count;
use crate::base::{Fault, UNKNOWN_MODEL, did_you_mean};
use crate::grade::Engine;
use crate::input::parse_date;
use crate::results::gate::GateArgs;
use crate::results::ledger::Recorder;
use crate::results::report::terminal::harmless;
use crate::results::report::{self, OutputArgs, Stdout};

/// Ask a model the problems, save its replies, and grade them
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  refgrade ask --model llama3.2 --base-url http://localhost:11434 -n 10
  refgrade ask uva-227 --provider anthropic --model MODEL --repair 2
  refgrade ask --model my-agent --command ./agent.sh
  refgrade ask --cases HumanEval.jsonl.gz --model MODEL --batch requests.jsonl")]
pub struct Args {
    /// The problems to ask [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Ask only this question, or `program` for the program; may be given several times
    #[arg(long, value_name = "ID")]
    case: Vec<String>,
    /// How many replies to get for each task
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    samples: u32,
    /// After a failure, send back the counterexample and ask again, up to K times
    #[arg(long, value_name = "K", default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..=100))]
    repair: u32,
    /// Print the prompts and the number of requests, and send nothing
    #[arg(long)]
    dry_run: bool,
    /// Write the requests as the provider's batch file, or several if it is too large, and send nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["command", "repair", "dry_run"])]
    batch: Option<PathBuf>,
    /// The folder in which replies are saved
    #[arg(long, value_name = "DIR", default_value = "candidates")]
    candidates: PathBuf,
    /// The date of the trials; an earlier one resumes that day's run [default: today]
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    date: Option<String>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten, next_help_heading = "Model")]
    model: ModelArgs,
    #[command(flatten, next_help_heading = "Requests")]
    requests: RequestArgs,
    #[command(flatten, next_help_heading = "Output")]
    output: OutputArgs,
    #[command(flatten, next_help_heading = "Ledger")]
    record: RecordArgs,
    #[command(flatten, next_help_heading = "Gates")]
    gates: GateArgs,
}

#[derive(clap::Args, Debug)]
struct ModelArgs {
    /// The model, as its provider names it
    #[arg(long, value_name = "NAME", value_parser = name, required_unless_present_any = ["command", "dry_run"])]
    model: Option<String>,
    /// The protocol [default: openai, unless the address or the model is Anthropic's]
    #[arg(long, value_enum)]
    provider: Option<Protocol>,
    /// The server, with or without /v1 [default: OPENAI_BASE_URL or ANTHROPIC_BASE_URL, or else
    /// the provider's own]
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The variable that holds the key [default: the provider's, such as OPENAI_API_KEY]
    #[arg(long, value_name = "NAME")]
    key_env: Option<String>,
    /// In place of a server, a shell command that reads a prompt and prints a reply
    #[arg(long, value_name = "LINE", value_parser = name, conflicts_with_all = ["provider", "base_url", "param"])]
    command: Option<String>,
    /// A file with the words of a prompt, around {task} and {instruction}
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// The language that programs are asked for in
    #[arg(long, value_name = "NAME", default_value = "python")]
    language: String,
    /// A system prompt
    #[arg(long, value_name = "TEXT")]
    system: Option<String>,
    /// The sampling temperature [default: the provider's]
    #[arg(long, value_name = "T", value_parser = temperature)]
    temperature: Option<f64>,
    /// The most tokens in a reply [default: the provider's; for anthropic, 8192]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_tokens: Option<u64>,
    /// Another member of each request, such as reasoning_effort=high; may be given several times
    #[arg(long, value_name = "KEY=VALUE", value_parser = param)]
    param: Vec<(String, Value)>,
}

fn name(text: &str) -> Result<String, Fault> {
    Some(text.trim().to_owned())
        .filter(|name| !name.is_empty())
        .ok_or_else(|| Fault::new("it is empty"))
}

fn temperature(text: &str) -> Result<f64, Fault> {
    let number = text.parse().ok().filter(|t: &f64| t.is_finite() && *t >= 0.0);
    number.ok_or_else(|| Fault::new("write a number from 0 up, such as 0.7"))
}

/// The value is JSON if it can be, and otherwise text.
fn param(text: &str) -> Result<(String, Value), Fault> {
    let (key, value) = text.split_once('=').ok_or_else(|| Fault::new("write it like top_p=0.9"))?;
    if ["model", "messages", "input", "n", "stream", "background"].contains(&key) {
        return Err(fault!("refgrade decides `{key}` itself"));
    }
    Ok((name(key)?, serde_json::from_str(value).unwrap_or_else(|_| value.into())))
}

impl ModelArgs {
    fn settings(&self) -> Sampling {
        let mut params = self.param.clone();
        // The order of the flags makes no other request.
        params.sort_by(|one, other| one.0.cmp(&other.0));
        Sampling {
            model: self.model.clone().unwrap_or_else(|| UNKNOWN_MODEL.to_owned()),
            system: self.system.clone().filter(|text| !text.trim().is_empty()),
            temperature: self.temperature,
            max_tokens: self.max_tokens,
            params: params.into_iter().collect(),
        }
    }

    fn route(&self, model: &str) -> Result<(Route<Endpoint>, Secrets), Fault> {
        let mut secrets = Secrets::of_environment(self.key_env.as_deref());
        let route = match &self.command {
            Some(line) => Route::Command(line.clone()),
            None => Route::Http(Endpoint::choose(self.provider, self.base_url.as_deref(), model)?),
        };
        secrets.find_in(&route.spelt_out());
        Ok((route, secrets))
    }
}

impl Args {
    fn tasks(&self, engine: &Engine) -> Result<Vec<Prompt>, Fault> {
        let (languages, wanted) = (engine.runner.languages(), &self.model.language);
        let language = languages.named(wanted).ok_or_else(|| {
            fault!("unknown language `{wanted}`").remedy(did_you_mean(wanted, languages.names()))
        })?;
        let warn = |fault: Fault| report::warn(&fault.to_string());
        let problems = engine.suite.chosen(&self.problems)?.filter_map(|it| it.map_err(warn).ok());
        let mut seen = HashSet::new();
        let problems = problems.filter(|problem| seen.insert(problem.id.clone()));
        Template::new(self.model.template.as_deref(), language)?
            .prompts(engine, problems, &self.case)
    }
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let engine = args.engine.open()?;
    let tasks = args.tasks(&engine).inspect_err(|_| {
        report_suite_faults(&engine);
    })?;
    let (settings, samples) = (args.model.settings(), args.samples as usize);
    let (route, secrets) = args.model.route(&settings.model)?;
    if let (Some(path), Route::Http(endpoint)) = (&args.batch, &route) {
        let files = batch::write(path, endpoint, &settings, &tasks, samples)?;
        let requests = count(tasks.len().saturating_mul(samples), "request");
        let files: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
        report::note(&format!("{requests} in {}; `grade` reads the results", files.join(", ")));
        return Ok(report_suite_faults(&engine));
    }
    let store = Replies {
        root: &args.candidates,
        model: &settings.model,
        date: args.date.clone().unwrap_or_else(today),
        settings: settings.described(route.described(&secrets)),
        secrets: &secrets,
    };
    if args.dry_run {
        dry_run(&args, &tasks, &store)?;
        return Ok(report_suite_faults(&engine));
    }

    let timeout = args.requests.timeout;
    let route = match route {
        Route::Http(at) => Route::Http(Http::open(at, args.model.key_env.as_deref(), timeout)?),
        Route::Command(line) => Route::Command(line),
    };
    let recorder = args.record.open()?;
    args.record.ledger.hide_from(&engine);
    engine.runner.hide(&args.candidates);
    let mut results = Results::open(&engine, &args.output, &args.gates)?;
    let session = Session {
        engine: &engine,
        recorder: recorder.as_ref(),
        client: &Client::new(route, &settings, &secrets, args.requests)?,
        store: &store,
        tasks: &tasks,
        samples,
        repairs: args.repair,
    };
    let asked = session.run(&mut |event| results.take(event));
    asked.and(recorder.map_or(Ok(()), Recorder::finish))?;
    results.finish()
}

fn today() -> String {
    jiff::tz::TimeZone::system().to_datetime(jiff::Timestamp::now()).date().to_string()
}

fn dry_run(args: &Args, tasks: &[Prompt], store: &Replies<'_>) -> Result<(), Fault> {
    let mut stdout = Stdout::default();
    let mut show = |heading: &str, text: &str| {
        stdout.line(&harmless(&store.secrets.scrub_reply(&format!("=== {heading} ===\n{text}\n"))))
    };
    args.model.system.iter().try_for_each(|text| show("system", text))?;
    let (samples, mut saved) = (args.samples as usize, 0);
    for task in tasks {
        show(&format!("{} {}", task.problem, task.name()), &task.text)?;
        saved += (1..=samples).filter(|&sample| store.slot(task, sample, 0).path.exists()).count();
    }
    let all = tasks.len().saturating_mul(samples);
    let mut sum = format!(
        "{}: {} of {}",
        count(all - saved, "request"),
        count(samples, "sample"),
        count(tasks.len(), "task")
    );
    if saved > 0 {
        sum += &format!(", less {saved} already saved");
    }
    if args.repair > 0 {
        sum += &format!("; at most {} more for repairs", all.saturating_mul(args.repair as usize));
    }
    stdout.line(&sum)?;
    stdout.flush()
}
