//! Times and sizes as case files and flags write them.

use std::time::Duration;

use crate::base::Fault;

fn split(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let (number, unit) =
        text.split_at(text.find(|c: char| c.is_alphabetic()).unwrap_or(text.len()));
    let number: f64 = number.trim().parse().ok()?;
    (number > 0.0).then(|| (number, unit.to_lowercase()))
}

/// `500ms`, `2s`, `1.5m`, `1h`; a bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, Fault> {
    const MOST: f64 = 30.0 * 86_400.0;
    let seconds = split(text).and_then(|(number, unit)| match unit.as_str() {
        "ms" => Some(number / 1000.0),
        "" | "s" | "sec" | "secs" | "second" | "seconds" => Some(number),
        "m" | "min" | "minute" | "minutes" => Some(number * 60.0),
        "h" | "hour" | "hours" => Some(number * 3600.0),
        _ => None,
    });
    seconds
        .filter(|seconds| (0.001..=MOST).contains(seconds))
        .map(Duration::from_secs_f64)
        .ok_or_else(|| {
            fault!("`{text}` is not a time from 1 ms to 30 days; write it like `2s` or `500ms`")
        })
}

/// `512MiB`, `1GB`, `64k`. The unit is required, since judges disagree on what a bare number means,
/// and is always a power of 1024, as in contests.
pub fn parse_size(text: &str) -> Result<u64, Fault> {
    const MOST: f64 = (1u64 << 44) as f64;
    let bytes = split(text).and_then(|(number, unit)| match unit.as_str() {
        "b" | "bytes" => Some(number),
        "k" | "kb" | "kib" => Some(number * 1024.0),
        "m" | "mb" | "mib" => Some(number * 1_048_576.0),
        "g" | "gb" | "gib" => Some(number * 1_073_741_824.0),
        _ => None,
    });
    bytes
        .filter(|bytes| (1.0..=MOST).contains(bytes))
        .map(|bytes| bytes as u64)
        .ok_or_else(|| fault!("`{text}` is not a size; write it with a unit, like `512MiB`"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_read_and_nonsense_is_refused() {
        assert_eq!(parse_duration("500 ms"), Ok(Duration::from_millis(500)));
        assert_eq!(parse_duration("1.5"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_size("512MiB"), Ok(512 << 20));
        assert_eq!(parse_size("1 GB"), Ok(1 << 30));
        for bad in ["", "0s", "-1s", "nan", "inf", "1e99s", "2 parsecs", "99999999999h"] {
            assert!(parse_duration(bad).is_err(), "{bad}");
        }
        assert!(parse_size("512").is_err());
    }
}
