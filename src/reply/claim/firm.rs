//! Tells whether the words around a mark leave it the reply's own, final answer.
//!
//! What is not understood counts against the mark, which is then read as an inference.

use std::cell::LazyCell;
use std::ops::Range;

use super::Form;
use super::cue::Cues;
use super::find::{Purpose, Scene};
use super::plain::has_telling_tag;
use super::rule::ReadingRule;
use super::sentence::Sentence;
use super::statement::{Stance, Statement};
use crate::reply::mark::{Mark, Sign};
use crate::reply::value::token::{Peek, Token, style};
use crate::reply::value::unit::Unit;

/// How many unknown words a conclusion that ends in a box may have.
const MOST_UNKNOWN: usize = 4;
/// How many tokens before a mark are looked for in the working. The bound keeps reading linear.
const MOST_WORKED: usize = 80;

/// Before a mark, these only tell how its value was reached.
const WORKING: &str =
    "from let us ∠ ° → however amount approximately rounded decimal places tenth hundredth";

/// What a question that was not given may be supposed to ask for.
const QUANTITIES: &str = "area volume length width height perimeter radius distance angle speed time \
    age weight mass cost price profit chance ratio rate mean average median range product quotient \
    difference remainder root slope limit derivative integral coefficient degree size sum total \
    magnitude velocity energy force coordinates point function equation integer";

/// These tell how an amount comes about, and not what it is or who holds it to be the answer.
const YIELDS: &str =
    "gives give makes making leaves leaving has have had needs need takes requires";

impl Scene<'_> {
    /// Whether the words before `start` are the speaker's own conclusion.
    pub fn is_own(&self, sentence: Sentence, mark: &Mark, start: usize) -> bool {
        let (tokens, is_label) = (sentence.tokens, mark.sign == Sign::Label);
        // A heading, a block of code or the end of a sum in bold parts the mark from what came before.
        let is_fresh = |&at: &usize| {
            let gap = self.text.get(tokens[at - 1].end..tokens[at].start).unwrap_or_default();
            let ends_sum = gap.contains("**  **") && sentence.holds(at.saturating_sub(4)..at, "=");
            sentence.is(at, "#") || gap.contains("```") || ends_sum
        };
        let first = (1..=start).rfind(is_fresh).unwrap_or(0);
        // With no question, the working stands in for it. A cue needs the words that it bears on.
        let by_working = self.question.is_missing && mark.sign == Sign::Box;
        let working = LazyCell::new(|| [self.thought, &self.text[..tokens[0].start]].concat());
        let is_worked = |at: usize| {
            let last = (at..start).find(|&at| sentence.is_content(at)).unwrap_or(start);
            let words = self.text[tokens[at].start..tokens[last].end].trim_end_matches('s');
            sentence.is(at, QUANTITIES)
                || sentence.has(at, Cues::MEASURE)
                || working.contains(words)
        };
        let is_asked = |at: usize| match by_working {
            true => start - at < MOST_WORKED && !sentence.has(at, Cues::IF) && is_worked(at),
            false => self.is_asked(sentence, at),
        };
        let is_unknown = |&at: &usize| {
            let token = &tokens[at];
            let is_term = token.is_formula() || token.text.len() == 1 && token.text != "i";
            let is_known = token.is(WORKING)
                || sentence.has(at, Cues::EVIDENCE | Cues::REASON | Cues::EXTREME)
                || by_working && (sentence.has(at, Cues::PRONOUN | Cues::DANGLES) || is_asked(at))
                || by_working && token.is("only possible positive general");
            !(is_term || is_known || self.is_plain(sentence, at))
                && (token.is_word() || !token.text.is_ascii())
        };
        let opens = |at: &usize| {
            let is_ours =
                !sentence.is(*at, "conclude") || sentence.holds(at.saturating_sub(3)..*at, "we i");
            sentence.has(*at, Cues::CONCLUDE) && !sentence.follows(*at, Cues::CONCLUDE) && is_ours
                || is_label && sentence.is(*at, ", .") && sentence.has(at + 1, Cues::PLAIN)
        };
        let own = (first..start).rfind(opens).unwrap_or(first);
        let is_given =
            |&at: &usize| sentence.is_content(at) && is_asked(at) || tokens[at].is_formula();
        let given = |span: Range<usize>| span.filter(is_given).count();
        let is_founded = sentence.is(first, "since because based")
            && (given(first..own) > 0 || sentence.any(first..own, Cues::EVIDENCE));
        let is_drawn = sentence.any(first..start, Cues::CONCLUDE) || is_founded;
        let is_loaded = |at: usize| {
            (sentence.has(at, Cues::LOADED - Cues::MUTED - Cues::LIMIT)
                || sentence.is(at, "would my your his her their another also"))
                && !(sentence.has(at, Cues::PLAIN) || sentence.is(at, "however") || is_asked(at))
        };
        // A box may end a conclusion in other words, if they keep to the question, name nobody
        // and lead straight to it.
        let last = (own..start).rfind(|&at| tokens[at].is_word() && !tokens[at].is_formula());
        let copula = (own..start).rfind(|&at| sentence.is(at, "is are")).unwrap_or(start);
        let is_led = last.is_none_or(|at| {
            let strays = sentence.is_content(at) && !is_drawn || sentence.is(at, "in from than");
            sentence.has(at, Cues::LINK)
                || !(is_unknown(&at) || strays || (copula..at).any(|at| is_unknown(&at)))
        });
        let is_new = |at: &usize| is_unknown(at) && !(is_drawn && is_asked(*at));
        let before = tokens.before(start, 1);
        let keeps_to_it = if by_working {
            // Only the subject must be known: `the area of the lawn`, but not `the decoy area`.
            let is_noun = |at| sentence.is_content(at) || sentence.has(at, Cues::MEASURE);
            let is_named = |at| sentence.is(at, QUANTITIES) || is_noun(at) && is_asked(at);
            let subject = (own..start).find(|&at| is_new(&at) || is_named(at));
            let is_yield = copula == start && last.is_some_and(|at| sentence.is(at, YIELDS));
            (is_yield || subject.is_none_or(is_asked)) && (is_led || before.is("= ≈"))
        } else {
            let names = (own + 1..start).filter(is_new).any(|at| tokens[at].is_capital());
            let is_free = is_drawn && is_led && !names && !is_label;
            let allowed = if is_free { given(own..start).min(MOST_UNKNOWN) } else { 0 };
            (own..start).filter(is_new).count() <= allowed
        };
        let is_premised = is_drawn && !sentence.any(first..own, Cues::IF | Cues::REPORT);
        keeps_to_it
            && !((own..start).any(is_loaded) || is_operand(tokens, start, is_label))
            && (is_premised || !(first..own).any(|at| is_unknown(&at)))
    }

    /// Whether the mark is on show: in quotes, in an unknown tag, or announced or asked for by
    /// `previous`.
    pub fn is_exhibit(&self, mark: &Mark, previous: &[Token]) -> bool {
        let before = &self.text[..mark.whole.start];
        let line = before.rsplit('\n').next().unwrap_or_default();
        let quotes = line.rsplit(". ").next().unwrap_or_default().matches(['"', '“', '”']).count();
        let is_key = self.text[mark.whole.start..mark.inside.start].contains('"');
        let tag = before.rfind('<').filter(|_| before.trim_end().ends_with('>'));
        let cues = self.tag(previous);
        let previous = Sentence { tokens: previous, cues: &cues };
        let points = |at: usize| match (previous.before(at), previous.text(at)) {
            ("the", "following") | ("what", "follows") => true,
            (_, "below") => previous.len() < 14,
            (_, "this" | "next") => {
                previous.any(0..14, Cues::REJECT) || previous.any(0..2, Cues::NOT)
            }
            _ => false,
        };
        let runs_on = previous.last().is_some_and(Token::is_word);
        quotes % 2 != usize::from(is_key)
            || line.starts_with(['>', '\''])
            || line.starts_with('`') && !line.starts_with("``") && mark.sign == Sign::Label
            || previous.len() < 8
                && (previous.any(0..8, Cues::REFUSE | Cues::ASIDE) || previous.holds(0..8, "guess"))
            || tag.is_some_and(|at| has_telling_tag(&before[at..]))
            || previous.is_question() && self.strays(previous.tokens, !self.question.is_missing)
            || runs_on && previous.len() < 14 && previous.any(0..14, Cues::NOT | Cues::NO)
            || previous.all().any(points)
    }

    /// Whether a sentence after the mark leaves it alone.
    pub fn is_quiet(
        &self,
        tokens: &[Token],
        said: &[Statement],
        marked: &Statement,
        at: Whereabouts,
    ) -> bool {
        let cues = self.tag(tokens);
        let sentence = Sentence { tokens, cues: &cues };
        let (all, is_near, is_rest) =
            (sentence.cues_in(sentence.all()), at != Whereabouts::Far, at == Whereabouts::Rest);
        let is_lettered = marked.role() == Purpose::Letter;
        let is_same = |it: &&Statement| it.mention.agrees(&marked.mention);
        let is_rival = |it: &Statement| match it.stance {
            _ if matches!(it.role(), Purpose::Operand | Purpose::Restated) => false,
            // Far into the explanation of an option, the others are bound to come up.
            _ if is_lettered && !is_near && it.role() != Purpose::Letter => false,
            Stance::Denied | Stance::Bound => is_same(&it),
            _ if is_same(&it) => false,
            Stance::Asserted => {
                let (start, is_letter) = (it.mention.span.start, it.role() == Purpose::Letter);
                let opens = start == usize::from(is_rest) && it.mention.number().is_none();
                // A figure that is neither worked out nor counts anything is a candidate.
                let is_loose = !is_lettered
                    && !it.mention.calculated
                    && !sentence.is_content(it.mention.span.end);
                let is_bare = it.familiar == 0 && !is_letter && (it.foreign == 0 || is_loose);
                let is_put = it.is_last && it.familiar + it.foreign == 0 && it.has(Cues::LINK);
                it.has(Cues::CONTRAST)
                    || is_put
                    || is_near && (is_bare || opens && (is_letter || it.foreign == 0))
            }
            _ => it.familiar == 0 && (is_near || it.foreign == 0),
        };
        let is_known = |at: usize| {
            let holds =
                |it: &Statement| it.role() != Purpose::Predicate && it.mention.span.contains(&at);
            self.is_plain(sentence, at) || said.iter().filter(is_same).any(holds)
        };
        let has_unit = || tokens.iter().any(|token| Unit::named(token.text).is_some());
        let is_unit = is_rest && tokens.len() <= 6 && all.is_empty() && has_unit();
        let may_be_counted = self.question.is_missing
            && marked.rule == ReadingRule::Box
            && is_rest
            && tokens.len() <= 6
            && !tokens.iter().any(Token::is_numeral)
            && !all.intersects(Cues::LOADED);
        if said.iter().any(is_rival) {
            return false;
        } else if is_unit || may_be_counted || tokens.len() < 40 && sentence.all().all(is_known) {
            return true;
        }
        let holds = |words| sentence.holds(sentence.all(), words);
        let rules_out = said.iter().any(|it| it.stance == Stance::Denied)
            || is_lettered && holds("other option choice");
        // An explanation works with figures. That of an option may use the question's words instead.
        let has_figures = holds("=") || tokens.iter().any(|it| it.is_formula() || it.is_numeral());
        let is_loaded = all.intersects(Cues::LOADED - Cues::MUTED) || holds("would");
        let is_asked = |at| sentence.is_content(at) && !self.is_new(sentence, at);
        let repeats = said.iter().filter(is_same).any(|it| it.stance == Stance::Asserted);
        let explains = match self.form {
            _ if rules_out || repeats => true,
            Form::Choice(_) | Form::Boolean(_) => {
                has_figures || all.contains(Cues::EVIDENCE) || sentence.all().any(is_asked)
            }
            _ => has_figures && !is_loaded,
        };
        let is_reason = sentence.holds(0..2, "because since as") && explains
            || rules_out && sentence.text(1) == "not"
            || is_lettered && explains && !sentence.any(0..2, Cues::JOINT) && !sentence.is(0, "(");
        let names_it = holds("answer my above respuesta resposta réponse antwort ответ 答 답");
        let speaks_of_it = sentence.is(0, "that but however")
            || names_it && !rules_out
            || holds("i") && !all.contains(Cues::EVIDENCE);
        let takes_back = all.intersects(Cues::DOUBT | Cues::RETRACT | Cues::REFUSE);
        let is_loud = match at {
            Whereabouts::Rest => !is_reason || all.intersects(Cues::IF | Cues::REPORT),
            Whereabouts::Near => !explains,
            Whereabouts::Far => takes_back && !rules_out || speaks_of_it && is_loaded,
        };
        !(is_loud
            || all.contains(Cues::REJECT) && !rules_out
            || is_near && (takes_back || speaks_of_it || sentence.is_question()))
    }
}

/// Whether the mark at `start` is a term of a formula, with or without dollar signs: `1 - \boxed{49}`.
fn is_operand(tokens: &[Token], start: usize, is_label: bool) -> bool {
    let (before, first) = (tokens.before(start, 1), &tokens[start]);
    let is_dash = tokens.before(start, 2).is_word() && !first.is_attached();
    let is_letter = before.is_word() && before.text.len() == 1 && !before.is_formula();
    let is_operator = before.is("+ * / ^ < > ≤ ≥ ≠ ±")
        || before.text == "-" && !is_dash
        || is_letter && before.text != "a";
    is_operator && !is_label
        || before.is_formula() && !(first.has(style::EDGE) || before.is("= ≈ : $ → ,"))
}

/// Where words stand after a mark.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Whereabouts {
    /// In its own sentence.
    Rest,
    /// In the next sentence, or the reply's last.
    Near,
    Far,
}
