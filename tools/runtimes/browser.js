// Keeps a page of headless Chromium for each runtime, and asks it for verdicts.

import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { Server } from "./server.js";

const HERE = path.dirname(fileURLToPath(import.meta.url));
const TIME_LIMIT_MS = 300_000;
const FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];

/** @param {string} version */
function spine4(version) {
  return { script: `spine-${version}/dist/iife/spine-webgl.js`, adapter: "spine.js" };
}

const RUNTIMES = {
  pixi: { script: "pixi.js/dist/pixi.min.js", adapter: "pixi.js" },
  phaser: { script: "phaser-4/dist/phaser.min.js", adapter: "phaser.js" },
  cocos: { script: "cocos-html5-ts/lib/cocos2d-3.17.js", adapter: "cocos.js" },
  // Esoteric's packages start at 4.0, but Phaser 3 ships their spine-webgl 3.8.
  "spine-3.8": { script: "phaser/plugins/spine/src/runtimes/spine-webgl.js", adapter: "spine.js" },
  "spine-4.0": spine4("4.0"),
  "spine-4.1": spine4("4.1"),
  "spine-4.2": spine4("4.2"),
  "spine-4.3": spine4("4.3"),
  "bleed in pixi": { script: "pixi.js/dist/pixi.min.js", adapter: "../bleed/pixi.js", judge: "../bleed/difference.js" },
  "bleed in three": { adapter: "../bleed/three.js", judge: "../bleed/difference.js" },
};

function findChromium() {
  const folders = process.env.PATH.split(path.delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const candidates = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const found = process.env.CHROMIUM ?? candidates.find((file) => fs.existsSync(file));
  if (!found) throw new Error("Put chromium on PATH, or name it in $CHROMIUM.");
  return found;
}

export class Browser {
  #chromium;
  #server = new Server();
  /** @type {Map<string, import("playwright-core").Page>} */
  #pages = new Map();

  static async launch() {
    const browser = new Browser();
    browser.#chromium = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
    await browser.#server.start();
    return browser;
  }

  /** @param {string} runtime */
  async #pageFor(runtime) {
    if (this.#pages.has(runtime)) return this.#pages.get(runtime);
    const { script, adapter, judge = "judge.js" } = RUNTIMES[runtime];
    const home = this.#server.share(HERE);
    const page = await this.#chromium.newPage();
    await page.goto(`${home}page/index.html`);
    if (script) await page.addScriptTag({ url: `${home}node_modules/${script}` });
    const start = async ([adapterFile, judgeFile, name]) => {
      const { open } = await import(`./${adapterFile}`);
      const { judge } = await import(`./${judgeFile}`);
      const opened = await open(document.querySelector("canvas"), name);
      window.judge = (job) => judge(opened, job);
    };
    await page.evaluate(start, [adapter, judge, runtime]);
    this.#pages.set(runtime, page);
    return page;
  }

  /**
   * @param {import("./sheets.js").Sheet} sheet
   * @param {import("./sheets.js").Reading} reading
   * @param {string[]} resultFolders
   * @returns {Promise<import("./page/judge.js").Verdict[]>} One for each result.
   */
  async judge(sheet, reading, resultFolders) {
    const page = await this.#pageFor(reading.runtime);
    const original = this.#server.share(path.dirname(sheet.file));
    const results = resultFolders.map((folder) => this.#server.share(folder));
    const job = { source: { ...reading, name: path.basename(sheet.file), original }, results };
    const watchdog = setTimeout(() => page.close(), TIME_LIMIT_MS);
    try {
      return await page.evaluate((job) => window.judge(job), job);
    } catch (error) {
      throw new Error(`${reading.runtime} hung or crashed on ${sheet.file}: ${error.message}`);
    } finally {
      clearTimeout(watchdog);
    }
  }

  /**
   * @param {string} engine
   * @param {string} folder It has the two pages to compare.
   * @param {object} job
   * @returns {Promise<number[][]>} What `bleed/difference.js` finds.
   */
  async bleedIn(engine, folder, job) {
    const page = await this.#pageFor(`bleed in ${engine}`);
    return page.evaluate((job) => window.judge(job), { ...job, folder: this.#server.share(folder) });
  }

  async close() {
    await this.#chromium.close();
    this.#server.close();
  }
}
