//! Both models in one set of variables: the reference's, and after them the candidate's helpers.

use super::Options;
use super::lp::{Lp, Row, Stated, Sum, System, commonest, same};
use super::matching::Link;
use super::project::Projection;

pub struct Side<'a> {
    pub lp: &'a Lp,
    /// Each of the model's variables in the common ones.
    pub own: Vec<Sum>,
    /// Which common variables the model takes to be integers.
    pub integer: Vec<bool>,
    /// Which common variables only this model has. It accepts a plan if any values of them fit.
    pub helper: Vec<bool>,
    /// For a helper that resembles one of the other model's, the value that that one suggests.
    pub hints: Vec<Option<Sum>>,
    /// The helpers that no equation defines.
    pub undefined: Vec<usize>,
    /// With as few helpers as can be. A variable that either model takes to be an integer is one.
    pub system: System,
    pub cost: Sum,
}

impl Side<'_> {
    pub fn has_helper(&self, sum: &Sum) -> bool {
        sum.variables().any(|variable| self.helper[variable])
    }

    /// The model's rows with all its helpers, and its own idea of what is an integer.
    pub fn whole(&self) -> System {
        let rows = self.lp.system.rows.iter();
        let rows = rows.map(|row| row.substituted(|v| Some(self.own[v].clone()))).collect();
        System { integer: self.integer.clone(), rows }
    }
}

pub struct Frame<'a> {
    pub reference: Side<'a>,
    pub candidate: Side<'a>,
    /// The links by which a variable is common to both models. These make up a plan.
    pub links: Vec<Link>,
}

impl<'a> Frame<'a> {
    /// The `loose` variables of the reference, and their partners, are taken to be helpers.
    pub fn new(models: [&'a Lp; 2], links: &[Link], loose: &[usize], options: Options) -> Self {
        let [ours, theirs] = models;
        let (first, width) = (ours.width(), ours.width() + theirs.width());
        let (hinted, links): (Vec<Link>, Vec<Link>) =
            links.iter().partition(|link| loose.contains(&link.reference));
        let mut own = [0..first, first..width].map(|all| all.map(Sum::of).collect::<Vec<_>>());
        let mut helper =
            [true, false].map(|s| (0..width).map(|v| (v < first) == s).collect::<Vec<_>>());
        let mut integer =
            [0, 1].map(|_| [&ours.system.integer[..], &theirs.system.integer].concat());
        let inverse = |l: &Link| Sum::new([(l.reference, 1.0)], -l.offset).times(1.0 / l.scale);
        for link in &links {
            own[1][link.candidate] = inverse(link);
            (helper[0][link.reference], helper[1][first + link.candidate]) = (false, false);
            integer[1][link.reference] = theirs.system.integer[link.candidate];
            if options.free_integrality {
                integer[0][link.reference] = integer[1][link.reference];
            }
        }
        let either: Vec<bool> = integer[0].iter().zip(&integer[1]).map(|(a, b)| a | b).collect();
        let mut hints = [0, 1].map(|_| vec![None; width]);
        for link in &hinted {
            let partner = first + link.candidate;
            let forward = Sum::new([(partner, link.scale)], link.offset);
            for (side, variable, hint) in
                [(0, link.reference, forward), (1, partner, inverse(link))]
            {
                hints[side][variable] =
                    Some(hint).filter(|h| !either[variable] || h.is_integral(&either));
            }
        }
        let [reference, candidate] = [0, 1].map(|side| {
            let (lp, own) = (models[side], std::mem::take(&mut own[side]));
            let common = |v: usize| Some(own[v].clone());
            let rows: Vec<Row> = lp.system.rows.iter().map(|row| row.substituted(common)).collect();
            let mut projection = Projection::of(&either, &rows, &lp.cost.substituted(common));
            let (hinted, others): (Vec<usize>, Vec<usize>) =
                (0..width).filter(|&v| helper[side][v]).partition(|&v| hints[side][v].is_some());
            let others = projection.substitute(others);
            projection.eliminate(&others);
            let undefined = [hinted, others].concat();
            let (rows, cost) = projection.finish();
            Side {
                lp,
                own,
                integer: std::mem::take(&mut integer[side]),
                helper: std::mem::take(&mut helper[side]),
                hints: std::mem::take(&mut hints[side]),
                undefined,
                system: System { integer: either.clone(), rows },
                cost,
            }
        });
        Self { reference, candidate, links }
    }

    /// What most of the candidate's costs must be multiplied by to be the reference's.
    pub fn factor(&self) -> f64 {
        let (ours, theirs) = (&self.reference, &self.candidate);
        // Helpers that were replaced have left their costs on other variables.
        let is_plain = !ours.has_helper(&ours.cost) && !theirs.has_helper(&theirs.cost);
        let ratios = self.links.iter().map(|link| match is_plain {
            true => ours.cost.coefficient(link.reference) / theirs.cost.coefficient(link.reference),
            false => {
                let theirs = theirs.lp.cost.coefficient(link.candidate) / link.scale;
                ours.lp.cost.coefficient(link.reference) / theirs
            }
        });
        let votes: Vec<_> = ratios.filter(|r| r.is_normal()).map(|ratio| (ratio, 1.0)).collect();
        let factor = commonest(&votes).filter(|vote| 2.0 * vote.1 > votes.len() as f64);
        factor.map_or(1.0, |(f, _)| if same(f.abs(), 1.0) { f.signum() } else { f })
    }

    /// The common variables that only one of the models takes to be integers.
    pub fn half_integers(&self) -> impl Iterator<Item = usize> {
        let differs = |&v: &usize| self.reference.integer[v] != self.candidate.integer[v];
        self.links.iter().map(|link| link.reference).filter(differs)
    }

    /// The reference's helpers that take part in it, and that no equation defines.
    pub fn unmatched(&self) -> Vec<usize> {
        let live = self.reference.lp.live();
        self.reference.undefined.iter().copied().filter(|v| live.binary_search(v).is_ok()).collect()
    }

    /// How many rows, costs and variables are not the same in both.
    pub fn misfit(&self) -> usize {
        let (ours, theirs) = (&self.reference, &self.candidate);
        let rows = [(ours, theirs), (theirs, ours)].map(|(a, b)| {
            let mut doubts = Stated::by(&a.system).doubts(&b.system.rows);
            doubts.dedup_by(|a, b| std::ptr::eq(a.0, b.0));
            doubts.len()
        });
        let costs = ours.cost.plus(-self.factor(), &theirs.cost).terms.len();
        rows[0] + rows[1] + 2 * costs + self.half_integers().count() + self.unmatched().len()
    }
}
