// The panels that go task by task: the grid, the first solutions and the cases that fail most.

// Each status has a sign as well as a colour.
const SIGNS = { solved: "✓", inconsistent: "≈", regressed: "↓", unsolved: "✕" };
const total = (all, field) => sum(all, (series) => series[field]);
const NOTHING = "No trial matches these filters.";

// The small signs on a cell, each with what it says of some series.
const CELL_MARKS = [
  ["R", "reviewed", (all) => holding(marked(REVIEWED))(all) && "reviewed"],
  ["Δ", "suite, machine or refgrade changed", (all) => distinct(all.flatMap((one) => one.changes)).join(", ")],
  ["!", "harness error", (all) => total(all, "errors") > 0 && plural(total(all, "errors"), "harness error")],
];

// Several tasks stand as badly as the worst of them.
function gridCell(title, model, all) {
  if (!all.length) return el("td");
  const status = ["regressed", "unsolved", "inconsistent", "solved"].find((one) => having(all, one).length);
  const [passed, judged] = [total(all, "passed"), total(all, "judged")];
  const marks = CELL_MARKS.map(([sign, , said]) => [sign, said(all)]).filter(([, words]) => words);
  const words = [status ?? "not judged", `${passed} of ${judged} passed`, ...marks.map(([, words]) => words)];
  const label = `${title}, ${bench.models[model]}: ${words.join(", ")}`;
  const attributes = { title: label, "aria-label": label, href: opening({ task: title, of: bench.models[model] }) };
  const signs = marks.length > 0 && el("sup", {}, marks.map(([sign]) => sign));
  return el("td", {}, el(`a.cell.${status ?? "unjudged"}`, attributes, SIGNS[status] ?? "–", judged > 1 && ` ${passed}/${judged}`, signs));
}

function drawGrid({ byTask, byModel, series }) {
  if (!byTask.size) return panel("grid");
  const shown = [...byModel.keys()];
  byId("grid").closest("section").className = shown.length > 6 ? "whole" : "major";
  const row = ({ kind, title, name, own }) => {
    const byModel = groupBy(own.flatMap((task) => byTask.get(task)), (one) => one.model);
    const heading = el("th", { scope: "row" }, link({ task: title }, jointed(name)), own.length === 1 && own[0].cited && tag("cited"));
    return el(kind, {}, heading, shown.map((model) => gridCell(title, model, byModel.get(model) ?? [])));
  };
  // A problem's own row adds up all its tasks, so it is left out when a filter hides some.
  const rows = [...groupBy(byTask.keys(), (task) => task.problem)].flatMap(([problem, own]) => {
    const isWhole = own.length > 1 && own.length === bench.problems.get(problem).length;
    const name = (task) => (isWhole ? (task.name ?? "(program)") : task.title);
    const tasks = own.map((task) => ({ kind: isWhole ? "tr.task" : "tr", title: task.title, name: name(task), own: [task] }));
    return isWhole ? [{ kind: "tr.problem", title: problem, name: problem, own }, ...tasks] : tasks;
  });
  const body = el("tbody");
  const more = paged(body, rows, 25, row);
  const head = headings(el("th", {}, "Task"), shown.map((model) => el("th", { scope: "col", style: `width:${80 / shown.length}%` }, modelName(model))));
  const statuses = Object.entries(SIGNS).filter(([status]) => series.some((one) => one.status === status));
  const legend = el(
    "p.legend",
    {},
    statuses.map(([status, sign]) => el("span", {}, el(`span.cell.${status}`, {}, sign), status)),
    CELL_MARKS.map(([sign, words, said]) => said(series) && el("span", {}, el("b", {}, sign), ` ${words}`)),
  );
  const spans = series.some((one) => trials.date[one.trials[0]] !== trials.date[one.trials.at(-1)]);
  const remark = note(spans && "The sign is for a model's latest date on the task, and the figure for all dates.", "Open a task or a cell for its answers.");
  panel("grid", scrolling(el("table.grid", {}, head, body), "Tasks by model"), more, legend, remark);
}

// The answers of one run are samples, not a sequence, so only earlier dates and runs come before a first pass.
function firstSolved([task, own]) {
  const counted = own.flatMap((series) => series.trials).filter(counts);
  const when = (trial) => trials.date[trial] * trials.task.length + trials.run[trial];
  const first = counted.filter(passes).reduce((least, trial) => Math.min(least, when(trial)), Infinity);
  const firsts = counted.filter((trial) => passes(trial) && when(trial) === first);
  return { task, date: trials.date[firsts[0]], firsts, failures: counted.filter((trial) => when(trial) < first).length };
}

// It needs the earlier dates, so it is left out when they are.
function drawMilestones(shown) {
  const solved = asked("dates") || !spansDates(shown) ? [] : [...shown.byTask].map(firstSolved).filter((one) => one.firsts.length);
  if (!solved.length) return panel("milestones");
  solved.sort((a, b) => b.date - a.date || b.failures - a.failures);
  const list = el("ol.milestones");
  const more = paged(list, solved, 5, ({ task, date, firsts, failures }) => {
    const models = distinct(firsts.map((trial) => trials.model[trial]));
    const who = [models.slice(0, 3).map(modelName), models.length > 3 && `and ${models.length - 3} more`];
    const after = failures ? `after ${plural(failures, "failure")}` : "at the first try";
    const title = link({ task: task.title, trial: keyOf(firsts[0]) }, task.title);
    const tags = [task.cited && tag("cited"), firsts.every(marked(REVIEWED)) && tag("reviewed"), firsts.every(marked(UNDATED)) && undatedTag()];
    return el("li", {}, el("time", {}, bench.dates[date]), el("div", {}, title, tags, el("p.muted.names", {}, who, after)));
  });
  panel("milestones", list, more);
}

function drawCases({ byTask }) {
  const cases = [...byTask].flatMap(([task, own]) => {
    const judged = total(own, "judged");
    // A question is its own only case.
    if (!task.cases) return [{ task, trial: own[0].trials[0], judged, failed: judged - total(own, "passed") }];
    const shown = new Set(own.flatMap((series) => series.trials));
    return task.cases.map(({ name, failing, alike }) => ({ task, name, alike, judged, failed: failing.filter((trial) => shown.has(trial)).length }));
  });
  const failing = cases.filter((one) => one.failed).sort((a, b) => b.failed - a.failed || a.judged - b.judged);
  if (!failing.length) return panel("cases", byTask.size > 0 && empty("No case fails."));
  const list = el("ol.cases");
  const more = paged(list, failing, 10, ({ task, name, alike, trial, judged, failed }) => {
    const title = link({ task: task.title, case: name, verdict: !name && "failed" }, task.title, name && el("span.muted", {}, ` · ${name}`));
    const figure = el("span.figure", {}, `${number(failed)} of ${number(judged)}`);
    const meter = el("div.meter", {}, el("i", { style: `width:${(100 * failed) / judged}%` }));
    return el("li", {}, el("div.heading", {}, el("span", {}, title, alike > 0 && tag(`+${number(alike)} alike`, "Other cases that the same answers fail"), task.cited && tag("cited")), figure), !name && glimpse(trial), meter);
  });
  panel("cases", list, more);
}
