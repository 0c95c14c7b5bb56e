// Holds the figures that a page shows to those of the commands. `refgrade` runs one on the ledger.

const assert = require("node:assert/strict");

const rows = (refgrade, ...args) => refgrade(...args, "--format", "jsonl").trim().split("\n").map((line) => JSON.parse(line));
const RATE = /[\d.]+% \([\d.]+–[\d.]+\)/g;
const SHIFTS = ["broke", "fixed", "worse", "better", "suite_changed", "only_a", "only_b", "unchanged"];
// The rates in each row of a printed table.
const ratesIn = (text) => text.split("\n").map((line) => line.match(RATE)).filter(Boolean);
const counted = (text) => Number(text.replace(/\D/g, ""));

// `sides` are the arguments of `compare`, and `keys` say the same in the address.
async function sameComparison(tab, refgrade, benchmark, sides, keys) {
  await tab.visit({ benchmark, view: "compare", ...keys });
  const summary = rows(refgrade, "compare", ...sides).at(-1);
  const figures = (sentence) => sentence.match(/[\d.]+ points \w+|the same as|on \d+ tasks?|\w+ (to )?be noise|p [<=] [\d.]+/g);
  assert.deepEqual(figures((await tab.texts(".sentence"))[0].replace(/(\d),(\d)/g, "$1$2")), figures(summary.sentence));
  assert.deepEqual(await tab.texts("#outcome .rate"), refgrade("compare", ...sides).match(RATE));
  for (const shift of SHIFTS) assert.equal(counted((await tab.texts(`#${shift} h2`))[0] ?? ""), summary[shift], shift);
}

// Each row's rank, rate, interval, sizes and lead. `filters` narrow the commands as `keys` do the page.
async function sameLeaderboard(tab, refgrade, benchmark, filters, keys = {}) {
  await tab.visit({ benchmark, ...keys });
  const [expected, text] = [rows(refgrade, "leaderboard", ...filters), refgrade("leaderboard", ...filters)];
  const column = (selector) => tab.texts(`#leaderboard tbody ${selector}`);
  const [models, ranks, rates, leads] = await Promise.all(["th", ".rank", ".rate", ".lead"].map(column));
  assert.deepEqual(models, expected.map((row) => row.model));
  assert.deepEqual(ranks, expected.map((row) => String(row.rank ?? "–")));
  const printed = ratesIn(text);
  assert.deepEqual(rates, printed.map(([first]) => first));
  // pass@k, and the rate on shared tasks.
  assert.deepEqual((await column(".number")).filter((cell) => cell.includes("%")), printed.flatMap((all) => all.slice(1)));
  assert.deepEqual((await column("[data-name=Tasks]")).map(counted), expected.map((row) => row.tasks));
  assert.deepEqual((await column("[data-name=Samples]")).map(counted), expected.map((row) => row.samples));
  expected.forEach((row, at) => {
    if (expected[at + 1]?.league !== row.league || row.rank === null) return assert.doesNotMatch(leads[at] ?? "", /noise/);
    const next = expected[at + 1];
    const { sentence } = rows(refgrade, "compare", `model:${next.model}`, `model:${row.model}`, ...filters).at(-1);
    assert.equal(leads[at].match(/p [<=] [\d.]+/)[0], sentence.match(/paired test, (p [<=] [\d.]+)/)[1]);
    assert.equal(leads[at].includes("beyond noise"), row.beats.includes(next.model) || next.beats.includes(row.model));
  });
  return models.map((model, at) => [model, rates[at], leads[at]]);
}

// Every cell of the grid, and the totals, for a benchmark whose problems have one task each.
async function sameHistory(tab, refgrade, benchmark, filters, keys = {}) {
  await tab.visit({ benchmark, ...keys });
  const labels = await tab.page.evaluate(() => {
    for (const more = document.querySelector("#grid .more"); !more.hidden; ) more.click();
    return [...document.querySelectorAll("#grid a.cell")].map((cell) => cell.title.match(/.*? passed/)[0]);
  });
  const expected = rows(refgrade, "history", ...filters);
  assert.deepEqual(labels, expected.map((row) => `${row.problem}, ${row.model}: ${row.status}, ${row.passed} of ${row.passed + row.failed} passed`));
  const problems = (wanted) => new Set(expected.filter(wanted).map((row) => row.problem)).size;
  const [trials, all] = [expected.reduce((total, row) => total + row.trials, 0), problems(() => true)];
  const totals = (await tab.texts("#totals dd")).slice(0, 3).map((text) => text.replaceAll(",", ""));
  assert.deepEqual(totals, [`${trials}`, `${problems((row) => row.status === "solved")}/${all}`, `${all - problems((row) => row.passed)}`]);
  return labels.length;
}

module.exports = { rows, ratesIn, sameComparison, sameLeaderboard, sameHistory };
