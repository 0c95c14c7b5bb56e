// Pass rate over time, a line for each model.

const MOST_LINES = 10;
const MOST_POINTS = 40;

// Each date's period: the day, or the month or year if there would be too many points.
const periodOf = [10, 7, 4]
  .map((length) => dates.map((date) => date.slice(0, length)))
  .find((names, grain) => grain === 2 || new Set(names).size <= MOST_POINTS);

function pointsOf(all) {
  const points = new Map();
  for (const series of all) {
    let [task, suite] = [null, null];
    for (let trial = series.from; trial < series.to; trial++) {
      if (!counts(trial)) continue;
      const period = periodOf[trials.date[trial]];
      if (!points.has(period)) points.set(period, { period, tasks: [], suiteChanged: false });
      const point = points.get(period);
      if (task?.period !== period) point.tasks.push((task = { period, passed: 0, judged: 0 }));
      task.judged++;
      task.passed += trials.verdict[trial] === PASS;
      point.suiteChanged ||= suite !== null && suite !== trials.suite[trial];
      suite = trials.suite[trial];
    }
  }
  const timed = (point) => ({ ...point, time: Date.parse(point.period), rate: passRate(point.tasks) });
  return [...points.values()].map(timed).sort((a, b) => a.time - b.time);
}

function drawTrend(view) {
  const all = [...view.byModel].map(([model, series]) => ({ model, series }));
  all.sort((a, b) => sum(b.series, (one) => one.judged) - sum(a.series, (one) => one.judged));
  const lines = all
    .slice(0, MOST_LINES)
    .map((line) => ({ ...line, points: pointsOf(line.series) }))
    .filter((line) => line.points.length)
    .sort((a, b) => a.model - b.model);
  if (!lines.length) return fill("trend", empty("Nothing was judged."));

  const width = Math.max(byId("trend").clientWidth, 260);
  const labelled = width > 520;
  const box = { left: 40, right: width - (labelled ? 140 : 4), top: 10, bottom: labelled ? 270 : 200 };
  const periods = new Map(lines.flatMap((line) => line.points.map((point) => [point.time, point.period])));
  const times = [...periods.keys()].sort((a, b) => a - b);
  const along = (time) => (times.length > 1 ? (time - times[0]) / (times.at(-1) - times[0]) : 0.5);
  const x = (time) => box.left + 34 + along(time) * (box.right - box.left - 68);
  const y = (share) => box.bottom - share * (box.bottom - box.top);

  const chart = svg("svg", { class: "chart", viewBox: `0 0 ${width} ${box.bottom + 28}`, role: "group" });
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    chart.append(
      svg("line", { class: "rule", x1: box.left, x2: box.right, y1: y(share), y2: y(share) }),
      svg("text", { x: box.left - 8, y: y(share) + 4, "text-anchor": "end" }, `${share * 100}%`),
    );
  }
  let taken = Infinity;
  for (const time of [...times].reverse()) {
    if (taken - x(time) < 78) continue;
    taken = x(time);
    chart.append(svg("text", { x: taken, y: box.bottom + 22, "text-anchor": "middle" }, periods.get(time)));
  }
  // Models of one date stand side by side, so that equal rates do not hide each other.
  const step = Math.min(7, (box.right - box.left) / times.length / lines.length / 2);
  lines.forEach((line, at) => {
    const shift = (at - (lines.length - 1) / 2) * step;
    chart.append(drawLine(line, (point) => x(point.time) + shift, y));
  });
  if (labelled) chart.append(...lineLabels(lines, box, y));

  const notes = ["Whiskers are 95% intervals."];
  if (lines.some((line) => line.points.some((point) => point.suiteChanged))) {
    notes.push("A dashed line means that the suite changed, so the step may not be the model's.");
  }
  if (all.length > MOST_LINES) notes.push(`The ${MOST_LINES} models with most trials are drawn.`);
  const legend = !labelled && el("p.legend", {}, lines.map((line) => modelName(line.model)));
  fill("trend", chart, legend, el("p.note", {}, notes.join(" ")));
}

function drawLine({ model, series, points }, x, y) {
  const group = svg("g", { class: "line", stroke: colour(model) });
  points.forEach((point, at) => {
    const { low, high, value } = point.rate;
    group.append(svg("line", { class: "whisker", x1: x(point), x2: x(point), y1: y(low), y2: y(high) }));
    if (at === 0) return;
    const ends = { x1: x(points[at - 1]), y1: y(points[at - 1].rate.value), x2: x(point), y2: y(value) };
    group.append(svg("line", { class: point.suiteChanged ? "step changed" : "step", ...ends }));
  });
  for (const point of points) {
    const { rate, period } = point;
    const name = `${models[model]}, ${period}`;
    const size = `${plural(rate.judged, "trial")} on ${plural(rate.tasks, "task")}`;
    const open = () => openDrawer(name, series, (trial) => periodOf[trials.date[trial]] === period);
    const place = `translate(${x(point)} ${y(rate.value)})`;
    const keydown = (event) => event.key === "Enter" && (event.preventDefault(), open());
    group.append(
      svg(
        "g",
        { class: "point", transform: place, role: "button", tabindex: 0, click: open, keydown },
        svg("title", {}, `${name}: ${percent(rate.value)} ${interval(rate)}, ${size}`),
        svg("circle", { r: 10, fill: "transparent", stroke: "none" }),
        shape(model),
      ),
    );
  }
  return group;
}

// Names beside the lines' ends, moved apart where they would overlap.
function lineLabels(lines, box, y) {
  const GAP = 17;
  const labels = lines.map(({ model, points }) => ({ model, y: y(points.at(-1).rate.value) }));
  labels.sort((a, b) => a.y - b.y);
  labels.forEach((label, at) => {
    const lowest = box.bottom - (labels.length - 1 - at) * GAP;
    label.y = Math.min(Math.max(label.y, at ? labels[at - 1].y + GAP : 0), lowest);
  });
  return labels.map(({ model, y }) => {
    const letters = [...models[model]];
    const name = letters.length > 18 ? `${letters.slice(0, 8).join("")}…${letters.slice(-9).join("")}` : models[model];
    const text = svg("text", { class: "name", x: 11, y: 4 }, name);
    return svg("g", { transform: `translate(${box.right + 12} ${y})` }, shape(model), text);
  });
}
