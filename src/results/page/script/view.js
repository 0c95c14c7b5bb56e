// The trials that the filters leave. Every panel is drawn from these and no others.

const fieldNamed = (name) => bench.fields.find((field) => field.name === name);
const valueOf = (field, trial) => field.values[field.of[trial]] ?? NO_VALUE;
const NO_VALUE = "(none)";
const within = (period) => (trial) => dateOf(trial).startsWith(period);

// Values stand as a reader expects them: by difficulty, by number, or by name.
const LEVELS = ["easy", "medium", "hard", "introductory", "interview", "competition"];
const levelOf = (value) => (value === NO_VALUE ? 99 : LEVELS.indexOf(value.toLowerCase()) + 1 || 98);
const naturally = new Intl.Collator("en", { numeric: true }).compare;
const inOrder = (a, b) => levelOf(a) - levelOf(b) || a - b || naturally(a, b);

// The address names a field and its value as `field.level=hard`.
const fieldFilters = () =>
  distinct([...address.keys()].filter((key) => key.startsWith("field."))).map((key) => ({
    key,
    name: key.slice("field.".length),
    values: address.getAll(key),
  }));

// Of one model at one task, as in src/results/history/summary.rs.
function statusOf(all) {
  const counted = all.filter(counts);
  if (!counted.length) return null;
  const now = counted.filter((trial) => trials.date[trial] === trials.date[counted.at(-1)]);
  if (now.some(passes)) return now.every(passes) ? "solved" : "inconsistent";
  const suites = new Set(now.map((trial) => trials.suite[trial]));
  return counted.some((trial) => passes(trial) && suites.has(trials.suite[trial])) ? "regressed" : "unsolved";
}

// Why a model's verdicts on a task may differ by no doing of its own.
function changesIn(all) {
  const counted = all.length > 1 ? all.filter(counts) : [];
  const mixed = counted.some(passes) && !counted.every(passes);
  const drift = counted.length > 1 ? driftAmong(counted).filter((part) => mixed || part === "suite") : [];
  return present([drift.map((part) => `${part} changed`), all.some(marked(OVERTURNED)) && "verdict changed on regrading"]);
}

function onLatestDate(all) {
  const last = trials.date[all.findLast(counts) ?? all.at(-1)];
  return all.filter((trial) => trials.date[trial] >= last);
}

// A series is one model's trials on one task.
function seriesAmong(all, onlyLatest) {
  const series = [];
  for (let from = 0, to = 1; from < all.length; to++) {
    const [first, next] = [all[from], all[to]];
    if (trials.task[next] === trials.task[first] && trials.model[next] === trials.model[first]) continue;
    const whole = all.slice(from, (from = to));
    const own = onlyLatest ? onLatestDate(whole) : whole;
    const more = { task: taskOf(first), model: trials.model[first], trials: own, status: statusOf(whole), changes: changesIn(whole) };
    series.push(Object.assign(tally(own), more));
  }
  return series;
}

const having = (all, status) => all.filter((series) => series.status === status);
const holding = (test) => (all) => all.some((series) => series.trials.some(test));

// Each has its words, and a test of a task's series.
const STATUSES = {
  none: ["Solved by none", (all) => all.some((one) => one.judged) && !all.some((one) => one.passed)],
  split: ["Models disagree", (all) => all.some((one) => one.passed) && all.some((one) => one.judged && !one.passed)],
  regressed: ["Regressed", (all) => having(all, "regressed").length > 0],
  inconsistent: ["Inconsistent", (all) => having(all, "inconsistent").length > 0],
  reviewed: ["Reviewed", holding(marked(REVIEWED))],
  changed: ["Suite, machine or refgrade changed", (all) => all.some((one) => one.changes.length)],
  errors: ["Harness errors", (all) => all.some((one) => one.errors)],
};

// The search and the fields narrow a comparison too. Its sides say which models and dates.
function narrowed(found) {
  let all = trials.task.map((_, trial) => trial);
  if (found) all = all.filter((trial) => found.tasks.has(taskOf(trial)));
  for (const { name, values } of fieldFilters()) {
    const field = fieldNamed(name);
    all = all.filter((trial) => field && values.includes(valueOf(field, trial)));
  }
  return all;
}

function viewOf(all) {
  const [models, dates] = [address.getAll("model"), asked("dates")];
  if (models.length) all = all.filter((trial) => models.includes(bench.models[trials.model[trial]]));
  if (dates && dates !== "latest") all = all.filter(within(dates));
  const byTask = groupBy(seriesAmong(all, dates === "latest"), (series) => series.task);
  const wanted = Object.hasOwn(STATUSES, asked("status")) && STATUSES[asked("status")][1];
  if (wanted) for (const [task, own] of byTask) if (!wanted(own)) byTask.delete(task);
  const series = [...byTask.values()].flat();
  const byModel = new Map([...groupBy(series, (one) => one.model)].sort(([a], [b]) => a - b));
  return { series, byTask, byModel, trials: series.flatMap((one) => one.trials), chosenByResult: Boolean(wanted) };
}
