// The way down from any figure to its trials.

// What the drawer lists, as an address without the trial that is open in it.
let listed = null;

function drawerTrials(all) {
  const [task, model, period, name] = ["task", "of", "on", "case"].map(asked);
  if (task) all = all.filter((trial) => taskOf(trial).title === task || taskOf(trial).problem === task);
  if (model) all = all.filter((trial) => bench.models[trials.model[trial]] === model);
  if (period) all = all.filter(within(period));
  const failing = name && all.length && new Set(failedCase(all[0], name)?.failing);
  return failing ? all.filter((trial) => failing.has(trial)) : all;
}

const failedCase = (trial, name) => taskOf(trial).cases?.find((one) => one.name === name);

async function caseBlock(name, all) {
  const { keeping, alike } = failedCase(all[0], name);
  const [input, expected] = keeping.length ? (await detailOf(keeping[0])).failure : [];
  const others = all.filter((trial) => !keeping.includes(trial)).length;
  return [
    input && block(`Failing input, from case ${name}`, "input", input),
    expected && block("Expected", "expected", expected),
    alike > 0 && note(`The same answers fail at least ${plural(alike, "other case")}.`),
    others > 0 &&
      note(
        `The ledger keeps one failure of each answer, and for ${others === all.length ? "these" : `${number(others)} of these`} it is of another case.`,
        `Grade them with --case ${name} to see what they do on this one.`,
      ),
  ];
}

const hasVerdict = (wanted) => (trial) =>
  ({ "": true, failed: counts(trial) && !passes(trial), reviewed: marked(REVIEWED)(trial) })[wanted] ?? verdictOf(trial) === wanted;

function verdictChoice(all) {
  const names = distinct(["", "failed", "reviewed", ...all.map(verdictOf), asked("verdict")]);
  const counted = names.map((name) => [name, all.filter(hasVerdict(name)).length]).filter(([name, count]) => count || name === asked("verdict"));
  const words = (name) => ({ "": "Every verdict", failed: "Any failure" })[name] ?? name;
  const options = counted.map(([name, count]) => option(name, `${words(name)} (${number(count)})`));
  const change = () => go({ verdict: choice.value, trial: null }, true);
  const choice = el("select", { id: "verdict", "aria-label": "Verdict", change }, options);
  choice.value = asked("verdict");
  return (asked("verdict") || (all.length > 8 && options.length > 2)) && choice;
}

// The latest first. The trial that the address names is open, and in the first page.
function trialList(all, shown, wanted) {
  if (all.indexOf(wanted) >= 30) all = [wanted, ...all.filter((trial) => trial !== wanted)];
  const [list, open] = [el("div"), all.includes(wanted) ? wanted : all[0]];
  return [list, paged(list, all, 30, (trial) => trialRow(trial, shown, trial === open))];
}

const latestFirst = (all) => all.toSorted((a, b) => trials.date[b] - trials.date[a]);

async function listing(wanted, waiting) {
  let [all, scope] = [drawerTrials(view.trials), {}];
  // A trial that is named is shown whatever the filters say, among the other answers to its task.
  if (wanted !== undefined && !(all.includes(wanted) && ["task", "of", "on"].some(asked))) {
    all = trials.task.flatMap((task, trial) => (task === trials.task[wanted] ? [trial] : []));
    scope = asked("task") || asked("of") ? {} : { task: taskOf(wanted).title };
  }
  const title = present([scope.task ?? asked("task"), asked("case"), asked("of"), asked("on")]).join(" · ") || "Trial";
  if (asked("trial") && wanted === undefined) return [title, empty(`${bench.name} has no trial ${asked("trial")} on this page.`)];
  if (!all.length) return [title, empty(NOTHING)];
  const found = asked("case") && failedCase(all[0], asked("case"));
  const sorted = latestFirst(all.filter((trial) => trial === wanted || hasVerdict(asked("verdict"))(trial)));
  if (found) sorted.sort((a, b) => found.keeping.includes(b) - found.keeping.includes(a));
  const question = all.every((trial) => trials.task[trial] === trials.task[all[0]]) ? (wanted ?? sorted[0] ?? all[0]) : undefined;
  const others = question !== undefined && ["of", "case"].some(asked) && link({ task: taskOf(question).title }, "All answers to this task");
  return [
    title,
    found && (await caseBlock(asked("case"), all)),
    question !== undefined && (await questionBlock(question)),
    el("div.heading.above", {}, verdictChoice(all) || el("h3", {}, plural(all.length, "answer")), others),
    trialList(sorted, { question, waiting, scope }, wanted),
  ];
}

async function sideBySide({ title, a, b, drift }, wanted, waiting) {
  // Each side opens on a trial that shows the difference.
  const telling = (own, other) => latestFirst(own.trials).sort((x, y) => (passes(y) - passes(x)) * Math.sign(share(own) - share(other)));
  const sides = [telling(a, b), telling(b, a)];
  const question = sides[1][0] ?? sides[0][0];
  const column = (own, at) =>
    el(
      "div",
      {},
      el("h3.side", {}, el("b", {}, "AB"[at]), view.names[at]),
      own.length ? trialList(own, { question, waiting, beside: sides[1 - at].find((trial) => trial === wanted) ?? sides[1 - at][0] }, wanted) : empty("No answer."),
    );
  const doubt = drift.length > 0 && el("p.review", {}, `Judged differently: the ${drift.join(" and ")} changed between these answers.`);
  return [title, await questionBlock(question), doubt, el("div.pair", {}, sides.map(column))];
}

const placeInSteps = () => view.steps.findIndex((step) => step.task === asked("task") && (!("of" in step) || (step.of ?? "") === asked("of")));

async function drawDrawer() {
  const [drawer, at] = [byId("drawer"), addressWith({})];
  if (!["task", "of", "on", "trial"].some(asked)) {
    listed = null;
    return drawer.close();
  }
  const row = () => [...drawer.querySelectorAll("details")].find((one) => one.dataset.trial === asked("trial"));
  if (listed === addressWith({ trial: null }) && (!asked("trial") || row()?.open)) return;
  const [[wanted], waiting] = [asked("trial") ? await trialsNamed(asked("trial"), bench) : [], []];
  const [place, focused] = [placeInSteps(), document.activeElement.id];
  const pair = view.pairs?.[place];
  const [title, ...body] = await (pair ? sideBySide(pair, wanted, waiting) : listing(wanted, waiting));
  await Promise.all(waiting);
  if (at !== addressWith({})) return;
  listed = addressWith({ trial: null });
  fill("drawer-title", title);
  fill("drawer-body", body);
  drawer.classList.toggle("paired", Boolean(pair));
  for (const [id, step] of [["previous", -1], ["next", 1]]) {
    Object.assign(byId(id), { hidden: place < 0, disabled: !view.steps[place + step] });
  }
  if (drawer.open) (byId(focused)?.disabled === false ? byId(focused) : byId("drawer-title")).focus();
  else drawer.showModal();
  drawer.scrollTop = 0;
  if (row()?.offsetTop > innerHeight * 0.7) row().scrollIntoView();
}

for (const [id, step] of [["previous", -1], ["next", 1]]) {
  const click = () => byId(id).hidden || go({ ...CLOSED, of: asked("of"), ...view.steps[placeInSteps() + step] }, true);
  byId(id).addEventListener("click", click);
}
byId("close").addEventListener("click", () => go(CLOSED));
// Escape has closed it, unless the address did.
byId("drawer").addEventListener("close", () => listed !== null && !byId("drawer").open && go(CLOSED));
byId("drawer").addEventListener("click", (event) => {
  if (event.target === event.currentTarget && event.clientX < event.target.getBoundingClientRect().left) go(CLOSED);
});
