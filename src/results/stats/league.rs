//! Ranks models, but only on the tasks that they share, and says which differences are beyond noise.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Change, Counts, Rate, SIGNIFICANT, paired_p, pass_at_k};
use crate::base::Fingerprint;

/// One model's samples, by the number of the task and the suite that judged them.
#[derive(Default)]
pub struct OnTasks(BTreeMap<usize, BTreeMap<Fingerprint, Counts>>);

impl OnTasks {
    pub fn on(&mut self, task: usize, suite: Fingerprint) -> &mut Counts {
        self.0.entry(task).or_default().entry(suite).or_default()
    }

    /// Of each task, under whichever suite.
    pub fn counts(&self) -> impl Iterator<Item = Counts> {
        self.0.values().map(|suites| suites.values().copied().sum())
    }

    /// Each task that one suite judged for both, paired as `compare` pairs it.
    fn against(&self, other: &Self) -> Vec<Change> {
        let pair = |(task, suites)| Change::under_one_suite(suites, other.0.get(task)?);
        self.0.iter().filter_map(pair).collect()
    }
}

/// Models that have enough tasks in common to be ranked.
pub struct League {
    /// How many tasks all of them have.
    pub shared: usize,
    /// Some of those were judged under more than one suite.
    pub has_mixed_suites: bool,
    /// The best first.
    pub places: Vec<Place>,
}

pub struct Place {
    /// An index into what was ranked, like those of `beats`.
    pub entrant: usize,
    /// From 1. Equal rates share one, and a model that is alone has none.
    pub rank: Option<usize>,
    /// On the league's shared tasks.
    pub rate: Option<Rate>,
    /// Those that it leads by more than noise, on all the tasks that the two share.
    pub beats: Vec<usize>,
    /// Two places have one of these in common exactly if neither beats the other.
    pub letters: Vec<usize>,
}

impl League {
    /// The widest entrant founds a league. Each other joins the first in which half of the founder's
    /// tasks would still be shared by all, so a model with a few answers cannot shrink a ranking.
    pub fn all(entrants: &[&OnTasks]) -> Vec<Self> {
        let mut widest_first: Vec<usize> = (0..entrants.len()).collect();
        widest_first.sort_by_key(|&at| Reverse(entrants[at].0.len()));
        let mut leagues: Vec<(Vec<usize>, Vec<usize>)> = Vec::new();
        for at in widest_first {
            let has = |task: &usize| entrants[at].0.contains_key(task);
            let fits = |(members, shared): &&mut (Vec<usize>, Vec<usize>)| {
                let left = shared.iter().filter(|task| has(task)).count();
                left > 0 && 2 * left >= entrants[members[0]].0.len()
            };
            match leagues.iter_mut().find(fits) {
                Some((members, shared)) => {
                    members.push(at);
                    shared.retain(has);
                }
                None => leagues.push((vec![at], entrants[at].0.keys().copied().collect())),
            }
        }
        leagues.iter().map(|(members, shared)| Self::rank(entrants, members, shared)).collect()
    }

    fn rank(entrants: &[&OnTasks], members: &[usize], shared: &[usize]) -> Self {
        let place = |&entrant: &usize| {
            let counts =
                shared.iter().map(|task| entrants[entrant].0[task].values().copied().sum());
            let rate = pass_at_k(counts, 1);
            Place { entrant, rank: None, rate, beats: Vec::new(), letters: Vec::new() }
        };
        let mut places: Vec<Place> = members.iter().map(place).collect();
        // Rounded, so that the order of a sum decides no rank.
        let score = |place: &Place| place.rate.map(|rate| (rate.value * 1e9).round() as u64);
        places.sort_by_key(|place| (Reverse(score(place)), place.entrant));
        let mut differing = Vec::new();
        for at in 0..places.len() {
            let ahead = places.partition_point(|other| score(other) > score(&places[at]));
            places[at].rank = (places.len() > 1).then_some(ahead + 1);
            for above in 0..at {
                let changes = entrants[places[at].entrant].against(entrants[places[above].entrant]);
                if paired_p(&changes) < SIGNIFICANT {
                    let lead: f64 = changes.iter().map(|change| change.difference()).sum();
                    let (winner, loser) = if lead > 0.0 { (above, at) } else { (at, above) };
                    let loser = places[loser].entrant;
                    places[winner].beats.push(loser);
                    differing.push((above, at));
                }
            }
        }
        for (letter, alike) in alike(places.len(), &differing).into_iter().enumerate() {
            alike.into_iter().for_each(|at| places[at].letters.push(letter));
        }
        let has_mixed_suites = shared.iter().any(|task| {
            let mut suites = members.iter().flat_map(|&at| entrants[at].0[task].keys());
            suites.next().is_some_and(|one| suites.any(|other| other != one))
        });
        Self { shared: shared.len(), has_mixed_suites, places }
    }
}

/// Sets in which no two differ, such that any two that do not differ are together in one: a compact
/// letter display. Each set is grown from a pair that no earlier set holds.
fn alike(count: usize, differing: &[(usize, usize)]) -> Vec<BTreeSet<usize>> {
    let differing: BTreeSet<_> = differing.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).collect();
    let mut sets: Vec<BTreeSet<usize>> = Vec::new();
    for (a, b) in (0..count).flat_map(|a| (a..count).map(move |b| (a, b))) {
        if differing.contains(&(a, b)) || sets.iter().any(|it| it.contains(&a) && it.contains(&b)) {
            continue;
        }
        let mut set = BTreeSet::from([a, b]);
        for other in 0..count {
            if set.iter().all(|&member| !differing.contains(&(member, other))) {
                set.insert(other);
            }
        }
        sets.push(set);
    }
    sets
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;
    use crate::base::Rng;

    fn entrant(tried: Range<usize>, passed: Range<usize>) -> OnTasks {
        let mut all = OnTasks::default();
        for task in tried {
            *all.on(task, Fingerprint::default()) = Counts::new(passed.contains(&task).into(), 1);
        }
        all
    }

    #[test]
    fn ranks_rest_on_shared_tasks_and_strangers_are_not_ranked() {
        // The second has the better rate only because it skipped the hard tasks.
        let all = [entrant(0..40, 0..24), entrant(0..24, 0..16), entrant(50..53, 50..53)];
        let leagues = League::all(&all.each_ref());
        let gist = |place: &Place| (place.entrant, place.rank, place.beats.clone());
        let gists: Vec<Vec<_>> =
            leagues.iter().map(|it| it.places.iter().map(gist).collect()).collect();
        assert_eq!(
            gists,
            [vec![(0, Some(1), vec![1]), (1, Some(2), vec![])], vec![(2, None, vec![])]]
        );
        assert_eq!(leagues[0].shared, 24);
    }

    #[test]
    fn two_share_a_letter_exactly_if_they_do_not_differ() {
        let mut rng = Rng::new(1);
        let pairs = || (0..7).flat_map(|a| (a + 1..7).map(move |b| (a, b)));
        for _ in 0..100 {
            let differing: Vec<_> = pairs().filter(|_| rng.below(2) == 0).collect();
            let sets = alike(7, &differing);
            for (a, b) in pairs() {
                let share = sets.iter().any(|set| set.contains(&a) && set.contains(&b));
                assert_eq!(share, !differing.contains(&(a, b)));
            }
        }
    }
}
