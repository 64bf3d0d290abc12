// Prints and counts the verdicts, and keeps the evidence of differences.

import fs from "node:fs";
import path from "node:path";

/**
 * @typedef {import("./page/judge.js").Verdict & {
 *   sheet: import("./sheets.js").Sheet, command: import("./compare.js").Command, runtime?: string, folder?: string
 * }} Line
 */

/** @param {string} text */
function fileName(text) {
  return text.replace(/[^\w.@-]+/g, "_").slice(-120);
}

export class Report {
  #counts = { same: 0, DIFFERS: 0, CRASHED: 0, refused: 0, unread: 0 };
  #keepFolder;

  /** @param {string} [keepFolder] */
  constructor(keepFolder) {
    this.#keepFolder = keepFolder;
  }

  /** @param {Line} line */
  add(line) {
    this.#counts[line.status] += 1;
    const command = [line.command.name, ...line.command.flags].join(" ");
    const runtime = line.runtime ?? "-";
    const text = `${line.status.padEnd(8)} ${command.padEnd(7)} ${runtime.padEnd(10)} ${line.sheet.file}: ${line.detail}`;
    console.log(text.replace(/\p{Cc}+/gu, " "));
    if (this.#keepFolder && line.status === "DIFFERS") this.#keep(line, command);
  }

  /**
   * @param {Line} line
   * @param {string} command
   */
  #keep(line, command) {
    const folder = path.join(this.#keepFolder, fileName(`${line.sheet.file} ${command}`));
    fs.mkdirSync(folder, { recursive: true });
    if (fs.existsSync(line.folder)) fs.cpSync(line.folder, path.join(folder, "result"), { recursive: true });
    for (const { name, png } of line.evidence ?? []) {
      const file = path.join(folder, fileName(`${line.runtime} ${name}.png`));
      fs.writeFileSync(file, png, "base64");
    }
  }

  /** @returns {number} The exit status. */
  finish() {
    const totals = Object.entries(this.#counts).map(([status, count]) => `${count} ${status}`);
    console.log(`\n${totals.join(", ")}`);
    if (this.#counts.DIFFERS + this.#counts.CRASHED > 0) return 1;
    return this.#counts.same > 0 ? 0 : 2;
  }
}
