// Draws a sheet's pictures, many to a canvas, and cuts a shot of each out of it.

/** @typedef {{ name: string, x: number, y: number, width: number, height: number, originX: number, originY: number }} Cell */
/** @typedef {{ width: number, height: number, cells: Cell[] }} Batch */
/** @typedef {{ nearest: ImageData, linear: ImageData }} Shot */

const BATCH_SIDE = 1024;
/** Room to see what a result draws outside the original's bounds. */
const MARGIN = 4;
/** Cocos centres trimmed art on half pixels, where nearest filtering is a tie. A quarter is clear of halves and wholes. */
const NEAREST_SHIFT = 0.25;
/** Each pixel is then the mean of four texels. */
const LINEAR_SHIFT = 0.5;

/**
 * @param {Map<string, import("./stage.js").Picture>} pictures
 * @returns {Batch[]}
 */
export function layOut(pictures) {
  const tallestFirst = [...pictures].sort(([, a], [, b]) => b.box.height - a.box.height);
  const batches = [];
  let batch;
  let x = 0;
  let y = 0;
  for (const [name, { box }] of tallestFirst) {
    const width = Math.ceil(box.width) + 2 * MARGIN;
    const height = Math.ceil(box.height) + 2 * MARGIN;
    if (batch && x + width > BATCH_SIDE) {
      x = 0;
      y = batch.height;
    }
    if (!batch || (x === 0 && y + height > BATCH_SIDE)) {
      batch = { width: 0, height: 0, cells: [] };
      batches.push(batch);
      y = 0;
    }
    const originX = x + MARGIN - Math.floor(box.x);
    const originY = y + MARGIN - Math.floor(box.y);
    batch.cells.push({ name, x, y, width, height, originX, originY });
    x += width;
    batch.width = Math.max(batch.width, x);
    batch.height = Math.max(batch.height, y + height);
  }
  return batches;
}

/**
 * @param {import("./stage.js").Runtime} runtime
 * @param {Batch} batch
 * @returns {ImageData[]} Each cell, from the top down.
 */
function readCells({ gl, isYUp }, batch) {
  const isWhole = gl.drawingBufferWidth === batch.width && gl.drawingBufferHeight === batch.height;
  if (!isWhole) throw new Error(`no canvas of ${batch.width}x${batch.height}`);
  const pixels = new Uint8Array(batch.width * batch.height * 4);
  gl.readPixels(0, 0, batch.width, batch.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return batch.cells.map((cell) => {
    const image = new ImageData(cell.width, cell.height);
    const topRow = isYUp ? cell.y + cell.height - 1 : batch.height - 1 - cell.y;
    for (let row = 0; row < cell.height; row++) {
      const start = ((topRow - row) * batch.width + cell.x) * 4;
      image.data.set(pixels.subarray(start, start + cell.width * 4), row * cell.width * 4);
    }
    return image;
  });
}

/**
 * @param {import("./stage.js").Runtime} runtime
 * @param {import("./stage.js").LoadedSheet} sheet
 * @param {Batch[]} batches
 * @returns {Map<string, Shot>}
 */
export function shoot(runtime, sheet, batches) {
  const shots = new Map();
  for (const batch of batches) {
    runtime.resize(batch.width, batch.height);
    const present = batch.cells.filter((cell) => sheet.pictures.has(cell.name));
    const expose = (shift, isLinear) => {
      const place = (cell) => ({ picture: sheet.pictures.get(cell.name), x: cell.originX + shift, y: cell.originY + shift });
      sheet.draw(present.map(place), isLinear);
      return readCells(runtime, batch);
    };
    const nearest = expose(NEAREST_SHIFT, false);
    const linear = expose(LINEAR_SHIFT, true);
    batch.cells.forEach((cell, index) => shots.set(cell.name, { nearest: nearest[index], linear: linear[index] }));
  }
  return shots;
}
