//! Saves replies as candidates. A file's name follows from all that bears on the reply, so the
//! files themselves are the record of what has been asked.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Prompt, Secrets};
use crate::base::text::as_yaml;
use crate::base::{Answer, Candidate, Fault, Fingerprinter, draft};
use crate::candidate::provider::Said;

pub struct Replies<'a> {
    pub root: &'a Path,
    pub model: &'a str,
    pub date: String,
    pub settings: Value,
    pub secrets: &'a Secrets,
}

/// The place of one reply.
pub struct ReplySlot {
    pub path: PathBuf,
    id: String,
    round: u32,
    repair_of: Option<String>,
}

impl Replies<'_> {
    /// Samples count from 1. Round 0 is the first attempt.
    pub fn slot(&self, task: &Prompt, sample: usize, round: u32) -> ReplySlot {
        let settings = self.secrets.scrub_reply(&self.settings.to_string());
        let asked = [self.model, &self.date, &settings, &task.problem, task.name(), &task.text];
        let hash = asked.iter().fold(Fingerprinter::new("asked"), |all, part| all.field(part));
        let name = task.name().chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' });
        let name: String = name.take(48).collect();
        let first = format!("{name}-{:.8}-{sample}", hash.finish().to_string());
        let (id, repair_of) = match round {
            0 => (first, None),
            _ => (format!("{first}-repair-{round}"), Some(first)),
        };
        let mut path = self.root.to_owned();
        path.extend(task.problem.split('/').chain(self.model.split('/')).map(folder_name));
        path.push(format!("{}-{id}.md", self.date));
        ReplySlot { path, id, round, repair_of }
    }

    /// Stands for a reply that did not come.
    pub fn missing(&self, task: &Prompt, slot: &ReplySlot, why: String) -> Candidate {
        let origin = slot.path.display().to_string();
        let mut candidate = Candidate::new(origin, &task.problem, Answer::Unavailable(why));
        candidate.id = Some(slot.id.clone());
        candidate.case = task.case().map(String::from);
        candidate.model = self.model.to_owned();
        candidate.date = Some(self.date.clone());
        candidate.generation.repair_round = slot.round;
        candidate.generation.repair_of = slot.repair_of.clone();
        candidate
    }

    /// Gives the path. If the reply cannot be saved there, the fault says where it is instead.
    pub fn save(
        &self,
        task: &Prompt,
        slot: &ReplySlot,
        prompt: &str,
        message: &Said,
    ) -> Result<PathBuf, Fault> {
        let (mut path, mut id, mut copy) = (slot.path.clone(), slot.id.clone(), 1);
        loop {
            let text = self.file(task, slot, &id, prompt, message);
            match create(&path, &text) {
                Ok(()) => return Ok(path),
                // Where locks do not work, another run may have asked the same. Both were paid for.
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists && copy < 100 => {
                    copy += 1;
                    id = format!("{}-copy-{copy}", slot.id);
                    path.set_file_name(format!("{}-{id}.md", self.date));
                }
                Err(error) => {
                    let fault = Fault::in_file(&path, format!("cannot save the reply: {error}"));
                    return Err(fault.remedy(rescue(&path, &text)));
                }
            }
        }
    }

    fn file(&self, task: &Prompt, slot: &ReplySlot, id: &str, prompt: &str, said: &Said) -> String {
        let generation = &said.generation;
        let mut matter = json!({
            "problem": task.problem,
            "case": task.case(),
            "model": self.model,
            "date": self.date,
            "id": id,
            "repair_round": (slot.round > 0).then_some(slot.round),
            "repair_of": slot.repair_of,
            "finish_reason": generation.finish_reason,
            "input_tokens": generation.input_tokens,
            "output_tokens": generation.output_tokens,
            "latency_ms": generation.latency_ms,
            "served_model": said.model.as_ref().filter(|served| *served != self.model),
            "refused": said.refused.then_some(true),
            "refusal": said.refusal,
            "settings": self.settings,
            "prompt": prompt,
            "reasoning": said.reasoning,
        });
        for key in ["settings", "prompt", "reasoning"] {
            self.secrets.scrub_within(&mut matter[key]);
        }
        let entries = matter.as_object().into_iter().flatten().filter(|(_, v)| !v.is_null());
        let lines: String =
            entries.map(|(key, v)| format!("{key}: {}\n", as_yaml(v.clone()))).collect();
        // A file with a NUL in it is not taken for text.
        let body = self.secrets.scrub_reply(&said.text).replace('\0', "\u{fffd}");
        format!("---\n{lines}---\n{body}")
    }
}

/// One part of a name, as a folder that every system allows and that `grade` does not pass over.
fn folder_name(part: &str) -> String {
    let mut name = String::new();
    for c in part.chars() {
        let is_refused = c.is_ascii_control() || r#"\<>:"|?*%"#.contains(c);
        name += &if is_refused { format!("%{:02X}", u32::from(c)) } else { c.to_string() };
        if name.len() > 200 {
            break;
        }
    }
    let path = Path::new(&name);
    let is_passed_over = crate::input::is_stray(path)
        || crate::input::split_name(path).0.eq_ignore_ascii_case("readme");
    if name.is_empty() || name.starts_with('.') || is_passed_over {
        return format!("_{name}_");
    }
    name
}

/// All or nothing, on the disk when it returns, and never in place of another file.
fn create(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    draft::create(path, text.as_bytes())?;
    // Not every file system can sync a folder.
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

/// Puts a reply that cannot be saved somewhere else, and says where.
fn rescue(path: &Path, text: &str) -> String {
    let elsewhere = std::env::temp_dir().join(path.file_name().unwrap_or_default());
    if create(&elsewhere, text).is_ok() {
        return format!("it is in {}, so move it here", elsewhere.display());
    }
    let shown = crate::results::report::terminal::harmless(text);
    crate::results::report::progress::aside(|| drop(writeln!(io::stderr(), "{shown}")));
    "it is printed above".to_owned()
}

/// The right to ask for a slot's reply. The system takes it from a process that is killed.
pub struct Lease {
    path: PathBuf,
    _lock: File,
}

impl ReplySlot {
    /// `None` while another run has it. To get it also shows that a reply could be saved.
    pub fn claim(&self) -> Result<Option<Lease>, Fault> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        let path = folder.join(format!(".{}.lock", self.id));
        let file =
            fs::create_dir_all(folder).and_then(|()| File::create(&path)).map_err(|error| {
                Fault::in_file(folder, format!("cannot save replies here: {error}"))
                    .remedy("name another folder with --candidates")
            })?;
        Ok(match file.try_lock() {
            Err(TryLockError::WouldBlock) => None,
            // A file system without locks still never loses a reply: see `save`.
            Ok(()) | Err(TryLockError::Error(_)) => Some(Lease { path, _lock: file }),
        })
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}
