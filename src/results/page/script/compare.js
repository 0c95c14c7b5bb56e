// Two models or dates, task by task, as in src/results/stats/comparison.rs.

// Each shift has its heading, and what it means.
const SHIFTS = {
  broke: ["Broke", "passed in A, and not in B"],
  fixed: ["Fixed", "passed in B, and not in A"],
  worse: ["Worse", "fewer samples pass in B"],
  better: ["Better", "more samples pass in B"],
  suite_changed: ["Suite changed", "left out of the test"],
  only_a: ["Only in A", "left out of the test"],
  only_b: ["Only in B", "left out of the test"],
  unchanged: ["Unchanged", ""],
};
const COMPARABLE = ["broke", "fixed", "worse", "better", "unchanged"];

const modelsOf = (all) => distinct(all.map((trial) => trials.model[trial])).sort((a, b) => a - b);
const sideOf = (own) => Object.assign(tally(own), { trials: own });

function shiftOf(change) {
  if (difference(change) === 0) return "unchanged";
  if (difference(change) < 0) return change.b.passed ? "worse" : "broke";
  return change.a.passed ? "better" : "fixed";
}

// Only trials that one suite judged on both sides are set against each other.
function pairOf(before, after) {
  const suiteOf = (trial) => trials.suite[trial];
  const shared = distinct(before.map(suiteOf)).filter((suite) => after.some((trial) => suiteOf(trial) === suite));
  const suite = shared.reduce((one, other) => (bench.suites[other][1] > bench.suites[one][1] ? other : one), shared[0]);
  const [a, b] = [before, after].map((own) => sideOf(shared.length ? own.filter((trial) => suiteOf(trial) === suite) : own));
  const shift = !after.length ? "only_a" : !before.length ? "only_b" : shared.length ? shiftOf({ a, b }) : "suite_changed";
  return { shift, a, b, first: before[0] ?? after[0], setAside: before.length + after.length - a.judged - b.judged };
}

// Models on one task rise and fall together, so they count as one piece of evidence, each weighing the same.
function averaged(models) {
  const mean = (side) => ({ passed: sum(models, (one) => Math.round(share(one[side]) * FINEST)), judged: FINEST * models.length });
  return models.length === 1 ? models[0] : { a: mean("a"), b: mean("b") };
}

// Either one model on each side, or some models on both, each of which is paired with itself.
function comparisonOf(before, after) {
  const [then, now] = [before, after].map((all) => all.filter(counts));
  const isEachWithItself = modelsOf(before).length > 1 || modelsOf(after).length > 1;
  const unitOf = (trial) => trials.task[trial] * bench.models.length + (isEachWithItself ? trials.model[trial] : 0);
  const [a, b] = [groupBy(then, unitOf), groupBy(now, unitOf)];
  const pairs = distinct([...a.keys(), ...b.keys()]).sort((x, y) => x - y).map((unit) => pairOf(a.get(unit) ?? [], b.get(unit) ?? []));
  const units = pairs.filter((pair) => COMPARABLE.includes(pair.shift));
  if (!units.length) return { pairs, isEachWithItself };
  const clusters = [...groupBy(units, (pair) => trials.task[pair.first]).values()].map(averaged);
  const rate = (side) => {
    const found = passRate((clusters.length > 1 ? clusters : units).map((one) => one[side]));
    return { ...found, tasks: clusters.length, judged: sum(units, (one) => one[side].judged) };
  };
  const rates = [rate("a"), rate("b")];
  const test = { rates, units, points: (rates[1].value - rates[0].value) * 100, p: pairedP(clusters) };
  return { pairs, isEachWithItself, test };
}

// In the words of `refgrade compare`.
function sentenceOf(test, [a, b]) {
  if (!test) return `No task was judged by one suite in both ${a} and ${b}: nothing to test.`;
  const { points, p, rates, units } = test;
  const how = Math.abs(points) < 1e-9 ? "the same as" : `${fixed(Math.abs(points), 1)} points ${points < 0 ? "below" : "above"}`;
  const [fact, paired] = [`${b} scores ${how} ${a} on ${plural(rates[0].tasks, "task")}.`, `paired test, ${pValue(p)}`];
  if (p < SIGNIFICANT) return [fact, " ", el("b", {}, "That is unlikely to be noise"), ` (${paired}).`];
  const here = rates.some((rate) => rate.judged > rate.tasks) ? theseTasksP(units) : 1;
  if (here >= SIGNIFICANT) return [fact, " ", el("b", {}, "That could be noise"), ` (${paired}).`];
  return `${fact} On what was tried, the change is unlikely to be noise (${pValue(here)}), but it may not hold on other tasks (${paired}).`;
}

// Unasked, it takes the two leading models, or else the last two dates.
function sidesAsked(all) {
  if (["a", "b", "a-date", "b-date"].some(asked)) return ["a", "b"].map((side) => ({ model: asked(side), date: asked(`${side}-date`) }));
  const byModel = groupBy(seriesAmong(all, false), (series) => series.model);
  const league = leaguesOf(rowsOf({ byModel })).find(({ rows }) => rows.length > 1);
  if (league) return [1, 0].map((at) => ({ model: bench.models[league.rows[at].model], date: "" }));
  return [bench.dates.at(-2) ?? bench.dates[0], bench.dates.at(-1)].map((date) => ({ model: "", date }));
}

const sideKeys = ([a, b]) => ({ a: a.model, b: b.model, "a-date": a.date, "b-date": b.date });

function drawSides(sides) {
  sides.forEach(({ model, date }, at) => {
    const side = "ab"[at];
    setChoices(side, model, option("", "Every model"), bench.models.map((name) => option(name)));
    setChoices(`${side}-date`, date, option("", "All dates"), option("latest", "Latest date"), periodOptions());
    for (const id of [side, `${side}-date`]) byId(id).onchange = () => go({ ...sideKeys(sides), [id]: byId(id).value });
  });
  byId("swap").href = opening(sideKeys(sides.toReversed()));
}

function trialsOfSide(all, { model, date }) {
  if (model) all = all.filter((trial) => bench.models[trials.model[trial]] === model);
  return date === "latest" ? seriesAmong(all, true).flatMap((series) => series.trials) : all.filter(within(date));
}

// Sides that have no model in common are never pooled: each model of A stands against each of B.
function modelPairs(sides, own) {
  const [as, bs] = own.map((all) => groupBy(all, (trial) => trials.model[trial]));
  const row = ([a, b]) => {
    const keys = sideKeys([{ ...sides[0], model: bench.models[a] }, { ...sides[1], model: bench.models[b] }]);
    const sentence = sentenceOf(comparisonOf(as.get(a), bs.get(b)).test, [keys.a, keys.b]);
    return el("li", {}, link(keys, sentence));
  };
  const list = el("ol.cases");
  const more = paged(list, modelsOf(own[0]).flatMap((a) => modelsOf(own[1]).map((b) => [a, b])), 10, row);
  return [el("p.sentence", {}, "No model is on both sides, so each of A is set against each of B. Open a pair for its tasks."), list, more];
}

function shiftList(shift, pairs) {
  const cell = ({ passed, judged, trials: own }) => {
    const kind = passed === judged ? "solved" : passed ? "inconsistent" : "unsolved";
    const signs = own.some(marked(REVIEWED)) && el("sup", { title: "reviewed" }, "R");
    return el("td", {}, judged > 0 && (judged > 1 ? el(`span.cell.${kind}`, {}, `${SIGNS[kind]} ${passed}/${judged}`, signs) : verdictBadge(verdictOf(own[0]), signs)));
  };
  const row = ({ step, title, first, a, b, drift }) =>
    el("tr", {}, el("th", { scope: "row" }, link(step, title), drift.map((part) => tag(`${part} changed`)), glimpse(first)), cell(a), cell(b));
  const body = el("tbody");
  const more = paged(body, pairs, ["broke", "fixed", "worse", "better"].includes(shift) ? 15 : 5, row);
  const heading = el("h2", {}, `${SHIFTS[shift][0]} (${number(pairs.length)})`, el("span.muted", {}, SHIFTS[shift][1]));
  const head = headings(["Task", "A", "B"].map((words) => el("th", {}, words)));
  return el("section", { id: shift }, heading, el("table.shift", {}, head, body), more);
}

function outcomeOf({ test, pairs }, own, names, leftOut) {
  const row = (rate, at) => {
    const models = modelsOf(own[at]);
    const figures = [["Tasks", rate.tasks], ["Samples", rate.judged]].map(([name, count]) => el("td.number", { "data-name": name }, number(count)));
    return el("tr", {}, el("td.rank", {}, "AB"[at]), el("th", { scope: "row" }, names[at]), rateCells(models.length > 1 ? COLOURS - 1 : models[0], rate), figures);
  };
  const head = headings(el("th"), el("th"), el("th", { colspan: 2 }, "Pass rate on the tasks that both tried"), el("th.number", {}, "Tasks"), el("th.number", {}, "Samples"));
  const [both, named] = [distinct(own.flat()), (models) => models.map((model) => bench.models[model]).join(", ")];
  const { errors, partial, repairs } = tally(both);
  const some = (count, words) => count > 0 && `${words}: ${plural(count, "trial")}.`;
  const remark = note(
    `Benchmark: ${bench.name}.`,
    modelsOf(own[0]).length > 1 && `Each model is paired with itself: ${named(modelsOf(own[0]))}.`,
    leftOut.length > 0 && `Left out, as on one side only: ${named(leftOut)}.`,
    some(own[0].length + own[1].length - both.length, "On both sides"),
    some(errors, "Left out for an error"),
    some(partial + repairs, "Left out as repairs or partial runs"),
    some(sum(pairs, (pair) => pair.setAside), "Left out as judged by another suite than the one compared"),
    some(both.filter(marked(REVIEWED)).length, "Reviewed (R)"),
    some(both.filter(marked(UNDATED)).length, "Undated, so taken to be of the day when they were first graded"),
  );
  return [el("p.sentence", {}, sentenceOf(test, names)), test && el("table.board", {}, head, el("tbody", {}, test.rates.map(row))), remark];
}

function drawComparison(all) {
  const sides = sidesAsked(all);
  let own = sides.map((side) => trialsOfSide(all, side));
  drawSides(sides);
  fill("totals");
  fill("shifts");
  const nothing = (...words) => (fill("outcome", words), { trials: all, steps: [] });
  if (own.some((one) => !one.length)) return nothing(empty(`No trial of ${own[0].length ? "B" : "A"} matches these filters.`));
  if (sides[0].model === sides[1].model && sides[0].date === sides[1].date) return nothing(empty("Choose two different models or dates."));
  const [as, bs] = own.map(modelsOf);
  const common = as.filter((model) => bs.includes(model));
  if (!common.length && as.length + bs.length > 2) return nothing(modelPairs(sides, own));
  const [comparison, listed] = [comparisonOf(...own), own.flat()];
  if (common.length) own = own.map((one) => one.filter((trial) => common.includes(trials.model[trial])));
  const names = sides.map(({ date }, at) => {
    const models = modelsOf(own[at]);
    return present([models.length === 1 && bench.models[models[0]], date === "latest" ? "latest date" : date]).join(", ") || "all dates";
  });
  for (const pair of comparison.pairs) {
    const [task, of] = [taskOf(pair.first).title, comparison.isEachWithItself ? bench.models[trials.model[pair.first]] : null];
    const drift = ["unchanged", "suite_changed"].includes(pair.shift) ? [] : driftAmong([...pair.a.trials, ...pair.b.trials]);
    Object.assign(pair, { step: { task, of }, title: present([task, of]).join(" · "), drift });
  }
  const byShift = groupBy(comparison.pairs, (pair) => pair.shift);
  const shifts = Object.keys(SHIFTS).filter((shift) => byShift.has(shift));
  fill("outcome", outcomeOf(comparison, own, names, common.length ? distinct([...as, ...bs]).filter((model) => !common.includes(model)) : []));
  fill("shifts", shifts.map((shift) => shiftList(shift, byShift.get(shift))));
  const pairs = shifts.flatMap((shift) => byShift.get(shift));
  return { trials: listed, names, pairs, steps: pairs.map((pair) => pair.step) };
}
