// The paired tests, as in src/results/stats/significance.rs. A browser test checks that the two agree.
// A change is one task on two sides: `{ a, b }`, each with `passed` and `judged`.

const SIGNIFICANT = 0.05;
const EXACT_STEPS = 5e7;
const FINEST = 5040;

const share = ({ passed, judged }) => passed / Math.max(judged, 1);
const difference = ({ a, b }) => share(b) - share(a);
const gcd = (a, b) => (b ? gcd(b, a % b) : a);
const upTo = (chances, last) => Math.min(sum(chances.slice(0, last + 1)), 1);
const lnChoose = (all, some) => lnGamma(all + 1) - lnGamma(some + 1) - lnGamma(all - some + 1);

// The normal distribution, by a series whose terms are all of one sign (DLMF 7.6.2).
function normalUpTo(last, mean, variance) {
  const z = (last + 0.5 - mean) / Math.sqrt(variance);
  if (Math.abs(z) > 7) return z > 0 ? 1 : 0;
  let [total, term] = [z, z];
  for (let odd = 3; Math.abs(term) > 1e-17; odd += 2) total += term *= (z * z) / odd;
  return 0.5 + (total * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI);
}

// The permutation test on the tasks' rates, two-sided. With one sample a task it is McNemar's exact test.
function pairedP(changes) {
  const samples = distinct(changes.flatMap(({ a, b }) => [a.judged, b.judged])).map((size) => Math.min(size, FINEST));
  const scale = samples.reduce((scale, size) => Math.min((scale * size) / gcd(scale, size), FINEST), 1);
  const stepOf = (change) => Math.sign(difference(change)) * Math.round(Math.abs(difference(change)) * scale);
  const steps = changes.map(stepOf).filter(Boolean);
  if (!steps.length) return 1;
  const unit = steps.reduce((unit, step) => gcd(unit, Math.abs(step)), 0);
  const sizes = steps.map((step) => Math.abs(step) / unit);
  const [total, gained] = [sum(sizes), sum(steps, (step) => Math.max(step / unit, 0))];
  const smaller = Math.min(gained, total - gained);
  if (smaller * steps.length > EXACT_STEPS) {
    return Math.min(2 * normalUpTo(smaller, total / 2, sum(sizes, (size) => size ** 2 / 4)), 1);
  }
  // Equal steps make a binomial, whose tail needs no counting.
  if (total === steps.length) return Math.min(2 * betaBelow(total - smaller, smaller + 1, 0.5), 1);
  const chances = new Float64Array(smaller + 1);
  chances[0] = 1;
  for (const size of sizes) {
    for (let at = smaller; at >= 0; at--) chances[at] = (chances[at] + (at >= size ? chances[at - size] : 0)) / 2;
  }
  return Math.min(2 * sum(chances), 1);
}

// The exact Cochran-Mantel-Haenszel test, one-sided: the chance of losing this many passes on these very tasks.
function stratifiedDropP(changes) {
  const fewest = ({ a, b }) => Math.max(b.passed - (a.judged - a.passed), 0);
  const seen = sum(changes, (change) => change.b.passed - fewest(change));
  const hypergeometric = ({ a, b }) => {
    const [passed, from] = [a.passed + b.passed, fewest({ a, b })];
    const ways = (x) => lnChoose(b.judged, x) + lnChoose(a.judged, passed - x) - lnChoose(a.judged + b.judged, passed);
    return Array.from({ length: Math.min(passed, b.judged) - from + 1 }, (_, at) => Math.exp(ways(from + at)));
  };
  const tasks = changes.map(hypergeometric).filter((task) => task.length > 1);
  if (sum(tasks, (task) => task.length) ** 2 / 2 > EXACT_STEPS) {
    const moment = (task, of) => task.reduce((total, chance, x) => total + of(x) * chance, 0);
    const mean = (task) => moment(task, (x) => x);
    return normalUpTo(seen, sum(tasks, mean), sum(tasks, (task) => moment(task, (x) => x * x) - mean(task) ** 2));
  }
  let total = Float64Array.of(1);
  for (const task of tasks) {
    const next = new Float64Array(total.length + task.length - 1);
    task.forEach((chance, x) => {
      for (let at = 0; at < total.length; at++) next[x + at] += chance * total[at];
    });
    total = next;
  }
  return upTo(total, seen);
}

function theseTasksP(changes) {
  const reversed = changes.map(({ a, b }) => ({ a: b, b: a }));
  return Math.min(2 * Math.min(stratifiedDropP(changes), stratifiedDropP(reversed)), 1);
}

// Exact chances are often halves such as 0.0625, which must round as they do in the terminal.
function pValue(p) {
  p = Number(p.toPrecision(9));
  return p < 0.001 ? "p < 0.001" : `p = ${fixed(p, p < 0.1 ? 3 : 2)}`;
}
