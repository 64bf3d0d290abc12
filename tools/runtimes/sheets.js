// Finds the sheets among files and folders, and says which runtimes read each.

import fs from "node:fs";
import path from "node:path";
import { spineReadings } from "./skeletons.js";

/**
 * How a game loads a sheet. It is chosen from the original, and then used for the results as well.
 * @typedef {object} Reading
 * @property {string} runtime
 * @property {string} [loader] The method of Phaser's loader.
 * @property {string} [image] The page's file name, where the game's code gives it.
 * @property {string[]} [skeletons] The Spine skeletons of this runtime's version that lie beside the atlas.
 * @property {string[]} [unposed] Those of a version that has no runtime here.
 */

/**
 * @typedef {object} Sheet
 * @property {string} file
 * @property {Reading[]} readings
 * @property {Record<string, string>} [unread] For each command that can't be judged, the reason.
 */

const WEB_IMAGE = /\.(png|jpe?g|webp)$/i;
const OTHER_IMAGE = /\.(tga|bmp|gif|tiff?|exr|hdr|dds|ktx2)$/i;
const METADATA = /\.(json|xml|plist|atlas|atlas\.txt|meta|fnt|tsx|tmx|ldtk|tres)$/i;

/**
 * @param {string} input
 * @returns {string[]}
 */
function filesUnder(input) {
  if (!fs.statSync(input).isDirectory()) return [input];
  const names = fs.readdirSync(input).filter((name) => !name.startsWith(".") && name !== "node_modules");
  return names.sort().flatMap((name) => filesUnder(path.join(input, name)));
}

/** @param {string} file */
function withoutExtensions(file) {
  return file.replace(/(\.\w+)?\.meta$|\.\w+$/, "");
}

/**
 * The page that the metadata names or, as that name is often stale, the image of the same stem.
 * @param {string} file
 * @param {string} [statedName]
 */
function pageName(file, statedName) {
  const stem = withoutExtensions(path.basename(file));
  const sameStem = ["png", "webp", "jpg", "jpeg"].map((extension) => `${stem}.${extension}`);
  const candidates = statedName ? [statedName, ...sameStem] : sameStem;
  return candidates.find((name) => fs.existsSync(path.join(path.dirname(file), name))) ?? candidates[0];
}

/** @param {string} reason */
function unreadable(reason) {
  return { readings: [], unread: { repair: reason, pack: reason } };
}

/**
 * @param {string} file
 * @param {string} text
 */
function describeJson(file, text) {
  let json;
  try {
    json = JSON.parse(text);
  } catch {
    return text.includes('"frames"') ? unreadable("not valid JSON") : undefined;
  }
  if (json?.textures?.[0]?.frames) return { readings: [{ runtime: "phaser", loader: "multiatlas" }] };
  if (json?.glyphs || json?.SubTexture) return unreadable("no runtime for this JSON");
  if (!Object.values(json?.frames ?? {})[0]?.frame) return undefined;
  const image = pageName(file, json.meta?.image);
  const pixi = { runtime: "pixi", image: image === json.meta?.image ? undefined : image };
  // Phaser doesn't follow these links, so it would miss a frame that rightly moved to another pack.
  if (json.meta?.related_multi_packs?.length) return { readings: [pixi] };
  const phaser = { runtime: "phaser", loader: json.meta?.frameTags ? "aseprite" : "atlas", image };
  return { readings: [pixi, phaser] };
}

/**
 * @param {string} file
 * @param {string} text
 */
function describeXml(file, text) {
  if (!text.includes("<SubTexture")) return undefined;
  const image = pageName(file, text.match(/imagePath="([^"]*)"/)?.[1]);
  return { readings: [{ runtime: "phaser", loader: "atlasXML", image }] };
}

/**
 * @param {string} file
 * @param {string} text
 */
function describePlist(file, text) {
  if (text.startsWith("bplist")) return unreadable("Cocos2d-JS reads no binary plist");
  if (!/<key>(frame|textureRect|originalWidth)<\/key>/.test(text)) return undefined;
  const statedName = text.match(/<key>textureFileName<\/key>\s*<string>([^<]*)/)?.[1];
  const image = pageName(file, statedName);
  return { readings: [{ runtime: "cocos", image: image === statedName ? undefined : image }] };
}

/**
 * @param {string} file
 * @param {string} text
 * @returns {Omit<Sheet, "file"> | undefined} Nothing if the file is no sheet.
 */
function describeMetadata(file, text) {
  switch (path.extname(file).toLowerCase()) {
    case ".json":
      return describeJson(file, text);
    case ".xml":
      return describeXml(file, text);
    case ".plist":
      return describePlist(file, text);
    case ".atlas":
    case ".txt":
      return { readings: spineReadings(file, text) };
    case ".meta":
      if (!/^\s+rect:/m.test(text)) return undefined;
      return { readings: [{ runtime: "phaser", loader: "unityAtlas", image: pageName(file) }] };
    case ".fnt":
      return { readings: [{ runtime: "pixi" }] };
    default:
      return unreadable("no runtime for this format");
  }
}

/** @param {string} file */
function describeBareImage(file) {
  if (!WEB_IMAGE.test(file)) return unreadable("no browser reads this image");
  return { readings: [{ runtime: "pixi" }], unread: { pack: "a bare image has no frames to look up" } };
}

/**
 * @param {string} input
 * @returns {Sheet[]}
 */
function sheetsUnder(input) {
  const files = filesUnder(input);
  const sheets = [];
  const texts = [];
  for (const file of files.filter((name) => METADATA.test(name))) {
    const text = fs.readFileSync(file, "utf8").replace(/^\uFEFF/, "");
    const description = describeMetadata(file, text);
    if (!description) continue;
    sheets.push({ file, ...description });
    texts.push({ file, text });
  }
  for (const image of files.filter((name) => WEB_IMAGE.test(name) || OTHER_IMAGE.test(name))) {
    const isPage = texts.some(({ file, text }) => {
      if (withoutExtensions(file) === withoutExtensions(image)) return true;
      return text.includes(path.relative(path.dirname(file), image));
    });
    if (!isPage) sheets.push({ file: image, ...describeBareImage(image) });
  }
  if (sheets.length === 0) sheets.push({ file: input, ...unreadable("no sheet found") });
  return sheets;
}

/**
 * @param {string[]} inputs
 * @returns {Sheet[]}
 */
export function findSheets(inputs) {
  return inputs.flatMap(sheetsUnder);
}
