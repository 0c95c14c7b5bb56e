// Opens local pages in Chromium or Firefox, with the network off, and reads them as a person would.

const { execFileSync } = require("node:child_process");
const { pathToFileURL } = require("node:url");
const puppeteer = require("puppeteer-core");

const located = (program) => execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();

const LAUNCHES = {
  chromium: () => ({
    executablePath: located("chromium"),
    pipe: true,
    args: [
      "--disable-gpu",
      "--disable-component-update",
      "--host-resolver-rules=MAP * ~NOTFOUND",
      ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
    ],
  }),
  firefox: () => ({
    browser: "firefox",
    executablePath: located("firefox-esr"),
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "dom.ipc.processPrelaunch.enabled": false,
    },
  }),
};

// No test is timed: this only ends one that hangs.
const PATIENCE = 180_000;

class Tab {
  static async launch(name) {
    const browser = await puppeteer.launch({ ...LAUNCHES[name](), timeout: PATIENCE });
    const page = (await browser.pages())[0];
    const tab = Object.assign(new Tab(), { browser, page, errors: [] });
    page.on("pageerror", (error) => tab.errors.push(error.message));
    page.setDefaultTimeout(PATIENCE);
    await page.setViewport({ width: 1280, height: 900 });
    return tab;
  }

  // Waits until the page has drawn what its address says.
  async settle() {
    const isDrawn = () => typing === null && document.body.dataset.drawn === location.hash;
    while (!this.errors.length && !(await this.page.evaluate(isDrawn))) await new Promise((next) => setTimeout(next, 20));
    if (this.errors.length) throw new Error(this.errors.splice(0).join("\n"));
  }

  // As a link from elsewhere would: the page starts afresh.
  async open(file, keys = {}) {
    await this.page.goto(`${pathToFileURL(file)}?${(this.opened = (this.opened ?? 0) + 1)}#${new URLSearchParams(keys)}`);
    await this.settle();
  }

  async visit(keys) {
    await this.page.evaluate((hash) => (location.hash = hash), String(new URLSearchParams(keys)));
    await this.settle();
  }

  async reload() {
    await this.page.reload();
    await this.settle();
  }

  async back() {
    await this.page.evaluate(() => new Promise((done) => (addEventListener("hashchange", () => done(), { once: true }), history.back())));
    await this.settle();
  }

  async click(selector) {
    await this.page.click(selector);
    await this.settle();
  }

  async choose(id, value) {
    await this.page.select(`#${id}`, value);
    await this.settle();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settle();
  }

  // For a key that changes the address only a moment later.
  async pressToMove(key) {
    const before = await this.page.evaluate(() => location.hash);
    await this.page.keyboard.press(key);
    await this.page.waitForFunction((hash) => location.hash !== hash, { polling: 20 }, before);
    await this.settle();
  }

  address = async () => Object.fromEntries(new URLSearchParams(await this.page.evaluate(() => location.hash.slice(1))));
  value = (id) => this.page.evaluate((id) => document.getElementById(id).value, id);

  // The texts of what can be seen.
  texts = (selector) =>
    this.page.evaluate((all) => [...document.querySelectorAll(all)].filter((node) => node.checkVisibility()).map((node) => node.textContent), selector);
}

// Runs refgrade, which may find wrong answers but no fault.
const runner = (binary, cwd) => (...args) => execFileSync(binary, args, { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });

module.exports = { Tab, runner };
