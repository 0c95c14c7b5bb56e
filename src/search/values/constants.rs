//! The numbers and the short strings that code mentions, in any language and in its comments too.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::pattern;

#[derive(Default)]
pub struct Constants {
    pub numbers: Vec<f64>,
    pub texts: Vec<String>,
}

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?-u)\b(\d[\d_]*(?:\.\d+)?(?:[eE]-?\d+)?)(?: *(\*\*|\^|<<) *(\d+))?")
});
/// An apostrophe in a word opens no string.
static TEXT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?:^|[^A-Za-z0-9'"])[rbf]?(?:"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)')"#)
});
const LONGEST: usize = 30;

impl Constants {
    pub fn of(code: &[&str]) -> Self {
        let (mut numbers, mut texts) = (Vec::new(), BTreeSet::new());
        for code in code {
            numbers.extend(NUMBER.captures_iter(code).filter_map(|found| {
                let base: f64 = found[1].replace('_', "").parse().ok()?;
                let power = found.get(3).and_then(|power| power.as_str().parse().ok());
                Some(match (found.get(2).map(|it| it.as_str()), power) {
                    (Some("<<"), Some(power)) => base * 2_f64.powi(power),
                    (_, Some(power)) => base.powi(power),
                    _ => base,
                })
            }));
            let quoted = TEXT.captures_iter(code).filter_map(|found| found.get(1).or(found.get(2)));
            texts
                .extend(quoted.map(|text| text.as_str().replace("\\n", "\n").replace("\\t", "\t")));
        }
        // A tolerance is no input: values that close would differ by rounding alone.
        numbers.retain(|&number| number == 0.0 || (1e-3..1e19).contains(&number));
        numbers.sort_by(f64::total_cmp);
        numbers.dedup();
        texts.retain(|text| (1..=LONGEST).contains(&text.len()));
        Self { numbers, texts: texts.into_iter().collect() }
    }
}
