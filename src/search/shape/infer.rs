//! Finds the simplest layout that reads every example.
//!
//! All examples are read side by side, a line or a loop at a time. A loop's body is guessed from its
//! first round, and stands if it reads the others.

use std::collections::{BTreeMap, HashMap};

use super::layout::{Count, END, Loop, NO_NUMBER, Node, Reader, Term, as_integer};

/// What each part of a layout costs. The cheapest layout is taken.
const FIELD: u32 = 2;
const LOOP: u32 = 2;
const UNCOUNTED: u32 = 14;
/// A layout that costs more only spells the examples out.
const DEAREST: u32 = 90;
/// The most guesses that are followed up at one step.
const WIDTH: usize = 24;

#[derive(Clone)]
struct Cursor<'a> {
    tokens: &'a [&'a str],
    at: usize,
    scope: Vec<i128>,
}

/// Some nodes, and where they leave each example.
#[derive(Clone)]
struct Guess<'a> {
    nodes: Vec<Node>,
    cost: u32,
    cursors: Vec<Cursor<'a>>,
}

impl<'a> Cursor<'a> {
    fn line(&self) -> &'a [&'a str] {
        let rest = self.tokens.get(self.at..).unwrap_or_default();
        rest.split(|token| *token == END).next().unwrap_or_default()
    }

    fn is_done(&self) -> bool {
        self.at >= self.tokens.len()
    }

    fn after(&self, nodes: &[Node]) -> Option<Self> {
        let reader = Reader { tokens: self.tokens, at: self.at, measure: &as_integer };
        let mut walk = reader.walk(self.scope.clone());
        walk.through(nodes)?;
        Some(Self { tokens: self.tokens, at: walk.hand.at, scope: walk.numbers })
    }
}

impl<'a> Guess<'a> {
    fn at(cursors: Vec<Cursor<'a>>) -> Self {
        Self { nodes: Vec::new(), cost: 0, cursors }
    }

    fn then(&self, nodes: &[Node], cost: u32) -> Option<Self> {
        let cursors = self.cursors.iter().map(|it| it.after(nodes)).collect::<Option<_>>()?;
        Some(Self { nodes: [&self.nodes, nodes].concat(), cost: self.cost + cost, cursors })
    }

    fn places(&self) -> Vec<usize> {
        self.cursors.iter().map(|cursor| cursor.at).collect()
    }

    fn slots(&self) -> usize {
        self.cursors.first().map_or(0, |cursor| cursor.scope.len())
    }

    /// The formulas that may count something here.
    fn terms(&self) -> Vec<(Term, u32)> {
        let may_count = |slot: &usize| {
            self.cursors.iter().all(|it| (0..=it.tokens.len() as i128).contains(&it.scope[*slot]))
        };
        let mut slots: Vec<usize> = (0..self.slots()).filter(may_count).collect();
        if slots.len() > 7 {
            slots.drain(3..slots.len() - 4);
        }
        Term::all(&slots)
    }

    /// With one more line. The slots below `outer` belong to no round of the loop that it is in.
    fn lines(&self, outer: usize) -> Vec<Self> {
        let width = self.cursors.iter().map(|it| it.line().len()).min().unwrap_or(0);
        let fields = |count: usize| vec![Node::Field(0); count];
        let list = |count: Count| Node::Loop(Loop { id: 0, count, body: fields(1) });
        let mut all = Vec::new();
        if width <= 10 {
            let nodes = [fields(width), vec![Node::End]].concat();
            all.extend(self.then(&nodes, 1 + FIELD * width as u32));
        }
        // A word after numbers is none of their list.
        let has_tail = |it: &Cursor<'_>| matches!(it.line(), [.., a, z] if a.parse::<f64>().is_ok() && z.parse::<f64>().is_err());
        let tail = usize::from(width > 2 && self.cursors.iter().all(has_tail));
        for head in 0..=width.min(4) {
            let Some(head) = self.then(&fields(head), 1 + FIELD * head as u32) else { break };
            let fixed = (head.slots() == self.slots() && width > 6).then_some(width as i128);
            let multiples =
                (4..=10).filter_map(|times| Some(Term::Times(head.slots().checked_sub(1)?, times)));
            let rare = fixed.map(Term::Fixed).into_iter().chain(multiples.filter(|_| width > 3));
            for (term, cost) in head.terms().into_iter().chain(rare.map(|term| (term, 8))) {
                let fits =
                    |it: &Cursor<'_>| term.of(&it.scope) + tail as i128 == it.line().len() as i128;
                if !head.cursors.iter().all(fits) {
                    continue;
                }
                // Short lines of one width are far more often records than lists, unless they are
                // counted by what has just been read.
                let is_short = self.cursors.iter().all(|it| it.line().len() == width)
                    && width <= if head.slots() == self.slots() { 4 } else { 10 };
                let newest = term.slots().into_iter().max().unwrap_or(0);
                let is_own = cost <= 2
                    && (newest > outer || outer == 0)
                    && (head.slots() == self.slots() || outer > 0 && newest + 1 == head.slots());
                let is_possible =
                    head.slots() <= self.slots() + 1 && (cost <= 5 || outer > 0 && newest == outer);
                if !is_short || is_own || is_possible {
                    let cost = cost + LOOP + 1 + if is_short && !is_own { 8 } else { 0 };
                    let nodes = [vec![list(Count::Of(term))], fields(tail), vec![Node::End]];
                    all.extend(head.then(&nodes.concat(), cost));
                }
            }
        }
        all.extend(self.then(&[list(Count::Until(vec![END.into()]))], UNCOUNTED));
        let last = self.cursors.first().and_then(|it| it.line().last());
        if let Some(last) = last.filter(|last| is_terminator(&[last])) {
            let ends = |it: &Cursor<'_>| it.line().last() == Some(last);
            let until = Count::Until(vec![(*last).into(), END.into()]);
            all.extend(
                self.then(&[list(until)], UNCOUNTED - 1).filter(|_| self.cursors.iter().all(ends)),
            );
        }
        all
    }

    /// With one more loop over lines, inside `depth` others.
    fn loops(&self, depth: usize) -> Vec<Self> {
        let terms = self.terms().into_iter().filter(|(term, cost)| {
            let counts = || self.cursors.iter().map(|it| term.of(&it.scope));
            let takes_all = |it: &Cursor<'_>| term.of(&it.scope) == alike_lines(it) as i128;
            let is_likely = *cost <= 2 || self.cursors.iter().all(takes_all);
            counts().all(|n| n >= 0)
                && counts().any(|n| n > i128::from(depth == 0 && *cost > 0))
                && is_likely
        });
        let mut counts: Vec<_> = terms.map(|(term, cost)| (Count::Of(term), cost)).collect();
        if depth == 0 {
            counts.push((Count::Until(Vec::new()), UNCOUNTED));
            counts.extend(self.terminator().map(|line| (Count::Until(line), 3)));
        }
        let alike = self.cursors.iter().map(alike_lines).min().filter(|&lines| lines > 3);
        // The first of them may be a number that says how long the others are.
        let is_headed = |it: &Cursor<'_>| {
            it.line().len() == 1
                && it
                    .tokens
                    .get(it.at + 2)
                    .is_some_and(|next| it.line()[0].parse() == Ok(next.len()))
        };
        let alike = alike.filter(|_| !self.cursors.iter().all(is_headed));
        counts.extend(alike.map(|lines| (Count::Of(Term::Fixed(lines as i128)), 7)));
        let mut all = Vec::new();
        // Most counts enter the loop in the same examples, and so share their bodies.
        let mut known = HashMap::new();
        for (count, cost) in counts {
            let enters = |it: &Cursor<'_>| match &count {
                Count::Of(term) => term.of(&it.scope) > 0,
                Count::Until(until) => it.at + until.len() < it.tokens.len(),
            };
            let entering: Vec<bool> = self.cursors.iter().map(enters).collect();
            let is_counted = matches!(count, Count::Of(_));
            // Only the first line counts whole tests.
            let is_first =
                self.nodes.iter().filter(|node| !matches!(node, Node::Field(_))).count() <= 1;
            let longest = match cost > 0 && is_counted {
                true => 1,
                false if depth == 0 && is_first => 6,
                false => 2,
            };
            let bodies = known
                .entry((entering.clone(), is_counted, longest))
                .or_insert_with(|| self.bodies(&entering, is_counted, depth, longest));
            let closed = bodies.iter().filter_map(|(body, inside): &(Vec<Node>, u32)| {
                let node = Node::Loop(Loop { id: 0, count: count.clone(), body: body.clone() });
                self.then(&[node], LOOP + cost + inside)
            });
            all.extend(closed.take(6));
        }
        all
    }

    /// What the first round of a loop may be, cheapest first.
    fn bodies(
        &self,
        entering: &[bool],
        is_counted: bool,
        depth: usize,
        longest: usize,
    ) -> Vec<(Vec<Node>, u32)> {
        let inside = self.cursors.iter().zip(entering).filter(|(_, enters)| **enters);
        let inside = inside.map(|(cursor, _)| {
            let own = if is_counted { &[1][..] } else { &[NO_NUMBER, 1] };
            Cursor { scope: [&cursor.scope, own].concat(), ..*cursor }
        });
        let mut level = vec![Self::at(inside.collect())];
        level.retain(|start| !start.cursors.is_empty());
        let mut all = Vec::new();
        for step in 0..longest {
            let next = level.iter().flat_map(|guess| {
                let loops = (depth == 0 && step > 0 && longest > 2).then(|| guess.loops(1));
                guess.lines(self.slots()).into_iter().chain(loops.into_iter().flatten())
            });
            level = next.filter(|guess| guess.cost < DEAREST).collect();
            level.sort_by_key(|guess| guess.cost);
            // Many ways to read the same lines must not crowd out the reading of more lines.
            let mut ways = HashMap::<_, u8>::new();
            level.retain(|guess| {
                *ways.entry(guess.places()).and_modify(|it| *it = it.saturating_add(1)).or_default()
                    < 6
            });
            level.truncate(WIDTH);
            all.extend(level.iter().map(|guess| (guess.nodes.clone(), guess.cost)));
        }
        all.sort_by_key(|(_, cost)| *cost);
        all
    }

    /// The last line of every example, if it is one such as `0 0`.
    fn terminator(&self) -> Option<Vec<String>> {
        let last = |it: &Cursor<'a>| it.tokens.rsplit(|token| *token == END).nth(1);
        let line = last(self.cursors.first()?).filter(|line| is_terminator(line))?;
        let is_shared = self.cursors.iter().all(|it| last(it) == Some(line));
        is_shared.then(|| line.iter().chain([&END]).map(|&token| token.into()).collect())
    }
}

fn is_terminator(line: &[&str]) -> bool {
    let is_mark = |token: &&str| {
        ["0", "-1", "#", "*", ".", "end", "stop", "quit"].contains(&token.to_lowercase().as_str())
    };
    !line.is_empty() && line.iter().all(is_mark)
}

/// How many lines from here on have as many tokens as this one.
fn alike_lines(cursor: &Cursor<'_>) -> usize {
    let rest = cursor.tokens.get(cursor.at..).unwrap_or_default();
    let width = cursor.line().len();
    rest.split_inclusive(|token| *token == END).take_while(|line| line.len() == width + 1).count()
}

fn cheapest(examples: &[&[&str]]) -> Option<Vec<Node>> {
    let start = examples.iter().map(|tokens| Cursor { tokens, at: 0, scope: Vec::new() });
    let mut open = BTreeMap::from([((0, 0), Guess::at(start.collect()))]);
    let (mut visits, mut made) = (HashMap::<Vec<usize>, u8>::new(), 0);
    for _ in 0..20 * WIDTH {
        let guess = loop {
            let (_, guess) = open.pop_first()?;
            if guess.cursors.iter().all(Cursor::is_done) {
                match branched(guess.nodes, examples) {
                    Some(nodes) => return Some(nodes),
                    None => continue,
                }
            }
            let seen = visits.entry(guess.places()).or_default();
            if *seen < 2 {
                *seen += 1;
                break guess;
            }
        };
        for next in guess.lines(0).into_iter().chain(guess.loops(0)) {
            made += 1;
            open.extend((next.cost < DEAREST).then_some(((next.cost, made), next)));
        }
    }
    None
}

/// The layout, and how many ids it uses. `examples` are in order of size.
pub fn layout(examples: &[Vec<&str>]) -> Option<(Vec<Node>, usize)> {
    // A few small ones do, and then any that prove the guess wrong.
    let small = examples.iter().take_while(|tokens| tokens.len() < 600).count().max(1);
    let sample = examples.get(..small)?.iter().rev().step_by(small.div_ceil(8));
    let mut sample: Vec<&[&str]> = sample.map(Vec::as_slice).collect();
    for _ in 0..8 {
        let mut nodes = cheapest(&sample)?;
        let mut ids = 1;
        number(&mut nodes, &mut ids);
        match examples.iter().find(|it| Reader::read(&nodes, it, &as_integer).is_none()) {
            Some(unread) => sample.push(unread),
            None => return Some((nodes, ids)),
        }
    }
    None
}

fn branched(mut nodes: Vec<Node>, examples: &[&[&str]]) -> Option<Vec<Node>> {
    number(&mut nodes, &mut 1);
    let sheets = examples.iter().map(|tokens| Reader::read(&nodes, tokens, &as_integer));
    let mut rounds: HashMap<usize, (usize, Vec<Vec<String>>)> = HashMap::new();
    for sheet in sheets.collect::<Option<Vec<_>>>()? {
        for run in &sheet.runs {
            let (slots, lines) = rounds.entry(run.id).or_default();
            *slots = run.scope.len() + 1;
            lines.extend(run.rounds.iter().map(|round| {
                let texts = sheet.cells[round.clone()].iter().map(|cell| cell.text.to_string());
                texts.filter(|text| !text.is_empty()).collect()
            }));
        }
    }
    branch(&mut nodes, &rounds).map(|()| nodes)
}

fn number(nodes: &mut [Node], next: &mut usize) {
    for node in nodes {
        if let Node::Field(id) | Node::Loop(Loop { id, .. }) = node {
            (*id, *next) = (*next, *next + 1);
        }
        match node {
            Node::Loop(it) => number(&mut it.body, next),
            Node::Choice(arms) => arms.iter_mut().for_each(|(_, rest)| number(rest, next)),
            _ => {}
        }
    }
}

/// Tells apart the kinds of line in each loop. `None` if a loop has lines of numbers whose lengths
/// nothing explains: its structure has then been missed.
fn branch(nodes: &mut [Node], rounds: &HashMap<usize, (usize, Vec<Vec<String>>)>) -> Option<()> {
    for node in nodes {
        let Node::Loop(Loop { id, body, .. }) = node else { continue };
        let Some((slots, lines)) = rounds.get(id) else { continue };
        let is_line =
            |line: &Vec<String>| line.iter().position(|it| it == END) == Some(line.len() - 1);
        let is_free = |node: &Node| matches!(node, Node::Loop(Loop { count: Count::Until(until), .. }) if until.len() == 1);
        let has_free = body.iter().any(is_free);
        let is_plain = body.iter().all(|node| matches!(node, Node::Field(_) | Node::End));
        let may_branch = (has_free || is_plain && body.len() > 2) && lines.iter().all(is_line);
        if let Some(arms) = may_branch.then(|| arms(lines, *slots, has_free)).flatten() {
            *body = vec![Node::Choice(arms)];
            continue;
        }
        let are_numbers = |id: &usize| {
            rounds
                .get(id)
                .is_some_and(|(_, all)| all.iter().flatten().any(|it| it.parse::<f64>().is_ok()))
        };
        if body
            .iter()
            .any(|node| is_free(node) && matches!(node, Node::Loop(it) if are_numbers(&it.id)))
        {
            return None;
        }
        branch(body, rounds)?;
    }
    Some(())
}

fn arms(lines: &[Vec<String>], slots: usize, is_ragged: bool) -> Option<Vec<(String, Vec<Node>)>> {
    let lines: Vec<Vec<&str>> =
        lines.iter().map(|line| line.iter().map(String::as_str).collect()).collect();
    let mut kinds: BTreeMap<&str, Vec<Cursor<'_>>> = BTreeMap::new();
    for tokens in &lines {
        let cursor = Cursor { tokens, at: 1, scope: vec![NO_NUMBER; slots] };
        kinds.entry(tokens[0]).or_default().push(cursor);
    }
    // Where lines are alike in form, it takes many to show that their first tokens are tags.
    let are_tags =
        kinds.keys().all(|tag| tag.parse().map_or(*tag != END, |n: i64| (0..9).contains(&n)))
            && if is_ragged {
                kinds.len() <= 8
            } else {
                kinds.len() <= 3 && lines.len() >= kinds.len() * (kinds.len() + 1)
            };
    if !are_tags || kinds.len() < 2 {
        return None;
    }
    let arm = |(tag, cursors): (&str, Vec<Cursor<'_>>)| {
        // A list needs more lines to speak for it than a few fields do.
        let is_list = |it: &Guess<'_>| it.nodes.iter().any(|node| matches!(node, Node::Loop(_)));
        let lines = Guess::at(cursors).lines(0).into_iter().filter(|it| it.cost < UNCOUNTED - 1);
        Some((tag.to_owned(), lines.min_by_key(|it| (is_list(it), it.cost))?.nodes))
    };
    kinds.into_iter().map(arm).collect()
}
