// Pass rate over time, a line for each model.

const MOST_LINES = 10;
const MOST_POINTS = 40;
// A longer name goes under the chart, where it has room.
const LONGEST_LABEL = 26;

const spansDates = (shown) => shown.trials.some((trial) => trials.date[trial] !== trials.date[shown.trials[0]]);

// `grain` is how much of a date makes its period: the day, the month or the year.
function pointsOf(series, grain) {
  const periodOf = (trial) => dateOf(trial).slice(0, grain);
  const drift = new Map();
  for (const one of series.filter((one) => one.changes.length)) {
    const counted = one.trials.filter(counts);
    counted.slice(1).forEach((trial, at) => {
      if (periodOf(trial) === periodOf(counted[at])) return;
      drift.set(periodOf(trial), distinct([...(drift.get(periodOf(trial)) ?? []), ...driftAmong([counted[at], trial])]));
    });
  }
  const points = [...groupBy(series.flatMap((one) => one.trials).filter(counts), periodOf)].map(([period, own]) => {
    const [tasks, undated] = [distinct(own.map((trial) => trials.task[trial])).join(), own.some(marked(UNDATED))];
    return { period, time: Date.parse(period), rate: rateOf(own), tasks, undated, drift: drift.get(period) ?? [] };
  });
  points.sort((a, b) => a.time - b.time);
  // Why a step may not be the model's.
  const doubts = (point, at) => present([at > 0 && point.tasks !== points[at - 1].tasks && "other tasks", point.drift.map((part) => `${part} changed`)]);
  return points.map((point, at) => ({ ...point, doubts: doubts(point, at) }));
}

function drawTrend(shown) {
  if (!spansDates(shown)) return panel("trend");
  const dates = distinct(shown.trials.map(dateOf));
  const grain = [10, 7].find((length) => distinct(dates.map((date) => date.slice(0, length))).length <= MOST_POINTS) ?? 4;
  const all = [...shown.byModel].sort(([, a], [, b]) => total(b, "judged") - total(a, "judged"));
  const lines = all
    .slice(0, MOST_LINES)
    .map(([model, series]) => ({ model, points: pointsOf(series, grain) }))
    .filter((line) => line.points.length)
    .sort((a, b) => a.model - b.model);
  if (!lines.length) return panel("trend");
  // It must be in the page to have a width.
  panel("trend", el("div"));

  const width = Math.max(byId("trend").clientWidth, 260);
  const longest = Math.max(...lines.map((line) => bench.models[line.model].length));
  const labelled = width > 600 && longest <= LONGEST_LABEL;
  const box = { left: 40, right: width - (labelled ? 28 + 7.5 * longest : 4), top: 10, bottom: width > 600 ? 250 : 200 };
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

  const points = lines.flatMap((line) => line.points);
  const doubts = distinct(points.flatMap((point) => point.doubts));
  const remark = note(
    "Whiskers are 95% intervals.",
    doubts.length > 0 && `A dashed step may not be the model's: ${doubts.join("; ")}.`,
    points.some((point) => point.undated) && "A hollow point holds undated answers, placed on the day when they were first graded.",
    all.length > MOST_LINES && `The ${MOST_LINES} models with most trials are drawn.`,
  );
  panel("trend", chart, !labelled && el("p.legend", {}, lines.map((line) => modelName(line.model))), remark);
}

function drawLine({ model, points }, x, y) {
  const group = svg("g", { class: "line", stroke: colour(model), color: colour(model) });
  points.forEach((point, at) => {
    const { low, high, value } = point.rate;
    group.append(svg("line", { class: "whisker", x1: x(point), x2: x(point), y1: y(low), y2: y(high) }));
    if (at === 0) return;
    const ends = { x1: x(points[at - 1]), y1: y(points[at - 1].rate.value), x2: x(point), y2: y(value) };
    group.append(svg("line", { class: point.doubts.length ? "step changed" : "step", ...ends }));
  });
  for (const point of points) {
    const { rate, period } = point;
    const size = `${plural(rate.judged, "trial")} on ${plural(rate.tasks, "task")}`;
    const words = present([`${bench.models[model]}, ${period}: ${percent(rate.value)} ${interval(rate)}`, size, point.undated && "undated", point.doubts]);
    const parts = [svg("circle", { r: 10, fill: "transparent", stroke: "none" }), shape(model)];
    const mark = svg("g", { transform: `translate(${x(point)} ${y(rate.value)})` }, parts);
    const attributes = { class: point.undated ? "point undated" : "point", href: opening({ of: bench.models[model], on: period }) };
    group.append(svg("a", attributes, svg("title", {}, words.join(", ")), mark));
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
    const text = svg("text", { class: "name", x: 11, y: 4 }, bench.models[model]);
    return svg("g", { transform: `translate(${box.right + 12} ${y})` }, shape(model), text);
  });
}
