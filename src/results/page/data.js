// The embedded data, and the few helpers that every view is built with.

const byId = (id) => document.getElementById(id);
const index = JSON.parse(byId("index").textContent);
const { trials, dates, models } = index;
const [PASS, ERROR] = ["pass", "error"].map((name) => index.verdicts.indexOf(name));

// A first attempt, run in full, and really judged.
const counts = (trial) => trials.round[trial] === 0 && trials.verdict[trial] !== ERROR;

function tally(from, to) {
  const found = { passed: 0, judged: 0, errors: 0, partial: 0, repairs: 0, repaired: 0, rounds: 0 };
  for (let trial = from; trial < to; trial++) {
    const [passed, round] = [trials.verdict[trial] === PASS, trials.round[trial]];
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

// A series is one model's trials on one task: those numbered `from` up to `to`.
const tasks = [];
{
  let next = 0;
  for (const problem of index.problems) {
    for (const task of problem.tasks) {
      const named = task.name !== null && (problem.tasks.length > 1 || task.name !== problem.name);
      task.problem = problem;
      task.title = named ? `${problem.name} · ${task.name}` : problem.name;
      tasks.push(task);
      for (const series of task.series) {
        Object.assign(series, { task, from: next, to: (next += series.trials) });
        Object.assign(series, tally(series.from, series.to));
      }
    }
  }
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

// Strings among `children` become text nodes, which is what keeps a model's words from being markup.
function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

// `tag` may go on with classes, as in "td.number".
function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = build(document.createElement(name), attributes, children);
  node.classList.add(...classes);
  return node;
}

const svg = (name, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

const fill = (id, ...children) => byId(id).replaceChildren(el("div", {}, children));
const numbers = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 });
const number = (value) => numbers.format(value);
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const empty = (words) => el("p.empty", {}, words);
const tag = (words) => el("span.tag", {}, words);

// Shows `items` a page at a time inside `parent`, and returns the button that asks for more.
function paged(parent, items, size, render) {
  let shown = 0;
  const more = el("button.more", { type: "button", click: () => add() });
  function add() {
    build(parent, {}, items.slice(shown, shown + size).map((item, at) => render(item, shown + at)));
    shown += size;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
  }
  add();
  return more;
}

// Each model has a shape as well as a colour.
const SHAPES = [
  "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
  "M-4-4h8v8h-8z",
  "M0-5.2L5.2 4.2h-10.4z",
  "M0-5.5L5.5 0L0 5.5L-5.5 0z",
  "M0 5.2L5.2-4.2h-10.4z",
  "M-1.8-5h3.6v3.2h3.2v3.6h-3.2v3.2h-3.6v-3.2h-3.2v-3.6h3.2z",
  "M5.2 0L-4.2 5.2v-10.4z",
];
const COLOURS = 6;
const colour = (model) => `var(--model-${model % COLOURS})`;
const shape = (model) => svg("path", { d: SHAPES[model % SHAPES.length], fill: colour(model) });
const modelName = (model) =>
  el("span.model", {}, svg("svg", { viewBox: "-6 -6 12 12", "aria-hidden": "true" }, shape(model)), models[model]);
