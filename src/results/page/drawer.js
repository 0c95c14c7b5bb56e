// The way down from any figure to its trials, and from a trial to its answer and diff.

const chunks = new Map();

async function readChunk(chunk) {
  const holder = byId(`chunk-${chunk}`);
  if (holder.type === "application/json") return JSON.parse(holder.textContent);
  const text = atob(holder.textContent);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

async function detailOf(trial) {
  const chunk = Math.floor(trial / index.chunk);
  if (!chunks.has(chunk)) chunks.set(chunk, readChunk(chunk));
  return (await chunks.get(chunk))[trial % index.chunk];
}

// Turns refgrade's own colour codes into classes. Those in a model's text were made visible earlier.
function coloured(text) {
  let codes = [];
  return text.split(/\x1b\[([\d;]*)m/).map((part, at) => {
    if (at % 2 === 0) return part && el("span", { class: codes.map((code) => `sgr-${code}`).join(" ") }, part);
    codes = part === "0" ? [] : [...codes, ...part.split(";")];
    return null;
  });
}

function badge(verdict) {
  const [kind, sign] = { pass: ["solved", "✓"], error: ["unjudged", "!"] }[verdict] ?? ["unsolved", "✕"];
  return el(`span.cell.${kind}`, {}, `${sign} ${verdict}`);
}

function trialBody({ key, kind, answer, why, facts = [], judgements = [] }) {
  const judgement = ([time, verdict, suite]) => el("li", {}, badge(verdict), ` under suite ${suite}, ${time}`);
  return el(
    "div.trial",
    {},
    el("p.muted", {}, el("code", {}, `refgrade show ${key}`), facts.map((fact) => ` · ${fact}`)),
    why && [el("h3", {}, "Why"), el("pre.why", { tabindex: 0 }, coloured(why))],
    el("h3", {}, `Answer (${kind})`),
    el("pre.answer", { tabindex: 0 }, answer),
    judgements.length > 0 && [el("h3", {}, "Judgements"), el("ul.judgements", {}, judgements.map(judgement))],
  );
}

function trialRow({ trial, series }, context, open) {
  const round = trials.round[trial];
  const name = el("span.id");
  const summary = el(
    "summary",
    {},
    badge(index.verdicts[trials.verdict[trial]]),
    el("time", {}, dates[trials.date[trial]]),
    context(series),
    round !== 0 && tag(round < 0 ? "partial" : `repair ${round}`),
    name,
  );
  const detail = detailOf(trial);
  detail.then(({ id }) => name.append(id));
  const row = el("details", {}, summary);
  row.addEventListener("toggle", async () => row.append(trialBody(await detail)), { once: true });
  row.open = open;
  return row;
}

function openDrawer(title, all, wanted = () => true) {
  const found = [];
  for (const series of all) {
    for (let trial = series.from; trial < series.to; trial++) if (wanted(trial)) found.push({ trial, series });
  }
  found.sort((a, b) => trials.date[b.trial] - trials.date[a.trial]);
  const varies = (field) => all.some((series) => series[field] !== all[0][field]);
  const [byTask, byModel] = [varies("task"), varies("model")];
  const context = (series) => [byTask && el("span", {}, series.task.title), byModel && modelName(series.model)];
  const byVerdict = groupBy(found, ({ trial }) => index.verdicts[trials.verdict[trial]]);
  const option = (value, words, count) => el("option", { value }, `${words} (${number(count)})`);
  const options = [...byVerdict].map(([verdict, own]) => option(verdict, verdict, own.length));
  const choice = el("select", { "aria-label": "Verdict", change: draw }, option("", "Every verdict", found.length), options);
  const holder = el("div");
  function draw() {
    const list = el("div");
    const more = paged(list, byVerdict.get(choice.value) ?? found, 30, (one, at) => trialRow(one, context, at === 0));
    holder.replaceChildren(list, more);
  }
  draw();
  byId("drawer-title").textContent = title;
  fill("drawer-body", byVerdict.size > 1 && choice, holder);
  byId("drawer").showModal();
  byId("drawer").scrollTop = 0;
}

byId("close").addEventListener("click", () => byId("drawer").close());
byId("drawer").addEventListener("click", (event) => {
  const onBackdrop = event.target === event.currentTarget && event.clientX < event.target.getBoundingClientRect().left;
  if (onBackdrop) event.target.close();
});
