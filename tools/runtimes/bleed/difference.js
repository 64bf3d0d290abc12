// In the browser: draws frames from two pages at each LOD, and finds how far the pictures differ.

/**
 * @typedef {object} Engine
 * @property {WebGL2RenderingContext} gl
 * @property {(width: number, height: number) => void} resize
 * @property {(url: string, hasMips: boolean) => Promise<Page>} load
 */

/**
 * @typedef {object} Page
 * @property {WebGLTexture} texture
 * @property {(quads: Quad[]) => void} draw
 * @property {() => void | Promise<void>} unload
 */

/** @typedef {{ texels: number[], pixels: number[] }} Quad Each is x, y, width and height, from the top left. */

/** Two pixels to a texel, with the outermost pixels' centres on the rect's very edge. */
function quadOf([x, y, width, height]) {
  return { texels: [x - 0.25, y - 0.25, width + 0.5, height + 0.5], pixels: [2 * x, 2 * y, 2 * width + 1, 2 * height + 1] };
}

/** Makes the sampler read this level, as it would if the frame were that far away. */
function pinLod(gl, texture, lod) {
  const bound = gl.getParameter(gl.TEXTURE_BINDING_2D);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texParameterf(gl.TEXTURE_2D, gl.TEXTURE_MIN_LOD, lod);
  gl.bindTexture(gl.TEXTURE_2D, bound);
}

function picturesOf(gl, page, quads, lod) {
  pinLod(gl, page.texture, lod);
  page.draw(quads);
  return quads.map(({ pixels: [x, y, width, height] }) => {
    const picture = new Uint8Array(4 * width * height);
    gl.readPixels(x, gl.drawingBufferHeight - y - height, width, height, gl.RGBA, gl.UNSIGNED_BYTE, picture);
    return picture;
  });
}

function largestDifference(a, b) {
  let largest = 0;
  for (let index = 0; index < a.length; index++) largest = Math.max(largest, Math.abs(a[index] - b[index]));
  return largest;
}

/**
 * @param {Engine} engine
 * @returns {Promise<number[][]>} For each rect, the largest difference in any channel at each LOD.
 */
export async function judge(engine, { folder, width, height, rects, lastLod }) {
  const { gl } = engine;
  if (gl.canvas.width !== 2 * width + 1 || gl.canvas.height !== 2 * height + 1) engine.resize(2 * width + 1, 2 * height + 1);
  const pages = [await engine.load(`${folder}real.png`, lastLod > 0), await engine.load(`${folder}alone.png`, lastLod > 0)];
  const quads = rects.map(quadOf);
  const differences = rects.map(() => []);
  for (let lod = 0; lod <= lastLod; lod++) {
    const [real, alone] = pages.map((page) => picturesOf(gl, page, quads, lod));
    differences.forEach((byLod, index) => byLod.push(largestDifference(real[index], alone[index])));
  }
  for (const page of pages) await page.unload();
  return differences;
}
