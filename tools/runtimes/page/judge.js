// Gives the verdict on each result of one sheet, in one runtime.

import { sideBySide } from "./evidence.js";
import { findChange, inkedPixels } from "./pixels.js";
import { layOut, shoot } from "./shots.js";

/**
 * @typedef {object} Verdict
 * @property {"same" | "DIFFERS" | "CRASHED" | "refused" | "unread"} status
 * @property {string} detail
 * @property {{ name: string, png: string }[]} [evidence]
 */

/**
 * @typedef {object} Drawing
 * @property {import("./stage.js").LoadedSheet} sheet
 * @property {import("./shots.js").Batch[]} batches
 * @property {Map<string, import("./shots.js").Shot>} shots
 */

const MOST_EVIDENCE = 6;

/**
 * @param {import("./stage.js").Runtime} runtime
 * @param {string} folder
 * @param {import("./stage.js").Source} source
 * @param {Drawing} [original] A result is drawn in the original's places.
 * @returns {Promise<Drawing>}
 */
async function drawSheet(runtime, folder, source, original) {
  const sheet = await runtime.load(folder, source, original?.sheet);
  try {
    const batches = original?.batches ?? layOut(sheet.pictures);
    return { sheet, batches, shots: shoot(runtime, sheet, batches) };
  } finally {
    await sheet.unload();
  }
}

/**
 * @param {Record<string, unknown>} before
 * @param {Record<string, unknown>} after
 */
function changedFacts(before = {}, after = {}) {
  // A pivot that is worked out again may differ in its last digits.
  const rounded = (_, value) => (typeof value === "number" ? Number(value.toFixed(4)) : value);
  const changes = [];
  for (const key of Object.keys({ ...before, ...after })) {
    const was = JSON.stringify(before[key] ?? null, rounded);
    const is = JSON.stringify(after[key] ?? null, rounded);
    if (was !== is) changes.push(`${key} was ${was.slice(0, 60)}, is ${is.slice(0, 60)}`);
  }
  return changes;
}

/**
 * @param {Drawing} original
 * @param {Drawing} result
 * @returns {{ faults: string[], evidence: Verdict["evidence"] }} The first fault of each kind, with a count of the rest.
 */
function findFaults(original, result) {
  const lost = [];
  const altered = changedFacts(original.sheet.facts, result.sheet.facts);
  const redrawn = [];
  for (const [name, picture] of original.sheet.pictures) {
    const twin = result.sheet.pictures.get(name);
    if (!twin) {
      lost.push(`"${name}" is lost`);
      continue;
    }
    altered.push(...changedFacts(picture.facts, twin.facts).map((fact) => `"${name}" ${fact}`));
    const change = findChange(original.shots.get(name), result.shots.get(name), Boolean(picture.isResampled));
    if (change) redrawn.push({ name, change });
  }
  redrawn.sort((a, b) => b.change.pixels.length - a.change.pixels.length);

  const added = [...result.sheet.pictures.keys()].filter((name) => !original.sheet.pictures.has(name));
  const describe = ({ name, change }) => `"${name}" has ${change.pixels.length} pixels off by up to ${change.worst} (${change.filter})`;
  const kinds = [lost, added.map((name) => `"${name}" is new`), altered, redrawn.map(describe)];
  const summarise = ([first, ...rest]) => (rest.length > 0 ? `${first}, and ${rest.length} more` : first);
  const picture = ({ name, change }) => ({ name, png: sideBySide(original.shots.get(name), result.shots.get(name), change) });
  return {
    faults: kinds.filter((kind) => kind.length > 0).map(summarise),
    evidence: redrawn.slice(0, MOST_EVIDENCE).map(picture),
  };
}

/** @param {unknown} error */
function briefly(error) {
  const message = String(error?.message ?? error);
  return message.replace(/http:\/\/[\d.:]+\/\d+\//g, "").slice(0, 160);
}

/**
 * @param {import("./stage.js").Runtime} runtime
 * @param {{ source: import("./stage.js").Source, results: string[] }} job
 * @returns {Promise<Verdict[]>}
 */
export async function judge(runtime, { source, results }) {
  const unread = (detail) => results.map(() => ({ status: "unread", detail }));
  let original;
  try {
    original = await drawSheet(runtime, source.original, source);
  } catch (error) {
    return unread(`the original doesn't load: ${briefly(error)}`);
  }
  if (runtime.gl.isContextLost()) throw new Error("WebGL lost its context");
  const visible = [...original.shots.values()].filter((shot) => inkedPixels(shot.nearest) > 0).length;
  if (visible === 0) return unread("the original draws nothing");
  const coverage = [`${visible} of ${original.shots.size} pictures visible`, ...(original.sheet.notes ?? [])];

  const verdicts = [];
  for (const folder of results) {
    try {
      const result = await drawSheet(runtime, folder, source, original);
      const { faults, evidence } = findFaults(original, result);
      if (faults.length > 0) verdicts.push({ status: "DIFFERS", detail: faults.join("; "), evidence });
      else verdicts.push({ status: "same", detail: coverage.join("; ") });
    } catch (error) {
      verdicts.push({ status: "DIFFERS", detail: `the result doesn't load: ${briefly(error)}` });
    }
  }
  return verdicts;
}
