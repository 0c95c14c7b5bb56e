// The pass rate and its 95% interval, as in src/results/stats/rate.rs. The page needs its own copy because
// filters choose the tasks; a browser test checks that the two agree.

const TAIL = 0.025;

// Stirling's series, after shifting x up to where it is accurate.
function lnGamma(x) {
  let shift = 0;
  for (; x < 10; x++) shift += Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series - shift;
}

// The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22).
function betaBelow(a, b, x) {
  if (x > (a + 1) / (a + b + 2)) return 1 - betaBelow(b, a, 1 - x);
  const lnBeta = lnGamma(a) + lnGamma(b) - lnGamma(a + b);
  let [fraction, c, d] = [1, 1, 0];
  for (let term = 1; term < 5000; term++) {
    const m = term >> 1;
    const top = term % 2 ? -(a + m) * (a + b + m) : m * (b - m);
    const step = (top * x) / ((a + term - 1) * (a + term));
    d = 1 / (1 + step * d || 1e-300);
    c = 1 + step / c || 1e-300;
    fraction *= c * d;
    if (Math.abs(c * d - 1) < 1e-12) break;
  }
  return Math.exp(a * Math.log(x) + b * Math.log1p(-x) - lnBeta) / (a * fraction);
}

function betaQuantile(a, b, level) {
  if (a <= 0 || b <= 0) return a <= 0 ? 0 : 1;
  let [low, high] = [0, 1];
  for (let step = 0; step < 40; step++) {
    const middle = (low + high) / 2;
    if (betaBelow(a, b, middle) < level) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

function bound(shares, unseen, level) {
  const all = [...shares, unseen];
  const least = all.reduce((a, b) => Math.min(a, b));
  const range = all.reduce((a, b) => Math.max(a, b)) - least;
  if (range < 1e-12) return unseen;
  const mean = sum(all, (share) => (share - least) / range) / all.length;
  const spread = sum(all, (share) => ((share - least) / range - mean) ** 2) / all.length;
  const weight = (mean * (1 - mean) * (all.length + 1)) / spread - 1;
  return least + range * betaQuantile(mean * weight, (1 - mean) * weight, level);
}

// pass@k. `tasks` are objects with `passed` and `judged`. Null if nothing was judged, or a task has too few samples.
function passRate(tasks, k = 1) {
  tasks = tasks.filter((task) => task.judged > 0);
  if (!tasks.length || tasks.some((task) => task.judged < k)) return null;
  const shares = tasks.map(({ passed, judged }) => {
    let allFail = judged - passed < k ? 0 : 1;
    for (let drawn = 0; allFail && drawn < k; drawn++) allFail *= (judged - passed - drawn) / (judged - drawn);
    return 1 - allFail;
  });
  const value = sum(shares) / shares.length;
  const [passed, judged] = [sum(tasks, (task) => task.passed), sum(tasks, (task) => task.judged)];
  const failed = judged - passed;
  const [low, high] =
    tasks.length === 1
      ? [betaQuantile(passed, failed + 1, TAIL), betaQuantile(passed + 1, failed, 1 - TAIL)].map((p) => 1 - (1 - p) ** k)
      : [bound(shares, 0, TAIL), bound(shares, 1, 1 - TAIL)];
  return { value, low: Math.min(low, value), high: Math.max(high, value), judged, tasks: tasks.length };
}

// Rust rounds an exact half to the even digit, and `toFixed` rounds it up.
function fixed(value, places) {
  const exact = value.toFixed(places + 30);
  return /[02468]50{29}$/.test(exact) ? exact.slice(0, -30) : value.toFixed(places);
}

const percent = (share) => (share <= 0 ? "0%" : share >= 1 ? "100%" : `${fixed(share * 100, 1)}%`);

// Rounded outwards.
function interval({ low, high }) {
  const [scale, places] = high - low < 0.05 ? [10, 1] : [1, 0];
  const ends = [Math.floor(low * 100 * scale + 1e-6), Math.ceil(high * 100 * scale)];
  return `(${ends.map((end) => (end / scale).toFixed(places)).join("–")})`;
}

const rateFigure = (rate, weight = "b") => (rate ? [el(weight, {}, percent(rate.value)), " ", el("span.muted", {}, interval(rate))] : "–");
