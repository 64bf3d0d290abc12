#!/usr/bin/env node
// Checks that `atlas check --engine three` and `--engine pixi` say what those engines show. Needs Node.js 20, and
// Chromium on PATH or in $CHROMIUM.
//
//     npm install --prefix tools/runtimes
//     tools/runtimes/bleed/agree.js target/release/seamscope SHEET... [--only NAME] [--list]
//
//     --only NAME    Runs one of the uses: three, pixi or pixi-mips
//     --list         Prints each pair that disagrees
//
// The engine loads each page as a PNG, makes its own mips, and draws each frame at each LOD. It then draws the frame
// from a page on which nothing near it is foreign. Bleed shows if any pixel differs by more than 2 of 255.
//
// The exit status is 1 if, for any use, under 99% of the pairs of either verdict agree.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { PNG } from "pngjs";
import { Browser } from "../browser.js";
import { farApart, withSurroundingsReplaced } from "./alone.js";

const THRESHOLD = 2;
const LEAST_AGREEMENT = 0.99;

/** @typedef {{ engine: string, lastLod: number, flags: string[], premultiplies: boolean }} Use */
/** @type {Record<string, Use>} */
const USES = {
  three: { engine: "three", lastLod: 4, flags: ["--max-lod", "4"], premultiplies: false },
  pixi: { engine: "pixi", lastLod: 0, flags: ["--max-lod", "0"], premultiplies: true },
  "pixi-mips": { engine: "pixi", lastLod: 4, flags: ["--max-lod", "4"], premultiplies: true },
};

/** What a sheet's own files say is meant for another engine, so these engines' defaults are spelled out. */
const DEFAULTS = {
  three: "--srgb --on-import keep --filter trilinear",
  pixi: "--no-srgb --on-import premultiply --filter bilinear",
};
const ALWAYS = "--alpha straight --addressing clamp --anisotropy 1 --compress none --uv-shrink 0";

function askSeamscope(seamscope, words) {
  const { stdout, stderr } = spawnSync(seamscope, ["atlas", ...words, "--json"], { encoding: "utf8", maxBuffer: 1 << 30 });
  if (!stdout) throw new Error(`seamscope atlas ${words.join(" ")}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Counts the pairs of each verdict, and those of them that the engine bears out. */
class Tally {
  bleeds = { said: 0, agreed: 0 };
  clean = { said: 0, agreed: 0 };

  /** @returns {boolean} Whether they agree. */
  add(saysBleeds, shows) {
    const verdict = saysBleeds ? this.bleeds : this.clean;
    verdict.said += 1;
    verdict.agreed += Number(saysBleeds === shows);
    return saysBleeds === shows;
  }

  passes() {
    return [this.bleeds, this.clean].every(({ said, agreed }) => agreed >= said * LEAST_AGREEMENT);
  }

  toString() {
    const share = ({ said, agreed }) => `${agreed} of ${said} (${((100 * agreed) / said).toFixed(2)}%)`;
    return `said to bleed, and shows: ${share(this.bleeds)}; said to be clean, and doesn't: ${share(this.clean)}`;
  }
}

/**
 * @param {Browser} browser
 * @param {string} file A PNG.
 * @param {number[][]} rects
 * @param {Use} use
 * @param {string} scratch
 * @returns {Promise<Map<number[], number[]>>} For each rect, the largest difference at each LOD.
 */
async function render(browser, file, rects, use, scratch) {
  const page = PNG.sync.read(fs.readFileSync(file));
  // Both are written anew, so that neither has a colour profile.
  const save = (name, data) => {
    const png = PNG.sync.write({ width: page.width, height: page.height, data }, { deflateLevel: 0, filterType: 0 });
    fs.writeFileSync(path.join(scratch, name), png);
  };
  save("real.png", page.data);
  const margin = 4 << use.lastLod;
  const differences = new Map();
  for (const batch of farApart(rects, margin)) {
    save("alone.png", withSurroundingsReplaced(page, batch, margin, use.premultiplies));
    const job = { width: page.width, height: page.height, rects: batch, lastLod: use.lastLod };
    const found = await browser.bleedIn(use.engine, scratch, job);
    batch.forEach((rect, index) => differences.set(rect, found[index]));
  }
  return differences;
}

async function judgeSheet(browser, seamscope, sheet, use, scratch, onPair) {
  const { pages, frames } = askSeamscope(seamscope, ["info", sheet]);
  const flags = [...use.flags, ...`${DEFAULTS[use.engine]} ${ALWAYS}`.split(" ")];
  const report = askSeamscope(seamscope, ["check", sheet, "--engine", use.engine, ...flags]);
  const pairs = frames.map((frame, index) => ({ ...frame, bleed: report.frames[index].bleed }));
  for (const [index, { file }] of pages.entries()) {
    const drawn = pairs.filter(({ page, rect }) => page === index && rect[2] > 0 && rect[3] > 0);
    const rects = drawn.map((frame) => frame.rect);
    const differences = await render(browser, path.join(path.dirname(sheet), file), rects, use, scratch);
    for (const { name, rect, bleed } of drawn) {
      differences.get(rect).forEach((shown, lod) => {
        onPair({ name, lod, measured: bleed[lod] * 255, saysBleeds: bleed[lod] > report.threshold, shown });
      });
    }
  }
}

async function main() {
  const options = { only: { type: "string" }, list: { type: "boolean" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [seamscope, ...sheets] = positionals;
  const names = Object.keys(USES).filter((name) => name === (values.only ?? name));
  if (sheets.length === 0 || names.length === 0) throw new Error("Usage: agree.js SEAMSCOPE SHEET... [--only NAME] [--list]");
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "seamscope-bleed-"));
  const browser = await Browser.launch();
  let passes = true;
  try {
    for (const useName of names) {
      const tally = new Tally();
      for (const sheet of sheets) {
        await judgeSheet(browser, seamscope, sheet, USES[useName], scratch, ({ name, lod, measured, saysBleeds, shown }) => {
          const agrees = tally.add(saysBleeds, shown > THRESHOLD);
          if (!agrees && values.list) console.log(`  ${sheet} ${name} LOD ${lod}: measured ${measured.toFixed(2)}, shown ${shown}`);
        });
      }
      console.log(`${useName}: ${tally}`);
      passes &&= tally.passes();
    }
  } finally {
    await browser.close();
    fs.rmSync(scratch, { recursive: true, force: true });
  }
  return passes ? 0 : 1;
}

try {
  process.exitCode = await main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
