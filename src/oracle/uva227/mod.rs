//! The oracle for UVa 227, "Puzzle": slide lettered tiles in a 5x5 frame and print where they end.

mod generate;
mod puzzle;
mod shrink;
mod text;

use crate::base::Fault;
use crate::suite::Offer;

pub struct Uva227;

impl super::Builtin for Uva227 {
    fn offer(&self) -> Offer {
        Offer { name: "uva227", revision: 2, witnesses: &[] }
    }

    fn answer(&self, input: &str) -> Result<String, Fault> {
        Ok(text::output(&text::read(input)?))
    }

    fn validate(&self, input: &str) -> Result<(), Fault> {
        text::validate(input)
    }

    fn generate(&self, seed: u64, size: u32) -> String {
        text::write(&generate::puzzles(seed, size))
    }

    fn simpler(&self, input: &str) -> Vec<String> {
        text::read(input).map(|puzzles| shrink::simpler(&puzzles)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::Uva227;
    use crate::oracle::Builtin;

    const FRAME: &str = "ABCDE\nFGHIJ\nKL MN\nOPQRS\nTUVWX\n";
    const ILLEGAL: &str = "Puzzle #1:\nThis puzzle has no final configuration.\n";

    #[test]
    fn what_the_statement_leaves_open_is_answered_but_not_legal() {
        let plain = "ABCDE\nFGHIJ\nKLMN \nOPQRS\nTUVWX\nAL0\nZ\n";
        let answer = Uva227.answer(plain).unwrap();
        let open = [
            (plain.replace('\n', "\r\n"), answer.clone()),
            (plain.replace(" \n", "\n"), answer.clone()),
            (plain.replace("AL0", "A\n\nL0"), answer.clone()),
            (plain.replace("AL0", "A L0 done"), answer.clone()),
            (plain.replace("Z\n", ""), answer.clone()),
            (plain.replace("Z\n", "Z\nmore\n"), answer.clone()),
            (plain.replace("ABCDE", "ZBCDE"), answer.replace("A B", "Z B")),
            (plain.replace("ABCDE", "BBCDE"), answer.replace("A B", "B B")),
            (plain.replace("AL0", "AX0"), ILLEGAL.to_owned()),
            (plain.replace("AL0", &format!("{}AL0", "AB".repeat(200))), answer.clone()),
            ("Z\n".to_owned(), String::new()),
        ];
        for (input, expected) in open {
            assert_eq!(Uva227.answer(&input).unwrap(), expected, "{input:?}");
            assert!(Uva227.validate(&input).is_err(), "{input:?}");
        }
    }

    #[test]
    fn broken_input_is_refused_with_its_line() {
        for (input, said) in [
            ("ABCDE\nFGHIJ\n".to_owned(), "line 1: the frame that starts here has only 2 rows"),
            (FRAME.replace("FGHIJ", "FGHIJY"), "line 2: a row has 5 characters, not 6"),
            (FRAME.replace(' ', "Y"), "line 1: the frame that starts here has 0 blanks"),
            (format!("{FRAME}AB\nZ\n"), "line 6: the moves that start here never end"),
        ] {
            let error = Uva227.answer(&input).unwrap_err().cause;
            assert!(error.contains(said), "{error}");
        }
    }

    /// Another method: trace the gap's path first, then shift the tiles back along it.
    fn by_path(record: &[&str]) -> Option<String> {
        let mut grid: Vec<Vec<char>> = record[..5].iter().map(|r| r.chars().collect()).collect();
        let gap = record[..5].concat().find(' ').unwrap() as i32;
        let moves = record[5..].concat();
        let path: Vec<(i32, i32)> = (0..moves.len())
            .map(|done| {
                let count = |letter| moves[..done].matches(letter).count() as i32;
                (gap / 5 + count('B') - count('A'), gap % 5 + count('R') - count('L'))
            })
            .collect();
        if path.iter().any(|&(row, column)| row.min(column) < 0 || row.max(column) > 4) {
            return None;
        }
        for pair in path.windows(2) {
            let next = &mut grid[pair[1].0 as usize][pair[1].1 as usize];
            grid[pair[0].0 as usize][pair[0].1 as usize] = std::mem::replace(next, ' ');
        }
        Some(
            grid.iter()
                .map(|r| format!("{} {} {} {} {}\n", r[0], r[1], r[2], r[3], r[4]))
                .collect(),
        )
    }

    #[test]
    fn generated_inputs_are_legal_and_agree_with_another_method() {
        let (mut legal, mut illegal) = (0, 0);
        for seed in 0..300 {
            let input = Uva227.generate(seed, seed as u32 % 100 + 1);
            assert_eq!(Uva227.validate(&input), Ok(()), "{input}");
            assert_eq!(input.matches('Z').count(), 1, "{input}");
            let lines: Vec<&str> = input.lines().collect();
            let records = lines[..lines.len() - 1].split_inclusive(|line| line.ends_with('0'));
            let bodies = records.map(by_path).zip(1..).map(|(body, number)| {
                *(if body.is_some() { &mut legal } else { &mut illegal }) += 1;
                let body = body.unwrap_or("This puzzle has no final configuration.\n".into());
                format!("Puzzle #{number}:\n{body}")
            });
            assert_eq!(Uva227.answer(&input).unwrap(), bodies.collect::<Vec<_>>().join("\n"));
        }
        assert!(legal > 500 && illegal > 200, "{legal} {illegal}");
    }

    #[test]
    fn shrinking_keeps_inputs_legal_and_ends_small_in_few_tries() {
        fn output(input: &str) -> String {
            Uva227.answer(input).unwrap()
        }
        type Fails = fn(&str) -> bool;
        let faults: [(Fails, usize, usize); 4] = [
            (|input| output(input).contains("no final"), 1, 1),
            (|input| output(input).contains(" \n"), 1, 0),
            (|input| input.split('0').any(|record| record.matches('\n').count() > 7), 2, 3),
            (
                |input| output(input).split_once("no final").is_some_and(|s| s.1.contains(":\nA")),
                2,
                2,
            ),
        ];
        for (fails, most_puzzles, most_moves) in faults {
            let inputs =
                (0..40).map(|seed| Uva227.generate(seed, 100)).filter(|input| fails(input));
            let inputs: Vec<String> = inputs.take(5).collect();
            assert!(!inputs.is_empty());
            for mut input in inputs {
                let mut tries = 0;
                while let Some(next) = Uva227.simpler(&input).into_iter().find(|next| {
                    tries += 1;
                    assert_eq!(Uva227.validate(next), Ok(()), "{next}");
                    assert_eq!(next.matches('Z').count(), 1, "{next}");
                    fails(next)
                }) {
                    input = next;
                }
                let puzzles = super::text::read(&input).unwrap();
                let moves: usize = puzzles.iter().map(|puzzle| puzzle.moves().count()).sum();
                assert!(puzzles.len() <= most_puzzles && moves <= most_moves, "{input}");
                assert!(tries < 150, "{tries} tries for\n{input}");
            }
        }
    }
}
