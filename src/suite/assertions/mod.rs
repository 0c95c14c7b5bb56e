//! A benchmark's tests in a language with braces. Where they are calls on literals, each is taken
//! apart, so that the call can be made without the value that it should give.

mod check;
mod literal;
#[cfg(test)]
mod tests;

pub use check::{Check, Equality};
pub use literal::Literal;

use crate::base::{Fingerprint, Fingerprinter};
use crate::reply::code::braces::Syntax;

pub struct Assertions {
    /// Its name in the language table.
    pub language: &'static str,
    /// Imports that an answer has without writing them, beside the prompt's.
    pub assumed: String,
    /// The libraries that the benchmark's own grader has, beyond the language's.
    pub libraries: &'static [&'static str],
    /// The completion that the row gives as right.
    pub canonical: Option<String>,
    /// As they are published, without what closes the prompt.
    pub tests: String,
    /// Empty if the tests are more than calls on literals, and must run beside the answer.
    pub checks: Vec<Check>,
}

impl Assertions {
    /// `signature` is that of the function `entry_point`, which `tests` call.
    pub fn new(
        (language, syntax): (&'static str, Syntax),
        entry_point: &str,
        signature: &str,
        tests: String,
    ) -> Self {
        let checks = check::all(&tests, syntax, entry_point, signature).unwrap_or_default();
        let (assumed, libraries, canonical) = Default::default();
        Self { language, assumed, libraries, canonical, tests, checks }
    }

    /// Tests that run beside the answer are one case.
    pub fn cases(&self) -> usize {
        self.checks.len().max(1)
    }

    pub fn id(&self, index: usize) -> String {
        if self.checks.is_empty() { "tests".into() } else { format!("call-{}", index + 1) }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprinter::new("function assertions")
            .field(self.language)
            .field(&self.assumed)
            .field(self.libraries.join(" "))
            .optional(self.canonical.as_ref())
            .field(&self.tests)
            .finish()
    }
}
