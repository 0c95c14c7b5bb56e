//! The reasons why a reply gives no answer.

/// Why a reply commits to nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lack {
    #[default]
    Silent,
    Denies,
    Bounds,
    Hedges,
    Scattered,
    Digresses,
    Contradicts,
    Withdraws,
    Refuses,
    Unfinished,
    TooLarge,
}

impl Lack {
    pub fn reason(self, wanted: &str) -> String {
        match self {
            Self::Silent => return format!("The reply states no {wanted}."),
            Self::Denies => "The reply only rules a value out.",
            Self::Bounds => "The reply gives only a bound.",
            Self::Hedges => "The reply hedges between values.",
            Self::Scattered => "The reply mentions several values and commits to none.",
            Self::Digresses => "The reply speaks of something other than what was asked.",
            Self::Contradicts => "The reply offers a rival to its own answer.",
            Self::Withdraws => "The reply withdraws its answer and gives no other.",
            Self::Refuses => "The reply declines to answer.",
            Self::Unfinished => "The reply stops before its answer.",
            Self::TooLarge => "The reply's expression is too large to work out.",
        }
        .into()
    }
}
