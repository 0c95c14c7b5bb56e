// The embedded data. One benchmark is open at a time, so that no figure can span two.

const index = JSON.parse(byId("index").textContent);
const [PASS, ERROR] = ["pass", "error"].map((name) => index.verdicts.indexOf(name));
// The bits of `trials.marks`, as benchmark.rs sets them.
const [UNDATED, REVIEWED, INFERRED, OVERTURNED] = [1, 2, 4, 8];

// The open benchmark, and its columns. A trial is a place in them, in order of task, model and date.
let bench, trials;

const sum = (items, of = (item) => item) => items.reduce((total, item) => total + of(item), 0);
const distinct = (items) => [...new Set(items)];

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

function remembered(work) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, work(key)).get(key);
}

const unpack = remembered(async (id) => {
  const holder = byId(id);
  if (holder.type === "application/json") return JSON.parse(holder.textContent);
  const text = atob(holder.textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
});

const benchmarkAt = remembered(async (at) => {
  const found = { at, ...index.benchmarks[at], ...(await unpack(`benchmark-${at}`)) };
  const own = groupBy(found.tasks, (task) => task.problem);
  for (const task of found.tasks) {
    const alone = own.get(task.problem).length === 1;
    task.title = alone && (task.name ?? task.problem) === task.problem ? task.problem : `${task.problem} · ${task.name ?? "(program)"}`;
  }
  const fields = found.fields.flatMap((field) => [field, ...periodsOfField(field)]);
  // Problems of several tasks are something to group by, too.
  if (own.size > 1 && own.size < found.tasks.length) {
    const places = new Map([...own.keys()].map((problem, place) => [problem, place]));
    fields.push({ name: "problem", values: [...own.keys()], of: found.trials.task.map((task) => places.get(found.tasks[task].problem)) });
  }
  return Object.assign(found, { problems: own, fields });
});

// `contest_date` gives `contest_month` and `contest_year`, as it does for `leaderboard --by`.
function periodsOfField({ name, values, of }) {
  if (!name.endsWith("_date") || !values.every((value) => /^\d{4}-\d\d/.test(value))) return [];
  return [["month", 7], ["year", 4]].map(([period, length]) => {
    const periods = distinct(values.map((value) => value.slice(0, length)));
    const places = values.map((value) => periods.indexOf(value.slice(0, length)));
    return { name: name.slice(0, -4) + period, values: periods, of: of.map((value) => places[value] ?? -1) };
  });
}

const chunkOf = (kind, chunk, from) => unpack(`${kind}-${from.at}-${chunk}`);
const itemOf = async (kind, at) => (await chunkOf(kind, Math.floor(at / index.chunk), bench))[at % index.chunk];
const detailOf = (trial) => itemOf("answers", trial);
const questionOf = (trial) => itemOf("questions", trials.suite[trial]);

const taskOf = (trial) => bench.tasks[trials.task[trial]];
const dateOf = (trial) => bench.dates[trials.date[trial]];
const verdictOf = (trial) => index.verdicts[trials.verdict[trial]];
const passes = (trial) => trials.verdict[trial] === PASS;
const marked = (mark) => (trial) => (trials.marks[trial] & mark) !== 0;
// A first attempt, run in full, and really judged.
const counts = (trial) => trials.round[trial] === 0 && trials.verdict[trial] !== ERROR;

function tally(all) {
  const found = { passed: 0, judged: 0, errors: 0, partial: 0, repairs: 0, repaired: 0, rounds: 0 };
  for (const trial of all) {
    const [passed, round] = [passes(trial), trials.round[trial]];
    if (trials.verdict[trial] === ERROR) found.errors++;
    else if (round < 0) found.partial++;
    else if (round > 0) {
      found.repairs++;
      found.repaired += passed;
      found.rounds += passed * round;
    } else {
      found.judged++;
      found.passed += passed;
    }
  }
  return found;
}

// The pass rate of some trials, with each task weighing the same.
const rateOf = (all) => passRate([...groupBy(all, taskOf).values()].map(tally));

// What else, besides the answers, differs between some trials: "suite", "refgrade", "machine (python)".
function driftAmong(all) {
  const [seen, parts] = [new Map(), new Set()];
  for (const conditions of distinct(all.map((trial) => trials.conditions[trial]))) {
    for (const [part, value] of Object.entries(bench.conditions[conditions])) {
      if ((seen.get(part) ?? value) !== value) parts.add(part);
      seen.set(part, value);
    }
  }
  const suite = all.some((trial) => trials.suite[trial] !== trials.suite[all[0]]);
  return present([suite && "suite", parts.delete("refgrade") && "refgrade", parts.size > 0 && `machine (${[...parts].join(", ")})`]);
}
