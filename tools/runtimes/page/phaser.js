// Loads and draws JSON, XML, Aseprite and Unity atlases in Phaser 4.

/* global Phaser */
import { BACKGROUND, CONTEXT_OPTIONS, fetchFile } from "./stage.js";

const KEY = "sheet";

/**
 * @param {Phaser.Scene} scene
 * @param {string} folder
 * @param {import("./stage.js").Source} source
 */
async function loadTexture(scene, folder, source) {
  const metadata = await fetchFile(folder, source.name);
  const text = await metadata.text();
  // Phaser throws this from a callback, and its loader then never finishes.
  if (source.name.endsWith(".json")) JSON.parse(text);
  const failed = [];
  scene.load.setBaseURL(folder);
  scene.load.on("loaderror", (file) => failed.push(file.src));
  if (source.loader === "multiatlas") scene.load.multiatlas(KEY, source.name);
  else scene.load[source.loader](KEY, source.image, source.name);
  try {
    await new Promise((resolve, reject) => {
      window.onerror = reject;
      scene.load.once("complete", resolve);
      scene.load.start();
    });
  } finally {
    scene.load.off("loaderror");
  }
  if (failed.length > 0) throw new Error(`no ${failed[0]}`);
  if (!scene.textures.exists(KEY)) throw new Error("Phaser sees no atlas in it");
  return scene.textures.get(KEY);
}

/**
 * @param {Phaser.Scene} scene
 * @param {string} name
 * @returns {import("./stage.js").Picture}
 */
function pictureOf(scene, name) {
  const image = scene.add.image(0, 0, KEY, name);
  const { frame } = image;
  const facts = {
    size: [image.width, image.height],
    origin: [image.originX, image.originY],
    borders: frame.scale9 ? frame.data.scale9Borders : undefined,
    rotated: frame.rotated,
  };
  image.setOrigin(0);
  const width = Math.max(image.width, frame.x + frame.cutWidth);
  const height = Math.max(image.height, frame.y + frame.cutHeight);
  // Phaser draws a rotated frame sideways and stretched, so a repack must neither turn a frame nor turn it back.
  return { object: image, box: { x: 0, y: 0, width, height }, facts, isResampled: frame.rotated };
}

/** @param {Phaser.Scene} scene */
function asepriteAnimations(scene) {
  const facts = {};
  for (const animation of scene.anims.createFromAseprite(KEY)) {
    facts[`animation ${animation.key}`] = animation.frames.map((frame) => [frame.textureFrame, frame.duration]);
    scene.anims.remove(animation.key);
  }
  return facts;
}

/** @param {Phaser.Scene} scene */
function forgetSheet(scene) {
  scene.children.getAll().forEach((child) => child.destroy());
  scene.load.reset();
  if (scene.textures.exists(KEY)) scene.textures.remove(KEY);
  for (const cache of ["json", "xml", "text"]) scene.cache[cache].remove(KEY);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {Promise<import("./stage.js").Runtime>}
 */
export async function open(canvas) {
  const gl = canvas.getContext("webgl", CONTEXT_OPTIONS);
  const scene = await new Promise((resolve) => {
    function create() {
      resolve(this);
    }
    const settings = { type: Phaser.WEBGL, banner: false, audio: { noAudio: true }, loader: { maxRetries: 0 } };
    new Phaser.Game({ ...settings, canvas, backgroundColor: `rgb(${BACKGROUND})`, scene: { create } });
  });
  const { game } = scene;

  function resize(width, height) {
    game.scale.resize(width, height);
    scene.cameras.main.setSize(width, height);
  }

  async function load(folder, source) {
    forgetSheet(scene);
    // The loader is driven by the game's loop, which would otherwise draw all the time.
    game.loop.wake();
    const texture = await loadTexture(scene, folder, source).finally(() => game.loop.sleep());
    const pictures = new Map(texture.getFrameNames().map((name) => [name, pictureOf(scene, name)]));
    const facts = source.loader === "aseprite" ? asepriteAnimations(scene) : {};
    facts["having a normal map"] = texture.dataSource.length > 0;
    return {
      pictures,
      facts,
      draw(placements, isLinear) {
        texture.setFilter(isLinear ? Phaser.Textures.LINEAR : Phaser.Textures.NEAREST);
        pictures.forEach((picture) => picture.object.setVisible(false));
        for (const { picture, x, y } of placements) picture.object.setPosition(x, y).setVisible(true);
        game.step(performance.now(), 0);
      },
      unload() {
        forgetSheet(scene);
        resize(1, 1);
      },
    };
  }

  return { gl, isYUp: false, resize, load };
}
