// The totals, the leaderboard, and the pass rates by a field.

function drawTotals({ series, byTask, trials: all }) {
  const tried = [...byTask.values()].filter((own) => own.some((one) => one.status));
  const filtering = (status, count) => (count ? link({ status }, number(count)) : "0");
  const unlessNone = (name, status, count) => count > 0 && [name, filtering(status, count)];
  const [solved, none] = [tried.filter((own) => having(own, "solved").length).length, tried.filter(STATUSES.none[1]).length];
  const figures = [
    ["Trials", number(all.length)],
    ["Tasks solved", `${number(solved)}/${number(tried.length)}`],
    [STATUSES.none[0], filtering("none", none)],
    solved + none < tried.length && ["Solved at times", number(tried.length - solved - none)],
    unlessNone("Regressions", "regressed", having(series, "regressed").length),
    unlessNone("Reviewed", "reviewed", all.filter(marked(REVIEWED)).length),
    unlessNone("Harness errors", "errors", total(series, "errors")),
  ];
  fill("totals", figures.filter(Boolean).map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, value))));
}

// As in `refgrade leaderboard`: models are ranked together only on tasks that all of them tried,
// and a league keeps at least half of its founder's tasks.
function leaguesOf(rows) {
  const leagues = [];
  for (const row of rows.toSorted((a, b) => (b.rate?.tasks ?? 0) - (a.rate?.tasks ?? 0) || a.model - b.model)) {
    const own = new Set(row.all.filter((series) => series.judged).map((series) => series.task));
    const kept = (league) => league.shared.filter((task) => own.has(task));
    const league = own.size > 0 && leagues.find((one) => 2 * kept(one).length >= one.founded);
    if (league) Object.assign(league, { shared: kept(league), rows: [...league.rows, row] });
    else leagues.push({ shared: [...own], founded: own.size, rows: [row] });
  }
  for (const { rows, shared } of leagues) {
    const tasks = new Set(shared);
    for (const row of rows) row.shared = row.rate?.tasks > tasks.size ? passRate(row.all.filter((one) => tasks.has(one.task))) : row.rate;
    const above = (a, b) => a.shared.value - b.shared.value > 1e-12;
    for (const row of rows) row.rank = rows.length > 1 ? 1 + rows.filter((other) => above(other, row)).length : null;
    rows.sort((a, b) => a.rank - b.rank || a.model - b.model);
    rows.forEach((row, at) => (row.next = rows[at + 1]));
  }
  return leagues;
}

const rowsOf = ({ byModel }) =>
  [...byModel].map(([model, all]) => ({ model, all, rate: passRate(all), trials: all.flatMap((series) => series.trials) }));

// The lead over the next model, by the test that `compare` makes of the two.
function lead(row) {
  if (row.rank === null) return row.rate && el("span.muted", {}, "not ranked: it tried other tasks");
  const { test } = row.next ? comparisonOf(row.next.trials, row.trials) : {};
  if (!test) return "";
  const [a, b, dates] = [bench.models[row.next.model], bench.models[row.model], asked("dates")];
  const verdict = test.p < SIGNIFICANT ? el("span.real", {}, "beyond noise") : "could be noise";
  const words = [`${test.points < -1e-9 ? "−" : "+"}${fixed(Math.abs(test.points), 1)} `, verdict, el("span.muted", {}, ` (${pValue(test.p)})`)];
  return build(link({ view: "compare", a, b, "a-date": dates, "b-date": dates }, words), { title: `Compare ${b} with ${a}` }, []);
}

function meanUsage(row, at) {
  const stated = row.trials.map((trial) => trials.usage[at][trial] ?? null).filter((value) => value !== null);
  return stated.length ? sum(stated) / stated.length : null;
}

function repairs({ all }) {
  const [repaired, tried] = [total(all, "repaired"), total(all, "repairs")];
  if (!repaired) return tried ? `0 in ${plural(tried, "round")}` : "";
  return `${number(repaired)}, in ${plural(total(all, "rounds") / repaired, "round")}`;
}

const unlessZero = (count) => (count ? number(count) : "");
const usage = (at, words) => (row) => (trials.usage[at].length && meanUsage(row, at) !== null ? words(meanUsage(row, at)) : "");
const tokens = (mean) => number(Math.round(mean));
const reviewed = ({ model, trials }) =>
  trials.some(marked(REVIEWED)) && link({ of: bench.models[model], verdict: "reviewed" }, el("span.tag.strong", {}, number(trials.filter(marked(REVIEWED)).length)));

// A column that is empty for every model is left out.
const COLUMNS = [
  ["On shared tasks", ({ rank, shared }, isUneven) => isUneven && rank && rateFigure(shared, "span")],
  ["Tasks", ({ rate }) => number(rate?.tasks ?? 0)],
  ["Samples", ({ rate }) => number(rate?.judged ?? 0)],
  ["Regressed", ({ all }) => unlessZero(having(all, "regressed").length)],
  ["Reviewed", reviewed],
  ["Errors", ({ all }) => unlessZero(total(all, "errors"))],
  ["Partial", ({ all }) => unlessZero(total(all, "partial"))],
  ["Repaired", repairs],
  ["Tokens in", usage(0, tokens)],
  ["Tokens out", usage(1, tokens)],
  ["Latency", usage(2, (mean) => `${(mean / 1000).toFixed(2)} s`)],
];

// pass@10 and pass@100 as far as the samples allow, or pass@n where n is under 10.
function passAtColumns(rows) {
  const fewest = ({ all }) => all.reduce((least, series) => Math.min(least, series.judged || Infinity), Infinity);
  const most = Math.max(1, ...rows.filter((row) => row.rate).map(fewest));
  const ks = most < 10 ? [most] : [10, 100];
  return ks.filter((k) => k > 1 && k <= most).map((k) => [`pass@${k}`, ({ all }) => passRate(all, k) && rateFigure(passRate(all, k), "span")]);
}

function rateBar(model, rate) {
  const span = `left:${rate.low * 100}%;width:${(rate.high - rate.low) * 100}%`;
  const parts = [el("i.range", { style: span }), el("i.mark", { style: `left:${rate.value * 100}%` })];
  return el("div.track", { style: `color:${colour(model)}`, "aria-hidden": "true" }, parts);
}

const rateCells = (model, rate) => [el("td.rate", {}, rate ? rateFigure(rate) : "not judged"), el("td.bar", {}, rate && rateBar(model, rate))];

function drawLeaderboard(shown) {
  const leagues = leaguesOf(rowsOf(shown));
  const rows = leagues.flatMap((league) => league.rows);
  if (!rows.length) return panel("leaderboard", empty(NOTHING));
  const isUneven = rows.some((row) => row.shared !== row.rate);
  const isTested = !shown.chosenByResult && rows.some((row) => row.next);
  const columns = [...passAtColumns(rows), ...COLUMNS].filter(([, cell]) => rows.some((row) => cell(row, isUneven)));
  const body = el("tbody");
  const more = paged(body, rows, 20, (row) =>
    el(
      leagues.some(({ rows }, at) => rows[0] === row && at > 0 && (row.rank || leagues[at - 1].rows.length > 1)) ? "tr.apart" : "tr",
      {},
      el("td.rank", {}, row.rank ?? "–"),
      el("th", { scope: "row" }, link({ of: bench.models[row.model] }, modelName(row.model))),
      rateCells(row.model, row.rate),
      isTested && el("td.lead", { "data-name": row.rank ? "Lead" : "" }, lead(row)),
      columns.map(([name, cell]) => el("td.number", { "data-name": name }, cell(row, isUneven))),
    ),
  );
  const head = headings(
    el("th.rank", { "aria-label": "Rank" }),
    el("th", {}, "Model"),
    el("th", { colspan: 2 }, "Pass rate, with its 95% interval"),
    isTested && el("th", {}, "Lead over the next, by the paired test"),
    columns.map(([name]) => el("th.number", {}, name)),
  );
  const sizes = leagues.filter((league) => league.rows.length > 1).map((league) => plural(league.shared.length, "task"));
  const remark = note(
    "First attempts only; each task weighs the same.",
    isTested && "The test pairs two models task by task, so it can tell them apart where their intervals overlap.",
    shown.chosenByResult && "These tasks were chosen by their results, so no lead is tested.",
    asked("dates") === "latest" && "Every panel counts only the last date on which each model tried each task.",
    leagues.length > 1 && "Models that share too few tasks are not ranked against each other.",
    isUneven && `Each rate is over the model's own tasks, and each rank over those that are shared (${sizes.join("; ")}).`,
    total(shown.series, "errors") > 0 && "Harness errors count against no model.",
    trials.usage.some((column) => column.length) && "Tokens and latency are means for one answer.",
  );
  panel("leaderboard", scrolling(el("table.board", {}, head, body), "Leaderboard"), more, remark);
}

function drawGroups(shown) {
  byId("by").hidden = !bench.fields.length;
  // Unasked, it takes a field that belongs to the tasks and has few values.
  const isOfTasks = ({ of }) => of.every((value, trial) => trials.task[trial] !== trials.task[trial - 1] || value === of[trial - 1]);
  const usual = bench.fields.find((field) => field.values.length > 1 && field.values.length <= 30 && isOfTasks(field));
  const name = asked("by") || usual?.name || NO_VALUE;
  setChoices("by", name, option(NO_VALUE, "Group by field"), bench.fields.map((field) => option(field.name, `By ${field.name}`)));
  const [field, models] = [fieldNamed(name), [...shown.byModel.keys()]];
  if (!field || !models.length) return panel("groups");
  fill("grouped", name);
  const groups = [...groupBy(shown.trials, (trial) => valueOf(field, trial))].sort(([a], [b]) => inOrder(a, b));
  const body = el("tbody");
  const more = paged(body, groups, 12, ([value, own]) => {
    const [byModel, tasks] = [groupBy(own, (trial) => trials.model[trial]), distinct(own.filter(counts).map(taskOf)).length];
    const cell = (rate) => el("td.rate", {}, rateFigure(rate), rate?.tasks < tasks && el("small", {}, `on ${plural(rate.tasks, "task")}`));
    const heading = el("th", { scope: "row" }, link({ [`field.${name}`]: value, by: name }, jointed(value)));
    return el("tr", {}, heading, el("td.number.muted", {}, number(tasks)), models.map((model) => cell(rateOf(byModel.get(model) ?? []))));
  });
  const head = headings(el("th", {}, name), el("th.number", {}, "Tasks"), models.map((model) => el("th", { scope: "col" }, modelName(model))));
  panel("groups", scrolling(el("table.groups", {}, head, body), `Pass rate by ${name}`), more, note("Open a value to rank and test the models on it."));
}
