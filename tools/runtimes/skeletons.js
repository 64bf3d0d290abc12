// Chooses the Spine runtimes for an atlas. A skeleton loads only in the version that exported it.

import fs from "node:fs";
import path from "node:path";

const VERSIONS = ["3.8", "4.0", "4.1", "4.2", "4.3"];

/**
 * @param {string} file
 * @returns {string | undefined} Nothing if the file is no skeleton.
 */
function skeletonVersion(file) {
  if (/\.skel(\.bytes)?$/.test(file)) return fs.readFileSync(file).toString("latin1", 0, 64).match(/(\d\.\d)\.\d/)?.[1];
  if (!file.endsWith(".json")) return undefined;
  const text = fs.readFileSync(file, "utf8");
  if (!text.includes('"bones"')) return undefined;
  return text.match(/"spine"\s*:\s*"(\d\.\d)/)?.[1] ?? "unknown";
}

/** "hero-pma.atlas" and "hero-pro.json" are both exports of "hero". @param {string} file */
function projectName(file) {
  return path.basename(file).split(/[-.]/)[0];
}

/**
 * @param {string} atlasFile
 * @param {string} text
 * @returns {import("./sheets.js").Reading[]}
 */
export function spineReadings(atlasFile, text) {
  const folder = path.dirname(atlasFile);
  const files = fs.readdirSync(folder).map((name) => ({ name, version: skeletonVersion(path.join(folder, name)) }));
  const nearby = files.filter((file) => file.version);
  const namesakes = nearby.filter((file) => projectName(file.name) === projectName(atlasFile));
  const skeletons = namesakes.length > 0 ? namesakes : nearby;
  const namesOf = (list) => list.map((skeleton) => skeleton.name);

  const wanted = new Set(skeletons.map((skeleton) => skeleton.version));
  if (/^\s*xy:/m.test(text)) wanted.add("3.8");
  if (![...wanted].some((version) => version.startsWith("4."))) wanted.add("4.2");
  return VERSIONS.filter((version) => wanted.has(version)).map((version) => ({
    runtime: `spine-${version}`,
    skeletons: namesOf(skeletons.filter((skeleton) => skeleton.version === version)),
    unposed: namesOf(skeletons.filter((skeleton) => !VERSIONS.includes(skeleton.version))),
  }));
}
