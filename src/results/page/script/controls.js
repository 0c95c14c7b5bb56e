// The controls. Each only writes to the address, and is set from it.

const MOST_CHIPS = 12;

// An address may ask for what this benchmark lacks. The control then shows that, not something else.
function setChoices(id, value, ...options) {
  const select = byId(id);
  fill(id, options);
  if (![...select.options].some((one) => one.value === value)) select.append(option(value, bench.dates.some((date) => date.startsWith(value)) ? value : `${value} (not here)`));
  select.value = value;
}

// The days that some answer states, as opposed to those on which undated ones were graded.
const statedDates = remembered(({ dates, trials }) => {
  const stated = new Set(trials.date.filter((_, trial) => !(trials.marks[trial] & UNDATED)));
  return dates.filter((_, at) => stated.has(at));
});

// The days with trials, and the months and years that hold several of them.
const periodsOf = remembered((from) => {
  const days = from.dates.map((day) => [day, statedDates(from).includes(day) ? day : `${day} (undated)`]);
  const longer = (length) => distinct(from.dates.map((day) => day.slice(0, length))).map((period) => [period]);
  const [months, years] = [longer(7), longer(4)];
  const kinds = { Years: years.length < months.length && years, Months: months.length < days.length && months, Days: days };
  return Object.entries(kinds).filter(([, periods]) => periods);
});

const periodOptions = () =>
  periodsOf(bench).map(([label, periods]) => el("optgroup", { label }, periods.map((period) => option(...period))));

function modelChips() {
  const picked = address.getAll("model");
  const chip = (name, model) => {
    const click = () => go({ model: picked.includes(name) ? picked.filter((other) => other !== name) : [...picked, name] });
    const attributes = { type: "button", id: `model-${model}`, "aria-pressed": picked.includes(name), click };
    return el("button.chip", attributes, modelName(model));
  };
  const chips = bench.models.map(chip);
  if (chips.length <= MOST_CHIPS) return chips.length > 1 && chips;
  const all = el("details", {}, el("summary", {}, `Choose among ${plural(chips.length, "model")}`), el("div.chips", {}, chips));
  all.open = picked.length > 0 || byId("models").firstChild?.open;
  return all;
}

function narrowingChips() {
  const chip = (words, key, left) =>
    el("button.chip.on", { type: "button", "aria-label": `Remove ${words}`, click: () => go({ [key]: left }) }, words, " ×");
  const each = (key, words) => address.getAll(key).map((value, _, all) => chip(words(value), key, all.filter((one) => one !== value)));
  const keys = ["q", "model", "status", "dates", ...fieldFilters().map(({ key }) => key)].filter(asked);
  return [
    fieldFilters().map(({ key, name }) => each(key, (value) => `${name}: ${value}`)),
    address.getAll("model").some((name) => !bench.models.includes(name)) && each("model", (name) => `model: ${name}`),
    keys.length > 0 && el("a", { href: opening(Object.fromEntries(keys.map((key) => [key, null]))) }, "Clear filters"),
  ];
}

function drawControls() {
  const comparing = asked("view") === "compare";
  for (const part of document.querySelectorAll(".overview, .compare")) part.hidden = part.matches(".compare") !== comparing;
  for (const [id, view] of [["to-overview", null], ["to-compare", "compare"]]) {
    build(byId(id), { href: opening({ view }), "aria-current": comparing === Boolean(view) ? "page" : "false" }, []);
  }
  const size = ({ name, tasks }) => option(name, `${name} (${plural(tasks, "task")})`);
  setChoices("benchmark", bench.name, index.benchmarks.map(size));
  if (typing === null && byId("q").value.trim() !== asked("q")) byId("q").value = asked("q");
  setChoices("status", asked("status"), option("", "Any result"), Object.entries(STATUSES).map(([key, [words]]) => option(key, words)));
  setChoices("dates", asked("dates"), option("", "All dates"), option("latest", "Latest date"), periodOptions());
  const values = (field) => [...field.values, ...(field.of.includes(-1) ? [NO_VALUE] : [])].sort(inOrder);
  const choices = (field) => values(field).map((value) => option(JSON.stringify([field.name, value]), value));
  // It stays on the latest choice, so that the arrow keys can go on from there.
  const last = fieldFilters().findLast(({ name, values: [value] }) => fieldNamed(name) && values(fieldNamed(name)).includes(value));
  const groups = bench.fields.map((field) => el("optgroup", { label: field.name }, choices(field)));
  setChoices("field", last ? JSON.stringify([last.name, last.values[0]]) : "", option("", last ? "Any value" : "Filter by field"), groups);
  byId("field").hidden = !bench.fields.length;
  fill("models", modelChips());
  fill("narrowed", narrowingChips());
}

for (const key of ["status", "dates", "by"]) byId(key).addEventListener("change", () => go({ [key]: byId(key).value }));

// Models, fields and dates belong to a benchmark, so nothing of them is carried to another.
const benchmarkAddress = (benchmark, more) => `#${new URLSearchParams({ benchmark, ...more })}`;
byId("benchmark").addEventListener("change", ({ target }) => {
  location.hash = benchmarkAddress(target.value, asked("view") ? { view: asked("view") } : {});
});

byId("field").addEventListener("change", ({ target }) => {
  if (!target.value) return go(Object.fromEntries(fieldFilters().map(({ key }) => [key, null])));
  const [name, value] = JSON.parse(target.value);
  go({ [`field.${name}`]: value });
});

// The timer of a search that is not yet in the address. One search is one step of history.
let typing = null;
function commitSearch(more = {}) {
  clearTimeout(typing);
  typing = null;
  const q = byId("q").value.trim();
  go({ q, ...more }, Boolean(asked("q") && q) && !more.task && !more.trial);
}

byId("q").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(commitSearch, 150);
});

// Enter opens what was found, if that is one trial or one task.
byId("filters").addEventListener("submit", async (event) => {
  event.preventDefault();
  clearTimeout(typing);
  const found = await search(byId("q").value.trim(), bench);
  const task = found.tasks.size === 1 ? [...found.tasks][0].title : null;
  commitSearch(found.trials.length === 1 ? { trial: keyOf(found.trials[0]) } : { task });
});

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

function moveInTable(event) {
  const [cell, [down, right]] = [event.target.closest("td, th"), ARROWS[event.key]];
  let [row, column] = [cell.parentNode.rowIndex, cell.cellIndex];
  for (let next; (next = cell.closest("table").rows[(row += down)]?.cells[(column += right)]); ) {
    const target = next.querySelector("a");
    if (target) return target.focus(), event.preventDefault();
  }
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const step = { j: "next", k: "previous" }[event.key];
  if (byId("drawer").open) step && byId(step).click();
  else if (event.key === "/") event.preventDefault(), byId("q").select(), byId("q").focus();
  else if (event.key in ARROWS && event.target.matches("tbody a")) moveInTable(event);
});
