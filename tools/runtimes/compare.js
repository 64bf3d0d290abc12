#!/usr/bin/env node
// Checks that a repair and a repack are drop-in replacements, by drawing every frame of the original and of each
// result in PixiJS, Phaser, Spine and Cocos2d. Needs Node.js 20, and Chromium on PATH or in $CHROMIUM.
//
//     npm install --prefix tools/runtimes
//     tools/runtimes/compare.js target/release/seamscope SHEET_OR_FOLDER... [OPTIONS]
//
//     --only repair|pack     Runs one command
//     --pack=FLAGS           Adds flags to the pack, as in --pack="--trim --rotate"
//     --repair=FLAGS         Adds flags to the repair
//     --keep DIR             Keeps each result that differs, and pictures of the original, the result and the change
//
// It prints a line for each sheet, command and runtime:
//
//     same       Sizes, anchors, animations and nearest-filtered pixels agree, and linear filtering adds no stray colour
//     DIFFERS    They don't, or the result doesn't load under the original's file names
//     CRASHED    Seamscope panicked or was killed
//     refused    Seamscope declined the sheet
//     unread     No runtime reads the original, or it draws nothing
//
// The exit status is 1 if anything differs or crashed, and 2 if nothing was compared. Companion maps aren't drawn.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { Browser } from "./browser.js";
import { Report } from "./report.js";
import { rewrite } from "./rewrite.js";
import { findSheets } from "./sheets.js";

/** @typedef {{ name: string, flags: string[] }} Command */
/** @typedef {{ seamscope: string, inputs: string[], commands: Command[], keep?: string }} Settings */

const USAGE = "Usage: compare.js SEAMSCOPE SHEET_OR_FOLDER... [--only repair|pack] [--pack=FLAGS] [--repair=FLAGS] [--keep DIR]";

/** @returns {Settings} */
function readSettings() {
  const text = { type: "string" };
  const options = { only: text, pack: text, repair: text, keep: text };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [seamscope, ...inputs] = positionals;
  const names = ["repair", "pack"].filter((name) => name === (values.only ?? name));
  if (inputs.length === 0 || names.length === 0) throw new Error(USAGE);
  const commands = names.map((name) => ({ name, flags: values[name]?.match(/\S+/g) ?? [] }));
  return { seamscope, inputs, commands, keep: values.keep };
}

/**
 * Runs each command that a runtime can judge on this sheet, and reports the rest.
 * @param {import("./sheets.js").Sheet} sheet
 * @param {Settings} settings
 * @param {string} scratch
 * @param {Report} report
 * @returns {{ command: Command, folder: string }[]}
 */
function makeResults(sheet, settings, scratch, report) {
  const results = [];
  for (const command of settings.commands) {
    const whyUnread = sheet.unread?.[command.name];
    if (whyUnread) {
      report.add({ sheet, command, status: "unread", detail: whyUnread });
      continue;
    }
    const folder = path.join(fs.mkdtempSync(path.join(scratch, "result-")), "out");
    const failure = rewrite(settings.seamscope, command, sheet.file, folder);
    if (failure) report.add({ sheet, command, ...failure });
    else results.push({ command, folder });
  }
  return results;
}

/** @returns {Promise<number>} The exit status. */
async function main() {
  const settings = readSettings();
  const sheets = findSheets(settings.inputs);
  const report = new Report(settings.keep);
  const browser = await Browser.launch();
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "seamscope-runtimes-"));
  process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));
  try {
    for (const sheet of sheets) {
      const results = makeResults(sheet, settings, scratch, report);
      if (results.length === 0) continue;
      const folders = results.map((result) => result.folder);
      for (const reading of sheet.readings) {
        const verdicts = await browser.judge(sheet, reading, folders);
        verdicts.forEach((verdict, index) => report.add({ sheet, runtime: reading.runtime, ...results[index], ...verdict }));
      }
      folders.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true }));
    }
  } finally {
    await browser.close();
  }
  return report.finish();
}

try {
  process.exitCode = await main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
