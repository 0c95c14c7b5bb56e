// The totals, the leaderboard, the grid, the milestones and the cases that fail most.

// Each status has a sign as well as a colour.
const SIGNS = { solved: "✓", inconsistent: "≈", regressed: "↓", unsolved: "✕" };
const total = (all, field) => sum(all, (series) => series[field]);
const having = (all, status) => all.filter((series) => series.status === status);
const link = (click, ...children) => el("button.link", { type: "button", click }, children);

function drawTotals(view) {
  const solved = view.tasks.filter((task) => having(view.seriesOf(task), "solved").length);
  const figures = [
    ["Trials", number(total(view.series, "trials"))],
    ["Tasks solved", `${number(solved.length)}/${number(view.tasks.length)}`],
    ["Regressions", number(having(view.series, "regressed").length)],
    ["Harness errors", number(total(view.series, "errors"))],
  ];
  const figure = ([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, value));
  byId("totals").replaceChildren(...figures.map(figure));
}

function latestTally(series) {
  let [from, last] = [series.to, null];
  for (let trial = series.to - 1; trial >= series.from; trial--) {
    if (last !== null && trials.date[trial] !== last) break;
    if (counts(trial)) last = trials.date[trial];
    from = trial;
  }
  return tally(from, series.to);
}

const onlyLatest = () => byId("span").value === "latest";
const counted = (series) => (onlyLatest() ? latestTally(series) : series);

function meanUsage(all, at) {
  const stated = sum(all, (series) => series.usage?.[at][1] ?? 0);
  return stated ? sum(all, (series) => series.usage?.[at][0] ?? 0) / stated : null;
}

function repairs({ all }) {
  const [repaired, tried] = [total(all, "repaired"), total(all, "repairs")];
  if (!repaired) return tried ? `0 in ${plural(tried, "round")}` : "";
  return `${number(repaired)}, in ${plural(total(all, "rounds") / repaired, "round")}`;
}

const tokens = (at) => (row) => (meanUsage(row.all, at) === null ? "" : number(Math.round(meanUsage(row.all, at))));
const unlessZero = (count) => (count ? number(count) : "");

// A column that is empty for every model is left out.
const COLUMNS = [
  ["Judged", (row) => number(row.rate?.judged ?? 0)],
  ["Solved", ({ all }) => `${number(having(all, "solved").length)}/${number(all.filter((one) => one.status).length)}`],
  ["Regressed", ({ all }) => unlessZero(having(all, "regressed").length)],
  ["Errors", ({ all }) => unlessZero(total(all, "errors"))],
  ["Partial", ({ all }) => unlessZero(total(all, "partial"))],
  ["Repaired", repairs],
  ["Tokens in", tokens(0)],
  ["Tokens out", tokens(1)],
  ["Latency", ({ all }) => (meanUsage(all, 2) === null ? "" : `${(meanUsage(all, 2) / 1000).toFixed(2)} s`)],
];

function rateBar(model, rate) {
  const span = `left:${rate.low * 100}%;width:${(rate.high - rate.low) * 100}%`;
  const parts = [el("i.range", { style: span }), el("i.mark", { style: `left:${rate.value * 100}%` })];
  return el("div.track", { style: `color:${colour(model)}`, "aria-hidden": "true" }, parts);
}

function drawLeaderboard(view) {
  const rows = [...view.byModel].map(([model, all]) => ({ model, all, rate: passRate(all.map(counted)) }));
  if (!rows.length) return fill("leaderboard", empty("No trial matches these filters."));
  rows.sort((a, b) => (b.rate?.value ?? -1) - (a.rate?.value ?? -1) || a.model - b.model);
  const columns = COLUMNS.filter(([, cell]) => rows.some(cell));
  const body = el("tbody");
  const more = paged(body, rows, 20, (row) => {
    const { model, all, rate } = row;
    const figure = rate ? [el("b", {}, percent(rate.value)), " ", el("span.muted", {}, interval(rate))] : "not judged";
    return el(
      "tr",
      {},
      el("th", { scope: "row" }, link(() => openDrawer(models[model], all), modelName(model))),
      el("td.rate", {}, figure),
      el("td.bar", {}, rate && rateBar(model, rate)),
      columns.map(([name, cell]) => el("td.number", { "data-name": name }, cell(row))),
    );
  });
  const headings = [el("th", {}, "Model"), el("th", { colspan: 2 }, "Pass rate, with its 95% interval")];
  const head = el("thead", {}, el("tr", {}, headings, columns.map(([name]) => el("th.number", {}, name))));
  const notes = ["First attempts only; each task weighs the same, and harness errors count against no model."];
  if (onlyLatest()) notes.push("Rates count the last date on which the model tried each task.");
  if (rows.some((row) => row.all.length < view.tasks.length)) notes.push("The models did not all try the same tasks.");
  if (view.series.some((series) => series.usage)) notes.push("Tokens and latency are means for one answer.");
  fill("leaderboard", el("div.scroll", {}, el("table.board", {}, head, body)), more, el("p.note", {}, notes.join(" ")));
}

function gridCell(title, model, all, status) {
  if (!all.length) return el("td");
  const [passed, judged, errors] = ["passed", "judged", "errors"].map((field) => total(all.map(counted), field));
  const changed = all.some((series) => series.changed);
  const words = [status ?? "not judged", `${passed} of ${judged} passed`];
  if (errors) words.push(plural(errors, "harness error"));
  if (changed) words.push("the suite changed");
  const name = `${title}, ${models[model]}`;
  const label = `${name}: ${words.join(", ")}`;
  const attributes = { type: "button", title: label, "aria-label": label, click: () => openDrawer(name, all) };
  const marks = el("sup", {}, changed && "Δ", errors > 0 && "!");
  const button = el(`button.cell.${status ?? "unjudged"}`, attributes, SIGNS[status] ?? "–", ` ${passed}/${judged}`, marks);
  return el("td", {}, button);
}

function drawGrid(view) {
  if (!view.tasks.length) return fill("grid", empty("No trial matches these filters."));
  const shown = [...view.byModel.keys()].sort((a, b) => a - b);
  const of = (own, model) => own.flatMap((task) => task.series.filter((series) => series.model === model));
  const taskRow = (task, kind, name) => {
    const cell = (model) => gridCell(task.title, model, of([task], model), of([task], model)[0]?.status);
    return el(kind, {}, el("th", { scope: "row" }, name, task.cited && tag("cited")), shown.map(cell));
  };
  const problemRow = (problem, own) => {
    const statuses = new Map(problem.statuses);
    const cell = (model) => gridCell(problem.name, model, of(own, model), statuses.get(model));
    return el("tr", {}, el("th", { scope: "row" }, problem.name), shown.map(cell));
  };
  // A problem's own row adds up all its tasks, so it is left out when a filter hides some.
  const rows = [...groupBy(view.tasks, (task) => task.problem)].flatMap(([problem, own]) =>
    own.length > 1 && own.length === problem.tasks.length
      ? [() => problemRow(problem, own), ...own.map((task) => () => taskRow(task, "tr.task", task.name ?? "(program)"))]
      : own.map((task) => () => taskRow(task, "tr", task.title)),
  );
  const body = el("tbody");
  const more = paged(body, rows, 40, (row) => row());
  const head = el("thead", {}, el("tr", {}, el("th", {}, "Problem"), shown.map((model) => el("th", {}, modelName(model)))));
  const keys = Object.entries(SIGNS).map(([status, sign]) => el("span", {}, el(`span.cell.${status}`, {}, sign), status));
  const legend = el("p.legend", {}, keys, el("span", {}, "Δ suite changed"), el("span", {}, "! harness error"));
  const note = el("p.note", {}, !onlyLatest() && "The sign is for the latest date, the figure for all. ", "Open a cell for its answers.");
  fill("grid", el("div.scroll", {}, el("table.grid", {}, head, body)), more, legend, note);
}

function drawMilestones(view) {
  const solved = view.tasks.filter((task) => task.first && view.byModel.has(task.first[1]));
  solved.sort((a, b) => Date.parse(b.first[0]) - Date.parse(a.first[0]) || b.first[2] - a.first[2]);
  if (!solved.length) return fill("milestones", empty("None of these models was the first to solve one of these tasks."));
  const list = el("ol.milestones");
  const more = paged(list, solved, 5, (task) => {
    const [date, model, failures] = task.first;
    const after = failures ? `after ${plural(failures, "failure")}` : "at the first try";
    const open = () => openDrawer(task.title, task.series, (trial) => dates[trials.date[trial]] <= date);
    const who = el("p.muted", {}, modelName(model), `, ${after}`);
    return el("li", {}, el("time", {}, date), el("div", {}, link(open, task.title), task.cited && tag("cited"), who));
  });
  fill("milestones", list, more);
}

function drawCases(view) {
  const cases = view.tasks.flatMap((task) => {
    const all = view.seriesOf(task);
    const judged = total(all, "judged");
    return task.cases.map(([name, by]) => ({ task, name, all, judged, failed: sum(all, (one) => by[one.model] ?? 0) }));
  });
  const failing = cases.filter((one) => one.failed).sort((a, b) => b.failed - a.failed || a.judged - b.judged);
  if (!failing.length) return fill("cases", empty("No case fails."));
  const list = el("ol.cases");
  const more = paged(list, failing, 8, ({ task, name, all, judged, failed }) => {
    const open = () => openDrawer(`${task.title}: failures`, all, (trial) => counts(trial) && trials.verdict[trial] !== PASS);
    const title = link(open, task.name === null && name ? `${task.title} · ${name}` : task.title);
    const figure = el("span.muted", {}, `${number(failed)} of ${number(judged)}`);
    const meter = el("div.meter", {}, el("i", { style: `width:${(100 * failed) / judged}%` }));
    return el("li", {}, el("div.heading", {}, el("span", {}, title, task.cited && tag("cited")), figure), meter);
  });
  fill("cases", list, more);
}
