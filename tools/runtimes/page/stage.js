// What every runtime's adapter provides, and the surface that they all draw on.

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */
/** @typedef {{ picture: Picture, x: number, y: number }} Placement */

/**
 * @typedef {object} Picture
 * @property {unknown} object What the runtime draws.
 * @property {Box} box Where it draws, from its origin.
 * @property {Record<string, unknown>} [facts] What a game can read besides pixels, such as size and anchor.
 * @property {boolean} [isResampled] Its texels don't line up with pixels.
 */

/**
 * @typedef {object} LoadedSheet
 * @property {Map<string, Picture>} pictures
 * @property {Record<string, unknown>} facts
 * @property {string[]} [notes]
 * @property {boolean} [isPremultiplied]
 * @property {(placements: Placement[], isLinear: boolean) => void} draw
 * @property {() => void | Promise<void>} unload
 */

/** @typedef {import("../sheets.js").Reading & { name: string, original: string }} Source */

/**
 * @typedef {object} Runtime
 * @property {WebGLRenderingContext} gl
 * @property {boolean} isYUp
 * @property {(width: number, height: number) => void} resize
 * @property {(folder: string, source: Source, original?: LoadedSheet) => Promise<LoadedSheet>} load
 */

/** Between black and white, so that dark and light faults both show, and unlike any usual colour of art. */
export const BACKGROUND = [83, 117, 101];

export const CONTEXT_OPTIONS = { alpha: false, antialias: false, stencil: true };

/**
 * @param {string} folder
 * @param {string} name
 */
export async function fetchFile(folder, name) {
  const response = await fetch(folder + name);
  if (!response.ok) throw new Error(`no ${name}`);
  return response;
}
