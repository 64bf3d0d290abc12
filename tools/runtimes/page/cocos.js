// Loads and draws plists in Cocos2d-JS 3.17.

/* global cc */
import { BACKGROUND, CONTEXT_OPTIONS, fetchFile } from "./stage.js";

const WEBGL_ONLY = 2;

/** @param {string} url */
function preload(url) {
  return new Promise((resolve, reject) => {
    cc.loader.load(url, () => (cc.loader.getRes(url) ? resolve() : reject(new Error(`Cocos can't read ${url}`))));
  });
}

/**
 * @param {string} name
 * @returns {import("./stage.js").Picture}
 */
function pictureOf(name) {
  const sprite = new cc.Sprite(cc.spriteFrameCache.getSpriteFrame(name));
  sprite.setAnchorPoint(0, 0);
  const whole = cc.rect(0, 0, sprite.width, sprite.height);
  const offset = sprite.getOffsetPosition();
  const art = cc.rect(offset.x, offset.y, sprite.getTextureRect().width, sprite.getTextureRect().height);
  return { object: sprite, box: cc.rectUnion(whole, art), facts: { size: [sprite.width, sprite.height] } };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {Promise<import("./stage.js").Runtime>}
 */
export async function open(canvas) {
  const gl = canvas.getContext("webgl", CONTEXT_OPTIONS);
  await new Promise((resolve) => cc.game.run({ id: canvas.id, renderMode: WEBGL_ONLY, showFPS: false, frameRate: 60 }, resolve));
  cc.game.pause();
  cc.director.setClearColor(cc.color(...BACKGROUND, 255));
  const scene = new cc.Scene();
  cc.director.runScene(scene);

  function resize(width, height) {
    cc.view.setFrameSize(width, height);
    cc.view.setDesignResolutionSize(width, height, cc.ResolutionPolicy.EXACT_FIT);
    cc.director.setProjection(cc.Director.PROJECTION_2D);
  }

  async function load(folder, source) {
    await fetchFile(folder, source.name);
    const url = folder + source.name;
    await preload(url);
    const image = source.image ?? cc.loader.getRes(url).metadata?.textureFileName;
    await fetchFile(folder, image);
    await preload(folder + image);
    const cache = cc.spriteFrameCache;
    cache.removeSpriteFrames();
    cache.addSpriteFrames(url, folder + image);
    const texture = cc.textureCache.getTextureForKey(folder + image);
    // The cache has no public list of its frames.
    const names = [...Object.keys(cache._spriteFrames), ...Object.keys(cache._spriteFramesAliases)];
    return {
      pictures: new Map(names.map((name) => [name, pictureOf(name)])),
      facts: {},
      draw(placements, isLinear) {
        if (isLinear) texture.setAntiAliasTexParameters();
        else texture.setAliasTexParameters();
        scene.removeAllChildren();
        for (const { picture, x, y } of placements) {
          picture.object.setPosition(x, y);
          scene.addChild(picture.object);
        }
        cc.director.drawScene();
      },
      unload() {
        scene.removeAllChildren();
        texture.releaseTexture();
      },
    };
  }

  return { gl, isYUp: true, resize, load };
}
