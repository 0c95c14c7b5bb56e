// The few helpers that every panel is built with.

const byId = (id) => document.getElementById(id);
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

// Strings among `children` become text nodes, which is what keeps a model's words from being markup.
function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of present(children)) node.append(child);
  return node;
}

// `tag` may go on with classes, as in "td.number".
function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = build(document.createElement(name), attributes, children);
  if (classes.length) node.classList.add(...classes);
  return node;
}

const svg = (name, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

const fill = (id, ...children) => byId(id).replaceChildren(...present(children));
const numbers = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 });
const number = (value) => numbers.format(value);
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const empty = (...words) => el("p.empty", {}, words);
const note = (...sentences) => el("p.note", {}, present(sentences).join(" "));
const tag = (words, title = "") => el("span.tag", { title }, words);
const option = (value, words = value) => el("option", { value }, words);
const headings = (...cells) => el("thead", {}, el("tr", {}, cells));

// A panel with nothing to say is left out.
function panel(id, ...children) {
  fill(id, children);
  byId(id).closest("section").hidden = !byId(id).hasChildNodes();
}

// Shows `items` a page at a time inside `parent`, and returns the button that asks for more.
function paged(parent, items, size, render) {
  let shown = 0;
  const add = (count) => {
    const added = items.slice(shown, (shown += count)).map(render);
    build(parent, {}, added);
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    return added[0];
  };
  // The keyboard goes on from the first new item.
  const click = () => add(Math.min(Math.max(size, shown), 500)).querySelector("a, summary")?.focus();
  const more = el("button.more", { type: "button", click });
  add(size);
  return more;
}

// A table too wide for the page scrolls in a box, with its headings and first column in view, and says what is out of sight.
function scrolling(table, label) {
  const sign = el("p.beyond", { hidden: "" });
  const look = () => {
    sign.hidden = !box.classList.toggle("wide", table.offsetWidth > box.clientWidth);
    if (sign.hidden) return;
    const past = (parts, side) => [...parts].filter((part) => part.getBoundingClientRect()[side] > box.getBoundingClientRect()[side] + 1).length;
    const [columns, rows] = [past(table.rows[0].cells, "right"), past(table.rows, "bottom")];
    sign.textContent = present([rows > 0 && `${plural(rows, "more row")} ↓`, columns ? `${plural(columns, "more column")} →` : "← more columns"]).join(" · ");
  };
  const box = el("div.scroll", { scroll: look, role: "group", "aria-label": label }, table);
  const watcher = new ResizeObserver(() => requestAnimationFrame(look));
  for (const part of [box, table]) watcher.observe(part);
  return [sign, box];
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

// A name is never cut short, since models often differ only in the middle. It wraps at its joints.
const jointed = (name) => name.split(/(?<=[_/:])/).flatMap((part, at) => [at > 0 && el("wbr"), part]);

function modelName(model) {
  const mark = svg("svg", { viewBox: "-6 -6 12 12", "aria-hidden": "true" }, shape(model));
  return el("span.model", {}, mark, el("span", {}, jointed(bench.models[model])));
}
