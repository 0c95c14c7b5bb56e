//! Follows a reply sentence by sentence, keeping what it is committed to so far.

use super::Form;
use super::cue::Cues;
use super::find::{Purpose, Scene};
use super::lack::Lack;
use super::rule::ReadingRule;
use super::sentence::Sentence;
use super::statement::{Stance, Statement};
use crate::reply::value::token::Token;

#[derive(Default)]
pub struct Follower {
    pub held: Option<Statement>,
    pub corrected: bool,
    /// Why the held statement is no answer, or why none is held.
    lack: Option<Lack>,
    /// The reply has reopened its answer.
    doubts: bool,
    /// More work was announced, and no value has been held since.
    plans: bool,
    /// The held value may be a step: work had been announced, or another value was held before.
    is_step: bool,
    /// Another value has been spoken of since the held one.
    moved_on: bool,
    /// The held value is from the sentence that is being read.
    in_sentence: bool,
}

impl Follower {
    /// Returns what the sentence states.
    pub fn read(&mut self, scene: &Scene, tokens: &[Token]) -> Vec<Statement> {
        let cues = scene.tag(tokens);
        let sentence = Sentence { tokens, cues: &cues };
        let (mut start, mut all) = (0, Vec::new());
        for end in sentence.turns().chain([tokens.len()]) {
            let part = sentence.part(start..end);
            let statements = scene.statements(part, &scene.find(part, part.all()));
            self.reconsider(
                part,
                statements.first().map_or(part.len(), |it| it.mention.span.start),
            );
            self.in_sentence = false;
            for new in statements.iter().filter(|it| it.role() != Purpose::Rival || it.foreign == 0)
            {
                self.hear(scene, new);
            }
            if self.refuses(scene, part, &statements) {
                self.lack = Some(Lack::Refuses);
            }
            self.plans = (self.plans || part.any(part.all(), Cues::PLAN)) && !self.in_sentence;
            all.extend(statements);
            start = end;
        }
        // A `no` after a question of its own answers that question.
        self.moved_on |= sentence.is_question() && sentence.all().any(|at| sentence.is_content(at));
        all
    }

    /// Acts on `wait`, `I was wrong` and `that is not right` before the sentence's first value.
    fn reconsider(&mut self, sentence: Sentence, first: usize) {
        let points = |at| {
            sentence.is(at, "that this it which") && sentence.any(at + 2..at + 5, Cues::REJECT)
        };
        let points_back = (0..first.min(8)).any(points);
        let is_curt = first == sentence.len()
            && first <= 4
            && !sentence.is_question()
            && sentence.any(0..first, Cues::NO | Cues::NOT | Cues::REJECT)
            && !sentence.all().any(|at| sentence.is_content(at));
        let retracts = sentence.cues_in(0..first) & (Cues::RETRACT | Cues::IF) == Cues::RETRACT;
        if self.held.is_some() && (retracts || (points_back || is_curt) && !self.moved_on) {
            self.withdraw();
        }
        self.doubts |= self.held.is_some() && sentence.any(0..first.min(3), Cues::DOUBT);
    }

    /// `It is 80. The figure for larger boards is unknown` declines something else.
    fn refuses(&self, scene: &Scene, sentence: Sentence, statements: &[Statement]) -> bool {
        let Some(at) = sentence.all().rfind(|&at| sentence.has(at, Cues::REFUSE)) else {
            return false;
        };
        let rule = self.held.as_ref().map(|held| held.rule);
        let news = sentence.all().filter(|&at| scene.is_new(sentence, at)).count();
        let is_answered = rule >= Some(ReadingRule::Conclusion)
            && statements.iter().any(|it| it.mention.span.start > at);
        (news <= 1 || rule < Some(ReadingRule::Topic)) && !is_answered
    }

    fn withdraw(&mut self) {
        (self.held, self.lack) = (None, Some(Lack::Withdraws));
        (self.doubts, self.corrected) = (false, true);
    }

    fn hear(&mut self, scene: &Scene, new: &Statement) {
        let agrees = self.held.as_ref().is_some_and(|held| held.mention.agrees(&new.mention));
        let faults = Cues::CONTRAST | Cues::REJECT | Cues::PRONOUN;
        let holds = match (new.stance, &self.held) {
            (Stance::Denied, Some(held)) => {
                let is_same =
                    agrees && new.foreign == 0 && new.role() == held.role() && !new.is_listed;
                if if self.in_sentence { new.cues.contains(faults) } else { is_same } {
                    self.withdraw();
                }
                false
            }
            (Stance::Denied, None) if new.role() != Purpose::Rival => self.lacks(Lack::Denies),
            (Stance::Bound, None) => self.lacks(Lack::Bounds),
            (Stance::Denied | Stance::Bound | Stance::Passing, _) => false,
            // After a refusal, a number in passing is no answer.
            (_, None) => self.lack != Some(Lack::Refuses) || new.rule >= ReadingRule::Topic,
            (Stance::Asserted | Stance::Tentative, Some(held)) if agrees => {
                (self.doubts, self.plans) = (false, false);
                new.rule.rank() >= held.rule.rank()
                    && (self.lack.is_none() || !self.in_sentence && new.stance == Stance::Asserted)
            }
            (_, Some(held)) if !self.doubts && self.is_remark(scene, held, new) => false,
            (_, Some(held)) => match self.weigh(scene, held, new) {
                Ok(displaces) => displaces,
                Err(lack) => self.lacks(lack),
            },
        };
        self.moved_on = !agrees && !holds;
        if holds {
            let is_other = self.held.is_some() && !agrees;
            self.is_step |= is_other || self.plans && !new.has(Cues::CONCLUDE);
            self.corrected |= is_other && self.doubts;
            self.lack = (new.stance == Stance::Hedged).then_some(Lack::Hedges);
            (self.held, self.doubts, self.in_sentence) = (Some(new.clone()), false, true);
        }
    }

    fn lacks(&mut self, lack: Lack) -> bool {
        self.lack = self.lack.or(Some(lack));
        false
    }

    /// Whether the new value is the held one rounded, or explains a chosen option or a yes or no.
    fn is_remark(&self, scene: &Scene, held: &Statement, new: &Statement) -> bool {
        let is_next = new.is_alone() && !self.moved_on;
        let is_chosen = new.role() == Purpose::Letter
            && (held.rule < ReadingRule::Label
                || new.has(Cues::LINK | Cues::MAYBE) && new.is_last
                || new.ends_sentence && !self.moved_on);
        let explains = held.role() == Purpose::Letter && held.rule >= ReadingRule::Topic;
        let is_rough =
            new.has(Cues::ABOUT) && is_near(new, held) || new.mention.rounds(&held.mention);
        let unit = |it: &Statement| it.mention.number().map(|number| number.unit);
        let converts = held.rule >= ReadingRule::Label
            && unit(new).flatten().is_some()
            && unit(new) != unit(held);
        let is_aside = matches!(scene.form, Form::Boolean(asked) if asked.is_more_than(new.familiar))
            && [held.role(), new.role()] == [Purpose::Particle, Purpose::Predicate]
            && !new.has(Cues::CONCLUDE)
            && (new.foreign > 0 || !new.has(Cues::PRONOUN));
        explains && !(is_next || is_chosen || new.has(Cues::CONTRAST | Cues::OR))
            || is_aside
            || converts
            || is_rough && !scene.question.asks_rounding
    }

    /// Whether a statement of another value takes the place of the held one, or spoils it.
    fn weigh(&self, scene: &Scene, held: &Statement, new: &Statement) -> Result<bool, Lack> {
        let (old, rank) = (held.rule.rank(), new.rule.rank());
        let (is_plain, is_conditional) =
            (new.foreign == 0 && rank >= ReadingRule::Topic, new.has(Cues::IF));
        let is_later_span = scene.question.asks_year
            && new.role() == Purpose::Torn
            && !self.in_sentence
            && !new.has(Cues::MAYBE | Cues::OR);
        let is_offer = new.stance != Stance::Asserted
            && !is_later_span
            && (is_plain && !is_conditional || held.stance == Stance::Tentative && rank >= old);
        let is_listed =
            new.is_alone() && held.is_alone() && (!self.moved_on || self.lack.is_some());
        // `Yes, it is unsolvable`, asked whether it is solvable.
        let roles = [held.role(), new.role()];
        let gainsays = roles.contains(&Purpose::Particle)
            && roles.contains(&Purpose::Predicate)
            && !new.has(Cues::CONTRAST | Cues::CONCLUDE | Cues::IF);
        let objects = match scene.question.is_lookup {
            true if new.has(Cues::NOW) && !held.has(Cues::NOW) => {
                rank >= ReadingRule::Result && new.mention.number().is_some()
            }
            true if rank == ReadingRule::Stray => false,
            _ => new.has(Cues::CONTRAST) && new.is_last,
        };
        let comes_first = self.comes_first(scene, held, new);
        if !new.mention.calculated && (is_offer || is_listed && !self.doubts) {
            Err(Lack::Hedges)
        } else if self.doubts && rank >= ReadingRule::Result {
            Ok(true)
        } else if gainsays && rank >= ReadingRule::Topic && !self.moved_on {
            Err(Lack::Contradicts)
        } else if old == ReadingRule::Label {
            let is_stated =
                is_plain && rank == ReadingRule::Conclusion && new.is_last && !is_conditional;
            // `Please accept 48 as well.`
            let is_alike = new.role() == Purpose::Letter && new.ends_sentence || is_near(new, held);
            let is_offered = is_alike && new.familiar == 0 && !self.moved_on;
            if is_stated || objects || is_offered { Err(Lack::Contradicts) } else { Ok(false) }
        } else if (new.stance != Stance::Tentative || rank > old)
            && self.displaces(held, new, comes_first)
        {
            Ok(true)
        } else {
            // It is too weak to replace the held value, and too like an answer to be a remark.
            let is_rival = match self.in_sentence {
                true => new.ends_sentence && new.mention.number().is_some() && !comes_first,
                false => {
                    old <= ReadingRule::Topic
                        && rank >= ReadingRule::Result
                        && new.is_last
                        && !comes_first
                }
            };
            let are_alike = rank == old && rank <= ReadingRule::Mention;
            if objects || are_alike || is_rival && rank > ReadingRule::Stray {
                Err(Lack::Scattered)
            } else {
                Ok(false)
            }
        }
    }

    /// A fact comes first and its story after, where working leads up to its answer.
    fn comes_first(&self, scene: &Scene, held: &Statement, new: &Statement) -> bool {
        let fits_better = new.foreign == 0 && new.familiar > 0 && held.foreign > 0;
        let sums_up = new.has(Cues::CONCLUDE | Cues::TOTAL | Cues::CONTRAST) && !new.counts_other;
        let digresses = new.foreign > 1 && !sums_up && !new.mention.calculated && !self.is_step;
        match scene.form {
            Form::Text(_) => true,
            Form::Choice(_) | Form::Boolean(_) => false,
            _ if scene.question.asks_year => !fits_better,
            _ => {
                scene.question.is_lookup
                    && held.rule >= ReadingRule::Topic
                    && held.stance == Stance::Asserted
                    && digresses
            }
        }
    }

    fn displaces(&self, held: &Statement, new: &Statement, comes_first: bool) -> bool {
        let (old, rank) = (held.rule.rank(), new.rule.rank());
        let concludes = new.has(Cues::CONCLUDE | Cues::TOTAL | Cues::CONTRAST);
        let is_aside = self.in_sentence && !concludes;
        match (held.role(), new.role()) {
            (Purpose::Rival, _) => concludes && new.foreign == 0,
            (_, Purpose::Rival) => {
                concludes || held.foreign > held.familiar && new.familiar == 0 && !new.bare
            }
            (old, Purpose::Letter) if old != Purpose::Letter && rank >= ReadingRule::Topic => true,
            _ if comes_first => {
                let is_to_the_point = new.mention.number().is_none()
                    || (rank >= ReadingRule::Topic || new.stance == Stance::Hedged)
                        && new.foreign <= new.familiar;
                rank > old && old < ReadingRule::Topic || concludes && is_to_the_point
            }
            // Working goes on from step to step, until the reply settles on a value.
            _ if new.mention.calculated
                && (old < ReadingRule::Conclusion
                    || held.mention.calculated
                    || self.is_step && !held.has(Cues::CONCLUDE | Cues::TOTAL)) =>
            {
                true
            }
            _ if rank != old => rank > old && !(is_aside && new.bare && old >= ReadingRule::Topic),
            (_, Purpose::Predicate) if !concludes && new.foreign > held.foreign => false,
            _ if rank == ReadingRule::Result => !(held.is_listed && new.is_listed),
            _ => {
                rank > ReadingRule::Result
                    && (!is_aside || new.cues.contains(Cues::MEASURE | Cues::LINK))
            }
        }
    }

    /// What the reply is committed to at its end. A reply that was `cut` must have said so outright.
    pub fn finish(self, cut: bool) -> Result<Statement, Lack> {
        let lack = |lack| Err(if cut { Lack::Unfinished } else { lack });
        let Some(held) = self.held else { return lack(self.lack.unwrap_or_default()) };
        let is_outright = held.rule >= ReadingRule::Label
            || held.rule >= ReadingRule::Conclusion
                && held.is_last
                && !(self.is_step || self.moved_on || self.plans);
        let is_weak = held.rule < ReadingRule::Topic;
        match self.lack {
            Some(why) => lack(why),
            None if self.doubts && (cut || self.plans) => Err(Lack::Unfinished),
            None if cut && !is_outright || self.plans && is_weak => Err(Lack::Unfinished),
            None if held.counts_other && held.rule <= ReadingRule::Topic => Err(Lack::Digresses),
            None => Ok(held),
        }
    }
}

fn is_near(new: &Statement, held: &Statement) -> bool {
    let float = |it: &Statement| it.mention.number()?.as_share().exact.float();
    float(new).zip(float(held)).is_some_and(|(a, b)| (a - b).abs() <= b.abs() / 4.0)
}
