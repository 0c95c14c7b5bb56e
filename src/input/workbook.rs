//! Excel workbooks, each cell as the text that the sheet shows.

use std::collections::{BTreeMap, HashSet};
use std::io::{Cursor, Read};
use std::path::Path;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::delimited::{self, Sheet};
use super::{MAX_FILE, encoding, read_within, unreadable};
use crate::base::Fault;

/// A cell's text, or why it cannot be known and what to do about it.
type Shown = Result<String, (String, &'static str)>;

/// The cells that are not empty, by row and column from 0.
type Grid = BTreeMap<u32, BTreeMap<u32, Shown>>;

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn is(path: &Path) -> bool {
    matches!(super::extension(path).as_str(), "xlsx" | "xlsm")
}

/// The first visible sheet among those with the most columns that `is_known` recognises.
pub fn read(path: &Path, is_known: &dyn Fn(&str) -> bool) -> Result<Option<Sheet<'static>>, Fault> {
    let file = std::fs::File::open(path).map_err(|error| unreadable(path, &error))?;
    let bytes = read_within(path, file, MAX_FILE)?;
    encoding::refuse_pointer(path, &bytes)?;
    let damaged = |error: XlsxError| {
        Fault::in_file(path, format!("this is no workbook that can be read ({error})"))
            .remedy("save it again as .xlsx, without a password")
    };
    let mut book = Xlsx::new(Cursor::new(&bytes[..])).map_err(damaged)?;
    let is_uncalculated = is_uncalculated(&bytes).unwrap_or(false);
    let mut tables = Vec::new();
    for sheet in book.sheets_metadata().to_vec() {
        if sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet {
            let grid = cells(&mut book, &sheet.name, is_uncalculated).map_err(damaged)?;
            let ranks = grid
                .iter()
                .take(delimited::TITLE_ROWS)
                .map(|(at, row)| (delimited::known_columns(&texts(row), is_known), *at));
            let header = ranks.rev().max_by_key(|(known, _)| *known.min(&2));
            tables.extend(header.filter(|(known, _)| *known > 0).map(|it| (it, sheet.name, grid)));
        }
    }
    tables.sort_by_key(|((known, _), ..)| std::cmp::Reverse(*known));
    let mut tables = tables.into_iter();
    let Some(((_, header), name, mut grid)) = tables.next() else { return Ok(None) };
    for (_, other, _) in tables.filter(|((known, _), ..)| *known >= 2) {
        encoding::warn(&format!(
            "{}: the sheet `{name}` is read, and `{other}` is not",
            path.display()
        ));
    }
    let mut rows = grid.split_off(&header).into_iter();
    let written = rows.next().map(|(_, row)| texts(&row)).unwrap_or_default();
    let header = delimited::header(path, header as usize + 1, &written, is_known)?;
    let known: Vec<bool> = header.iter().map(|name| is_known(name)).collect();
    let path = path.to_owned();
    let rows = rows.map(move |(at, row)| {
        let line = at as usize + 1;
        for (column, cell) in row.iter().filter(|(at, _)| known.get(**at as usize) == Some(&true)) {
            if let Err((cause, remedy)) = cell {
                let cause =
                    format!("the cell under `{}` {cause}", written[*column as usize].trim());
                return Err(Fault::in_file(&path, cause).at_line(line).remedy(remedy));
            }
        }
        let mut cells = texts(&row);
        cells.resize(known.len(), String::new());
        Ok((line, cells))
    });
    // A row may hold nothing but a note beside the table.
    let rows = rows.filter(|row| !row.as_ref().is_ok_and(|row| row.1.iter().all(String::is_empty)));
    Ok(Some(Sheet { delimiter: b',', header, rows: Box::new(rows) }))
}

fn texts(row: &BTreeMap<u32, Shown>) -> Vec<String> {
    let width = row.last_key_value().map_or(0, |(last, _)| (last + 1).min(1 << 14));
    (0..width).map(|at| row.get(&at).cloned().and_then(Result::ok).unwrap_or_default()).collect()
}

/// A program that writes a workbook leaves its formulas for Excel to work out, and 0 in their place.
fn is_uncalculated(bytes: &[u8]) -> Option<bool> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut text = String::new();
    archive.by_name("xl/workbook.xml").ok()?.take(1 << 24).read_to_string(&mut text).ok()?;
    Some(text.contains("fullCalcOnLoad=\"1\""))
}

fn cells(book: &mut Book<'_>, sheet: &str, is_uncalculated: bool) -> Result<Grid, XlsxError> {
    let mut unworked = HashSet::new();
    let mut reader = book.worksheet_cells_reader(sheet)?;
    while let Some(cell) = reader.next_cell_with_formula()? {
        let is_zero = matches!(cell.value, DataRef::Int(0) | DataRef::Float(0.0));
        if cell.formula.is_some() && (cell.value == DataRef::Empty || is_zero && is_uncalculated) {
            unworked.insert(cell.pos);
        }
    }
    drop(reader);
    let mut grid = Grid::new();
    let mut reader = book.worksheet_cells_reader(sheet)?;
    while let Some((cell, style)) = reader.next_cell_with_style_id()? {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        let (row, column) = cell.get_position();
        let shown = if unworked.contains(&(row, column)) {
            Err(("is a formula that was never worked out".into(), "open the workbook and save it"))
        } else {
            show(cell.get_value(), format.map_or("", |format| &format.format_code))
        };
        if !shown.as_ref().is_ok_and(|text| text.trim().is_empty()) {
            grid.entry(row).or_default().insert(column, shown);
        }
    }
    drop(reader);
    // Cells that are merged downwards show one value for all their rows.
    for merged in book.merge_cells_by_sheet_name(sheet)? {
        let ((top, column), (bottom, _)) = (merged.start, merged.end);
        if let Some(shown) = grid.get(&top).and_then(|row| row.get(&column)).cloned() {
            for (_, row) in grid.range_mut(top..=bottom.max(top)) {
                row.insert(column, shown.clone());
            }
        }
    }
    Ok(grid)
}

fn show(value: &DataRef<'_>, format: &str) -> Shown {
    Ok(match value {
        DataRef::Empty => String::new(),
        DataRef::SharedString(text) => text.replace("\r\n", "\n"),
        DataRef::String(text) | DataRef::DurationIso(text) => text.replace("\r\n", "\n"),
        DataRef::DateTimeIso(text) => text.trim_end_matches("T00:00:00").to_owned(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::Int(whole) => return number(*whole as f64, &codes(format)),
        DataRef::Float(value) => return number(*value, &codes(format)),
        DataRef::DateTime(moment) => return date(moment, &codes(format)),
        DataRef::Error(error) => return Err((format!("shows {error}"), "mend its formula")),
    })
}

/// A number format for positive values, less its literal text, colours and currencies.
fn codes(format: &str) -> String {
    let (mut codes, mut letters) = (String::new(), format.chars());
    while let Some(letter) = letters.next().filter(|letter| *letter != ';') {
        match letter {
            '"' | '[' => {
                let end = if letter == '[' { ']' } else { '"' };
                let literal: String = letters.by_ref().take_while(|it| *it != end).collect();
                codes.extend((literal.trim() == "%").then_some('§'));
            }
            '\\' => codes.extend(letters.next().filter(|it| *it == '%').map(|_| '§')),
            '_' | '*' => drop(letters.next()),
            _ => codes.push(letter.to_ascii_lowercase()),
        }
    }
    codes
}

/// Excel keeps 15 digits, which is what makes 0.1 + 0.2 show as 0.3.
fn fifteen_digits(value: f64) -> f64 {
    format!("{value:.14e}").parse().unwrap_or(value)
}

/// Rounded and padded as it is shown, but without currency signs and marks between thousands.
/// In `codes`, `§` is a percent sign that is only written after the number.
fn number(value: f64, codes: &str) -> Shown {
    if value.abs() >= 1e15 && !codes.contains("e+") {
        let cause = "has more digits than the 15 that a workbook keeps".to_owned();
        return Err((cause, "format the cell as text, and type it again"));
    }
    let digits = |part: &str, kinds: &str| part.chars().filter(|it| kinds.contains(*it)).count();
    let value = fifteen_digits(if codes.contains('%') { value * 100.0 } else { value });
    let percent = if codes.contains(['%', '§']) { "%" } else { "" };
    if let Some((_, below)) = codes.split_once('/') {
        return Ok(fraction(value, digits(below, "0123456789#?")));
    }
    if digits(codes, "0#?") == 0 || codes.contains("e+") {
        return Ok(format!("{value}{percent}"));
    }
    let (whole, decimals) = codes.split_once('.').unwrap_or((codes, ""));
    let places = digits(decimals, "0#?").min(15);
    let scale = 10_f64.powi(places as i32);
    // A half is rounded away from zero, and what rounds to zero has no sign.
    let rounded = fifteen_digits(value * scale).round() / scale + 0.0;
    let mut text = format!("{:.places$}", rounded.abs());
    for _ in digits(decimals, "0")..places {
        text.truncate(text.strip_suffix('0').map_or(text.len(), str::len));
    }
    let padding = digits(whole, "0").saturating_sub(text.find('.').unwrap_or(text.len()));
    let sign = if rounded < 0.0 { "-" } else { "" };
    Ok(format!("{sign}{}{}{percent}", "0".repeat(padding), text.trim_end_matches('.')))
}

/// The nearest fraction whose denominator has so many digits at most.
fn fraction(value: f64, digits: usize) -> String {
    let miss = |below: &f64| ((value * below).round() / below - value).abs();
    let all = (1..10_u32.pow(digits.clamp(1, 4) as u32)).map(f64::from);
    let below = all.min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(1.0);
    format!("{}/{below}", (value * below).round()).trim_end_matches("/1").to_owned()
}

/// The parts that are shown. A month in figures gives `2025-02-13`, since their order is the
/// reader's own setting.
fn date(moment: &ExcelDateTime, codes: &str) -> Shown {
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let hour =
        if moment.is_duration() { (moment.as_f64() * 24.0 + 1e-7) as u64 } else { hour.into() };
    let seconds = if codes.contains('s') { format!(":{second:02}") } else { String::new() };
    let time = format!("{hour:02}:{minute:02}{seconds}");
    let has_time = moment.is_duration() || codes.contains(['h', 's']);
    let style = match (codes.contains('y'), codes.contains('d'), codes.contains("mmm")) {
        (false, false, _) if has_time && !codes.contains('h') && !moment.is_duration() => {
            return Ok(format!("{minute:02}{seconds}"));
        }
        (false, false, _) if has_time => return Ok(time),
        (false, true, _) => {
            let cause = "is a date without a year, which is what Excel makes of 1/2".to_owned();
            return Err((cause, "format the cell as text, and type it again"));
        }
        (true, true, true) if codes.rfind('d') > codes.find("mmm") => "%B %-d, %Y",
        (true, true, true) => "%-d %B %Y",
        (true, false, true) => "%B %Y",
        (true, false, false) if codes.contains('m') => "%Y-%m",
        (true, false, false) => "%Y",
        (false, false, true) => "%B",
        _ => "%Y-%m-%d",
    };
    let date = jiff::civil::Date::new(year as i16, month as i8, day as i8)
        .map_err(|_| ("is no day of the calendar".to_owned(), "format the cell as text"))?;
    // pandas shows every date with its midnight.
    let has_time = has_time && moment.as_f64().fract() != 0.0;
    Ok(date.strftime(style).to_string()
        + &if has_time { format!(" {time}") } else { String::new() })
}

#[cfg(test)]
mod tests {
    use calamine::ExcelDateTimeType;

    use super::*;

    #[test]
    fn numbers_are_as_they_are_shown() {
        for (value, format, shown) in [
            (42.0, "General", "42"),
            (0.1 + 0.2, "General", "0.3"),
            (123_456_789_012.0, "General", "123456789012"),
            (0.07, "0%", "7%"),
            (0.125, "0.0%", "12.5%"),
            (12.5, "0.0\"%\"", "12.5%"),
            (1.005, "0.00", "1.01"),
            (-0.001, "0.00", "0.00"),
            (2.5, "0.0##", "2.5"),
            (20.0, "0.##", "20"),
            (7.0, "000", "007"),
            (-1234.5, "[$€-407] #,##0.00_);[Red](#,##0.00)", "-1234.50"),
            (1.0 / 3.0, "# ?/?", "1/3"),
            (0.000_012_5, "0.00E+00", "0.0000125"),
        ] {
            assert_eq!(show(&DataRef::Float(value), format).unwrap(), shown, "{format}");
        }
        assert!(show(&DataRef::Float(2e17), "General").is_err());
    }

    #[test]
    fn dates_have_the_parts_that_are_shown() {
        let shown = |days, format| {
            let moment = ExcelDateTime::new(days, ExcelDateTimeType::DateTime, false);
            show(&DataRef::DateTime(moment), format).ok()
        };
        for (days, format, text) in [
            (45_701.0, "mm-dd-yy", "2025-02-13"),
            (45_701.0, "yyyy-mm-dd h:mm:ss", "2025-02-13"),
            (45_701.5, "m/d/yy h:mm", "2025-02-13 12:00"),
            (45_701.0, "[$-409]mmmm\\ d\\,\\ yyyy;@", "February 13, 2025"),
            (45_701.0, "d-mmm-yy", "13 February 2025"),
            (0.75, "h:mm", "18:00"),
        ] {
            assert_eq!(shown(days, format).as_deref(), Some(text), "{format}");
        }
        assert_eq!(shown(45_659.0, "d-mmm"), None);
    }
}
