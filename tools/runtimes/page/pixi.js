// Loads and draws sprite sheets, bitmap fonts and bare images in PixiJS 8.

/* global PIXI */
import { BACKGROUND, CONTEXT_OPTIONS, fetchFile } from "./stage.js";

/** @returns {[string, PIXI.Texture][]} */
function texturesOf(asset) {
  if (asset instanceof PIXI.Texture) return [["image", asset]];
  if (asset instanceof PIXI.Spritesheet) return [asset, ...asset.linkedSheets].flatMap((sheet) => Object.entries(sheet.textures));
  if (!asset?.chars) throw new Error("PixiJS sees no sheet in it");
  const glyphs = Object.entries(asset.chars).filter(([, glyph]) => glyph.texture);
  return glyphs.map(([letter, glyph]) => [letter, glyph.texture]);
}

/** @returns {Record<string, unknown>} */
function factsOf(asset) {
  const facts = {};
  for (const sheet of [asset, ...(asset.linkedSheets ?? [])]) {
    for (const [name, textures] of Object.entries(sheet.animations ?? {})) {
      // A frame that is in another pack than the animation is undefined here.
      const labels = textures.filter(Boolean).map((texture) => texture.label);
      facts[`the length of animation ${name}`] = labels.length;
      facts[`animation ${name}`] = labels;
    }
  }
  for (const [letter, { xOffset, yOffset, xAdvance, kerning }] of Object.entries(asset.chars ?? {})) {
    facts[`glyph ${letter}`] = [xOffset, yOffset, xAdvance, kerning];
  }
  return facts;
}

/**
 * @param {PIXI.Texture} texture
 * @returns {import("./stage.js").Picture}
 */
function pictureOf(texture) {
  const sprite = new PIXI.Sprite(texture);
  const size = [sprite.width, sprite.height];
  const anchor = [sprite.anchor.x, sprite.anchor.y];
  const { resolution } = texture.source;
  sprite.anchor.set(0);
  sprite.scale.set(resolution);
  const area = texture.trim ? texture.orig.clone().enlarge(texture.trim) : texture.orig;
  const box = { x: 0, y: 0, width: area.width * resolution, height: area.height * resolution };
  return { object: sprite, box, facts: { size, anchor, borders: texture.defaultBorders } };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {Promise<import("./stage.js").Runtime>}
 */
export async function open(canvas) {
  const gl = canvas.getContext("webgl2", CONTEXT_OPTIONS);
  const renderer = new PIXI.WebGLRenderer();
  await renderer.init({ canvas, context: gl, background: `rgb(${BACKGROUND})` });

  async function load(folder, source) {
    await fetchFile(folder, source.name);
    const url = folder + source.name;
    const asset = await PIXI.Assets.load({ src: url, data: { imageFilename: source.image } });
    const textures = texturesOf(asset);
    const pages = new Set(textures.map(([, texture]) => texture.source));
    const stage = new PIXI.Container();
    return {
      pictures: new Map(textures.map(([name, texture]) => [name, pictureOf(texture)])),
      facts: factsOf(asset),
      draw(placements, isLinear) {
        for (const page of pages) {
          page.style.scaleMode = isLinear ? "linear" : "nearest";
          page.style.update();
        }
        stage.removeChildren();
        for (const { picture, x, y } of placements) stage.addChild(picture.object).position.set(x, y);
        renderer.render(stage);
      },
      unload() {
        stage.destroy();
        pages.forEach((page) => page.unload());
        PIXI.Assets.reset();
      },
    };
  }

  return { gl, isYUp: false, resize: (width, height) => renderer.resize(width, height), load };
}
