// Runs seamscope on one sheet.

import { spawnSync } from "node:child_process";

const TIME_LIMIT_MS = 300_000;
const RUST_PANIC_STATUS = 101;

/**
 * @param {string} seamscope
 * @param {import("./compare.js").Command} command
 * @param {string} file
 * @param {string} folder
 * @returns {import("./page/judge.js").Verdict | undefined} Why there is no result, if there is none.
 */
export function rewrite(seamscope, command, file, folder) {
  const args = ["atlas", command.name, file, "-o", folder, ...command.flags];
  const run = spawnSync(seamscope, args, { encoding: "utf8", stdio: ["ignore", "ignore", "pipe"], timeout: TIME_LIMIT_MS });
  if (run.error && !run.signal) throw run.error;
  if (run.status === 0) return undefined;
  const hasCrashed = run.signal !== null || run.status === RUST_PANIC_STATUS;
  const message = run.stderr.trim() || `ended with ${run.signal ?? run.status}`;
  return { status: hasCrashed ? "CRASHED" : "refused", detail: message };
}
