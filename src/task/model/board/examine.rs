//! Audits one captured model: cells, parts, tables, sweep, assessment.

use super::assess::Assessor;
use super::cells::{CellMap, NARROW};
use super::parts::Factored;
use super::survey::{self, OddBoard, Prober};
use super::tables::Tables;
use super::{diagnose, geometry};
use crate::base::Audit;
use crate::base::text::{clip, count};
use crate::oracle::target::{Goal, Target};
use crate::task::model::decide::Exam;
use crate::task::model::form::{Model, distinct, shown};
use crate::task::model::scale::Scale;

/// On this many random boards, a model that lacks a line is all but sure to miscount one.
const ENOUGH_BOARDS: usize = 20;

/// `solution` is the solver's, or empty. `undone`: whether the script prints its objective turned
/// back into a score by that scale.
pub fn examine(
    model: &Model,
    solution: &[f64],
    target: &dyn Target,
    undone: impl Fn(Scale) -> bool,
) -> Exam {
    let goal = target.goal();
    let Some((cells, split)) = locate(model, solution, target) else {
        let hidden = format!("no variables were recognised as its {} cells", goal.cells);
        return without_board(model, target, solution).unwrap_or_else(|| Exam::unchecked(hidden));
    };
    let scopes = split.scopes();
    let met = |line: &&u32| scopes.iter().any(|scope| scope & *line == *scope);
    let recognised = 2 * goal.lines.iter().filter(met).count() >= goal.lines.len();
    if !recognised && scopes.iter().any(|scope| scope.count_ones() > goal.line_length() + 1) {
        return Exam::unchecked("its lines could not be told apart");
    }

    let mut tables = Tables::new(&split, &cells).ok();
    let swept = tables.as_mut().and_then(|tables| survey::every_board(model, tables, goal).ok());
    let complete = swept.is_some();
    if !complete && !recognised {
        return Exam::unchecked("it does not fall into small parts once the cells are fixed");
    }
    let mut prober = Prober::new(model, &cells);
    let odd = prober.odd_board();
    let known: Vec<u32> = cells.board_of(solution).into_iter().chain([goal.best]).collect();
    let survey = swept.unwrap_or_else(|| prober.sample(goal, &known));

    let assessor = Assessor { target, maximise: model.maximise, survey: &survey, complete };
    let scale = assessor.scale(undone);
    let mut findings = Vec::new();
    if let Some(wrong_values) = assessor.wrong_values(scale) {
        findings.extend(tables.iter().flat_map(|tables| diagnose::lines(tables, scale, target)));
        findings.push(wrong_values);
    }
    findings.extend(assessor.defects(scale));
    findings.extend(odd.iter().flatten().map(|odd| odd_finding(model, &cells, odd, target)));
    if !findings.is_empty() {
        return Exam { audit: Audit::Wrong, findings, scale: Some(scale) };
    }
    if !complete || odd.is_err() {
        let boards = count(survey.legal.len(), "sampled board");
        let why = if complete {
            "it may allow cells that hold neither mark".to_owned()
        } else {
            format!("its parts depend on each other, so it was tried on only {boards}")
        };
        let accepted = survey.legal.iter().filter(|seen| seen.value.is_some());
        let is_shown = complete
            || accepted.clone().count() >= ENOUGH_BOARDS
                && distinct(accepted.map(|seen| seen.score)).len() > 1;
        return Exam { scale: Some(scale).filter(|_| is_shown), ..Exam::unchecked(why) };
    }
    let (audit, mut findings) = assessor.soundness(scale);
    if cells.inverted {
        findings.push(format!("by its count, a cell variable is read as 1 for {}", goal.marks[1]));
    }
    Exam { audit, findings, scale: Some(scale) }
}

/// The cells that make the model fall into the most parts like lines, in the board's order.
fn locate(model: &Model, solution: &[f64], target: &dyn Target) -> Option<(CellMap, Factored)> {
    let goal = target.goal();
    let length = goal.line_length();
    let splits = CellMap::candidates(model, target, solution).into_iter().filter_map(|cells| {
        let split = Factored::new(model, &cells, length)?;
        let owners = cells.owners(model.variables.len());
        // Lines are as many as cells in some wrong models, but only they make up the objective.
        let are_lines =
            model.objective.is_linear() && model.objective.variables().all(|v| owners[v].is_some());
        let like_lines = split.scopes().iter().filter(|scope| scope.count_ones() <= length).count();
        (!are_lines && like_lines > 0).then_some((split.sums, like_lines, cells, split))
    });
    let (.., cells, split) =
        splits.min_by_key(|&(sums, like_lines, ..)| (std::cmp::Reverse(like_lines), sums))?;
    let cells = geometry::arrange(model, cells, &split.scopes(), goal);
    Factored::new(model, &cells, length).map(|split| (cells, split))
}

/// The report on a model that has no board in it. `None` if one may be hidden from us.
pub fn without_board(model: &Model, target: &dyn Target, solution: &[f64]) -> Option<Exam> {
    let Goal { cells, .. } = *target.goal();
    let own = CellMap::candidates(model, target, solution).into_iter().next();
    let owners = own.map(|cells| cells.owners(model.variables.len())).unwrap_or_default();
    let owner = |variable: usize| owners.get(variable).copied().flatten().ok_or(variable);
    let products = model.operands().flat_map(|operand| &operand.0).map(|term| term.1.clone());
    let together = model.constraints.iter().map(|c| c.variables()).chain(products);
    let links = together
        .filter(|variables| variables.len() <= NARROW)
        .filter(|variables| distinct(variables.iter().map(|&variable| owner(variable))).len() > 1);
    // A model that places marks turn by turn has wide constraints only, but one for every cell.
    let ties = model.constraints.iter().filter(|c| c.variables().len() > 1).count();
    let is_by_turns = model.variables.len() >= cells * cells / 2 && ties >= cells;
    if distinct(links.flatten()).len() >= cells || is_by_turns {
        return None;
    }
    let variables = count(model.variables.len(), "variable");
    let finding = format!("the model has {variables}, and does not tie {cells} cells into lines");
    Some(Exam::bare(Audit::NoModel, finding))
}

fn odd_finding(model: &Model, cells: &CellMap, found: &OddBoard, target: &dyn Target) -> String {
    let own = cells.variables[found.odd.trailing_zeros() as usize].iter().zip(&found.state);
    let values = own.map(|(&variable, &value)| match model.variables[variable].name.as_str() {
        "" => format!("variable {variable} = {}", shown(value)),
        name => format!("{} = {}", clip(name, 40), shown(value)),
    });
    let what = match found.state.iter().any(|value| value.fract() != 0.0) {
        true => "is a relaxation: it accepts fractions of a mark",
        false => "accepts cells that do not hold exactly one mark",
    };
    format!(
        "the model {what}, such as {}, drawn as ? here:\n{}",
        values.collect::<Vec<_>>().join(" with "),
        target.draw(found.board, found.odd)
    )
}
