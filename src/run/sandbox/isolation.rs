//! The kinds of isolation, and the choice among them.

use std::env;

use super::{Profile, Slot, View};
use crate::base::{Fault, did_you_mean};

named! {
    pub enum Isolation {
        /// Namespaces of its own for mounts, processes, network and IPC, with a seccomp filter.
        Namespaces = "namespaces",
        /// Landlock with a stricter seccomp filter.
        Landlock = "landlock",
        /// Limits only.
        None = "none",
    }
}

impl Isolation {
    /// The real kinds, strongest first.
    pub const KINDS: [Self; 2] = [Self::Namespaces, Self::Landlock];

    /// Sets up a whole sandbox, because some systems grant a namespace and then refuse its use.
    pub fn probe(self) -> Result<(), Fault> {
        let view = View::new(&[]);
        Slot::start(self, &Profile { view: &view, env: &[], warm: None }).map(drop)
    }

    /// The kind that `$REFGRADE_ISOLATION` names, or else the strongest that works here.
    pub fn choose() -> Result<Self, Fault> {
        let wanted = env::var_os("REFGRADE_ISOLATION").unwrap_or_default();
        let wanted = wanted.to_string_lossy();
        let mut refusals = Vec::new();
        for kind in Self::KINDS.into_iter().filter(|k| wanted.is_empty() || wanted == k.name()) {
            match kind.probe() {
                Ok(()) => return Ok(kind),
                Err(fault) => refusals.push(format!("{}: {}", kind.name(), fault.cause)),
            }
        }
        if refusals.is_empty() {
            return Err(fault!("REFGRADE_ISOLATION is `{wanted}`")
                .remedy(did_you_mean(&wanted, Self::KINDS.map(Self::name))));
        }
        Err(fault!("programs cannot be isolated here ({})", refusals.join("; "))
            .remedy("pass --no-sandbox to run code that you trust without isolation"))
    }
}
