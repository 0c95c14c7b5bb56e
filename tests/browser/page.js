// The page in a browser: `node page.js BROWSER REFGRADE`, in an empty folder. tests/cli/report.rs runs it.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { Tab, runner } = require("./browser");
const { rows, ratesIn, sameComparison, sameHistory, sameLeaderboard } = require("./figures");

const refgrade = runner(process.argv[3], ".");
const [PAGE, PLAIN] = ["page.html", "plain.html"].map((name) => path.resolve(name));
const MARKUP = `</script><img src=x onerror="document.title='ran'"><!--<script>@@data@@`;
const LONG = `${"A long story about ducks. ".repeat(60)}\n`.repeat(20) + "So how many are left?";
const [MARCH, JUNE] = ["2023-03-01", "2023-06-01"];
const range = (count) => Array.from({ length: count }, (_, at) => at);
const write = (name, records) => fs.writeFileSync(name, records.map((record) => `${JSON.stringify(record)}\n`).join(""));

// `sums` has one sample a task, on two dates. `drills` has the same ids, uneven samples and uneven tasks.
function prepare() {
  const question = (at) => ({ id: `q/${at}`, question: at === 1 ? LONG : `What is ${at} + 1?`, expected: at + 1, level: at % 3 ? "easy" : "hard" });
  const reply = (at, model, date, right, more) => ({ problem: `q/${at}`, model, date, reply: `${model} says on ${date}.\n\nThe answer is ${right ? at + 1 : 99}.`, ...more });
  for (const table of ["sums", "drills"]) write(`${table}.jsonl`, range(32).map(question));
  write("a.jsonl", range(32).flatMap((at) => [
    reply(at, "falls", MARCH, at < 24),
    reply(at, "falls", JUNE, (at > 1 && at < 14) || at === 30, { id: `june-${at}` }),
    reply(at, "stays", MARCH, at < 10),
    reply(at, "stays", JUNE, at < 10),
    reply(at, "late", JUNE, at < 2, at === 5 ? { reply: "Tom ate some, so 99." } : {}),
  ]));
  const long = (middle) => `organisation/a-very-long-family-of-models-${middle}-instruct-quantised-2025`;
  const samples = (model, tasks, skill) => tasks.flatMap((at) => range(20 + (at % 5)).map((n) => reply(at, model, undefined, (at * 7 + n * n) % 23 < skill, { id: `${model}-${at}-${n}` })));
  write("b.jsonl", [...samples(long("70b"), range(32), 14), ...samples(long("8b"), range(28), 12), ...samples("few", range(32).slice(20), 9), ...samples("other", range(32), 13)]);
  refgrade("grade", "a.jsonl", "--cases", "sums.jsonl");
  refgrade("grade", "b.jsonl", "--cases", "drills.jsonl");
  refgrade("review", "june-31", "--verdict", "pass", "--why", "99 is a misprint");

  fs.mkdirSync("cases/double", { recursive: true });
  const cases = [1, 20, 300, 4000].map((value) => ({ id: `n${value}`, input: `${value}\n`, expected: `${2 * value}\n` }));
  fs.writeFileSync("cases/double/problem.yaml", JSON.stringify({ cases }));
  const program = (model, wrong) => ({ problem: "double", model, language: "python", program: `n = int(input())\nprint(0 if n in ${wrong} else 2 * n)\n# ${MARKUP}` });
  const needy = program("needy", "__import__('mylib').NONE");
  write("c.jsonl", [program("a", "[1, 300, 4000]"), program("b", "[300, 4000]"), program(MARKUP, "[1]"), needy]);
  execFileSync("python3", ["-m", "venv", "--without-pip", "v"]);
  fs.writeFileSync("languages.yaml", "python: {run: [v/bin/python, '{source}']}");
  refgrade("grade", "c.jsonl");
  fs.writeFileSync(`v/lib/${fs.readdirSync("v/lib")[0]}/site-packages/mylib.py`, "NONE = []");
  refgrade("regrade", "double");
  refgrade("report", "--out", PAGE);
  refgrade("report", "double", "--out", PLAIN, "--title", MARKUP);
}

const SUMS = { benchmark: "sums" };
const only = (benchmark) => ["--benchmark", benchmark];

const TESTS = {
  async "verdicts that rest on inference are counted"(tab) {
    await tab.open(PAGE, SUMS);
    assert.match((await tab.texts("#scope"))[0], /\b1 verdict inferred from prose/);
  },

  async "the figures are those of leaderboard, history and compare"(tab) {
    await tab.open(PAGE);
    for (const benchmark of ["sums", "drills"]) {
      await sameLeaderboard(tab, refgrade, benchmark, only(benchmark));
      await sameHistory(tab, refgrade, benchmark, only(benchmark));
    }
    await sameLeaderboard(tab, refgrade, "sums", [...only("sums"), "--date", "2023-06"], { dates: "2023-06" });
    await sameComparison(tab, refgrade, "drills", ["few", "other", ...only("drills")], { a: "few", b: "other" });
    await sameComparison(tab, refgrade, "sums", ["2023-03", "2023-06", ...only("sums")], { "a-date": "2023-03", "b-date": "2023-06" });
    assert.match((await tab.texts("#outcome .note"))[0], /paired with itself: falls, stays\. Left out, as on one side only: late\./);
    await tab.visit({ ...SUMS, by: "level" });
    const grouped = ratesIn(refgrade("leaderboard", ...only("sums"), "--by", "level"));
    assert.deepEqual((await tab.texts(".groups .rate")).sort(), grouped.map(([first]) => first).sort());
  },

  async "filters and the open trial survive a link, a reload and Back"(tab) {
    await tab.open(PAGE);
    await tab.choose("benchmark", "sums");
    const seen = async () => [await tab.value("status"), await tab.texts(".board .rate, #grid th, [aria-pressed=true], #narrowed .chip")];
    const steps = [await seen()];
    for (const step of [() => tab.click("#model-0"), () => tab.choose("status", "regressed"), () => tab.choose("field", '["level","hard"]')]) {
      await step();
      steps.push(await seen());
      assert.notDeepEqual(steps.at(-1), steps.at(-2));
    }
    await tab.click("#grid a.cell");
    await tab.click("#drawer details:last-of-type summary");
    const address = await tab.address();
    assert.deepEqual(address, { ...SUMS, model: "falls", status: "regressed", "field.level": "hard", task: "q/0", of: "falls", trial: address.trial });
    const open = () => tab.texts("#drawer .answer");
    const answer = `falls says on ${MARCH}.\n\nThe answer is 1.`;
    await tab.reload();
    assert.deepEqual([await seen(), await open()], [steps.at(-1), [answer]]);
    for (const step of steps.toReversed()) {
      await tab.back();
      assert.deepEqual([await seen(), await open()], [step, []]);
    }
    for (const keys of [address, { trial: address.trial }]) {
      await tab.open(PAGE, keys);
      assert.deepEqual(await open(), [answer]);
    }
  },

  async "two dates are compared, with both answers side by side"(tab) {
    await tab.open(PAGE, SUMS);
    await tab.click("#to-compare");
    for (const [id, value] of Object.entries({ a: "falls", b: "falls", "a-date": MARCH, "b-date": JUNE })) await tab.choose(id, value);
    assert.deepEqual([await tab.texts("#broke tbody a"), await tab.texts("#fixed tbody a")], [[0, 1, ...range(24).slice(14)].map((at) => `q/${at}`), ["q/30", "q/31"]]);
    await sameComparison(tab, refgrade, "sums", [MARCH, JUNE, "--model", "falls", ...only("sums")], await tab.address());
    await tab.click("#broke tbody a");
    await tab.press("j");
    await tab.reload();
    assert.deepEqual(await tab.texts("#drawer .question, .pair .answer"), [LONG, `falls says on ${MARCH}.\n\nThe answer is 2.`, `falls says on ${JUNE}.\n\nThe answer is 99.`]);
    const [a, b] = await tab.page.$$eval(".pair > div", (all) => all.map((side) => side.getBoundingClientRect().toJSON()));
    assert.ok(a.top === b.top && a.right <= b.left);
  },

  async "the keyboard finds one task, a trial by its id, or words of a question"(tab) {
    const [{ trial }] = rows(refgrade, "history", "q/7", "--trials", "--model", "late");
    await tab.open(PAGE, SUMS);
    for (const [words, tasks] of [["q/1", ["q/1"]], ["are left", ["q/1"]], ["june-5", ["q/5"]], [trial.slice(0, 8), ["q/7"]]]) {
      await tab.page.evaluate(() => document.activeElement.blur());
      await tab.press("/", ...words);
      assert.deepEqual(await tab.texts("#grid tbody th"), tasks);
    }
    await tab.pressToMove("Enter");
    assert.deepEqual(await tab.texts("#drawer .answer"), [`late says on ${JUNE}.\n\nThe answer is 99.`]);
    await tab.pressToMove("Escape");
    await tab.visit(SUMS);
    await tab.page.focus("#grid tbody a");
    await tab.press("ArrowDown", "Tab", "ArrowRight");
    await tab.pressToMove("Enter");
    assert.deepEqual(await tab.texts("#drawer-title, #drawer .question"), ["q/1 · late", LONG]);
    await tab.pressToMove("Escape");
    assert.match(await tab.page.evaluate(() => document.activeElement.title), /^q\/1, late: solved/);
  },

  async "a filter means the same in every panel"(tab) {
    await tab.open(PAGE, { ...SUMS, status: "none" });
    const unsolved = range(30).slice(24).map((at) => `q/${at}`);
    assert.deepEqual([await tab.texts("#grid tbody th"), await tab.texts("#cases a"), await tab.texts("#milestones li")], [unsolved, unsolved, []]);
    assert.deepEqual([await tab.texts(".board .rate b"), await tab.texts("#totals dd")], [["0%", "0%", "0%"], ["30", "0/6", "6"]]);
    const panels = async (dates) => (await tab.visit({ ...SUMS, dates }), tab.texts("#totals div:nth-child(-n+3), .board .rate, #cases .heading, .groups .rate"));
    assert.deepEqual(await panels("latest"), await panels(JUNE));
  },

  async "reviews and undated answers are marked"(tab) {
    await tab.visit({ ...SUMS, status: "reviewed" });
    await tab.click("#grid a.cell");
    assert.deepEqual(await tab.texts(".review"), ["Reviewed as pass; refgrade said wrong. 99 is a misprint"]);
    assert.deepEqual(await tab.texts("#drawer summary .tag"), ["reviewed"]);
    await tab.visit({ benchmark: "drills", task: "q/0", of: "other" });
    assert.equal((await tab.texts("#drawer summary .tag")).filter((tag) => tag === "undated").length, 20);
  },

  async "long names are whole, headings stay in view, and what runs off a phone has a sign"(tab) {
    await tab.page.setViewport({ width: 360, height: 740 });
    await tab.visit({ benchmark: "drills" });
    await tab.page.waitForSelector("#groups .beyond", { visible: true });
    const isCut = (node) => node.scrollWidth > node.clientWidth + 1;
    assert.equal(await tab.page.$eval("html", isCut), false);
    for (const name of await tab.page.$$("#leaderboard .model")) assert.equal(await name.evaluate(isCut), false);
    await tab.page.setViewport({ width: 1280, height: 400 });
    await tab.visit(SUMS);
    await tab.page.$eval("#grid tbody tr:nth-child(20)", (row) => row.scrollIntoView());
    assert.equal(await tab.page.$eval("#grid thead th", (cell) => Math.round(cell.getBoundingClientRect().top)), 50);
    await tab.page.setViewport({ width: 1280, height: 900 });
  },

  async "a verdict that the machine changed says so"(tab) {
    await tab.open(PLAIN, { status: "changed" });
    assert.deepEqual(await tab.texts("#grid a.cell"), ["✕", "✕", "✕", "✓Δ"]);
    await tab.click("#grid a.solved");
    assert.match((await tab.texts(".judgements li")).join("\n"), /^✕ crash .*\n✓ pass .* the machine changed: python$/);
  },

  async "a failing case opens that case, and no text becomes markup"(tab) {
    await tab.open(PLAIN);
    assert.deepEqual(await tab.texts("#cases .heading > :first-child"), ["double · n1", "double · n300+1 alike"]);
    await tab.click("#cases a[href*='case=n300']");
    assert.deepEqual(await tab.texts("#drawer .input, #drawer .expected, #drawer summary .model"), ["300\n", "600\n", "b", "a"]);
    assert.ok((await tab.texts("#drawer .answer"))[0].endsWith(MARKUP));
    assert.deepEqual(await tab.page.evaluate(() => [document.images.length, document.title]), [0, `${MARKUP} · refgrade`]);
  },
};

async function main() {
  prepare();
  const tab = await Tab.launch(process.argv[2]);
  for (const [name, test] of Object.entries(TESTS)) {
    const failure = await test(tab).catch((error) => error);
    console.log(failure ? `FAILED ${name}\n${failure.stack}` : `ok ${name}`);
    if (failure) process.exitCode = 1;
  }
  await tab.browser.close();
}

main();
