// Tells from its texels whether a page is premultiplied, which old atlases leave to the game's code.

const ROUNDING = 2;
/** Exporters leave a few texels brighter than their alpha. */
const STRAY_SHARE = 0.001;

/** @type {WebGLRenderingContext | undefined} */
let reader;

/**
 * A 2D canvas would premultiply the texels, so they are read through WebGL.
 * @param {HTMLImageElement} image
 */
function texelsOf(image) {
  reader ??= new OffscreenCanvas(1, 1).getContext("webgl");
  const gl = reader;
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  const texels = new Uint8Array(image.width * image.height * 4);
  gl.readPixels(0, 0, image.width, image.height, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(texture);
  return texels;
}

/** @param {HTMLImageElement[]} pages */
export function looksPremultiplied(pages) {
  let withinAlpha = 0;
  let overAlpha = 0;
  for (const texels of pages.map(texelsOf)) {
    for (let at = 0; at < texels.length; at += 4) {
      const brightest = Math.max(texels[at], texels[at + 1], texels[at + 2]);
      const alpha = texels[at + 3];
      if (brightest > alpha + ROUNDING) overAlpha += 1;
      else if (brightest > ROUNDING && alpha < 128) withinAlpha += 1;
    }
  }
  return overAlpha < withinAlpha * STRAY_SHARE;
}
