//! The oracle against published figures, and its methods against each other.

use super::board::{Board, Metric, Tray};
use super::census::Census;
use super::generate::{scrambled, shuffled};
use super::moves::{Move, MoveNotation, replay};
use super::{Sliding, answer, construct, plain, query};
use crate::base::{Rng, Verdict};
use crate::oracle::{Builtin, Checked};

const METRICS: [Metric; 2] = [Metric::Single, Metric::Multi];
const HARDEST: &str = "3x3 8 6 7 2 5 4 3 0 1";

fn ask(input: &str) -> String {
    Sliding.answer(input).unwrap().trim_end().to_owned()
}

fn each_arrangement(tiles: &mut [usize], from: usize, visit: &mut impl FnMut(&[usize])) {
    if from == tiles.len() {
        visit(tiles);
    }
    for other in from..tiles.len() {
        tiles.swap(from, other);
        each_arrangement(tiles, from + 1, visit);
        tiles.swap(from, other);
    }
}

#[test]
fn parity_and_reachability_agree_on_every_arrangement() {
    for (rows, columns, all) in
        [(3, 3, 362_880), (2, 4, 40_320), (3, 2, 720), (1, 5, 120), (4, 1, 24), (1, 1, 1)]
    {
        let shape = Tray::new(rows, columns);
        let census = Census::of(shape, Metric::Single).unwrap();
        let (mut board, mut seen) = (Board::goal(shape), 0);
        each_arrangement(&mut board.tiles.clone(), 0, &mut |tiles| {
            board.tiles.copy_from_slice(tiles);
            board.gap = board.cell_of(0).unwrap();
            assert_eq!(board.is_solvable(), census.distance(&board).is_some(), "{board:?}");
            seen += 1;
        });
        assert_eq!(seen, all);
    }
}

#[test]
fn depths_match_the_published_counts() {
    let counts = |metric| answer::depth_counts(Tray::new(3, 3), metric).unwrap();
    let single = [
        1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529,
        10878, 16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
    ];
    let multi = [
        1, 4, 8, 16, 32, 64, 127, 244, 454, 856, 1576, 2854, 5117, 8588, 13466, 19739, 26558,
        31485, 30985, 23494, 11751, 3390, 589, 41, 1,
    ];
    assert_eq!(counts(Metric::Single), single);
    assert_eq!(counts(Metric::Multi), multi);
    assert_eq!(
        ask("diameter 2x2\ndiameter 3x2\ndiameter 2x3 multi\ndiameter 2x4"),
        "6\n21\n20\n36"
    );
    assert_eq!(
        ask("reachable 4x4\nreachable 5x5\nreachable 1x30"),
        "10461394944000\n7755605021665492992000000\n30"
    );
}

#[test]
fn formulas_agree_with_counting() {
    let rng = &mut Rng::new(1);
    for (length, metric) in (1..7).flat_map(|length| METRICS.map(|metric| (length, metric))) {
        let (shape, census) =
            (Tray::new(1, length), Census::of(Tray::new(1, length), metric).unwrap());
        assert_eq!(answer::depth_counts(shape, metric).unwrap(), census.counts);
        let board = scrambled(rng, shape, 3);
        let distance = census.distance(&board).unwrap().to_string();
        assert_eq!(
            answer::line(&query::SlidingQuery::new(query::Verb::Distance, board, metric)),
            Ok(distance)
        );
        let board = shuffled(rng, Tray::new(length, 7));
        let tiles: Vec<usize> = board.reading().collect();
        let pairs = (0..tiles.len()).flat_map(|late| (0..late).map(move |early| (early, late)));
        assert_eq!(board.inversions(), pairs.filter(|&(a, b)| tiles[a] > tiles[b]).count() as u64);
    }
}

fn solves(board: &Board, path: &[usize], metric: Metric) -> bool {
    MoveNotation::ALL.into_iter().all(|notation| {
        let played = replay(board, &notation.moves(board, path), metric, notation).unwrap();
        played.board.is_goal() && played.length == path.len()
    })
}

#[test]
fn the_plain_search_agrees_with_the_census() {
    let rng = &mut Rng::new(2);
    for (shape, moves) in [(Tray::new(3, 3), 16), (Tray::new(2, 4), 18), (Tray::new(3, 2), 60)] {
        for metric in METRICS.repeat(20) {
            let board = scrambled(rng, shape, moves);
            let path = plain::PlainSearch::new(&board, metric, u64::MAX).run().unwrap();
            assert_eq!(Some(path.len()), Census::of(shape, metric).unwrap().distance(&board));
            assert!(solves(&board, &path, metric));
            let cut_short = plain::PlainSearch::new(&board, metric, 30).run();
            assert!(cut_short.map_or_else(|bound| bound <= path.len(), |short| short == path));
        }
    }
}

#[test]
fn construction_solves_exactly_the_solvable_boards() {
    let rng = &mut Rng::new(3);
    for round in 0..300 {
        let board = shuffled(rng, Tray::new(2 + round % 5, 2 + round / 5 % 6));
        let metric = METRICS[round / 30 % 2];
        let path = construct::path(&board, metric);
        assert_eq!(path.is_some(), board.is_solvable(), "{board:?}");
        assert!(path.is_none_or(|path| solves(&board, &path, metric)), "{board:?}");
    }
}

#[test]
fn out_of_budget_nothing_is_guessed() {
    let board = scrambled(&mut Rng::new(4), Tray::new(5, 5), 500);
    let position = format!("5x5 {} nodes=1000", super::board::joined(&board.tiles));
    assert!(Sliding.answer(&format!("distance {position}")).unwrap_err().cause.contains("nodes=N"));
    assert!(Sliding.validate(&format!("solve {position}\n")).is_err());
    let solution = ask(&format!("solve {position}"));
    let tiles = solution.strip_suffix(" (not proven shortest)").unwrap();
    assert!(ask(&format!("hint {position}")).ends_with(" (not proven shortest)"));
    let verdict =
        |verb, reply| Sliding.witness("tiles", &format!("{verb} {position}"), reply).verdict;
    assert_eq!(verdict("solvable", tiles), Verdict::Pass);
    assert_eq!(verdict("solve", tiles), Verdict::Error);
    assert_eq!(verdict("solve", "1 2 3"), Verdict::Wrong);
    assert!(Sliding.check(&format!("solve {position}"), tiles).unwrap().is_err());
}

#[test]
fn bad_queries_are_refused_with_a_remedy() {
    for (input, said) in [
        (
            "reachable 2x2\n\ndiamter 3x3",
            "line 3: unknown query `diamter`; did you mean `diameter`?",
        ),
        ("diameter", "needs a size"),
        ("diameter 3", "`3` is not a size"),
        ("diameter 0x3", "1 to 1000000 cells"),
        ("reachable 99999999999x99999999999", "1 to 1000000 cells"),
        ("reachable 1000x1000", "1000000!/2"),
        ("diameter 4x4", "stops at 10 cells"),
        ("reachable 2x2 1 2 3 0", "no tiles"),
        ("solve 2x2 1 2 0", "has 4 cells, not 3"),
        ("solve 2x2 1 2 2 0", "2 appears twice"),
        ("solve 2x2 1 2 3 4", "no tile 4"),
        ("solve 2x2 1 2 3 _", "`_` is not a tile"),
        ("solve 2x2 1 2 3 0 nodes=many", "not a budget"),
    ] {
        let error = Sliding.answer(input).unwrap_err().cause;
        assert!(error.contains(said), "{input}: {error}");
    }
}

#[test]
fn wrong_moves_get_the_finding_that_fits() {
    let near = "solve 3x3 1 2 3 0 4 6 7 5 8";
    let swapped = "solve 4x4 1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0";
    let detour = format!("5 5 5 5 {}", ask(&format!("solve {HARDEST}")));
    for (kind, input, reply, said) in [
        (
            "tiles",
            near,
            "4 8 5",
            "Move 2 (8) is illegal: tile 8 is not next to the gap:\n1 2 3\n4 _ 6\n7 5 8",
        ),
        (
            "tiles",
            near,
            "4 5",
            "After 2 moves the board is not solved, but stands at:\n1 2 3\n4 5 6\n7 _ 8",
        ),
        ("tiles", &format!("solve {HARDEST}"), &detour, "solves it in 35, the optimum is 31"),
        ("tiles", near, "It is unsolvable.", "2 inversions, an even number, so it can be solved"),
        ("tiles", swapped, "14 15 11", "1 + 0 = 1 is odd, so it cannot be solved"),
        ("tiles", "solve 3x3 1 2 3 4 5 6 0 7 8", "Answer: 8", "if one may push several tiles"),
        ("gap-moves", near, "LUL", "With every direction reversed"),
        ("tile-moves", near, "RDR", "no tile can move right into the gap"),
        (
            "tiles",
            &near.replace("solve", "hint"),
            "7",
            "it leaves 4 moves to go, and the optimum is 3",
        ),
    ] {
        let judgement = Sliding.witness(kind, input, reply);
        assert_eq!(judgement.verdict, Verdict::Wrong, "{reply}");
        assert!(judgement.findings.iter().any(|f| f.contains(said)), "{:?}", judgement.findings);
        let right = format!("Answer: {}", judgement.failure.unwrap().expected);
        assert_eq!(Sliding.witness(kind, input, &right).verdict, Verdict::Pass, "{right}");
    }
}

#[test]
fn any_shortest_solution_or_first_move_checks() {
    let input = "solve 2x2 0 3 2 1\nhint 2x2 0 3 2 1\nsolve 2x2 2 1 3 0\ninversions 2x2 2 1 3 0\nsolve 1x2 1 0\n";
    let right = "3 1 2 3 1 2\n2\nunsolvable\n1\n";
    for output in [right, "2 1 3 2 1 3\n3\nunsolvable\n1\n\n"] {
        assert_eq!(Sliding.check(input, output), Some(Ok(Checked::Right)));
    }
    for (from, to) in [
        ("1 2\n", "1 2 2 2\n"),
        ("\n2\n", "\n1\n"),
        ("\n2\n", "\n2 1\n"),
        ("\n2\n", "\n\n"),
        ("unsolvable", ""),
        ("\n1\n", "\n0\n"),
        ("\n1\n", "\n1\n\nmore"),
    ] {
        let output = right.replace(from, to);
        assert!(matches!(Sliding.check(input, &output), Some(Ok(Checked::Wrong(_)))), "{output}");
    }
    assert_eq!(Sliding.check("diameter 2x2\n", "7\n"), None);
    let board = Board::new(Tray::new(1, 3), vec![0, 1, 2]).unwrap();
    let one_slide =
        replay(&board, &[Move::Tile(1), Move::Tile(2)], Metric::Multi, MoveNotation::Tiles);
    assert_eq!(one_slide.unwrap().length, 1);
}

#[test]
fn known_slips_are_named() {
    for (input, stated, said) in [
        ("reachable 4x4", "20922789888000", "counting every arrangement"),
        ("diameter 3x3", "24", "a slide of several tiles as one move"),
        (&format!("distance {HARDEST}"), "21", "Manhattan"),
        ("inversions 2x2 3 1 0 2", "4", "the gap as a tile 0"),
        ("solvable 2x2 1 0 3 2", "false", "the inversions alone"),
    ] {
        let findings = Sliding.explain(input, stated);
        assert!(findings.len() == 2 && findings[1].contains(said), "{findings:?}");
        assert_eq!(Sliding.explain(input, "777"), findings[..1]);
    }
}

#[test]
fn generated_inputs_shrink_through_legal_ones_to_an_end() {
    for seed in 0..60 {
        let mut input = Sliding.generate(seed, seed as u32 * 100 / 59);
        let mut rng = Rng::new(seed);
        for step in 0.. {
            assert_eq!(Sliding.validate(&input), Ok(()), "{input}");
            assert!(step < 500, "{input}");
            let mut simpler = Sliding.simpler(&input);
            if simpler.is_empty() {
                break;
            }
            input = simpler.swap_remove(rng.below(simpler.len()));
        }
        assert_eq!(input.lines().count(), 1);
    }
}

#[test]
fn fresh_questions_differ_and_their_own_answers_pass() {
    let mut distinct = std::collections::HashSet::new();
    for seed in 0..150 {
        let fresh = Sliding.question(seed, seed as u32 % 100 + 1).unwrap();
        let kind = fresh.answer.unwrap();
        if MoveNotation::named(&kind).is_some() {
            // No unsolved board is solved by no moves, so this fails and shows a right answer.
            let failure =
                Sliding.witness(&kind, &fresh.input, "It is already solved.").failure.unwrap();
            let right =
                Sliding.witness(&kind, &fresh.input, &format!("Answer: {}", failure.expected));
            assert_eq!(right.verdict, Verdict::Pass, "{}{right:?}", fresh.input);
        } else if !fresh.input.starts_with("reachable") {
            let value = ask(&fresh.input);
            assert!(if kind == "boolean" {
                ["yes", "no"].contains(&&value[..])
            } else {
                value.parse::<u32>().is_ok()
            });
        }
        distinct.insert(fresh.question);
    }
    assert!(distinct.len() > 120, "{}", distinct.len());
}
