//! The numbers that a script prints. Nothing is known of its problem's words, so only those of
//! optimisation mark one as its result.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::{clip, pattern};

/// With any commas between thousands, and not inside a name such as `x1` or `x[1]`.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:^|[^\w\[.,])(-?)[$€£]?((?:\d{1,3}(?:,\d{3})+\b|\d+)(?:\.(\d+))?([eE][-+]?\d+)?)")
});
/// What stands before the optimum.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)(\bobj(ective|val)?( function)?( value)?|\boptimum|\banswer|",
        r"\b(optimal|best|max(imum|imal|imi[sz]ed)?|min(imum|imal|imi[sz]ed)?)( total)? ",
        r"(value|profit|cost|revenue))( is| of)?\W*$"
    ))
});

pub struct Figure {
    pub value: f64,
    pub line: String,
    /// Of its last digit.
    unit: f64,
    is_result: bool,
}

impl Figure {
    /// Whether it is `value`, rounded or cut short.
    pub fn is(&self, value: f64) -> bool {
        (self.value - value).abs() < (0.999 * self.unit).max(1e-6 * value.abs()).max(1e-9)
            || self.value == value.trunc()
    }
}

pub struct Printed(Vec<Figure>);

impl Printed {
    pub fn read(text: &str) -> Self {
        let mut figures = Vec::new();
        for line in text.lines().map(str::trim) {
            for found in NUMBER.captures_iter(line) {
                let (Some(sign), Some(digits)) = (found.get(1), found.get(2)) else { continue };
                let written = format!("{}{}", sign.as_str(), digits.as_str().replace(',', ""));
                let Ok(value) = written.parse() else { continue };
                let decimals = found.get(3).map_or(0, |it| it.len().min(20) as i32);
                let power = found.get(4).and_then(|it| it.as_str()[1..].parse().ok()).unwrap_or(0);
                let before = &line[..sign.start()];
                let label = before.get(before.len().saturating_sub(60)..).unwrap_or_default();
                let is_alone = before.is_empty() && digits.end() == text.trim().len();
                figures.push(Figure {
                    value,
                    line: clip(line, 100),
                    unit: 10_f64.powi(i32::saturating_sub(power, decimals)),
                    is_result: is_alone || LABEL.is_match(label),
                });
            }
        }
        Self(figures)
    }

    pub fn says(&self, value: f64) -> bool {
        // Within a whole unit, any small count would pass for a small value.
        self.0
            .iter()
            .any(|it| it.is(value) && (it.value - value).abs() <= 0.01 * value.abs() + 1e-9)
    }

    /// What the script gives as its result, where no solver's value is known: the figure that it
    /// calls so, or else one that `is_right`, or else the last.
    pub fn result(&self, is_right: impl Fn(f64) -> bool) -> Option<&Figure> {
        let labelled = self.0.iter().rfind(|figure| figure.is_result);
        labelled.or_else(|| self.0.iter().find(|figure| is_right(figure.value))).or(self.0.last())
    }

    /// A result that is neither of the solver's `own` values nor any `other` that it found, in an
    /// output that gives the solver's nowhere.
    pub fn contradiction(
        &self,
        own: [f64; 2],
        other: impl Iterator<Item = f64> + Clone,
    ) -> Option<&Figure> {
        if self.0.iter().any(|figure| own.iter().any(|&value| figure.is(value))) {
            return None;
        }
        self.0.iter().rfind(|figure| figure.is_result && !other.clone().any(|it| figure.is(it)))
    }
}
