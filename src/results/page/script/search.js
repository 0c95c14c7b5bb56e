// What the search box finds in one benchmark: one exact task, trials by their ids, or tasks by their words.

const KEY = 10;
const keyOf = (trial) => trials.keys.substr(trial * KEY, KEY);

// By the start of an id from `history`, or by a candidate's own id.
async function trialsNamed(name, from) {
  const [start, found] = [name.toLowerCase().slice(0, KEY), []];
  if (/^[\da-f]{4,32}$/i.test(name)) {
    const { keys } = from.trials;
    for (let at = keys.indexOf(start); at >= 0; at = keys.indexOf(start, at + 1)) if (at % KEY === 0) found.push(at / KEY);
    if (found.length && name.length >= KEY) return found;
  }
  (await unpack(`names-${from.at}`)).forEach((own, trial) => own === name && found.push(trial));
  return distinct(found);
}

// For each task, its title and questions in small letters.
const wordsOf = remembered(async (from) => {
  const chunks = Array.from({ length: Math.ceil(from.suites.length / index.chunk) }, (_, at) => chunkOf("questions", at, from));
  const questions = (await Promise.all(chunks)).flat();
  const texts = from.tasks.map((task) => task.title);
  from.suites.forEach(([task], at) => (texts[task] += `\n${questions[at] ?? ""}`));
  return texts.map((text) => text.toLowerCase());
});

// `HumanEval/1` is that task alone, though `HumanEval/10` holds the same letters.
async function search(text, from) {
  const wanted = text.toLowerCase();
  const is = (name) => name?.toLowerCase() === wanted;
  // A task that came with its record is called `ID@fingerprint`.
  const names = ({ title, problem, name }) => [title, problem, name, problem.split("@")[0], problem.split("/").at(-1)];
  const exact = from.tasks.filter((task) => names(task).some(is));
  if (exact.length) return { tasks: new Set(exact), trials: [] };
  const [found, texts] = await Promise.all([trialsNamed(text, from), wordsOf(from)]);
  const words = wanted.split(/\s+/);
  const worded = from.tasks.filter((_, at) => words.every((word) => texts[at].includes(word)));
  return { tasks: new Set([...worded, ...found.map((trial) => from.tasks[from.trials.task[trial]])]), trials: found };
}

// The benchmarks in which `find` finds something.
async function benchmarksWhere(find) {
  const found = await Promise.all(index.benchmarks.map(async (_, at) => find(await benchmarkAt(at))));
  return index.benchmarks.filter((_, at) => found[at]);
}
