use super::*;

fn shape(examples: &[&str], statement: &str) -> Result<Shape, &'static str> {
    let examples = examples.iter().map(|text| text.as_bytes()).collect();
    Shape::learn(&Clues { examples, statement, code: vec!["x == 37"], is_guarded: false }, 1)
}

fn grown(examples: &[&str], statement: &str) -> Vec<String> {
    let mut shape = shape(examples, statement).unwrap();
    let all: HashSet<String> = (0..90).map(|_| shape.grow().unwrap()).collect();
    assert!(all.len() > 30, "{all:?}");
    all.into_iter().collect()
}

fn rows(input: &str) -> Vec<Vec<usize>> {
    let row = |line: &str| line.split_whitespace().map(|it| it.parse().unwrap()).collect();
    input.lines().map(row).collect()
}

const TREES: [&str; 2] = ["4\n2 1\n3 2\n2 4\n", "7\n5 1\n1 2\n2 7\n3 7\n6 4\n4 1\n"];

#[test]
fn tests_hold_permutations_and_sorted_lists() {
    let example = "3\n3\n2 3 1\n10 10 40\n1\n1\n70\n5\n4 1 5 3 2\n11 25 25 60 99\n";
    for input in grown(&[example], "") {
        let rows = rows(&input);
        assert_eq!(rows.len(), 1 + 3 * rows[0][0], "{input}");
        for test in rows[1..].chunks(3) {
            let mut order = test[1].clone();
            order.sort_unstable();
            assert_eq!(order, (1..=test[0][0]).collect::<Vec<_>>(), "{input}");
            assert!(test[2].len() == test[0][0] && test[2].is_sorted(), "{input}");
            assert!(test[2].iter().all(|value| (10..=99).contains(value)), "{input}");
        }
    }
}

#[test]
fn trees_stay_trees_and_grow_to_the_stated_size() {
    let all = grown(&TREES, "A tree has $2 \\le n \\le 2 \\times 10^2$ vertices.");
    for input in &all {
        let rows = rows(input);
        let mut part: Vec<usize> = (0..=rows[0][0]).collect();
        for edge in &rows[1..] {
            let (a, b) = (part[edge[0]], part[edge[1]]);
            part.iter_mut().filter(|it| **it == a).for_each(|it| *it = b);
        }
        assert!(rows.len() == rows[0][0] && part[1..].iter().all(|it| *it == part[1]), "{input}");
    }
    let sizes = || all.iter().map(|input| input.lines().count());
    assert_eq!((sizes().min(), sizes().max()), (Some(2), Some(200)));
}

#[test]
fn a_maze_keeps_its_size_its_letters_and_its_one_start() {
    for input in grown(&["2 5\nS.#..\n..##.\n", "4 3\n.#.\n...\n#S#\n..#\n"], "") {
        let (head, maze) = input.split_once('\n').unwrap();
        let size = &rows(head)[0];
        assert!(maze.lines().count() == size[0] && maze.lines().all(|it| it.len() == size[1]));
        assert_eq!(maze.replace(['.', '#', '\n'], ""), "S", "{input}");
    }
}

#[test]
fn blocks_end_in_their_terminator() {
    for input in grown(&["2\n15 90\n5\n31 15 15 42 80\n3\n55 20 70\n0\n"], "") {
        let rows = rows(input.strip_suffix("\n0\n").unwrap());
        assert!(rows.chunks(2).all(|block| block[1].len() == block[0][0]), "{input}");
    }
}

#[test]
fn each_kind_of_query_keeps_its_form() {
    let examples = ["5 4\n1 2 90\n2 1 5\n3\n1 5 40\n", "8 5\n2 3 3\n1 8 75\n2 2 7\n3\n2 4 8\n"];
    for input in grown(&examples, "") {
        let rows = rows(&input);
        let is_legal = |row: &Vec<usize>| match row[..] {
            [1, at, value] => (1..=rows[0][0]).contains(&at) && (40..=90).contains(&value),
            [2, from, to] => 1 <= from && from <= to && to <= rows[0][0],
            _ => row[..] == [3],
        };
        assert!(rows.len() == rows[0][1] + 1 && rows[1..].iter().all(is_legal), "{input}");
    }
}

#[test]
fn values_repeat_only_if_the_statement_never_asks_for_distinct_ones() {
    let examples = ["3\n50 12 31\n", "5\n20 77 14 35 61\n"];
    let repeats = |statement: &str| {
        let is_repeating = |row: &Vec<usize>| row.iter().collect::<HashSet<_>>().len() < row.len();
        grown(&examples, statement).iter().any(|input| is_repeating(&rows(input)[1]))
    };
    assert!(!repeats("") && !repeats("1 <= n <= 9. The 1 <= a <= 99 are distinct."));
    assert!(!repeats("1 <= n <= 9, 1 <= a_1 < ... < a_n <= 99."));
    assert!(repeats("1 <= n <= 9, 1 <= a <= 99."));
}

#[test]
fn a_value_gets_the_tightest_bounds_that_may_be_meant_for_it() {
    let stated = Stated::read(
        "- 2 \\leq N \\leq 2\\times 10^5\n- 0 < K < N\n- -10^{9} ≤ A_i ≤ 10^9+7\n- X is between 3 and 1,000",
    );
    assert_eq!(stated.bounds(5, 8, false), (Some(3), Some(1000)));
    assert_eq!(stated.bounds(2, 5000, false), (Some(2), Some(200_000)));
    assert_eq!(stated.bounds(1, 4, true), (Some(1), Some(1_000_000_007)));
    assert_eq!(stated.bounds(-4, 4, false), (Some(-1_000_000_000), Some(1_000_000_007)));
}

#[test]
fn a_tree_shrinks_by_its_leaves() {
    let shape = shape(&TREES, "").unwrap();
    let simpler = shape.simpler(&"5\n1 2\n2 3\n3 4\n3 5\n".to_owned());
    assert!(simpler.contains(&"4\n1 2\n2 3\n2 4\n".to_owned()), "{simpler:?}");
    assert!(simpler.iter().all(|input| rows(input).len() == rows(input)[0][0]), "{simpler:?}");
}

#[test]
fn what_has_no_shape_is_refused() {
    assert_eq!(shape(&[""], "").err(), Some("no case has an input of text"));
    assert_eq!(shape(&["AB\n C\n"], "").err(), Some("spaces are part of its data"));
    let ragged: String = (0..30).map(|row| "70 ".repeat(1 + row * row % 11) + "\n").collect();
    assert!(shape(&[&ragged], "").is_err());
}

#[test]
fn any_examples_give_inputs_of_their_own_shape() {
    let words = ["0", "1", "2", "3", "-1", "9223372036854775807", "0.5", "é(", "ab", "\n", "\n"];
    let mut rng = Rng::new(1);
    for _ in 0..60 {
        let mut example = || {
            layout::written((0..=rng.below(9)).map(|_| words[rng.below(11)]).collect::<Vec<_>>())
        };
        let examples = [example(), example()];
        let Ok(mut shape) = shape(&[&examples[0], &examples[1]], "") else { continue };
        for input in std::iter::from_fn(|| shape.grow()).take(3).collect::<Vec<_>>() {
            assert!(
                shape.simpler(&input).iter().all(|it| it.len() <= input.len() && shape.admits(it))
            );
        }
    }
}
