//! Rules on move sequences, from a reply or a program. Any one that does what was asked is right.

use super::answer::{self, UNPROVEN, UNSOLVABLE};
use super::board::Metric;
use super::explain::{LISTED, parity, sentence};
use super::moves::{Move, MoveNotation, Played, replay};
use super::query::{self, SlidingQuery, Verb};
use super::reply::{self, MoveClaim};
use super::solver::{self, Searched};
use crate::base::text::{clip, count};
use crate::base::{Failure, Fault, Judgement, Verdict};
use crate::oracle::Checked;

/// What is wrong with a claim, if anything; `Err` when the oracle cannot tell.
type Objection = Result<Option<String>, Fault>;

fn rule(query: &SlidingQuery, claim: &MoveClaim, notation: MoveNotation) -> Objection {
    let board = &query.board;
    let moves = match claim {
        MoveClaim::Unsolvable => return Ok(board.is_solvable().then(|| parity(board))),
        _ if !board.is_solvable() => {
            return Ok(Some(format!("no moves can do it: {}", parity(board))));
        }
        MoveClaim::Moves(moves) => moves,
    };
    let played = match replay(board, moves, query.metric, notation) {
        Ok(played) => played,
        Err(illegal) => return Ok(Some(illegal.cause)),
    };
    if query.verb == Verb::Hint {
        return rule_on_hint(query, played);
    }
    let length = played.length;
    if !played.board.is_goal() {
        let (moves, drawing) = (count(length, "move"), played.board.drawing());
        return Ok(Some(format!(
            "after {moves} the board is not solved, but stands at\n{drawing}"
        )));
    } else if query.verb == Verb::Solvable {
        return Ok(None);
    }
    let optimum = match solver::shortest(query) {
        Searched::Unproven { at_least } if at_least == length => length,
        outcome => distance(query, outcome)
            .map_err(|why| fault!("the {} solve the board, but {why}", count(length, "move")))?,
    };
    Ok((length > optimum)
        .then(|| format!("the sequence solves it in {length}, the optimum is {optimum}")))
}

fn distance(query: &SlidingQuery, outcome: Searched) -> Result<usize, Fault> {
    match outcome {
        Searched::Shortest { path, .. } => Ok(path.len()),
        Searched::Unproven { at_least } => Err(solver::out_of_budget(query, at_least)),
        Searched::Unsolvable => Err(Fault::new(parity(&query.board))),
    }
}

/// The moves, usually one, must start a shortest solution.
fn rule_on_hint(query: &SlidingQuery, Played { board, length }: Played) -> Objection {
    let before = distance(query, solver::shortest(query))?;
    if length == 0 {
        return Ok(
            (before > 0).then(|| format!("the board is {} from the goal", count(before, "move")))
        );
    }
    let next = SlidingQuery { board, ..query.clone() };
    let after = distance(&next, solver::shortest(&next))?;
    Ok((after + length != before).then(|| {
        let after = count(after, "move");
        format!(
            "that starts no shortest solution: it leaves {after} to go, and the optimum is {before}"
        )
    }))
}

/// Judges a reply to a question whose input is `solve`, `hint` or, for any solution at all, `solvable`.
pub fn judge(kind: &str, input: &str, reply: &str) -> Result<Judgement, Fault> {
    let notation = MoveNotation::named(kind)
        .ok_or_else(|| fault!("the oracle `sliding` judges no `{kind}`"))?;
    let query = query::only(input)?;
    if !matches!(query.verb, Verb::Solve | Verb::Hint | Verb::Solvable) {
        let verb = query.verb.name();
        return Err(fault!(
            "`answer: {kind}` needs a `solve`, `hint` or `solvable` query, not `{verb}`"
        ));
    }
    let Some((claim, reading)) = reply::read(reply, &query, notation) else {
        let finding =
            format!("the reply commits to no moves, written as {}", notation.description());
        return Ok(Judgement::new(Verdict::NoAnswer).finding(sentence(&finding)));
    };
    let stated = match &claim {
        MoveClaim::Unsolvable => UNSOLVABLE.to_owned(),
        MoveClaim::Moves(moves) => notation.write(moves),
    };
    let mut judgement = match rule(&query, &claim, notation) {
        Err(cause) => Judgement::error(cause),
        Ok(None) => Judgement::new(Verdict::Pass),
        Ok(Some(finding)) => {
            let mut wrong = Judgement::new(Verdict::Wrong).finding(sentence(&finding));
            wrong.findings.extend(misreading(&query, &claim, notation).as_deref().map(sentence));
            let (expected, got) = (example(&query, notation), stated.clone());
            wrong.failure =
                Some(Failure { input: input.to_owned(), expected, got, ..Failure::default() });
            wrong
        }
    };
    (judgement.stated, judgement.reading) = (Some(stated), Some(reading));
    Ok(judgement)
}

/// Says so if wrong moves solve the board under another convention than the question's.
fn misreading(query: &SlidingQuery, claim: &MoveClaim, notation: MoveNotation) -> Option<String> {
    let MoveClaim::Moves(moves) = claim else { return None };
    let solves = |moves: &[Move], metric| {
        replay(&query.board, moves, metric, notation).is_ok_and(|played| played.board.is_goal())
    };
    let turned = moves.iter().map(|&step| match step {
        Move::Gap(way) => Move::Gap(way.opposite()),
        tile => tile,
    });
    if solves(moves, query.metric) {
        None
    } else if solves(&turned.collect::<Vec<_>>(), query.metric) {
        let asked = notation.description();
        Some(format!(
            "with every direction reversed the moves solve it, but the question asks for {asked}"
        ))
    } else {
        let pushed =
            "the moves solve it if one may push several tiles, but here a move is one tile";
        solves(moves, Metric::Multi).then(|| pushed.to_owned())
    }
}

/// One right answer, to show beside a wrong one.
fn example(query: &SlidingQuery, notation: MoveNotation) -> String {
    // Where any solution will do, none is worth a long search.
    let budget = if query.verb == Verb::Solvable { query.budget.min(10_000) } else { query.budget };
    match solver::shortest(&SlidingQuery { budget, ..query.clone() }) {
        Searched::Unsolvable => UNSOLVABLE.to_owned(),
        Searched::Shortest { mut path, .. } => {
            path.truncate(if query.verb == Verb::Hint { 1 } else { usize::MAX });
            notation.write(&notation.moves(&query.board, &path))
        }
        Searched::Unproven { at_least } => {
            format!("a solution, which has at least {at_least} moves")
        }
    }
}

/// Rules on a program's output, line by line; `None` unless a query has many right answers.
pub fn check(input: &str, output: &str) -> Result<Option<Checked>, Fault> {
    let queries = query::map(input, Ok)?;
    if !queries.iter().any(|query| matches!(query.verb, Verb::Solve | Verb::Hint)) {
        return Ok(None);
    }
    let mut lines = output.lines();
    let mut undecided = None;
    for (query, number) in queries.iter().zip(1..) {
        match rule_on_line(query, lines.next().unwrap_or_default().trim()) {
            Ok(None) => {}
            Ok(Some(finding)) => {
                return Ok(Some(Checked::Wrong(sentence(&format!("line {number}: {finding}")))));
            }
            Err(cause) => undecided = undecided.or(Some(fault!("line {number}: {cause}"))),
        }
    }
    if lines.any(|line| !line.trim().is_empty()) {
        return Ok(Some(Checked::Wrong(format!(
            "The output goes on after line {}.",
            queries.len()
        ))));
    }
    undecided.map_or(Ok(Some(Checked::Right)), Err)
}

fn rule_on_line(query: &SlidingQuery, line: &str) -> Objection {
    let shown = clip(line, LISTED);
    if !matches!(query.verb, Verb::Solve | Verb::Hint) {
        let expected = answer::line(query)?;
        return Ok((line != expected).then(|| format!("expected `{expected}`, got `{shown}`")));
    }
    if line == UNSOLVABLE {
        return rule(query, &MoveClaim::Unsolvable, MoveNotation::Tiles);
    }
    let words = line.trim_end_matches(UNPROVEN).split_whitespace();
    match words.map(|word| word.parse().map(Move::Tile)).collect::<Result<Vec<_>, _>>() {
        Err(_) => Ok(Some(format!("`{shown}` is neither a list of tiles nor `{UNSOLVABLE}`"))),
        Ok(moves) if query.verb == Verb::Hint && moves.len() > 1 => {
            Ok(Some(format!("a hint is one tile, not `{shown}`")))
        }
        Ok(moves) => rule(query, &MoveClaim::Moves(moves), MoveNotation::Tiles),
    }
}
