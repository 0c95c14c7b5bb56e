// Reads the filters, and draws the page from what they leave.

// The models that were picked. None picked means all.
const picked = new Set();

const STATUS_TESTS = {
  "": () => true,
  regressed: (all) => having(all, "regressed").length,
  inconsistent: (all) => having(all, "inconsistent").length,
  open: (all) => !having(all, "solved").length,
  changed: (all) => all.some((series) => series.changed),
};

function currentView() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const hasStatus = STATUS_TESTS[byId("status").value];
  const seriesOf = (task) => (picked.size ? task.series.filter((one) => picked.has(one.model)) : task.series);
  const shown = tasks.filter((task) => {
    const [all, title] = [seriesOf(task), task.title.toLowerCase()];
    return all.length && hasStatus(all) && words.every((word) => title.includes(word));
  });
  const series = shown.flatMap(seriesOf);
  return { tasks: shown, series, seriesOf, byModel: groupBy(series, (one) => one.model) };
}

let view;
function draw() {
  view = currentView();
  for (const part of [drawTotals, drawLeaderboard, drawTrend, drawMilestones, drawGrid, drawCases]) part(view);
}

function modelChip(_, model) {
  const click = () => {
    if (!picked.delete(model)) picked.add(model);
    chip.setAttribute("aria-pressed", picked.has(model));
    draw();
  };
  const chip = el("button.chip", { type: "button", "aria-pressed": false, click }, modelName(model));
  return chip;
}

const scope = [
  `${plural(models.length, "model")} on ${plural(index.problems.length, "problem")}`,
  dates.length > 1 ? `${dates[0]} to ${dates.at(-1)}` : dates[0],
  index.label !== null && `label ${index.label}`,
  `version ${index.version}`,
  index.inferred && `${plural(index.inferred, "verdict")} inferred from prose`,
];
byId("scope").textContent = scope.filter(Boolean).join(" · ");
byId("models").append(...models.map(modelChip));
byId("search").addEventListener("input", draw);
byId("status").addEventListener("change", draw);
byId("span").addEventListener("change", draw);
addEventListener("resize", () => drawTrend(view));
draw();
