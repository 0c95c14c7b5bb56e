//! Code in the languages with braces: its tokens, its outline, and the function that a reply offers.

mod item;
mod pick;
mod token;

pub use item::{Item, Part, definition, items};
pub(super) use pick::pick;
pub use pick::signature_language;
pub use token::{Class, Token, closing, depth, split, tokens, types};

/// How a language is written, as far as finding its definitions and literals needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Cpp,
    Java,
    JavaScript,
    Go,
    Rust,
}

/// Each language's name in the language table, its name in prose, and its syntax.
pub const LANGUAGES: [(&str, &str, Syntax); 6] = [
    ("cpp", "C++", Syntax::Cpp),
    ("java", "Java", Syntax::Java),
    ("javascript", "JavaScript", Syntax::JavaScript),
    ("typescript", "TypeScript", Syntax::JavaScript),
    ("go", "Go", Syntax::Go),
    ("rust", "Rust", Syntax::Rust),
];

impl Syntax {
    pub fn of(language: &str) -> Option<Self> {
        LANGUAGES.iter().find(|entry| entry.0 == language).map(|entry| entry.2)
    }
}

/// A language's name in prose.
pub fn title(language: &str) -> &str {
    let entry = LANGUAGES.iter().find(|entry| entry.0 == language);
    entry.map_or(if language == "python" { "Python" } else { language }, |entry| entry.1)
}

/// Every language that a function can be in.
pub fn callable() -> impl Iterator<Item = &'static str> {
    ["python"].into_iter().chain(LANGUAGES.map(|entry| entry.0))
}

/// "Python, C++ or Go".
pub fn any_of<'a>(languages: impl IntoIterator<Item = &'a str>) -> String {
    let mut titles: Vec<_> = languages.into_iter().map(title).collect();
    let last = titles.pop().unwrap_or_default();
    if titles.is_empty() { last.into() } else { format!("{} or {last}", titles.join(", ")) }
}

/// The function that is asked for.
#[derive(Clone, Copy)]
pub struct Sought<'a> {
    pub name: &'a str,
    /// The only language that is taken. Where any is, each may spell the name in its own style.
    pub language: Option<&'a str>,
}

impl Sought<'_> {
    fn is_spelled(&self, other: &str) -> bool {
        let letters = |name: &str| name.replace('_', "").to_lowercase();
        self.name == other || self.language.is_none() && letters(self.name) == letters(other)
    }
}
