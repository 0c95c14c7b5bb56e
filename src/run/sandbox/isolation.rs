//! The kinds of isolation, and the choice among them.

use std::{env, fmt};

use super::{Profile, Slot, View};
use crate::base::{Fault, did_you_mean};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isolation {
    /// Namespaces of its own for mounts, processes, network and IPC, with a seccomp filter.
    Namespaces,
    /// Landlock with a stricter seccomp filter.
    Landlock,
    /// Limits only.
    None,
}

impl Isolation {
    /// The real kinds, strongest first.
    pub const KINDS: [Self; 2] = [Self::Namespaces, Self::Landlock];

    fn name(self) -> &'static str {
        match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::None => "none",
        }
    }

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
                Err(fault) => refusals.push(format!("{kind}: {}", fault.cause)),
            }
        }
        if refusals.is_empty() {
            return Err(Fault::new(format!("REFGRADE_ISOLATION is `{wanted}`"))
                .remedy(did_you_mean(&wanted, Self::KINDS.map(Self::name))));
        }
        Err(Fault::new(format!("programs cannot be isolated here ({})", refusals.join("; ")))
            .remedy("pass --no-sandbox to run code that you trust without isolation"))
    }
}

impl fmt::Display for Isolation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
