//! Standard output and standard error as every command uses them, and the colours.

use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::{self, BufWriter, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

use crate::base::{Fault, Verdict};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

/// `text` between the ANSI codes of `style`. [`Stdout::text`] drops them where they are unwanted.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// A verdict's name in its colour.
pub fn painted(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Pass => GREEN,
        Verdict::Format | Verdict::NoAnswer | Verdict::Unsound => YELLOW,
        Verdict::Error => AnsiColor::Magenta.on_default().bold(),
        _ => RED,
    };
    paint(style, verdict)
}

/// `text` without its colours.
pub fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// Text from a model or a file, with terminal escape codes and other controls made visible.
/// Line ends and tabs stay.
pub fn harmless(text: &str) -> Cow<'_, str> {
    escape(text, |c| is_unsafe(c) && c != '\n' && c != '\t')
}

/// Like [`harmless`], for a name or a cell that must stay on one line.
pub fn one_line(text: &str) -> Cow<'_, str> {
    escape(text, is_unsafe)
}

/// Controls, what reorders or hides text, and the two characters that XML cannot hold.
fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn escape(text: &str, unwanted: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.chars().any(&unwanted) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        let _ = match c {
            _ if !unwanted(c) => shown.write_char(c),
            '\n' | '\r' | '\t' => write!(shown, "{}", c.escape_default()),
            '\0'..='\x7f' => write!(shown, "\\x{:02x}", u32::from(c)),
            _ => write!(shown, "{}", c.escape_unicode()),
        };
    }
    shown.into()
}

/// Buffered standard output. Once its reader has gone it drops what it is given, without a fault.
pub struct Stdout {
    writer: BufWriter<io::Stdout>,
    colour: bool,
    closed: bool,
}

impl Default for Stdout {
    /// Colour is on for a terminal, unless NO_COLOR or CLICOLOR_FORCE says otherwise.
    fn default() -> Self {
        let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self { writer: BufWriter::with_capacity(1 << 16, io::stdout()), colour, closed: false }
    }
}

impl Stdout {
    /// For a command whose whole output is at hand.
    pub fn print(bytes: &[u8]) -> Result<(), Fault> {
        let mut stdout = Self::default();
        stdout.bytes(bytes)?;
        stdout.flush()
    }

    /// As [`Self::print`], for text that may be painted.
    pub fn show(text: &str) -> Result<(), Fault> {
        let mut stdout = Self::default();
        stdout.text(text)?;
        stdout.flush()
    }

    /// Whether the reader has gone, so that a command that only prints can stop.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Text for people, which may be painted. What came from outside must be [`harmless`] by now.
    pub fn text(&mut self, text: &str) -> Result<(), Fault> {
        if self.colour { self.bytes(text.as_bytes()) } else { self.bytes(plain(text).as_bytes()) }
    }

    /// Data exactly as it is, and a line end.
    pub fn line(&mut self, line: &str) -> Result<(), Fault> {
        self.bytes(line.as_bytes())?;
        self.bytes(b"\n")
    }

    /// Data exactly as it is.
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        self.attempt(|writer| writer.write_all(bytes))
    }

    /// Call it last as well: dropping the writer flushes too, but cannot report a full disk.
    pub fn flush(&mut self) -> Result<(), Fault> {
        self.attempt(Write::flush)
    }

    fn attempt(
        &mut self,
        act: impl FnOnce(&mut BufWriter<io::Stdout>) -> io::Result<()>,
    ) -> Result<(), Fault> {
        if self.closed {
            return Ok(());
        }
        act(&mut self.writer).or_else(|error| {
            self.closed = true;
            match error.kind() {
                io::ErrorKind::BrokenPipe => Ok(()),
                _ => Err(fault!("cannot write to standard output: {error}")),
            }
        })
    }
}

/// Prints `error: …` on standard error, with control characters made harmless.
pub fn complain(fault: &Fault) {
    announce(RED, "error", &fault.to_string());
}

/// Prints `warning: …` on standard error.
pub fn warn(message: &str) {
    announce(YELLOW, "warning", message);
}

/// Prints `note: …` on standard error.
pub fn note(message: &str) {
    announce(BOLD, "note", message);
}

pub(super) fn announce(style: Style, heading: &str, message: &str) {
    let line = format!("{} {}\n", paint(style.bold(), format!("{heading}:")), harmless(message));
    // With standard error gone there is nowhere left to report that.
    super::progress::aside(|| drop(anstream::stderr().write_all(line.as_bytes())));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_become_visible_and_the_rest_stays() {
        assert_eq!(harmless("é\x1b[2J\r\u{9b}\u{202e}\n\t"), "é\\x1b[2J\\r\\u{9b}\\u{202e}\n\t");
        assert_eq!(one_line("a\nb\tc"), "a\\nb\\tc");
    }
}
