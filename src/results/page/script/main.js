// Draws the page from its address, whenever that changes.

// The trials that the drawer may list, and the address without the drawer when the panels were last drawn.
let view, drawn;
let renders = 0;

function drawScope() {
  const stated = statedDates(bench);
  const marks = (mark) => sum(trials.marks, (bits) => (bits & mark ? 1 : 0));
  const parts = [
    bench.name,
    plural(bench.models.length, "model"),
    distinct([stated[0], stated.at(-1)]).join(" to "),
    marks(UNDATED) && (stated.length ? plural(marks(UNDATED), "undated answer") : "undated answers"),
    index.label !== null && `label ${index.label}`,
    marks(INFERRED) && `${plural(marks(INFERRED), "verdict")} inferred from prose`,
    `refgrade ${index.version}`,
  ];
  fill("scope", parts.filter(Boolean).join(" · "));
}

async function drawFound(found) {
  const named = (trial) => el("p", {}, link({ trial: keyOf(trial) }, "Trial ", el("code", {}, keyOf(trial))), ` ${taskOf(trial).title} `, modelName(trials.model[trial]), " ", badge(trial));
  const [q, missing] = [asked("q"), asked("benchmark") !== bench.name && asked("benchmark")];
  fill(
    "found",
    missing && el("p", {}, `This page has no benchmark “${missing}”, so it shows ${bench.name}.`),
    found?.trials.slice(0, 5).map(named),
    found?.trials.length > 5 && el("p.muted", {}, `and ${plural(found.trials.length - 5, "more trial")}`),
  );
  if (found?.tasks.size !== 0) return;
  const others = await benchmarksWhere(async (other) => (await search(q, other)).tasks.size);
  const links = others.map(({ name }, at) => [at > 0 && ", ", el("a", { href: benchmarkAddress(name, { q }) }, name)]);
  if (q === asked("q")) fill("found", el("p", {}, `Nothing in ${bench.name} fits “${q}”.`, links.length > 0 && [" It is found in ", links, "."]));
}

// An address may name a trial and no benchmark.
async function benchmarkAsked(wanted) {
  const trial = !wanted.get("benchmark") && wanted.get("trial");
  const holders = trial ? await benchmarksWhere(async (one) => (await trialsNamed(trial, one)).length) : [];
  const name = holders[0]?.name ?? wanted.get("benchmark");
  const at = index.benchmarks.findIndex((one) => one.name === name);
  return benchmarkAt(at < 0 ? index.first : at);
}

async function render() {
  const [turn, { hash }] = [++renders, location];
  const wanted = new URLSearchParams(hash.slice(1));
  const opened = await benchmarkAsked(wanted);
  const found = wanted.get("q") ? await search(wanted.get("q"), opened) : null;
  if (turn !== renders) return;
  if (!wanted.get("benchmark")) wanted.set("benchmark", opened.name);
  [address, bench, trials] = [wanted, opened, opened.trials];
  const waiting = [];
  if (drawn !== opening({})) {
    const focused = document.activeElement;
    drawn = opening({});
    drawScope();
    drawControls();
    waiting.push(drawFound(found));
    view = asked("view") === "compare" ? drawComparison(narrowed(found)) : drawOverview(viewOf(narrowed(found)));
    // What had the focus may have been drawn anew, or be gone.
    if (!focused.isConnected || !focused.offsetParent && focused !== document.body) {
      (byId(focused.id) ?? document.querySelector("nav [aria-current=page]")).focus();
    }
  }
  await Promise.all([...waiting, drawDrawer()]);
  if (turn === renders) document.body.dataset.drawn = hash;
}

function drawOverview(shown) {
  for (const draw of [drawTotals, drawLeaderboard, drawGroups, drawTrend, drawMilestones, drawGrid, drawCases]) draw(shown);
  return { ...shown, steps: [...shown.byTask.keys()].map((task) => ({ task: task.title })) };
}

function renderOrSay() {
  render().catch((error) => {
    fill("found", el("p", {}, `This page cannot be shown: ${error.message}. It needs a browser of 2023 or later.`));
    throw error;
  });
}

addEventListener("hashchange", renderOrSay);
addEventListener("resize", () => view?.series && drawTrend(view));
renderOrSay();
