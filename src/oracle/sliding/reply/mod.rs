//! Reads the moves that a prose reply commits to. It knows the board, but never tries the moves.

mod prepare;
mod runs;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use super::moves::{Move, MoveNotation};
use super::query::{SlidingQuery, Verb};
use crate::base::text::clip;
use crate::base::{Basis, Reading};
use crate::reply::{keep, reasoning};
use prepare::{Pattern, pattern};
use runs::{MOST_MOVES, MoveRun, runs};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MoveClaim {
    Unsolvable,
    Moves(Vec<Move>),
}

/// How plainly something is put forward as the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Upheld {
    Mentioned,
    Presented,
    Final,
}

struct FoundMoves {
    /// `None` where the reply offers a choice of moves.
    claim: Option<MoveClaim>,
    standing: Upheld,
    span: String,
    rule: &'static str,
}

impl FoundMoves {
    fn moves(&self) -> Option<&[Move]> {
        match &self.claim {
            Some(MoveClaim::Moves(moves)) => Some(moves),
            _ => None,
        }
    }
}

/// `1.`, `Step 2:`, `Moves 11-20:`, a table's first cell, or a bullet.
static MARKER: Pattern = pattern!(
    r"(?i)^(?:[-*•]\s+)?(?:(?:step|move)\s*(\d+)\s*[:.)]|(\d+)\s*[.):](?:\s|$)|\|\s*(\d+)\s*\||(?:steps|moves)\s*(\d+)\s*[-–]\s*\d+\s*:)|^[-*•]\s"
);
static ASIDE: Pattern = pattern!(r"\([^()]*\)");
static FINAL: Pattern = pattern!(
    r"(?i)(\banswer:|\bfinal (solution|sequence|moves)\b)[^.:]{0,40}[:=]?\W*([a-z]+\s+){0,3}$"
);
static LABEL: Pattern = pattern!(
    r"(?i)\b(solution|sequence|moves?|path|order|hint|tiles?|directions?|correction|actually|instead)\b[^.]{0,80}(:|=|\bis|\bare|\bbe)\W*([a-z]+\s+){0,3}$"
);
static NOT_MOVES: Pattern = pattern!(
    r"(?i)\b(number of|total|length|count|distances?|inversions?|legal|possible|available|misplaced|adjacent|not|reading order|goal state)\b[^.,:]{0,30}[:=]?\W*$"
);
static UNSOLVABLE: Pattern = pattern!(
    r"(?i)\b(unsolvable|insoluble|impossible|unreachable)\b|(not|n['’]t|never) (be )?(solvable|solved\b|reach(ed|able)\b)|\bno (valid |such )?(solution|sequence)\b"
);
/// Beside these, "impossible" and its like are not said of the board itself.
static QUALIFIED: Pattern = pattern!(
    r"(?i)\b(if|or|whether|unless|when|would|might|may|maybe|half|some|many|fewer|shorter|less|faster|better|under|yet|(not|n['’]t) (unsolvable|impossible)|(is|it['’]s) solvable|(solved|reached) in \d+|(is|still) not solved|for me|I (can|could)\w*)\b"
);
static SUPPOSITION: Pattern = pattern!(r"(?i)\?|^\W*(if|when|unless|suppose|either)\b");
static SOLVED: Pattern = pattern!(
    r"(?i)already (solved|in (the )?(goal|order))|\b(no|zero|0) moves? (are |is )?(needed|required)|answer:\W*(none|no moves|solved)\W*$"
);
static RETRACTION: Pattern = pattern!(r"(?i)\b(wait|correction|actually|oops|mistake)\b");

/// The last of the plainest statements. A retraction takes the plainness from all before it.
pub fn read(
    reply: &str,
    query: &SlidingQuery,
    notation: MoveNotation,
) -> Option<(MoveClaim, Reading)> {
    let mut scanner =
        MoveScanner { notation, found: Vec::new(), open: Open::Nothing, lead_in: String::new() };
    prepare::each_line(reply, query.board.shape, |line| scanner.take(line));
    let mut found = scanner.found;
    found.retain(|found| found.standing == Upheld::Final || !recites_board(found, query));
    let lengths: HashSet<usize> =
        found.iter().filter_map(|found| Some(found.moves()?.len())).collect();
    let longest = lengths.iter().copied().max().unwrap_or(0);
    found.retain(|found| match (found.moves(), found.standing) {
        _ if query.verb == Verb::Hint => true,
        // "Answer: 14" after fourteen moves gives their number.
        (Some([Move::Tile(tile)]), Upheld::Final) => longest < 2 || !lengths.contains(tile),
        (Some([_]), _) => longest < 2 || found.standing == Upheld::Final,
        (Some(moves), Upheld::Mentioned) => 2 * moves.len() >= longest,
        _ => true,
    });
    let FoundMoves { claim, span, rule, standing } =
        found.into_iter().max_by_key(|found| found.standing)?;
    let claim = claim.filter(|c| !matches!(c, MoveClaim::Moves(moves) if moves.len() > MOST_MOVES));
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).count();
    let is_all = claim != Some(MoveClaim::Unsolvable) || span.split_whitespace().count() == 1;
    let basis = match standing {
        Upheld::Final => Basis::Marked,
        _ if is_all && letters(&span) == letters(&reasoning::visible(reply)) => Basis::Plain,
        _ => Basis::Inferred,
    };
    let (span, rule) = (clip(span.trim(), 400), rule.to_owned());
    Some((claim?, Reading { span, rule, basis: Some(basis) }))
}

/// Whether a run is the tiles in reading order, as a parity argument lists them.
fn recites_board(found: &FoundMoves, SlidingQuery { board, .. }: &SlidingQuery) -> bool {
    let Some(moves) = found.moves().filter(|_| !board.shape.is_line()) else { return false };
    let moves = || moves.iter().copied();
    moves().eq(board.reading().map(Move::Tile))
        || moves().eq((1..board.tiles.len()).map(Move::Tile))
}

/// What the next line may add to the last thing found.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    Nothing,
    /// A run that reached the end of its line.
    Run,
    /// A list, with the number of its last item if it has numbers.
    List(Option<usize>),
}

struct MoveScanner {
    notation: MoveNotation,
    found: Vec<FoundMoves>,
    open: Open,
    /// The last line with words in it, which may introduce what follows.
    lead_in: String,
}

impl MoveScanner {
    fn take(&mut self, line: &str) {
        if !line.chars().any(|c| c.is_alphanumeric() || "↑↓←→".contains(c)) {
            self.open = if self.open == Open::Run { Open::Nothing } else { self.open };
            return;
        }
        if RETRACTION.is_match(line) {
            for found in &mut self.found {
                found.standing = found.standing.min(Upheld::Presented);
            }
        }
        let marker = MARKER.captures(line);
        let number = marker
            .iter()
            .flat_map(|m| m.iter().skip(1).flatten())
            .find_map(|n| n.as_str().parse().ok());
        let rest = marker.as_ref().and_then(|m| line.get(m.get(0)?.end()..));
        let (text, runs) = self.runs_outside_asides(rest.unwrap_or(line));
        match runs.first().filter(|run| run.opens && !run.alternative) {
            Some(run) if rest.is_some() => self.list_item(line, &text, run, number),
            Some(run) if run.closes && self.open == Open::Run => self.extend(line, &run.moves),
            Some(run) if run.worded && run.closes && !matches!(self.open, Open::List(Some(_))) => {
                self.list_item(line, &text, run, None);
            }
            _ => self.prose(&text, &runs, number),
        }
        self.lead_in = line.to_owned();
    }

    /// In `5 (up), 8 (left)` the brackets are remarks; in `(5, 8, 6)` they hold the moves.
    fn runs_outside_asides(&self, line: &str) -> (String, Vec<MoveRun>) {
        let outside = ASIDE.replace(line, " ");
        let found = runs(&outside, self.notation);
        if found.is_empty() {
            (line.to_owned(), runs(line, self.notation))
        } else {
            (outside, found)
        }
    }

    fn extend(&mut self, line: &str, more: &[Move]) {
        if let Some(FoundMoves { claim: Some(MoveClaim::Moves(moves)), span, standing, .. }) =
            self.found.last_mut()
            && moves.len() <= MOST_MOVES
        {
            moves.extend(more);
            span.extend(["\n", line]);
            *standing = Upheld::Presented.max(*standing);
        }
    }

    fn list_item(&mut self, line: &str, text: &str, run: &MoveRun, number: Option<usize>) {
        // An item may say one move twice, as in "Up - tile 5 slides down".
        let said = &text[run.span.clone()];
        let listed = said.contains([',', ';']) || said.contains("then") || said.contains("and");
        let twice = run.moves.len() == 2
            && run.moves[0] == run.moves[1]
            && !listed
            && (said.contains('|') || said.split_whitespace().count() > 3);
        let moves = if twice { &run.moves[..1] } else { &run.moves[..] };
        match self.open {
            Open::List(last) if number > last || number.or(last).is_none() => {
                self.extend(line, moves)
            }
            // A bullet under a numbered step is a remark on it.
            Open::List(Some(_)) if number.is_none() => return,
            _ => {
                let standing = match standing(&self.lead_in) {
                    None => Upheld::Mentioned,
                    Some(Upheld::Mentioned) if run.worded => Upheld::Presented,
                    Some(standing) => standing,
                };
                let claim = Some(MoveClaim::Moves(moves.to_vec()));
                let (span, rule) = (line.to_owned(), "list of moves");
                keep(&mut self.found, FoundMoves { claim, standing, span, rule });
            }
        }
        self.open = Open::List(number);
    }

    fn prose(&mut self, text: &str, runs: &[MoveRun], number: Option<usize>) {
        let mut found = self.statements(text);
        let (mut closes, mut from) = (false, 0);
        for run in runs {
            let words = if run.opens { &self.lead_in } else { &text[from..run.span.start] };
            from = run.span.end;
            let (alone, several) = (run.opens && run.closes, run.moves.len() > 1);
            let standing = match standing(words) {
                Some(Upheld::Mentioned) if run.alternative => continue,
                Some(Upheld::Mentioned) if alone && several => Upheld::Presented,
                Some(Upheld::Mentioned) if !(alone || several || run.worded) => continue,
                Some(standing) => standing,
                None => continue,
            };
            let claim = (!run.alternative).then(|| MoveClaim::Moves(run.moves.clone()));
            let rule = ["moves in the text", "labelled moves", "final answer"][standing as usize];
            let span = text[run.span.clone()].to_owned();
            found.push((run.span.start, FoundMoves { claim, standing, span, rule }));
            closes = run.closes && !text.trim_end().ends_with('.');
        }
        // Remarks between the steps of a numbered list do not end it.
        let in_list = matches!(self.open, Open::List(Some(_))) && number != Some(1);
        if !in_list || found.iter().any(|(_, found)| found.standing > Upheld::Mentioned) {
            found.sort_by_key(|&(at, _)| at);
            found.into_iter().for_each(|(_, found)| keep(&mut self.found, found));
            self.open = if closes { Open::Run } else { Open::Nothing };
        }
    }

    /// Clauses that say the board cannot be solved, or already is, each with its offset.
    fn statements(&self, text: &str) -> Vec<(usize, FoundMoves)> {
        let (mut found, mut end) = (Vec::new(), 0);
        for sentence in text.split_inclusive(['.', '?', '!']) {
            let supposed = SUPPOSITION.is_match(sentence);
            for clause in sentence.split_inclusive([',', ';']) {
                end += clause.len();
                // "The top row is already solved" must not outweigh a sequence.
                let (said, claim, standing, rule) =
                    match (UNSOLVABLE.find_all(clause).pop(), SOLVED.find_all(clause).pop()) {
                        _ if supposed || QUALIFIED.is_match(clause) => continue,
                        (Some(said), _) => (
                            said,
                            MoveClaim::Unsolvable,
                            Upheld::Presented,
                            "says it is unsolvable",
                        ),
                        (_, Some(said)) => (
                            said,
                            MoveClaim::Moves(Vec::new()),
                            Upheld::Mentioned,
                            "says it is solved",
                        ),
                        _ => continue,
                    };
                let at = end - clause.len() + said.start();
                let is_final =
                    FINAL.is_match(ending(if at == 0 { &self.lead_in } else { &text[..at] }));
                let standing = if is_final { Upheld::Final } else { standing };
                found.push((
                    at,
                    FoundMoves { claim: Some(claim), standing, span: clause.to_owned(), rule },
                ));
            }
        }
        found
    }
}

/// As much of a text as can be a label for what follows it.
fn ending(words: &str) -> &str {
    &words[words.char_indices().rev().nth(150).map_or(0, |(at, _)| at)..]
}

/// What the words before a run make of it; `None` if they say that it is something else.
fn standing(words: &str) -> Option<Upheld> {
    let words = ending(words);
    if NOT_MOVES.is_match(words) {
        None
    } else if FINAL.is_match(words) {
        Some(Upheld::Final)
    } else {
        Some(if LABEL.is_match(words) { Upheld::Presented } else { Upheld::Mentioned })
    }
}
