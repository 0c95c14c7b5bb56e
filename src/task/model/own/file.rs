//! A model from an LP or MPS file. What would be read as another model than was meant is refused.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use lp_parser_rs::lexer::{Lexer, RawCoefficient, RawConstraint, Token};
use lp_parser_rs::model::{ComparisonOp, Sense, VariableType};
use lp_parser_rs::{LpParseError, ParseResult, lp::LpProblemParser, parse_mps};
use regex::Regex;

use crate::base::Fault;
use crate::base::text::{clip, pattern};
use crate::suite::Written;
use crate::task::model::form::{Constraint, Law, Model, Polynomial, Variable};

/// An open side, as the capture writes it.
const OPEN: f64 = 1e30;
/// The fixed variables by which Gurobi, COPT, Pyomo and PuLP write a constant.
const CONSTANTS: [&str; 4] = ["Constant", "ObjConstant", "ONE_VAR_CONSTANT", "__dummy"];
/// Stands for 0 in a row without terms, which Gurobi writes and the parser does not take.
const NOTHING: &str = "";

pub fn read(written: &Written) -> Result<Model, Fault> {
    let mut model = match written {
        Written::Mps(text) => mps(text)?,
        _ => lp(written.text())?,
    };
    model.check()?;
    Ok(model)
}

/// Names the line that holds byte `at`.
fn fault_at(text: &str, at: usize, cause: impl std::fmt::Display) -> Fault {
    let number = text.bytes().take(at).filter(|&byte| byte == b'\n').count();
    let line = text.lines().nth(number).unwrap_or_default().trim();
    fault!("line {}, `{}`: {cause}", number + 1, clip(line, 60))
}

fn mps(text: &str) -> Result<Model, Fault> {
    static SKIPPED: LazyLock<Regex> = LazyLock::new(|| {
        pattern("(?mi)^(LAZYCONS|USERCUTS|QUADOBJ|QC?MATRIX|PWLOBJ|INDICATORS|GENCONS|SCENARIOS)")
    });
    if let Some(section) = SKIPPED.find(text) {
        return Err(fault_at(text, section.start(), "only linear models are read"));
    }
    let has = |start: &str| text.lines().any(|line| line.to_uppercase().starts_with(start));
    if let Some(section) = ["ROWS", "COLUMNS", "ENDATA"].into_iter().find(|it| !has(it)) {
        return Err(fault!("it has no line `{section}`"));
    }
    let mut parsed = parse_mps(text).map_err(|error| match error {
        LpParseError::ParseError { position, message, .. } => fault!("line {position}: {message}"),
        other => Fault::new(other),
    })?;
    // PuLP gives the sense in a comment.
    if has("*SENSE:MAXIMIZE") && !has("OBJSENSE") {
        parsed.sense = Sense::Maximize;
    }
    // Further rows of the type N bound nothing.
    parsed.objectives.truncate(1);
    model(parsed)
}

fn lp(text: &str) -> Result<Model, Fault> {
    let spaced = text.replace(">=", " >=");
    let text = spaced.as_str();
    // The lexer's names are narrower than those that solvers write. Every byte keeps its place.
    let mut in_comment = false;
    let plain = |byte: u8| {
        in_comment = byte == b'\\' || in_comment && byte != b'\n';
        match byte {
            _ if in_comment => ' ',
            b'/' | b'"' | b'`' | 0x80.. => '_',
            _ => char::from(byte),
        }
    };
    let masked: String = text.bytes().map(plain).collect();
    let tokens = tokens(text, &masked)?;
    if !matches!(tokens.last(), Some((_, Token::End, _))) {
        return Err(Fault::new("its last line is not `End`, so it may be cut short"));
    }
    let parsed = LpProblemParser::new().parse(tokens.into_iter().map(Ok)).map_err(|error| {
        let (place, stated) = (std::cell::Cell::new(text.len()), std::cell::Cell::new(None));
        error.map_location(|at| place.set(place.get().min(at))).map_error(|error| {
            place.set(error.position);
            stated.set(error.message);
        });
        let cause = stated.take().unwrap_or_else(|| "this is no part of a linear model".into());
        fault_at(text, place.get(), cause)
    })?;
    model(parsed)
}

/// With the names as `text` has them. A word such as `bin`, `max` or `s1` is a keyword only where
/// one can stand.
fn tokens<'a>(text: &'a str, masked: &'a str) -> Result<Vec<(usize, Token<'a>, usize)>, Fault> {
    static HYPHENED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^\[(]*-|[\])]-"));
    let is_gurobis = text.contains("LP format - for model browsing");
    let mut tokens: Vec<(usize, Token<'a>, usize)> = Vec::new();
    let (mut names, mut read) = (HashSet::new(), 0);
    for token in Lexer::new(masked) {
        let (start, token, end) = token.map_err(|_| {
            let at = masked.len() - masked[read..].trim_start().len();
            fault_at(text, at, "this is no part of a linear model")
        })?;
        let word = text.get(start..end).unwrap_or_default();
        let (gap, after) = (&masked[read..start], masked[end..].trim_start_matches(' '));
        let opens_line = read == 0 || gap.contains('\n');
        // PuLP indents neither its objective nor the variables that it lists under a heading.
        let is_listed = || {
            let is_flush = |at: usize| masked[..at].ends_with('\n');
            let next = masked.len() - masked[end..].trim_start().len();
            matches!(tokens.get(1), Some(&(at, ..)) if is_flush(at))
                && next < masked.len()
                && is_flush(next)
        };
        let is_name = match token {
            Token::Identifier(_) => true,
            Token::SosType(_) => !after.starts_with("::"),
            Token::Free => {
                opens_line
                    || !matches!(tokens.last(), Some((_, Token::Identifier(_), _)))
                    || names.contains(word)
            }
            Token::SubjectTo => !opens_line && !word.contains([' ', ':']),
            Token::SenseKw(_) => read > 0,
            Token::Bounds
            | Token::Generals
            | Token::Integers
            | Token::Binaries
            | Token::SemiContinuous
            | Token::Sos
            | Token::End => {
                !opens_line
                    || after.starts_with(':')
                    || names.contains(word) && (!gap.ends_with('\n') || is_listed())
            }
            _ => false,
        };
        let word = word.trim_end();
        if is_name && !is_gurobis && !after.starts_with(':') && HYPHENED.is_match(word) {
            let fault = fault_at(text, start, format!("`{word}` may be a name or a difference"));
            return Err(fault.remedy("put spaces around a minus sign"));
        }
        let compares = matches!(token, Token::Lte | Token::Gte | Token::Lt | Token::Gt | Token::Eq);
        if compares && matches!(tokens.last(), Some((_, Token::Colon, _))) {
            tokens.push((start, Token::Identifier(NOTHING), start));
        }
        names.extend(is_name.then_some(word));
        tokens.push((start, if is_name { Token::Identifier(word) } else { token }, end));
        read = end;
    }
    Ok(tokens)
}

#[derive(Default)]
struct Columns<'a> {
    variables: Vec<Variable>,
    places: HashMap<&'a str, usize>,
}

impl<'a> Columns<'a> {
    fn place(&mut self, name: &'a str) -> usize {
        *self.places.entry(name).or_insert_with(|| {
            self.variables.push(Variable {
                name: name.into(),
                low: 0.0,
                high: OPEN,
                integer: false,
            });
            self.variables.len() - 1
        })
    }

    fn variable(&mut self, name: &'a str) -> &mut Variable {
        let place = self.place(name);
        &mut self.variables[place]
    }
}

fn model<'a>(parsed: ParseResult<'a>) -> Result<Model, Fault> {
    let ParseResult { sense, objectives, constraints, bounds, generals, integers, .. } = parsed;
    if !parsed.sos.is_empty() || !parsed.semi_continuous.is_empty() || objectives.len() > 1 {
        let cause = "it has special ordered sets, semi-continuous variables or several objectives";
        return Err(Fault::new(cause));
    }
    let constant = |name: &str| match bounds.iter().rfind(|(own, _)| *own == name) {
        Some(&(_, VariableType::DoubleBound(low, high))) if low == high => Some(low),
        _ => None,
    };
    let constants = CONSTANTS.into_iter().filter_map(|name| Some((name, constant(name)?)));
    let constants: HashMap<_, _> = constants.chain([(NOTHING, 0.0)]).collect();
    let mut columns = Columns::default();
    let mut sum = |terms: &[RawCoefficient<'a>], plus: f64| {
        let terms = terms.iter().map(|term| match constants.get(term.name) {
            Some(value) => (term.value * value, Vec::new()),
            None => (term.value, vec![columns.place(term.name)]),
        });
        Polynomial::new(terms.chain([(plus, Vec::new())]))
    };
    let objective = objectives.first().map(|it| sum(&it.coefficients, it.constant));
    let mut rows = Vec::new();
    for constraint in &constraints {
        let RawConstraint::Standard { name, coefficients, operator, rhs, .. } = constraint else {
            return Err(Fault::new("it has special ordered sets"));
        };
        let limit = rhs.clamp(-OPEN, OPEN);
        // In this format `<` means `<=`.
        let span = match operator {
            ComparisonOp::LT | ComparisonOp::LTE => (-OPEN, limit),
            ComparisonOp::GT | ComparisonOp::GTE => (limit, OPEN),
            ComparisonOp::EQ => (limit, limit),
        };
        let (name, of) = (name.to_string(), vec![sum(coefficients, 0.0)]);
        rows.push(Constraint { name, rule: Law::Within(vec![span]), of, when: Vec::new() });
    }
    let mut binaries = parsed.binaries;
    for (name, bound) in bounds.iter().filter(|(name, _)| !constants.contains_key(name)) {
        let variable = columns.variable(name);
        match *bound {
            VariableType::Free => (variable.low, variable.high) = (-OPEN, OPEN),
            VariableType::LowerBound(low) => variable.low = low,
            VariableType::UpperBound(high) => variable.high = high,
            VariableType::DoubleBound(low, high) => (variable.low, variable.high) = (low, high),
            VariableType::Integer | VariableType::General => variable.integer = true,
            VariableType::Binary => binaries.push(name),
            _ => return Err(fault!("`{name}` is semi-continuous, or in a special ordered set")),
        }
    }
    for name in generals.into_iter().chain(integers) {
        columns.variable(name).integer = true;
    }
    for name in binaries {
        let variable = columns.variable(name);
        (variable.low, variable.high) = (variable.low.max(0.0), variable.high.min(1.0));
        variable.integer = true;
    }
    let (objective, maximise) = (objective.unwrap_or_default(), sense == Sense::Maximize);
    let model = Model { variables: columns.variables, constraints: rows, objective, maximise };
    if model.operands().flat_map(|sum| &sum.0).any(|term| !term.0.is_finite()) {
        return Err(Fault::new("a coefficient is infinite"));
    }
    Ok(model)
}
