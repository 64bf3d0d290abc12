// Pictures a difference: the original, the result, and the pixels that changed.

const MAGENTA = [255, 0, 255, 255];

/**
 * @param {import("./shots.js").Shot} before
 * @param {import("./shots.js").Shot} after
 * @param {import("./pixels.js").Change} change
 * @returns {string} A PNG in base 64.
 */
export function sideBySide(before, after, change) {
  const original = before[change.filter];
  const marked = new ImageData(original.data.slice(), original.width);
  change.pixels.forEach((at) => marked.data.set(MAGENTA, at));
  const panels = [original, after[change.filter], marked];
  const canvas = document.createElement("canvas");
  canvas.width = original.width * panels.length;
  canvas.height = original.height;
  const context = canvas.getContext("2d", { willReadFrequently: true });
  panels.forEach((panel, index) => context.putImageData(panel, index * original.width, 0));
  return canvas.toDataURL().split(",")[1];
}
