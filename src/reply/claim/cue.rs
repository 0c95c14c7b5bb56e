//! The words and phrases that say how a value is meant. Every other word is subject matter.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::reply::value::token::{Peek, Token};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Cues: u64 {
        /// On the closed list: it cannot turn a value into anything but the speaker's answer.
        const PLAIN = 1;
        /// Says nothing of the subject, but is not on the closed list.
        const SMALL = 1 << 1;
        /// Cannot end a sentence.
        const DANGLES = 1 << 2;
        const PREPOSITION = 1 << 3;
        /// Leads to a value: `is`, `gives`.
        const LINK = 1 << 4;
        const AUXILIARY = 1 << 5;
        const PRONOUN = 1 << 6;
        const NOT = 1 << 7;
        /// Opens a clause.
        const JOINT = 1 << 8;
        const CONTRAST = 1 << 9;
        const REASON = 1 << 10;
        const IF = 1 << 11;
        const CONCLUDE = 1 << 12;
        const TOTAL = 1 << 13;
        /// The rest of the sentence is beside the point.
        const ASIDE = 1 << 14;
        /// Tells what others think, or what the speaker once did.
        const REPORT = 1 << 15;
        /// Speaks of the reply's own working, or of what it was given to work from.
        const EVIDENCE = 1 << 16;
        const MAYBE = 1 << 17;
        const OR = 1 << 18;
        const ABOUT = 1 << 19;
        const AT_LEAST = 1 << 20;
        const AT_MOST = 1 << 21;
        /// A limit that the value itself is outside of.
        const BEYOND = 1 << 22;
        /// Reopens what was said.
        const DOUBT = 1 << 23;
        const RETRACT = 1 << 24;
        /// Calls a value wrong.
        const REJECT = 1 << 25;
        const REFUSE = 1 << 26;
        /// Announces more work.
        const PLAN = 1 << 27;
        /// The number after it is a name: `step 2`.
        const NAMING = 1 << 28;
        /// A noun for what is asked: `count`, `result`.
        const MEASURE = 1 << 29;
        const LEAST = 1 << 30;
        const MOST = 1 << 31;
        const YES = 1 << 32;
        const NO = 1 << 33;
        /// Sets the present against what was.
        const NOW = 1 << 34;
        /// A cue that is subject matter here, since the question or the answer has it.
        const MUTED = 1 << 35;

        const EXTREME = Self::LEAST.bits() | Self::MOST.bits();
        const LIMIT = Self::AT_LEAST.bits() | Self::AT_MOST.bits() | Self::BEYOND.bits();
        /// What puts a value in doubt, or takes it back.
        const WARY = Self::MAYBE.bits() | Self::DOUBT.bits() | Self::RETRACT.bits()
            | Self::REJECT.bits() | Self::REFUSE.bits() | Self::REPORT.bits();
        /// What keeps a word of the question from being plain.
        const LOADED = Self::WARY.bits() | Self::NOT.bits() | Self::IF.bits() | Self::OR.bits()
            | Self::LIMIT.bits() | Self::ASIDE.bits() | Self::CONTRAST.bits() | Self::NO.bits()
            | Self::MUTED.bits();
    }
}

/// Spaces part the entries, and underscores the words of a phrase. The longest phrase wins.
const LEXICON: &[(&[Cues], &str)] = &[
    (
        &[Cues::PLAIN],
        "the a an it this that there here we i is are was were be has have will should_be must_be of \
         in on at to for by and so thus therefore hence consequently finally final correct \
         right exact exactly precisely simply indeed just answer ans result value solution \
         number count total sum option choice letter equals equal equal_to gives get makes \
         comes_to altogether in_all overall my_answer my_final our_answer our_final i_think \
         i_believe i_choose conclude in_conclusion called named known as to_the_question \
         to_this_question to_the_problem required in_the_required_format output verdict short best sure certainly \
         of_course to_your_question i_hope_this_helps i_hope_it_is_correct hope_this_helps \
         let_me_know_if_you_have_any_other_questions \
         is_there_anything_else_i_can_help_you_with_? la el es respuesta correcta é resposta \
         correta alternativa letra logo portanto réponse est donc die antwort ist lautet ответ \
         Ответ 答_案 正_确 是 为 选 故 所_以 因_此 答 个 元 答_え 正_解 は で_す 個 円 정_답 답 은 입_니_다 개",
    ),
    (
        &[Cues::SMALL],
        "am you me us he she him her them these those here all any some such own same only really \
         clearly probably likely most_likely believe think guess say know see also too very then \
         now still again already always well ok okay great real actual true different distinct \
         unique possible needed go choose pick select what how many much who up out down both \
         fact left remaining found each every more other please way explanation no_problem \
         no_doubt not_hard not_only not_sure not_completely_sure",
    ),
    (&[Cues::DANGLES], "a an the my our your his its their and or than"),
    (
        &[Cues::DANGLES, Cues::PREPOSITION],
        "of in on at to for from with by into per without through among",
    ),
    (&[Cues::PRONOUN], "it this that they i we you he she there these those"),
    (
        &[Cues::LINK, Cues::DANGLES],
        "is are was were be been would_be should_be must_be can_be equals equal equal_to gives \
         give get makes making leaves leaving has have had needs need takes requires find",
    ),
    (
        &[Cues::AUXILIARY],
        "is are was were has have had do does did can could will would should must can_be \
         would_be",
    ),
    (
        &[Cues::NOT],
        "not never neither nor no rather_than as_opposed_to instead_of anything_but far_from hardly \
         other_than unlikely except different_from doubt nicht kein pas não nao не Не 不 非 没 \
         で_は_あ_り_ま_せ_ん で_は_な_い 아_니 아_닙",
    ),
    (&[Cues::OR], "or ou oder или 或 ま_た_は 또_는"),
    (&[Cues::JOINT, Cues::DANGLES], "and which while whereas where i_._e"),
    (&[Cues::JOINT, Cues::CONTRAST, Cues::DANGLES], "but however yet"),
    (&[Cues::CONTRAST], "instead in_fact really actually"),
    (
        &[Cues::JOINT, Cues::REASON, Cues::DANGLES],
        "because since although though when after given based_on",
    ),
    (&[Cues::JOINT, Cues::IF, Cues::DANGLES], "if unless whether suppose assume assuming"),
    (&[Cues::IF], "otherwise imagine pretend"),
    (
        &[Cues::JOINT, Cues::CONCLUDE, Cues::DANGLES],
        "so thus therefore hence consequently in_conclusion that_means which_means conclude 所_以 \
         因_此 故",
    ),
    (&[Cues::NOW], "now today currently"),
    (&[Cues::TOTAL], "total altogether in_all"),
    (
        &[Cues::ASIDE],
        "for_comparison for_example e_._g let_me_know confidence source_: note_: so_far check_:",
    ),
    (
        &[Cues::REPORT],
        "often commonly sometimes people_think might_expect tempting naive at_first initially \
         first_guess earlier previously i_first i_thought was_about_to say_that says said claim \
         claims claimed thinks believes told according_to supposedly allegedly some_say \
         your_answer first_answer answer_was",
    ),
    (
        &[Cues::EVIDENCE],
        "image picture figure graph chart plot table diagram text data information calculation \
         calculations formula analysis options choices above provided here now all answers \
         closest nearest rounding solving putting within box explanation detailed summary \
         combining equation expression simplified form approximate calculated conclusion \
         satisfies counting comparing considering simplifying substituting reasoning process",
    ),
    (
        &[Cues::MAYBE],
        "maybe perhaps possibly might may could alternatively alternative either possibility \
         candidate candidates guesses",
    ),
    (&[Cues::ABOUT], "about approximately approx roughly around nearly almost close_to ≈"),
    (&[Cues::AT_LEAST], "at_least ≥ or_more"),
    (&[Cues::AT_MOST], "at_most no_more_than up_to ≤ or_fewer or_less within"),
    (
        &[Cues::BEYOND],
        "more_than greater_than larger_than higher_than over above exceeds > less_than fewer_than \
         smaller_than lower_than under below <",
    ),
    (
        &[Cues::DOUBT],
        "wait hold_on hmm actually on_second_thought on_closer_inspection sorry edit update",
    ),
    (
        &[Cues::RETRACT],
        "correction scratch_that never_mind oops my_mistake i_was_wrong i_made_a_mistake i_missed \
         i_mean i_meant or_rather no_wait take_that_back retract ignore kidding joking \
         change_my_answer start_over",
    ),
    (
        &[Cues::REJECT],
        "wrong incorrect mistake mistaken myth not_right not_correct not_be_right not_true \
         not_the_answer too_high too_low ruled_out rule_out eliminate overcounts extraneous \
         disagree ✗ falsch faux incorrecta incorreta errada 错_误",
    ),
    (
        &[Cues::REFUSE],
        "not_know no_idea not_determine not_be_determined not_tell not_say not_answer not_help \
         not_calculate not_provide not_decide not_remember not_confirm unable not_able \
         not_enough_information more_information depends unknown unclear hard_to_say \
         impossible_to_determine not_sure_which may_or_may_not yes_and_no yes_or_no \
         not_sure_whether not_sure_if n_/_a not_finish timed_out",
    ),
    (&[Cues::PLAN], "let_me let_us we_need_to i_need_to next"),
    (
        &[Cues::NAMING],
        "step case part figure table equation rule method option question problem row column # \
         line error",
    ),
    (
        &[Cues::MEASURE],
        "number count result value solution amount answer output probability fraction percentage",
    ),
    (&[Cues::MEASURE, Cues::LEAST], "minimum min fewest least smallest lowest shortest"),
    (&[Cues::MEASURE, Cues::MOST], "maximum max most largest greatest highest longest"),
    (&[Cues::YES], "yes yep yeah true correct absolutely certainly definitely indeed of_course"),
    (&[Cues::NO], "no nope false incorrect never not_think_so i_doubt_it"),
    (&[Cues::NO, Cues::NOT], "not_quite not_at_all not_true not_correct no_way"),
];

/// For each first word: what follows it in each phrase, longest first.
type Phrases = HashMap<&'static str, Vec<(&'static str, Cues)>>;

static PHRASES: LazyLock<Phrases> = LazyLock::new(|| {
    let mut phrases = Phrases::default();
    for &(cues, list) in LEXICON {
        let cues: Cues = cues.iter().copied().collect();
        for phrase in list.split(' ') {
            let (first, rest) = phrase.split_once('_').unwrap_or((phrase, ""));
            let endings = phrases.entry(first).or_default();
            match endings.iter_mut().find(|(other, _)| *other == rest) {
                Some((_, known)) => *known |= cues,
                None => endings.push((rest, cues)),
            }
            endings.sort_by_key(|(rest, _)| std::cmp::Reverse(rest.len()));
        }
    }
    phrases
});

/// Gives every word of a phrase its cues. Only the first word opens a clause or denies.
pub fn tag(tokens: &[Token]) -> Vec<Cues> {
    let mut tags = Vec::with_capacity(tokens.len());
    while let Some(token) = tokens.get(tags.len()) {
        let at = tags.len();
        let length = |rest: &str| {
            let mut words = rest.split_terminator('_').zip(1..);
            words.try_fold(0, |_, (word, ahead)| {
                (tokens.at(at + ahead).text == word).then_some(ahead)
            })
        };
        let endings = PHRASES.get(token.text).map_or(&[][..], Vec::as_slice);
        let next = tokens.at(at + 1).text;
        let mut likely =
            endings.iter().filter(|(rest, _)| rest.is_empty() || rest.starts_with(next));
        // `It is based on a book` gives no reason.
        let is_verb = token.text == "based"
            && tags.last().is_some_and(|it: &Cues| it.intersects(Cues::AUXILIARY | Cues::NOT));
        let found = likely.find_map(|&(rest, cues)| Some((length(rest)?, cues)));
        let (more, cues) = found.filter(|_| !is_verb).unwrap_or_default();
        tags.push(cues);
        tags.resize(
            tags.len() + more,
            if cues == Cues::NOT { Cues::SMALL } else { cues - Cues::JOINT - Cues::NOT },
        );
    }
    tags
}
