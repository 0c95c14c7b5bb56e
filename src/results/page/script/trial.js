// One trial: its question, its answer, and the reasons for its verdict.

// Turns refgrade's own colour codes into classes. Those in a model's text were made visible earlier.
function coloured(text) {
  let codes = [];
  return text.split(/\x1b\[([\d;]*)m/).map((part, at) => {
    if (at % 2 === 0) return part && el("span", { class: codes.map((code) => `sgr-${code}`).join(" ") }, part);
    codes = part === "0" ? [] : [...codes, ...part.split(";")];
    return null;
  });
}

function verdictBadge(verdict, ...more) {
  const [kind, sign] = { pass: ["solved", "✓"], error: ["unjudged", "!"] }[verdict] ?? ["unsolved", "✕"];
  return el(`span.cell.${kind}`, {}, `${sign} ${verdict}`, more);
}

const badge = (trial) => [verdictBadge(verdictOf(trial)), marked(REVIEWED)(trial) && el("span.tag.strong", {}, "reviewed")];
const undatedTag = () => tag("undated", "The answer states no date. This is the day when it was first graded.");
const block = (heading, kind, ...text) => [el("h3", {}, heading), el(`pre.${kind}`, {}, text)];

// Code, tables and boards need their columns.
const isProse = (trial, text) => taskOf(trial).name !== null && !/```|^( {4}|\t|\|)|^[^\p{L}\n]{3,}\n[^\p{L}\n]{3,}$/mu.test(text);

// The start of a question, to know it by in a list.
function glimpse(trial) {
  if (taskOf(trial).name === null) return null;
  const line = el("div.glimpse");
  questionOf(trial).then((question) => line.append(question.slice(0, 300)));
  return line;
}

async function questionBlock(trial) {
  const question = await questionOf(trial);
  if (question) return block("Question", isProse(trial, question) ? "question.prose" : "question", question);
  return taskOf(trial).name !== null && note("The ledger does not hold this question. Grading these answers again adds it.");
}

// Marks the words that were read; or, beside a similar answer, the lines that the other lacks.
function answerText({ answer, read }, other) {
  const [lines, theirs] = [answer.split(/(?<=\n)/), new Set(other?.answer.split("\n").map((line) => line.trimEnd()))];
  const own = (line) => line.trim() && !theirs.has(line.trimEnd());
  if (other && lines.length > 3 && lines.filter(own).length < 0.7 * lines.filter((line) => line.trim()).length) {
    return lines.map((line) => (own(line) ? el("mark.differs", { title: "The other answer lacks this line" }, line) : line));
  }
  const at = read ? answer.lastIndexOf(read) : -1;
  return at < 0 ? answer : [answer.slice(0, at), el("mark", { title: "What was read" }, read), answer.slice(at + read.length)];
}

function trialBody(trial, detail, other) {
  const { kind, why, review, facts = [], judgements = [], choices } = detail;
  const judgement = ([time, verdict, change]) => el("li", {}, verdictBadge(verdict), " ", el("time", {}, time), change && ` · ${change}`);
  const fields = bench.fields.filter((field) => field.of[trial] >= 0).map((field) => `${field.name}: ${valueOf(field, trial)}`);
  return el(
    "div.trial",
    {},
    review && el("p.review", {}, el("b", {}, `Reviewed as ${verdictOf(trial)}`), `; refgrade said ${review.computed}. `, el("q", {}, review.why)),
    why && block(review ? `Why refgrade said ${review.computed}` : "Why", "why", coloured(why)),
    choices && block("Options, as this model was shown them", "prose", choices),
    block(`Answer (${kind})`, kind === "reply" && isProse(trial, detail.answer) ? "answer.prose" : "answer", answerText(detail, other)),
    judgements.length > 0 && [el("h3", {}, "Judgements"), el("ul.judgements", {}, judgements.map(judgement))],
    el("p.note", {}, el("code", {}, `refgrade show ${keyOf(trial)}`), [...facts, ...fields].map((fact) => ` · ${fact}`)),
  );
}

// `shown.question` is the trial whose question stands above the list, and `shown.beside` the one in the other column.
function trialRow(trial, shown, open) {
  const [round, name] = [trials.round[trial], el("span.id")];
  const summary = el(
    "summary",
    {},
    badge(trial),
    shown.question === undefined && el("span", {}, taskOf(trial).title),
    !("beside" in shown) && modelName(trials.model[trial]),
    el("span", {}, el("time", {}, dateOf(trial)), marked(UNDATED)(trial) && undatedTag()),
    round !== 0 && tag(round < 0 ? "partial" : `repair ${round}`),
    marked(INFERRED)(trial) && tag("inferred", "The answer was picked out of other prose."),
    marked(OVERTURNED)(trial) && tag("verdict changed", "It was judged more than once, and not alike."),
    name,
  );
  const row = el("details", { "data-trial": keyOf(trial) }, summary);
  const named = unpack(`names-${bench.at}`).then((names) => name.append(names[trial]));
  const unfold = remembered(async () => {
    const isAbove = shown.question !== undefined && (await questionOf(shown.question)) === (await questionOf(trial));
    const other = shown.beside !== undefined && (await detailOf(shown.beside));
    const body = trialBody(trial, await detailOf(trial), other || undefined);
    if (!isAbove) body.prepend(...present([await questionBlock(trial)]));
    row.append(body);
  });
  // The address names the trial that was opened last.
  summary.addEventListener("click", () => {
    unfold();
    if (!row.open || asked("trial") === keyOf(trial)) go({ trial: row.open ? null : keyOf(trial), ...shown.scope }, true);
  });
  row.open = open;
  shown.waiting.push(named, open && unfold());
  return row;
}
