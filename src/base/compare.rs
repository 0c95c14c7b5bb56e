//! Decides whether an output is the expected one, and says where it first is not.

use super::Tolerance;
use crate::base::Verdict;
use crate::base::text::{clip, count};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Compare {
    Exact,
    /// Trailing blanks and empty last lines are free.
    #[default]
    Lines,
    Tokens(Tolerance),
    Contest(ContestRules),
    Stated(Leeway),
}

/// How an output may differ from the one that a benchmark's row states. Integers never may.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Leeway {
    /// Each token has to be on its line, though empty lines do not count.
    pub by_line: bool,
    pub any_case: bool,
    pub any_case_of_yes: bool,
    /// Without one, a number that is given to six places or more may be off in the sixth.
    pub tolerance: Tolerance,
}

impl Leeway {
    fn allows(self, expected: &[u8], got: &[u8]) -> bool {
        if is_integer(expected) && is_integer(got) {
            return is_zero(expected) && is_zero(got);
        }
        // Digits after a leading zero are a string, such as one of bits.
        let is_padded = matches!(expected, [b'0', b'0'..=b'9', ..]);
        let Some((e, g)) = number(expected).zip(number(got)).filter(|_| !is_padded) else {
            let is_yes_or_no =
                || [&b"yes"[..], b"no"].iter().any(|it| it.eq_ignore_ascii_case(got));
            return expected.eq_ignore_ascii_case(got)
                && (self.any_case || self.any_case_of_yes && is_yes_or_no());
        };
        let places = expected.iter().skip_while(|&&byte| byte != b'.').skip(1);
        match places.take_while(|byte| byte.is_ascii_digit()).count() {
            _ if self.tolerance.is_set() => self.tolerance.allows(e, g),
            6.. => Tolerance { absolute: Some(1e-6), relative: Some(1e-9) }.allows(e, g),
            // Beyond this, doubles that are equal may stand for integers that are not.
            _ => e == g && e.abs() < 1e15,
        }
    }
}

/// The default output validator of the Kattis/ICPC format, with its flags.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ContestRules {
    pub case_sensitive: bool,
    pub space_sensitive: bool,
    pub tolerance: Tolerance,
}

impl Compare {
    /// Its part in a suite's fingerprint.
    pub fn describe(self) -> String {
        match self {
            Self::Exact => "exact".to_owned(),
            Self::Lines => "lines".to_owned(),
            Self::Tokens(tolerance) => format!("tokens {}", tolerance.describe()),
            Self::Contest(ContestRules { case_sensitive, space_sensitive, tolerance }) => {
                format!("contest {case_sensitive} {space_sensitive} {}", tolerance.describe())
            }
            Self::Stated(Leeway { by_line, any_case, any_case_of_yes, tolerance }) => {
                format!("stated {by_line} {any_case} {any_case_of_yes} {}", tolerance.describe())
            }
        }
    }

    pub fn accepts(self, expected: &[u8], got: &[u8]) -> bool {
        expected == got
            || match self {
                Self::Exact => false,
                Self::Lines => trimmed_lines(expected).eq(trimmed_lines(got)),
                Self::Contest(ContestRules { space_sensitive: true, .. })
                    if !gaps(expected).eq(gaps(got)) =>
                {
                    false
                }
                Self::Stated(Leeway { by_line: true, .. }) if !widths(expected).eq(widths(got)) => {
                    false
                }
                Self::Tokens(_) | Self::Contest(_) | Self::Stated(_) => {
                    self.first_wrong_token(expected, got).is_none()
                }
            }
    }

    fn same_token(self, expected: &[u8], got: &[u8]) -> bool {
        let close = |tolerance: Tolerance| {
            tolerance.is_set()
                && number(expected).zip(number(got)).is_some_and(|(e, g)| tolerance.allows(e, g))
        };
        expected == got
            || match self {
                Self::Exact | Self::Lines => false,
                // A count that is off by one is wrong, however large it is.
                Self::Tokens(_) if is_integer(expected) && is_integer(got) => {
                    self != Self::Tokens(Tolerance::default()) && is_zero(expected) && is_zero(got)
                }
                Self::Tokens(tolerance) => close(tolerance),
                Self::Stated(leeway) => leeway.allows(expected, got),
                Self::Contest(rules) => {
                    close(rules.tolerance)
                        || !rules.case_sensitive && expected.eq_ignore_ascii_case(got)
                }
            }
    }

    fn first_wrong_token<'a>(self, expected: &'a [u8], got: &'a [u8]) -> Option<(usize, Pair<'a>)> {
        first_mismatch(tokens(expected), tokens(got), |e, g| self.same_token(e, g))
    }

    /// The verdict and the sentence for an output that is not accepted.
    pub fn difference(self, expected: &[u8], got: &[u8]) -> (Verdict, String) {
        let Some(token) = self.first_wrong_token(expected, got) else {
            return (Verdict::Format, spacing(expected, got));
        };
        let (unit, (index, pair)) = match self {
            Self::Exact | Self::Lines => {
                let lines =
                    first_mismatch(trimmed_lines(expected), trimmed_lines(got), |e, g| e == g);
                lines.map_or(("token", token), |line| ("line", line))
            }
            _ => ("token", token),
        };
        let place = format!("{unit} {}", index + 1);
        let sentence = match pair {
            _ if tokens(got).next().is_none() => "The output is empty.".to_owned(),
            (Some(e), Some(g)) => format!("In {place}, {} should be {}.", quoted(g), quoted(e)),
            (Some(e), None) => format!(
                "The output ends after {}; {} should follow.",
                count(index, unit),
                quoted(e)
            ),
            (None, g) => {
                format!("The output should end before {place}, {}.", quoted(g.unwrap_or_default()))
            }
        };
        (Verdict::Wrong, sentence)
    }
}

type Pair<'a> = (Option<&'a [u8]>, Option<&'a [u8]>);

fn first_mismatch<'a>(
    mut expected: impl Iterator<Item = &'a [u8]>,
    mut got: impl Iterator<Item = &'a [u8]>,
    same: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<(usize, Pair<'a>)> {
    (0..)
        .map(|index| (index, (expected.next(), got.next())))
        .take_while(|(_, pair)| *pair != (None, None))
        .find(|(_, pair)| !matches!(pair, (Some(e), Some(g)) if same(e, g)))
}

fn spacing(expected: &[u8], got: &[u8]) -> String {
    if expected.strip_suffix(b"\n") == Some(got) {
        return "The output is right but for white space: its last line has no line end."
            .to_owned();
    }
    let same = expected.iter().zip(got).take_while(|(e, g)| e == g);
    let line = 1 + same.filter(|(byte, _)| **byte == b'\n').count();
    format!("The output is right but for white space, first in line {line}.")
}

fn quoted(bytes: &[u8]) -> String {
    match bytes {
        [] => "an empty line".to_owned(),
        _ => format!("`{}`", clip(&String::from_utf8_lossy(&bytes[..bytes.len().min(400)]), 60)),
    }
}

/// As C's `isspace`, which unlike Rust counts the vertical tab.
fn is_space(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0b
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_space).filter(|token| !token.is_empty())
}

/// The runs of white space, and an empty one for each token between them.
fn gaps(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let runs = text.chunk_by(|a, b| is_space(a) == is_space(b));
    runs.map(|run| if run.first().is_some_and(is_space) { run } else { &[] })
}

/// The number of tokens on each line that has any.
fn widths(text: &[u8]) -> impl Iterator<Item = usize> {
    text.split(|&byte| byte == b'\n').map(|line| tokens(line).count()).filter(|&width| width > 0)
}

fn trimmed_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.trim_ascii_end().split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
}

fn digits(token: &[u8]) -> &[u8] {
    token.strip_prefix(b"-").or_else(|| token.strip_prefix(b"+")).unwrap_or(token)
}

fn is_integer(token: &[u8]) -> bool {
    !digits(token).is_empty() && digits(token).iter().all(u8::is_ascii_digit)
}

fn is_zero(token: &[u8]) -> bool {
    digits(token) == b"0"
}

/// A finite decimal number. The words `nan` and `inf` are none, nor is one too large for a float.
fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(compare: Compare, expected: &str, got: &str) -> Verdict {
        let (expected, got) = (expected.as_bytes(), got.as_bytes());
        if compare.accepts(expected, got) {
            Verdict::Pass
        } else {
            compare.difference(expected, got).0
        }
    }

    #[test]
    fn each_mode_frees_only_what_it_names() {
        use Verdict::{Format, Pass, Wrong};
        let modes = [Compare::Exact, Compare::Lines, Compare::Tokens(Tolerance::default())];
        for (got, verdicts) in [
            ("1 2\n3\n", [Pass, Pass, Pass]),
            ("1 2\n3", [Format, Pass, Pass]),
            ("1 2 \r\n3\n\n\n", [Format, Pass, Pass]),
            (" 1 2\n3\n", [Format, Format, Pass]),
            ("1 2\n\n3\n", [Format, Format, Pass]),
            ("12\n3\n", [Wrong, Wrong, Wrong]),
            ("1 2\n", [Wrong, Wrong, Wrong]),
            ("1 2\n3\n4\n", [Wrong, Wrong, Wrong]),
            ("1 2\n3\n\0", [Wrong, Wrong, Wrong]),
            ("1 2\n3.0\n", [Wrong, Wrong, Wrong]),
            ("", [Wrong, Wrong, Wrong]),
        ] {
            assert_eq!(modes.map(|mode| verdict(mode, "1 2\n3\n", got)), verdicts, "{got:?}");
        }
    }

    #[test]
    fn tolerance_covers_decimals_but_not_integers_or_nan() {
        let close = Compare::Tokens(Tolerance { absolute: Some(1e-3), relative: Some(1e-6) });
        for (expected, got, accepted) in [
            ("0.5", "0.5004", true),
            ("0.5", "5e-1", true),
            ("0.5", "0.502", false),
            ("2", "2.0001", true),
            ("0", "-0", true),
            ("1e9", "1000000999", true),
            ("1000000000", "1000000001", false),
            ("0.5", "nan", false),
            ("1e999", "2e999", false),
            ("0.5", "0.5x", false),
        ] {
            assert_eq!(
                close.accepts(expected.as_bytes(), got.as_bytes()),
                accepted,
                "{expected} {got}"
            );
        }
    }

    #[test]
    fn contest_flags_tighten_case_and_space() {
        let contest = |case_sensitive, space_sensitive| {
            Compare::Contest(ContestRules { case_sensitive, space_sensitive, ..Default::default() })
        };
        assert_eq!(verdict(contest(false, false), "Yes 1\n", "YES  1"), Verdict::Pass);
        assert_eq!(verdict(contest(true, false), "Yes 1\n", "YES 1\n"), Verdict::Wrong);
        assert_eq!(verdict(contest(false, true), "Yes 1\n", "YES 1\n"), Verdict::Pass);
        assert_eq!(verdict(contest(false, true), "Yes 1\n", "Yes  1\n"), Verdict::Format);
    }

    #[test]
    fn a_stated_output_frees_decimals_but_never_integers() {
        use Verdict::{Format, Pass, Wrong};
        let silent = Leeway { by_line: true, ..Leeway::default() };
        let tolerance = Tolerance { absolute: Some(1e-3), relative: Some(1e-3) };
        let modes = [silent, Leeway { tolerance, any_case: true, ..silent }].map(Compare::Stated);
        for (expected, got, verdicts) in [
            ("1 2\n3\n", " 1  2\n\n3", [Pass, Pass]),
            ("1 2\n3\n", "1 2 3\n", [Format, Format]),
            ("1 2\n", "2 1\n", [Wrong, Wrong]),
            ("2.50", "2.5", [Pass, Pass]),
            ("2.50", "2.501", [Wrong, Pass]),
            ("0.3333333", "0.33333333333", [Pass, Pass]),
            ("0011", "11", [Wrong, Wrong]),
            ("0011", "11.0", [Wrong, Wrong]),
            ("100000000000000001", "100000000000000000", [Wrong, Wrong]),
            ("YES", "Yes", [Wrong, Pass]),
        ] {
            assert_eq!(
                modes.map(|mode| verdict(mode, expected, got)),
                verdicts,
                "{expected} {got}"
            );
        }
    }

    #[test]
    fn the_first_difference_is_named() {
        let says = |got: &str| Compare::Lines.difference(b"a\nb\n", got.as_bytes()).1;
        assert_eq!(says("a\nc\n"), "In line 2, `c` should be `b`.");
        assert_eq!(says("a\n"), "The output ends after 1 line; `b` should follow.");
        assert_eq!(says("a\nb\nc\n"), "The output should end before line 3, `c`.");
    }
}
