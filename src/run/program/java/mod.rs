//! Reads enough of a Java source to name its file and the class to start.

pub mod warm;

use std::sync::LazyLock;

use regex::Regex;

use super::Source;
use crate::base::text::pattern;

pub struct Classes {
    /// What the file must be called, without `.java`.
    pub file: String,
    /// The binary name of the class that holds `main`.
    pub main: String,
}

impl Default for Classes {
    fn default() -> Self {
        Self { file: "Main".into(), main: "Main".into() }
    }
}

#[derive(Default)]
struct Outline {
    package: String,
    public: Option<String>,
    first: Option<String>,
    /// Classes with a `main` method, as `Outer$Inner`, each after whether it takes arguments.
    mains: Vec<(bool, String)>,
}

pub fn classes(source: &Source) -> Classes {
    let own = Outline::of(&source.text);
    let others = source.support.iter().filter(|(name, _)| name.ends_with(".java"));
    let main = own.main().or_else(|| {
        others.filter_map(|(_, text)| Outline::of(&String::from_utf8_lossy(text)).main()).next()
    });
    // The compiler refuses a class whose name is too long for a file.
    let file = own.public.or(own.first).filter(|name| name.len() <= 250);
    let file = file.unwrap_or_else(|| "Main".into());
    Classes { main: main.unwrap_or_else(|| format!("{}{file}", own.package)), file }
}

impl Outline {
    fn of(text: &str) -> Self {
        let tokens = tokens(text);
        let mut outline = Self::default();
        // For each open brace, the type that it is the body of.
        let mut open: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut public) = (None, false);
        for at in 0..tokens.len() {
            match tokens[at..] {
                ["package", ref rest @ ..] if open.is_empty() => {
                    outline.package = rest
                        .iter()
                        .take_while(|&&token| token != ";")
                        .chain(&["."])
                        .copied()
                        .collect();
                }
                ["public", ..] if open.is_empty() => public = true,
                ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<", ..]
                    if name.starts_with(is_word) =>
                {
                    declared = Some(name);
                    if open.is_empty() {
                        outline.first.get_or_insert_with(|| name.into());
                        if std::mem::take(&mut public) {
                            outline.public.get_or_insert_with(|| name.into());
                        }
                    }
                }
                ["void", "main", "(", next, ..] => {
                    let path: Option<Vec<&str>> = open.iter().copied().collect();
                    // A method outside every class belongs to one that is named after the file.
                    if open.is_empty() {
                        outline.public = Some("Main".into());
                        outline.mains.push((true, "Main".into()));
                    } else {
                        outline.mains.extend(path.map(|path| (next != ")", path.join("$"))));
                    }
                }
                ["{", ..] => open.push(declared.take()),
                ["}", ..] => drop(open.pop()),
                _ => {}
            }
        }
        outline
    }

    fn main(&self) -> Option<String> {
        let rank = |(arguments, name): &&(bool, String)| {
            (!arguments, Some(name) != self.public.as_ref(), name != "Main", name.contains('$'))
        };
        self.mains.iter().min_by_key(rank).map(|(_, name)| format!("{}{name}", self.package))
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Words and single marks, without comments and literals.
fn tokens(text: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r#"(?s)//[^\n]*|/\*.*?(?:\*/|$)|"""(?:\\.|[^\\])*?(?:"""|\\?$)|"(?:\\.?|[^"\\])*"?|"#,
            r"'(?:\\.?|[^'\\])*'?|([\p{Alphabetic}\pN_$]+|\S)"
        ))
    });
    TOKEN.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAIN: &str = "public static void main(String[] a) { Object o = int.class; }";

    fn named(text: &str) -> [String; 2] {
        let Classes { file, main } = classes(&Source::new("java", text.replace("MAIN", MAIN)));
        [file, main]
    }

    #[test]
    fn the_file_is_the_public_class_and_main_is_wherever_it_is() {
        assert_eq!(named("public class Sum { MAIN }"), ["Sum", "Sum"]);
        assert_eq!(named("class A {} class B { MAIN }"), ["A", "B"]);
        assert_eq!(named("class A { MAIN } public final class B { MAIN }"), ["B", "B"]);
        assert_eq!(
            named("package a.b; public class C { static class D { MAIN } }"),
            ["C", "a.b.C$D"]
        );
        assert_eq!(named("record P(int x) {} void main() {}"), ["Main", "Main"]);
    }

    #[test]
    fn comments_and_literals_declare_nothing() {
        let text = r#"// public class No
            /* class Nor { */ class Yes { String s = "\" class X {"; char c = '{'; MAIN }"#;
        assert_eq!(named(text), ["Yes", "Yes"]);
        assert_eq!(named("/* never closed"), ["Main", "Main"]);
    }
}
