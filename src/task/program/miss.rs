//! A failing run, cut down to what a trial keeps of it.

use crate::base::{Cut, Cuts, Failure, Verdict};
use crate::oracle::Resolved;
use crate::search::Miss;

/// The most that a failure keeps of each of its texts.
const KEPT: usize = 64 << 10;

pub fn of(case: &Resolved, got: &[u8], (verdict, finding): (Verdict, String)) -> Miss {
    // Where outputs are too long to keep, keep the part in which they first differ.
    let same = case.expected.iter().zip(got).take_while(|(e, g)| e == g).count();
    let is_long = case.expected.len().max(got.len()) > KEPT;
    let near = if is_long { same.saturating_sub(KEPT / 2) } else { 0 };
    // At the start of a line if one is near, or else of a character.
    let from = (near..=same).find(|&at| at == 0 || got[at - 1] == b'\n');
    let from = from.or_else(|| (near..same).find(|&at| starts_character(got[at]))).unwrap_or(near);
    let (input, expected, got) =
        (excerpt(&case.input, 0), excerpt(&case.expected, from), excerpt(got, from));
    let cuts = Cuts { input: input.1, expected: expected.1, got: got.1 };
    let failure = Failure {
        case: String::new(),
        input: input.0,
        expected: expected.0,
        got: got.0,
        known_legal: None,
        cut: (is_long || case.input.len() > KEPT).then(|| cuts.into()),
    };
    Miss { verdict, input: case.input.clone(), failure, findings: vec![finding] }
}

fn starts_character(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}

fn excerpt(bytes: &[u8], from: usize) -> (String, Cut) {
    let to = bytes.len().min(from + KEPT);
    let before = if from > 0 { format!("[{from} bytes left out]\n") } else { String::new() };
    let after = if to < bytes.len() {
        format!("\n[{} bytes left out]\n", bytes.len() - to)
    } else {
        String::new()
    };
    let kept = String::from_utf8_lossy(&bytes[from..to]);
    let line_ends = |bytes| memchr::memchr_iter(b'\n', bytes).count();
    let on_its_line = bytes[..from].iter().rev().take_while(|&&byte| byte != b'\n');
    let cut = Cut {
        line: line_ends(&bytes[..from]) + 1,
        column: on_its_line.filter(|&&byte| starts_character(byte)).count() + 1,
        lines: line_ends(bytes) + usize::from(bytes.last().is_some_and(|&last| last != b'\n')),
        kept: before.len()..before.len() + kept.len(),
    };
    (format!("{before}{kept}{after}"), cut)
}
