//! One request to a program that reads a prompt and prints a reply.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use super::client::MAX_REPLY;
use super::trouble::{Next, Trouble};
use super::{Sampling, Secrets};
use crate::base::text::clip;
use crate::candidate::provider::Said;

/// The user's own command, so it runs outside the sandbox, with the whole environment.
pub fn send(
    line: &str,
    settings: &Sampling,
    turns: &[String],
    timeout: Duration,
    secrets: &Secrets,
) -> Result<Said, Trouble> {
    let cannot_run = |error| Next::Stop.because(format!("cannot run the command: {error}"));
    // Files, not pipes: no writer can block, and no stray child can keep us waiting.
    let file = || tempfile::tempfile().map_err(cannot_run);
    let (mut input, output, errors) = (file()?, file()?, file()?);
    let prompt = transcript(settings.system.as_deref(), turns);
    writeln!(input, "{prompt}").and_then(|()| input.rewind()).map_err(cannot_run)?;
    let mut child = start(line, settings, input, &output, &errors).map_err(cannot_run)?;
    let status = wait(&mut child, timeout, [&output, &errors])?;

    let read = |file| contents(file).map(|text| secrets.scrub_reply(&text)).map_err(cannot_run);
    if status.success() {
        return Ok(Said { text: read(output)?, ..Said::default() });
    }
    let errors = read(errors)?;
    let last = errors.lines().rfind(|line| !line.trim().is_empty());
    let words = last.map(|line| format!(": {}", clip(line.trim(), 400))).unwrap_or_default();
    // The shell's codes for a program that it cannot find or start.
    let next =
        if matches!(status.code(), Some(126 | 127)) { Next::Stop } else { Next::Retry(None) };
    Err(next.because(format!("the command failed ({status}){words}")))
}

/// A command has no conversation, so a repair quotes all of it.
fn transcript(system: Option<&str>, turns: &[String]) -> String {
    let turns = turns.iter().enumerate().map(|(index, text)| match index {
        0 => text.clone(),
        _ if index % 2 == 1 => format!("You replied:\n\n{}", text.trim_end()),
        _ => format!("Feedback:\n\n{text}"),
    });
    system.map(String::from).into_iter().chain(turns).collect::<Vec<_>>().join("\n\n")
}

fn start(
    line: &str,
    settings: &Sampling,
    input: File,
    out: &File,
    err: &File,
) -> io::Result<Child> {
    let mut shell = Command::new("sh");
    shell.args(["-c", line]).stdin(input).stdout(out.try_clone()?).stderr(err.try_clone()?);
    shell.env("REFGRADE_MODEL", &settings.model);
    shell.envs(settings.temperature.map(|value| ("REFGRADE_TEMPERATURE", value.to_string())));
    shell.envs(settings.max_tokens.map(|value| ("REFGRADE_MAX_TOKENS", value.to_string())));
    // In a group of its own, Ctrl-C lets it finish, and a timeout ends its children too.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut shell, 0);
    shell.spawn()
}

fn wait(child: &mut Child, timeout: Duration, files: [&File; 2]) -> Result<ExitStatus, Trouble> {
    let started = Instant::now();
    let is_full = |file: &&File| file.metadata().is_ok_and(|about| about.len() > MAX_REPLY);
    let trouble = loop {
        let ended = child.try_wait();
        match ended {
            Ok(Some(status)) if !files.iter().any(is_full) => return Ok(status),
            Ok(Some(_)) => return Err(too_much()),
            Ok(None) if files.iter().any(is_full) => break too_much(),
            Ok(None) if started.elapsed() > timeout => {
                break Next::Retry(None).because("the command did not end within --timeout");
            }
            Ok(None) => std::thread::sleep(Duration::from_millis(5)),
            Err(error) => return Err(Next::Stop.because(format!("lost the command: {error}"))),
        }
    };
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        kill_process_group(Pid::from_child(child), Signal::KILL).ok();
    }
    child.kill().and_then(|()| child.wait()).ok();
    Err(trouble)
}

fn too_much() -> Trouble {
    Next::GiveUp.because("the command printed too much for a reply")
}

fn contents(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_REPLY).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&crate::input::clean_bytes("the command's output".as_ref(), bytes))
        .into_owned())
}
