//! Gets one reply by any route: retries, back-off, the cap on requests, and stopping.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::trouble::{Next, Trouble};
use super::{Endpoint, Http, Secrets, Settings, command};
use crate::base::Fault;
use crate::base::text::count;
use crate::candidate::provider::Message;
use crate::results::report;

/// In bytes. It leaves room within the limit on a candidate's file.
pub const MAX_REPLY: u64 = 16 << 20;

const FIRST_BACK_OFF: Duration = Duration::from_millis(500);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(30);

/// A provider that asks for more has closed for the hour or the day.
const LONGEST_WAIT: Duration = Duration::from_secs(600);

/// How soon a waiting thread notices that the run is stopping.
pub const POLL: Duration = Duration::from_millis(25);

/// `Server` is an [`Endpoint`] until a connection is needed.
pub enum Route<Server = Http> {
    Http(Server),
    Command(String),
}

impl Route<Endpoint> {
    /// The text in which the user may have written a secret.
    pub fn spelt_out(&self) -> String {
        match self {
            Self::Http(at) => at.uri.to_string(),
            Self::Command(line) => line.clone(),
        }
    }

    /// Who is asked, as it is saved with a reply.
    pub fn described(&self, secrets: &Secrets) -> Value {
        match self {
            Self::Http(at) => {
                json!({"provider": at.protocol.name(), "url": secrets.scrub_reply(&at.shown)})
            }
            Self::Command(line) => json!({"provider": "command", "command": secrets.scrub(line)}),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Rules {
    pub retries: u32,
    /// Retries and repairs count.
    pub max_requests: Option<u64>,
    pub timeout: Duration,
}

/// Shared by all threads.
pub struct Client<'a> {
    route: Route,
    settings: &'a Settings,
    secrets: &'a Secrets,
    rules: Rules,
    requests: AtomicU64,
    /// A rate limit is the account's, so one request's `Retry-After` holds back all.
    not_before: Mutex<Instant>,
    stopped: OnceLock<String>,
    interrupted: Arc<AtomicBool>,
}

impl<'a> Client<'a> {
    /// From here on, the first Ctrl-C stops new requests, and only the second ends the process.
    pub fn new(
        route: Route,
        settings: &'a Settings,
        secrets: &'a Secrets,
        rules: Rules,
    ) -> Result<Self, Fault> {
        let interrupted = Arc::<AtomicBool>::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_default(signal, Arc::clone(&interrupted))
                .and_then(|_| signal_hook::flag::register(signal, Arc::clone(&interrupted)))
                .map_err(Fault::new)?;
        }
        let (requests, not_before) = (AtomicU64::new(0), Mutex::new(Instant::now()));
        let stopped = OnceLock::new();
        Ok(Self { route, settings, secrets, rules, requests, not_before, stopped, interrupted })
    }

    pub fn requests(&self) -> u64 {
        self.requests.load(Ordering::Relaxed)
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// Why no more requests are sent.
    pub fn stopped(&self) -> Option<&str> {
        self.stopped.get().map(String::as_str).or(self.is_interrupted().then_some("interrupted"))
    }

    /// Requests that are under way still end, and their replies are saved.
    pub fn stop(&self, why: String) -> String {
        self.stopped.set(why.clone()).ok();
        why
    }

    /// The reply, or why there is none.
    pub fn ask(&self, turns: &[String]) -> Result<Message, String> {
        let (mut failures, mut not_before) = (0, Instant::now());
        loop {
            self.admit(not_before)?;
            let Trouble { why, next } = match self.send(turns) {
                Ok(message) => return Ok(message),
                Err(trouble) => trouble,
            };
            let why = self.secrets.scrub(&why);
            let is_last = failures == self.rules.retries;
            let wait = match next {
                Next::Resend => continue,
                Next::GiveUp => return Err(why),
                Next::Stop => return Err(self.stop(why)),
                Next::Reconnect if is_last => return Err(self.stop(why)),
                Next::Retry(Some(wait)) if wait > LONGEST_WAIT => {
                    let minutes = wait.as_secs() / 60;
                    return Err(self.stop(format!("{why}; it says to wait {minutes} minutes")));
                }
                Next::Retry(Some(wait)) => {
                    let mut shared = self.not_before.lock().unwrap_or_else(PoisonError::into_inner);
                    *shared = (Instant::now() + wait).max(*shared);
                    wait
                }
                Next::Retry(None) | Next::Reconnect => back_off(failures),
            };
            if is_last {
                return Err(format!("{why} (after {})", count(u64::from(failures) + 1, "attempt")));
            }
            report::note(&format!("{why}; trying again in {:.1} s", wait.as_secs_f64()));
            (failures, not_before) = (failures + 1, Instant::now() + wait);
        }
    }

    /// Waits until a request may be sent, and counts it.
    fn admit(&self, not_before: Instant) -> Result<(), String> {
        let shared = || *self.not_before.lock().unwrap_or_else(PoisonError::into_inner);
        while self.stopped().is_none() && Instant::now() < not_before.max(shared()) {
            std::thread::sleep(POLL);
        }
        let most = self.rules.max_requests.unwrap_or(u64::MAX);
        let one_more = |sent: u64| (sent < most).then(|| sent + 1);
        if self.stopped().is_none()
            && self.requests.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_more).is_ok()
        {
            return Ok(());
        }
        let why = self.stopped().map(String::from);
        Err(why.unwrap_or_else(|| self.stop(format!("--max-requests {most} is used up"))))
    }

    fn send(&self, turns: &[String]) -> Result<Message, Trouble> {
        let started = Instant::now();
        let mut message = match &self.route {
            Route::Http(http) => http.send(self.settings, turns, self.secrets),
            Route::Command(line) => {
                command::send(line, self.settings, turns, self.rules.timeout, self.secrets)
            }
        }?;
        message.generation.latency_ms = started.elapsed().as_millis().try_into().ok();
        Ok(message)
    }
}

/// Doubles with each failure, less up to a quarter at random, so that threads do not return at once.
fn back_off(failures: u32) -> Duration {
    let full = (FIRST_BACK_OFF * (1 << failures.min(10))).min(LONGEST_BACK_OFF);
    let chance = (RandomState::new().hash_one(failures) % 1000) as f64 / 1000.0;
    full.mul_f64(1.0 - chance / 4.0)
}
