//! Errors meant for people: where, what, and what to do about it.

use std::fmt;
use std::path::Path;

/// A [`Fault`] whose cause is written as for `format!`.
macro_rules! fault {
    ($($cause:tt)+) => { $crate::base::Fault::new(format!($($cause)+)) };
}

/// Bad input or trouble of our own. A wrong answer is never a fault: it is a verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub(crate) file: Option<String>,
    pub(crate) line: Option<usize>,
    pub(crate) cause: String,
    pub(crate) remedy: Option<String>,
}

impl Fault {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { file: None, line: None, cause: cause.to_string(), remedy: None }
    }

    pub(crate) fn in_file(path: impl AsRef<Path>, cause: impl fmt::Display) -> Self {
        Self { file: Some(path.as_ref().display().to_string()), ..Self::new(cause) }
    }

    /// Lines count from 1.
    pub(crate) fn at_line(mut self, line: impl Into<Option<usize>>) -> Self {
        self.line = line.into();
        self
    }

    pub(crate) fn remedy(mut self, remedy: impl fmt::Display) -> Self {
        self.remedy = Some(remedy.to_string());
        self
    }

    /// `file:line`, as much of it as is known.
    pub(crate) fn place(&self) -> Option<String> {
        let file = self.file.as_ref()?;
        Some(match self.line {
            Some(line) => format!("{file}:{line}"),
            None => file.clone(),
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.place() {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.cause)?;
        match &self.remedy {
            Some(remedy) => write!(f, "; {remedy}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Fault {}

/// A remedy for an unknown name: the nearest known one, or else the first few of them.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 12;
    let known: Vec<&str> = known.into_iter().collect();
    let name = name.chars().take(100).collect::<String>().to_lowercase();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        let edits = strsim::normalized_damerau_levenshtein(&name, &other);
        let contained = name.len() >= 3 && (other.contains(&name) || name.starts_with(&other));
        if contained { 0.5 + edits / 2.0 } else { edits }
    };
    let nearest = known.iter().rev().map(|k| (likeness(k), k)).max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        None => "none is defined".to_owned(),
        Some((likeness, nearest)) if likeness >= 0.5 => format!("did you mean `{nearest}`?"),
        Some(_) => {
            let names: Vec<String> = known.iter().take(LISTED).map(|k| format!("`{k}`")).collect();
            let more = if known.len() > LISTED { ", …" } else { "" };
            format!("use one of {}{more}", names.join(", "))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_names_are_suggested_and_far_ones_listed() {
        let known = ["uva-227", "sliding-puzzle"];
        assert_eq!(did_you_mean("uva227", known), "did you mean `uva-227`?");
        assert_eq!(did_you_mean("sliding", known), "did you mean `sliding-puzzle`?");
        assert_eq!(did_you_mean("zzz", known), "use one of `uva-227`, `sliding-puzzle`");
    }
}
