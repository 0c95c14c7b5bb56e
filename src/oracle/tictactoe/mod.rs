//! The `tictactoe` oracle: lines, scores and optima of N^D boards.

mod draw;
mod explain;
mod fresh;
mod query;
mod search;
mod shape;
mod target;
mod witness;

use self::query::Query;
use super::{Builtin, FreshQuestion};
use crate::base::Judgement;
use crate::oracle::target::Target;

pub struct TicTacToe;

impl Builtin for TicTacToe {
    fn name(&self) -> &'static str {
        "tictactoe"
    }

    fn answer(&self, input: &str) -> Result<String, String> {
        Ok(query::each(input, |query| Ok(query.answer()? + "\n"))?.concat())
    }

    fn validate(&self, input: &str) -> Result<(), String> {
        let queries = query::each(input, |query| query.within_statement().map(|()| query))?;
        if !(1..=fresh::MOST_QUERIES).contains(&queries.len()) {
            return Err(format!("an input holds 1 to {} queries", fresh::MOST_QUERIES));
        }
        if !input.lines().eq(queries.iter().map(Query::to_string)) {
            return Err("write one query a line, with single spaces and capital X and O".into());
        }
        Ok(())
    }

    fn generate(&self, seed: u64, size: u32) -> String {
        fresh::input(seed, size)
    }

    fn simpler(&self, input: &str) -> Vec<String> {
        Query::all(input).map(|queries| fresh::simpler(&queries)).unwrap_or_default()
    }

    fn question(&self, seed: u64, size: u32) -> Option<FreshQuestion> {
        Some(fresh::question(seed, size))
    }

    fn witness_kinds(&self) -> &'static [&'static str] {
        &["board", "lines"]
    }

    fn witness(&self, kind: &str, input: &str, reply: &str) -> Judgement {
        witness::judge(kind, input, reply).unwrap_or_else(Judgement::error)
    }

    fn explain(&self, input: &str, stated: &str) -> Vec<String> {
        Query::only(input).and_then(|query| explain::explain(&query, stated)).unwrap_or_default()
    }

    fn model_target(&self, input: &str) -> Result<Box<dyn Target>, String> {
        match Query::only(input)? {
            Query::Best(shape, crosses, sense) => {
                Ok(Box::new(target::Grid::new(shape, crosses, sense)?))
            }
            _ => Err("`answer: model` needs a `min` or `max` query".to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_the_textbook_board() {
        let input = "lines 3 3\nmin 3 3 14\r\n\nmax 3 3 14\nscore 3 3 XOXXOOOXOOXOOXXXOXXOOOXXXXO";
        assert_eq!(TicTacToe.answer(input).unwrap(), "49\n4\n22\n4\n");
    }

    #[test]
    fn refuses_what_it_cannot_read_or_prove() {
        for (input, why) in [
            ("lines 3 3\nlnies 3 3", "line 2: unknown query `lnies`; did you mean `lines`?"),
            ("lines 3", "D is missing"),
            ("lines 0 3", "at least 1"),
            ("lines 3 3 3", "unexpected `3`"),
            ("min 3 3 28", "do not fit"),
            ("score 3 2 XOX", "needs 9 letters, not 3"),
            ("score 2 1 X.", "only the letters"),
            ("max 4 3 32", "beyond reach"),
            ("min 99999999999 999 5", "beyond reach"),
        ] {
            let refusal = TicTacToe.answer(input).unwrap_err();
            assert!(refusal.contains(why), "{input}: {refusal}");
        }
    }

    #[test]
    fn a_wrong_count_is_matched_to_a_slip_only_if_one_gives_it() {
        for (input, stated, slip) in [
            ("lines 3 3", "45", Some("leaving out the 4 space diagonals")),
            ("lines 3 3", "76", Some("counts each axis line twice")),
            ("lines 3 3", "50", None),
            ("min 3 3 14", "3", Some("leaving out the 4 space diagonals")),
            ("max 3 3 14", "98", Some("nothing to hold it at 0")),
            ("score 3 2 XXXOOOXOX", "1", Some("only the lines of X")),
        ] {
            let findings = TicTacToe.explain(input, stated);
            assert_eq!(findings.len(), 1 + usize::from(slip.is_some()), "{findings:?}");
            assert!(slip.is_none_or(|slip| findings[1].contains(slip)), "{findings:?}");
        }
    }

    #[test]
    fn generated_and_simpler_inputs_are_legal() {
        for seed in 0..100 {
            let input = TicTacToe.generate(seed, seed as u32 + 1);
            assert_eq!(TicTacToe.validate(&input), Ok(()), "{input}");
            for simpler in TicTacToe.simpler(&input) {
                assert_eq!(TicTacToe.validate(&simpler), Ok(()), "{simpler}");
                assert_ne!(simpler, input);
            }
        }
        assert!(TicTacToe.validate("min 3 3 14\n").is_err());
    }

    #[test]
    fn fresh_questions_have_answers_and_avoid_the_famous_ones() {
        for seed in 0..40 {
            let input = TicTacToe.question(seed, 1 + seed as u32 * 2).unwrap().input;
            assert!(TicTacToe.answer(&input).is_ok(), "{input}");
            assert!(!["lines 3 3\n", "3 3 13\n", "3 3 14\n"].iter().any(|q| input.ends_with(q)));
        }
    }
}
