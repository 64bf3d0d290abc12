// Loads and draws sprites in PixiJS 8, with its defaults but for mips.

/* global PIXI */

/** @returns {Promise<import("./difference.js").Engine>} */
export async function open(canvas) {
  const renderer = new PIXI.WebGLRenderer();
  await renderer.init({ canvas, backgroundAlpha: 0 });

  async function load(url, hasMips) {
    const { source } = await PIXI.Assets.load({ src: url, data: { autoGenerateMipmaps: hasMips } });
    return {
      texture: renderer.texture.getGlSource(source).texture,
      draw(quads) {
        const stage = new PIXI.Container();
        for (const { texels, pixels } of quads) {
          const sprite = stage.addChild(new PIXI.Sprite(new PIXI.Texture({ source, frame: new PIXI.Rectangle(...texels) })));
          sprite.position.set(pixels[0], pixels[1]);
          sprite.setSize(pixels[2], pixels[3]);
        }
        renderer.render(stage);
        stage.destroy({ children: true, texture: true });
      },
      unload: () => PIXI.Assets.unload(url),
    };
  }

  return { gl: renderer.gl, resize: (width, height) => renderer.resize(width, height), load };
}
