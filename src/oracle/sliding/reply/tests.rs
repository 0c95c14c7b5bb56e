//! Replies as models write them, each beside what a careful reader takes from it.

use super::super::moves::MoveNotation::{self, GapMoves, TileMoves, Tiles};
use super::super::query::SlidingQuery;
use super::{MoveClaim, read};

const BOARD: &str = "3x3 1 2 3 0 4 6 7 5 8";

fn reads(verb: &str, notation: MoveNotation, replies: &[(&str, &str)]) {
    let query = SlidingQuery::parse(&format!("{verb} {BOARD}")).unwrap();
    let misread = replies.iter().filter_map(|&(reply, expected)| {
        let stated = match read(reply, &query, notation) {
            None => "nothing".to_owned(),
            Some((MoveClaim::Unsolvable, _)) => "unsolvable".to_owned(),
            Some((MoveClaim::Moves(moves), _)) => notation.write(&moves),
        };
        (stated != expected).then(|| format!("{reply:?}: read {stated:?}, not {expected:?}\n"))
    });
    let misread: String = misread.collect();
    assert!(misread.is_empty(), "{misread}");
}

#[test]
fn tiles_in_every_layout() {
    let replies = [
        "4 5 8",
        "4,5,8",
        "[4, 5, 8]",
        "4\n5\n8",
        "Moves: (4, 5, 8)",
        "**Answer:** `4 → 5 → 8`",
        "Answer: 4 -> 5 -> 8 (3 moves)",
        "Answer: 4 5 8. That is 3 moves.",
        "Answer: 3 moves: 4, 5, 8",
        "{\"moves\": [4, 5, 8], \"length\": 3}",
        "The solution is $\\boxed{4, 5, 8}$.",
        "\\[\n\\boxed{4 \\to 5 \\rightarrow 8}\n\\]",
        "### Final answer\n\n```text\n4 5\n8\n```\nThis takes 3 moves.",
        "Slide 4 left, then 5 up, and finally 8 left.",
        "Slide tile 4 left. Then slide tile 5 up. Finally, slide tile 8 left.",
        "Move 4 left\nMove 5 up\nMove 8 left",
        "4 (left), 5 (up), 8 (left)",
        "It takes 3 moves: 4, 5 and 8. No solution is shorter.",
        "A 3-move solution for this 3x3 board: 4, 5, 8",
        "1. 4\n2. 5\n3. 8",
        "- Tile 4 moves left\n- Tile 5 moves up\n- Tile 8 moves left",
        "Step 1: Move the blank right (swap with 4)\nStep 2: Move the blank down (swap with 5)\nStep 3: Move the blank right (swap with 8)",
        "Start:\n1 2 3\n_ 4 6\n7 5 8\n\n1. Move 4 left:\n1 2 3\n4 _ 6\n7 5 8\n\n2. Move 5 up:\n1 2 3\n4 5 6\n7 _ 8\n\n3. Move 8 left:\n1 2 3\n4 5 6\n7 8 _\n\nTotal moves: 3",
        "1. Slide 4 left.\n   Now tile 4 is home.\n2. Slide 5 up.\n   - tile 5 is home\n3. Slide 8 left.",
        "| Step | Tile | Way |\n|---|---|---|\n| 1 | 4 | left |\n| 2 | 5 | up |\n| 3 | 8 | left |",
        "Moves 1-2: 4 5\nMoves 3-3: 8",
        "Moves: 4 5 8\n1 2 3\n4 5 6\n7 8 0",
        "Moves: 4 5 8\n\nResult:\n+---+---+---+\n| 1 | 2 | 3 |\n+---+---+---+\n| 4 | 5 | 6 |\n+---+---+---+\n| 7 | 8 |   |\n+---+---+---+",
        "Moves: 4 5 8\n\n1 2 3    1 2 3\n0 4 6 -> 4 5 6\n7 5 8    7 8 0",
        "Solution: 4 5 8\nThe final position is [[1, 2, 3], [4, 5, 6], [7, 8, 0]].",
        "In reading order the tiles are 1, 2, 3, 4, 6, 7, 5, 8, with 2 inversions. If that were odd it would be unsolvable. Move 4, 5, 8.",
        "Solution: 4 5 8\n\nThe misplaced tiles are 5, 4 and 8, so it cannot be solved in fewer than 3 moves.",
        "The top row is already solved. Solution: 4, 5, 8",
        "Solution: 4, 5, 8\n\nAnswer: 3",
        "Answer: 7 5 8\n\nWait, that fails. The solution is 4 5 8.",
        "It looks unsolvable. But counting again, the solution is 4 5 8.",
        "<think>Answer: 1 2</think>4 5 8",
    ];
    reads("solve", Tiles, &replies.map(|reply| (reply, "4 5 8")));
}

#[test]
fn directions_in_every_layout() {
    let replies = [
        "RDR",
        "r d r",
        "Answer: R, D, R.",
        "Right → Down → Right",
        "→ ↓ →",
        "I'd go with \\boxed{\\text{RDR}}",
        "Using U, D, L or R for the gap, the moves are right, down, right. That's right: the gap ends bottom right.",
        "1. Right (tile 4 slides left)\n2. Down - tile 5 slides up\n3. Right: 8 is home",
        "Slide 4 left, then 5 up, then 8 left.",
        "[\"right\", \"down\", \"right\"]",
        "| 1 | R | 4 |\n| 2 | D | 5 |\n| 3 | R | 8 |",
    ];
    reads("solve", GapMoves, &replies.map(|reply| (reply, "R D R")));
    reads(
        "solve",
        GapMoves,
        &[("R2 D", "R R D"), ("Moves: right twice, U×2, L x 2", "R R U U L L")],
    );
    let replies = [
        "LUL",
        "4 left, 5 up, 8 left",
        "Move the gap right, then the gap down, then the gap right.",
    ];
    reads("solve", TileMoves, &replies.map(|reply| (reply, "L U L")));
}

#[test]
fn claims_that_there_is_no_solution() {
    let replies = [
        "Answer: unsolvable",
        "This position cannot be solved.",
        "A board is solvable only if the sum is even, so this one is unsolvable.",
        "It cannot be solved in any number of moves.",
        "It is impossible. The tiles read 1, 2, 3, 4, 6, 7, 5, 8, and the pairs are (6, 5) and (7, 5).",
        "One might try the sequence 4 5 8, but no solution exists.",
        "The board isn't solvable:\n\n1 2 3\n_ 4 6\n7 5 8",
    ];
    reads("solve", Tiles, &replies.map(|reply| (reply, "unsolvable")));
    reads("solve", Tiles, &[("It is already solved.", "")]);
}

#[test]
fn replies_that_commit_to_nothing() {
    let replies = [
        "",
        "I cannot work this out.",
        "The optimum is 3 moves.",
        "It is impossible for me to tell.",
        "If the count is odd, the board is unsolvable.",
        "Is it unsolvable? Half of all boards are impossible.",
        "Answer: 4 5 8 or 7 5 8",
        "Answer: unsolvable or 4 5 8",
        "Answer: 4 5 8 or unsolvable",
        "1 2 3\n4 5 6\n7 8 _",
        "RDR",
    ];
    reads("solve", Tiles, &replies.map(|reply| (reply, "nothing")));
}

#[test]
fn a_hint_is_one_move() {
    let replies = [
        "4",
        "Slide tile 4 left.",
        "The legal moves are 1, 4 and 7. The best move is 4.",
        "The solution is 4 5 8.\nAnswer: 4",
    ];
    reads("hint", Tiles, &replies.map(|reply| (reply, "4")));
    reads("hint", Tiles, &[("Answer: 1, 4 or 7", "nothing")]);
}

proptest::proptest! {
    #[test]
    fn no_text_panics(reply in r"([0-9]{1,22}|[RUdl→↑×é’.,:|()_x -]|\n|move |Answer: |or |twice |unsolvable){0,40}") {
        let query = SlidingQuery::parse(&format!("solve {BOARD}")).unwrap();
        for notation in MoveNotation::ALL {
            read(&reply, &query, notation);
        }
    }
}
