//! Says how each value in a sentence is meant: asserted, denied, hedged or only mentioned.

use std::ops::Range;

use super::cue::Cues;
use super::find::{Mention, Purpose, Scene};
use super::question::stem;
use super::rule::ReadingRule;
use super::sentence::{Clause, Sentence};
use crate::reply::value::Value;
use crate::reply::value::token::{Peek, Token, among, style};

/// How many tokens on each side of a value bear on it. The bound keeps reading linear.
pub const REACH: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Asserted,
    /// Offered with `maybe`, or under a condition.
    Tentative,
    /// One of several: a range, or values with `or` between them.
    Hedged,
    /// Only a limit: `more than 40`.
    Bound,
    Denied,
    /// A term of a calculation, in a question or an aside, supposed, or someone else's.
    Passing,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub mention: Mention,
    pub stance: Stance,
    pub rule: ReadingRule,
    /// The cues of its clause, and those that open its sentence.
    pub cues: Cues,
    /// How many words of its clause are new, and how many are the question's.
    pub foreign: usize,
    pub familiar: usize,
    /// Its clause holds no other word.
    pub bare: bool,
    /// It closes its clause, as an answer would: no word follows but what the question counts.
    pub is_last: bool,
    pub ends_sentence: bool,
    /// It counts something that the question does not speak of.
    pub counts_other: bool,
    /// It is an item of a list or a table, other than its total.
    pub is_listed: bool,
    /// The same quantity in another unit: `335 feet (102 metres)`.
    pub converted: Option<Box<Statement>>,
    /// Where it stands in the reply, in bytes.
    pub place: Range<usize>,
}

impl Statement {
    pub fn role(&self) -> Purpose {
        self.mention.role
    }

    pub fn has(&self, cues: Cues) -> bool {
        self.cues.intersects(cues)
    }

    /// It is all of its sentence.
    pub fn is_alone(&self) -> bool {
        self.mention.span.start == 0 && self.ends_sentence
    }
}

/// A mention with what surrounds it.
pub struct Context<'a> {
    pub scene: &'a Scene<'a>,
    pub sentence: Sentence<'a>,
    pub mention: &'a Mention,
    pub clause: &'a Clause,
    /// The tokens of the clause before and after the mention.
    pub lead: Range<usize>,
    pub tail: Range<usize>,
    /// The cues of the sentence before the clause, back to its last `but`.
    earlier: Cues,
    /// The cues of the next two clauses, unless they have a value of their own.
    sequel: Cues,
}

impl Scene<'_> {
    pub fn statements(&self, sentence: Sentence, mentions: &[Mention]) -> Vec<Statement> {
        let mut statements: Vec<Statement> = Vec::with_capacity(mentions.len());
        let clauses = if mentions.is_empty() { Vec::new() } else { sentence.clauses(mentions) };
        let (mut rest, mut earlier) = (mentions, Cues::empty());
        for (index, clause) in clauses.iter().enumerate() {
            let own;
            (own, rest) =
                rest.split_at(rest.partition_point(|mention| mention.span.start < clause.span.end));
            let is_bare =
                |next: &&Clause| rest.first().is_none_or(|m| m.span.start >= next.span.end);
            let sequel = clauses[index + 1..].iter().take(2).take_while(is_bare);
            let sequel = sequel.map(|next| next.cues).collect();
            if clause.cues.contains(Cues::CONTRAST) || sentence.text(clause.span.start) == ";" {
                earlier = Cues::empty();
            }
            for mention in own {
                let Range { start, end } = mention.span;
                let lead = clause.span.start.max(start.saturating_sub(REACH))..start;
                let tail = end..clause.span.end.min(end + REACH);
                let context =
                    Context { scene: self, sentence, mention, clause, lead, tail, earlier, sequel };
                let mut statement = context.statement();
                let mut recent = statements.iter_mut().rev().take(3);
                if let Some(previous) = recent.find(|other| other.mention.role != Purpose::Operand)
                {
                    weigh(sentence, previous, &mut statement);
                }
                statements.push(statement);
            }
            if !clause.in_brackets {
                earlier |= clause.cues;
            }
        }
        statements
    }
}

impl Context<'_> {
    fn statement(&self) -> Statement {
        let (sentence, span) = (self.sentence, self.mention.span.clone());
        let (tokens, asked) = (sentence.tokens, &self.scene.question.asked);
        let own = span.clone().filter(|_| self.mention.role == Purpose::Predicate).take(REACH);
        let around = self.lead.clone().chain(self.tail.clone());
        let is_subject = |at: &usize| {
            (sentence.is_content(*at) || sentence.has(*at, Cues::EXTREME))
                && tokens[*at].text.len() > 1
        };
        let subject = around.clone().chain(own).filter(is_subject);
        let familiar = subject.clone().filter(|&at| self.scene.is_asked(sentence, at)).count();
        let is_more = |token: &Token| {
            token.is_numeral() || token.is_word() && !asked.contains(&stem(token.text))
        };
        let cues = self.clause.cues
            | sentence.cues_at(0) & (Cues::CONCLUDE | Cues::TOTAL)
            | self.earlier & (Cues::CONTRAST | Cues::IF)
            | self.sequel & Cues::IF;
        let mut statement = Statement {
            mention: self.mention.clone(),
            stance: self.stance(),
            rule: ReadingRule::Mention,
            cues,
            foreign: subject.count() - familiar,
            familiar,
            bare: !around.clone().any(|at| tokens[at].is_word()),
            is_last: !tokens.get(self.tail.clone()).unwrap_or_default().iter().any(is_more),
            ends_sentence: span.end + 1 >= sentence.len(),
            counts_other: self.counts_other(),
            is_listed: tokens[span.start].has(style::ITEM) && !cues.contains(Cues::TOTAL),
            converted: None,
            place: tokens[span.start].start..tokens[span.end - 1].end,
        };
        statement.rule = self.mention.mark.unwrap_or_else(|| self.rule(&statement));
        statement
    }

    fn stance(&self) -> Stance {
        let (sentence, Mention { role, span, mark, .. }) = (self.sentence, self.mention);
        let is_boxed = mark.is_some_and(|rule| rule != ReadingRule::Label);
        let is_conditional = (self.earlier | self.clause.cues | self.sequel).contains(Cues::IF);
        let is_passing = match role {
            Purpose::Operand => true,
            Purpose::Restated => span.start > 0 || span.end + 1 < sentence.len(),
            // `It is solvable if the count is even` states a law, and no verdict.
            Purpose::Predicate => is_conditional,
            _ => false,
        };
        let is_aside = (self.earlier | sentence.cues_in(self.lead.clone())).contains(Cues::ASIDE);
        // `It is 48, but that is wrong.`
        let is_disowned = (self.sequel.contains(Cues::REJECT)
            || self.sequel.contains(Cues::CONTRAST | Cues::NO))
            && self.sequel.intersects(Cues::PRONOUN | Cues::JOINT)
            && !self.sequel.contains(Cues::REASON);
        let end = if *role == Purpose::Predicate { span.end } else { span.start };
        let is_tentative = sentence.any(self.lead.start..end, Cues::MAYBE)
            || sentence.has(self.lead.start, Cues::OR)
            || is_conditional && mark.is_none();
        match role {
            _ if is_passing || is_aside || sentence.is_question() => Stance::Passing,
            _ if self.is_quoted() || self.is_hearsay() || !is_boxed && self.is_supposed() => {
                Stance::Passing
            }
            Purpose::Torn => Stance::Hedged,
            // `At least \boxed{5}` still answers 5.
            _ if self.is_bound() && is_boxed => Stance::Tentative,
            _ if self.is_bound() => Stance::Bound,
            _ if is_disowned && *role != Purpose::Particle => Stance::Denied,
            _ if (mark.is_some() || !matches!(role, Purpose::Particle | Purpose::Predicate))
                && self.is_denied() =>
            {
                Stance::Denied
            }
            _ if is_tentative => Stance::Tentative,
            _ => Stance::Asserted,
        }
    }

    /// The cues of the few words that lead straight to the value.
    pub fn approach(&self) -> Cues {
        let sentence = self.sentence;
        let is_large = |at: &usize| sentence.is_content(*at) || sentence[*at].is_numeral();
        let near = self.lead.start.max(self.lead.end.saturating_sub(4))..self.lead.end;
        sentence.cues_in(near.clone().rfind(is_large).map_or(near.start, |at| at + 1)..near.end)
    }

    /// Put up to be tried, and not claimed: `if it were 49`, `let us test 49`, `49 candidates`.
    fn is_supposed(&self) -> bool {
        let (sentence, end) = (self.sentence, self.lead.end);
        // In `if you add them you get 49` a second subject has ended the condition.
        let is_open = |at: usize| !sentence.any(at + 3..end, Cues::PRONOUN);
        let is_tried = among(sentence.before(end), "try test")
            || sentence.is(self.tail.start, "candidate candidates")
            || sentence.text(0) == "to" && sentence.holds(self.tail.clone(), "would");
        !self.mention.calculated
            && (is_tried || self.lead.clone().any(|at| sentence.has(at, Cues::IF) && is_open(at)))
    }

    /// Someone else's statement, or one that the speaker no longer makes. Mostly its build tells:
    /// a clause hangs on a subject and a verb that are neither the speaker's nor the question's (`the
    /// butler insists there are 49`), or the subject is somebody's somebody (`my brother counted 49`).
    fn is_hearsay(&self) -> bool {
        let (sentence, Range { start, mut end }) = (self.sentence, self.lead.clone());
        if self.mention.role == Purpose::Predicate {
            end = self.mention.span.end.min(end + REACH);
        }
        let is_new = |at: usize| self.scene.is_new(sentence, at);
        let opens =
            |at: &usize| sentence.is(*at, "there it answer") && sentence.has(at + 1, Cues::LINK);
        let is_embedded = (start + 2..end).find(opens).is_some_and(|inner| {
            let verb = (start + 1..inner).rfind(|&at| !sentence.is(at, "that the correct final"));
            verb.is_some_and(|verb| {
                is_new(verb)
                    || sentence.has(verb, Cues::REPORT)
                    || sentence.is(verb, "say think believe")
            }) && !self.scene.question.quotes(&sentence[inner - 2..inner + 2])
                && !sentence.any(start..start + 2, Cues::PREPOSITION)
                && !sentence.any(start..inner, Cues::EVIDENCE)
                && !sentence.holds(start..inner, "i we us")
        });
        let is_owned =
            (start..end.min(start + 3)).any(|at| sentence.is(at, "my your") && is_new(at + 1));
        let earlier = if self.mention.mark.is_some() { Cues::empty() } else { self.earlier };
        let is_reported = (earlier | sentence.cues_in(start..end)).contains(Cues::REPORT);
        // A source for a fact, or a figure from the question's own table, is taken up.
        let is_taken_up = matches!(self.mention.value, Some(Value::Text(_)))
            || self.scene.question.is_lookup
                && sentence.text(0) == "according"
                && (2..4).any(|at| sentence.at(at).is_capital())
            || sentence.any(end.saturating_sub(REACH)..end, Cues::EVIDENCE);
        let is_opposed = sentence.any(self.tail.end..self.tail.end + 3, Cues::CONTRAST);
        is_embedded || is_owned || is_reported && (is_opposed || !is_taken_up)
    }

    /// A label that is shown, and not used: `never write "Answer: 49"`.
    fn is_quoted(&self) -> bool {
        let [.., word, label, colon] = &self.sentence[..self.mention.span.start] else {
            return false;
        };
        word.is_word()
            && colon.text == ":"
            && self.scene.text[..label.start].ends_with(['"', '“', '«'])
    }

    /// A limit, unless it is the very extreme that was asked for: `at most 31` for a maximum.
    fn is_bound(&self) -> bool {
        let (sentence, question) = (self.sentence, self.scene.question);
        let after = self.tail.start..self.tail.end.min(self.tail.start + 3);
        let mut limit = sentence.cues_in(after) & (Cues::AT_LEAST | Cues::AT_MOST);
        // `Add them up to get 49` has no limit in it.
        if !sentence.follows(self.lead.end, Cues::LINK) {
            limit |= self.approach() & Cues::LIMIT;
        }
        if sentence.before(self.lead.end) == "than"
            && !sentence.any(self.lead.clone(), Cues::NOT | Cues::LIMIT)
            || question.asks_year && among(sentence.before(self.lead.end), "before after")
        {
            limit |= Cues::BEYOND;
        }
        let is_tight = limit == Cues::AT_LEAST && question.extreme == Cues::LEAST
            || limit == Cues::AT_MOST && question.extreme == Cues::MOST;
        self.mention.number().is_some()
            && (!limit.is_empty() && !is_tight
                || sentence.holds(self.lead.start..self.tail.end, "bound"))
    }

    fn is_denied(&self) -> bool {
        let (sentence, tail) = (self.sentence, self.tail.clone());
        // A negation reaches neither past a colon nor, as in `those who do not is 5`, past a verb
        // whose subject it is part of.
        let ends_scope = |at: &usize| {
            let has_subject =
                sentence.follows(*at, Cues::PRONOUN) || sentence.before(*at) == "answer";
            sentence.is(*at, ": — | =") || sentence.is(*at, "is are was were") && !has_subject
        };
        let scope = self.lead.clone().rfind(ends_scope).unwrap_or(self.lead.start)..self.lead.end;
        // `48 is not it`, and a negation that comes last in its language.
        let is_linked = sentence.any(self.lead.clone(), Cues::LINK);
        let refutes = |at: usize| {
            let is_close = at == tail.start || sentence.follows(at, Cues::AUXILIARY);
            sentence.has(at, Cues::NOT) && (is_close && !is_linked || !sentence.text(at).is_ascii())
                || sentence.text(at) == "false"
        };
        sentence.any(scope, Cues::NOT | Cues::REFUSE)
            || tail.clone().take(2).any(refutes)
            || sentence.holds(self.lead.clone(), "≠ false")
            || sentence.any(self.lead.clone(), Cues::REJECT)
            || sentence.any(tail, Cues::REJECT)
    }
}

/// Two different values with little but `or` or a comma between them are both hedged.
fn weigh(sentence: Sentence, first: &mut Statement, second: &mut Statement) {
    let (a, b) = (&first.mention, &second.mention);
    let between = a.span.end..b.span.start;
    let is_open = |it: &Statement| match it.stance {
        Stance::Asserted | Stance::Tentative | Stance::Hedged => it.role() != Purpose::Rival,
        _ => it.role() == Purpose::Restated,
    };
    if first.stance == Stance::Denied
        && between.len() == 1
        && sentence.is(between.start, "and or")
        && second.ends_sentence
    {
        second.stance = Stance::Denied;
    }
    if between.len() > 8 || !is_open(first) || !is_open(second) || a.agrees(b) {
        return;
    }
    // Elsewhere `o` is an article, and `/` a fraction.
    let has_or = sentence.any(between.clone(), Cues::OR)
        && !sentence.is(between.start + 1, "more higher less lower")
        || between.len() == 1 && sentence.is(between.start, "o /");
    let is_series = between.clone().all(|at| sentence.is(at, ", and &"))
        && (between.is_empty() && !sentence.follows(a.span.start, Cues::PREPOSITION)
            || !sentence.at(b.span.end).is_word()
            || sentence.is(b.span.end, "and or are"))
        && !(a.calculated || b.calculated || [a.role, b.role].contains(&Purpose::Predicate))
        && [first.rule, second.rule] != [ReadingRule::Stray; 2];
    let converts = a.number().zip(b.number()).is_some_and(|(a, b)| a.unit != b.unit);
    let is_beside =
        sentence.is(between.start, "(") && between.len() <= 2 && sentence.is(b.span.end, ")");
    if converts
        && is_beside
        && [a, b].iter().all(|it| it.number().is_some_and(|n| n.unit.is_some()))
    {
        first.converted = Some(Box::new(second.clone()));
        second.stance = Stance::Passing;
    } else if converts || b.rounds(a) || sentence.any(between, Cues::ABOUT) {
        second.stance = if has_or { Stance::Passing } else { second.stance };
    } else if has_or || is_series {
        // A plain series may be a step, or the options that were passed over.
        let rule = first.rule.max(second.rule);
        let rule = if has_or || rule >= ReadingRule::Label { rule } else { ReadingRule::Result };
        (first.stance, first.rule) = (Stance::Hedged, rule);
        (second.stance, second.rule) = (Stance::Hedged, rule);
    }
}
