//! Writes a captured model as linear rows, with switches for the conditions that have a short form.

use std::collections::{BTreeMap, HashSet};

use super::lp::{Lp, Row, Sum, System};
use super::solver::{Decided, Solver, Undecided};
use crate::task::model::form::{Constraint, Ends, FAR, Law, Model, Polynomial, Variable};

/// A constraint's end that is this far off stands for none.
const OPEN: f64 = 1e19;

fn opened((low, high): Ends, far: f64) -> Ends {
    (if low <= -far { -f64::INFINITY } else { low }, if high >= far { f64::INFINITY } else { high })
}

pub fn linearise(model: &Model, solver: &Solver) -> Decided<Lp> {
    let mut writer = Writer { system: System::default(), products: BTreeMap::new(), solver };
    for variable in &model.variables {
        writer.system.add_variable(opened((variable.low, variable.high), FAR), variable.integer);
    }
    // The plain rows come first, since the others need the bounds that follow from them.
    let (plain, others): (Vec<_>, Vec<_>) = model.constraints.iter().partition(|constraint| {
        constraint.as_linear().is_some()
            && matches!(&constraint.rule, Law::Within(s) if s.len() == 1)
    });
    for constraint in plain.into_iter().chain(others) {
        let first = writer.system.rows.len();
        writer.constrain(constraint)?;
        writer.system.rows[first..].iter_mut().for_each(|row| row.name = constraint.name.clone());
    }
    let sense = if model.maximise { -1.0 } else { 1.0 };
    let cost = writer.sum(&model.objective)?.times(sense);
    let mut used = HashSet::new();
    let names = model.variables.iter().enumerate().map(|(at, Variable { name, .. })| {
        if name.is_empty() || used.insert(name) { name.clone() } else { format!("{name}#{at}") }
    });
    let names = names.collect();
    Ok(Lp { names, system: writer.system, cost, sense })
}

struct Writer<'a> {
    system: System,
    products: BTreeMap<Vec<usize>, usize>,
    solver: &'a Solver,
}

impl Writer<'_> {
    fn sum(&mut self, polynomial: &Polynomial) -> Decided<Sum> {
        let (mut terms, mut constant) = (Vec::new(), 0.0);
        for (coefficient, variables) in &polynomial.0 {
            match variables.is_empty() {
                true => constant += coefficient,
                false => terms.push((self.product(variables)?, *coefficient)),
            }
        }
        Ok(Sum::new(terms, constant))
    }

    /// A variable that equals the product, of which all factors but one must be 0 or 1.
    fn product(&mut self, factors: &[usize]) -> Decided<usize> {
        if let [only] = factors {
            return Ok(*only);
        }
        if let Some(&known) = self.products.get(factors) {
            return Ok(known);
        }
        let bounds = self.system.bounds();
        let is_switch = |&v: &usize| self.system.integer[v] && bounds[v] == (0.0, 1.0);
        let at = factors.iter().position(is_switch);
        let at = at.ok_or(Undecided::NotLinear("a product of variables that are not binary"))?;
        let rest = self.product(&[&factors[..at], &factors[at + 1..]].concat())?;
        let (on, other) = (Sum::of(factors[at]), Sum::of(rest));
        let high = self.solver.ceiling(&self.system, &other)?.max(0.0);
        let low = -self.solver.ceiling(&self.system, &other.times(-1.0))?.max(0.0);
        let product = self.system.add_variable((low, high), self.system.integer[rest]);
        let (off, gap) = (on.times(-1.0).shifted(1.0), other.plus(-1.0, &Sum::of(product)));
        for (sum, switch) in [(Sum::of(product), on), (gap, off)] {
            let sides = [sum.plus(-high, &switch), sum.plus(-low, &switch).times(-1.0)];
            self.system.rows.extend(sides.map(Row::at_most_zero));
        }
        self.products.insert(factors.to_vec(), product);
        Ok(product)
    }

    fn constrain(&mut self, constraint: &Constraint) -> Decided<()> {
        let sums = constraint.of.iter().map(|operand| self.sum(operand));
        let sums = sums.collect::<Decided<Vec<Sum>>>()?;
        let within = |sum: &Sum, ends: Ends| Row::between(sum, opened(ends, OPEN));
        let halves = |rows: Vec<Row>| rows.iter().flat_map(Row::halves).collect::<Vec<_>>();
        let alternatives: Vec<Vec<Sum>> = match (&constraint.rule, &sums[..]) {
            (Law::Within(spans), [sum]) if spans.len() == 1 => {
                return self.require_when(within(sum, spans[0]), &constraint.when);
            }
            _ if !constraint.when.is_empty() => {
                return Err(Undecided::NotLinear("a condition on a constraint that is not linear"));
            }
            (Law::Within(spans), [sum]) => spans.iter().map(|&s| halves(within(sum, s))).collect(),
            (Law::OneNonzero, _) => {
                let all_but = |kept: usize| {
                    let others = sums.iter().enumerate().filter(|(at, _)| *at != kept);
                    others.flat_map(|(_, sum)| halves(within(sum, (0.0, 0.0)))).collect()
                };
                (0..sums.len()).map(all_but).collect()
            }
            (Law::Max | Law::Min, [result, arguments @ ..]) => {
                let sign = if constraint.rule == Law::Max { 1.0 } else { -1.0 };
                let (result, mut most) = (result.times(sign), f64::NEG_INFINITY);
                let mut reached = Vec::new();
                for argument in arguments.iter().map(|argument| argument.times(sign)) {
                    most = most.max(self.solver.ceiling(&self.system, &argument)?);
                    self.system.rows.push(Row::at_most_zero(argument.plus(-1.0, &result)));
                    reached.push(vec![result.plus(-1.0, &argument)]);
                }
                self.system.rows.extend(Row::between(&result, (f64::NEG_INFINITY, most)));
                reached
            }
            _ => return Err(Undecided::NotLinear("a table, a division or a like constraint")),
        };
        self.solver.require_any(&mut self.system, &alternatives)
    }

    /// The rows hold if each of these binary variables has its value.
    fn require_when(&mut self, rows: Vec<Row>, when: &[(usize, f64)]) -> Decided<()> {
        if when.is_empty() {
            self.system.rows.extend(rows);
            return Ok(());
        }
        let terms = when.iter().map(|&(switch, on)| (switch, 1.0 - 2.0 * on));
        let off = Sum::new(terms, when.iter().map(|&(_, on)| on).sum());
        for half in rows.iter().flat_map(Row::halves) {
            let room = self.solver.ceiling(&self.system, &half)?.max(0.0);
            self.system.rows.push(Row::at_most_zero(half.plus(-room, &off)));
        }
        Ok(())
    }
}
