// Loads and draws .atlas files, and the skeletons beside them, in spine-webgl 3.8 to 4.3.

/* global spine */
import { regionPicture, skeletonPictures, updatePose } from "./poses.js";
import { looksPremultiplied } from "./premultiplied.js";
import { BACKGROUND, CONTEXT_OPTIONS, fetchFile } from "./stage.js";

/**
 * @param {string} folder
 * @param {string} name
 */
async function loadImage(folder, name) {
  const image = new Image();
  image.src = folder + name;
  await image.decode().catch(() => Promise.reject(new Error(`no image ${name}`)));
  return image;
}

/**
 * Spine 3.8 wants its textures while it parses, so it parses once to name them, as its own AssetManager does.
 * @param {string} text
 */
function parseWithoutTextures(text) {
  return new spine.TextureAtlas(text, () => new spine.FakeTexture({ width: 16, height: 16 }));
}

/**
 * Old runtimes measure the image, so an old atlas may state any size. Spine 4 believes it, and draws the wrong texels.
 * @param {string} text
 * @param {spine.TextureAtlasPage[]} pages
 * @param {HTMLImageElement[]} images
 */
function rejectStaleSize(text, pages, images) {
  const isOldForm = /^\s*xy:/m.test(text);
  const isStale = pages.some((page, index) => page.width !== images[index].width || page.height !== images[index].height);
  if (isOldForm && isStale) throw new Error("its stated size isn't its image's");
}

/**
 * @param {spine.TextureAtlas} atlas
 * @param {string} folder
 * @param {string} name
 */
async function loadSkeleton(atlas, folder, name) {
  const response = await fetchFile(folder, name);
  const loader = new spine.AtlasAttachmentLoader(atlas);
  if (name.endsWith(".json")) return new spine.SkeletonJson(loader).readSkeletonData(await response.text());
  return new spine.SkeletonBinary(loader).readSkeletonData(new Uint8Array(await response.arrayBuffer()));
}

/**
 * @param {spine.TextureAtlas} atlas
 * @returns {Map<string, import("./stage.js").Picture>}
 */
function regionPictures(atlas) {
  const pictures = new Map();
  for (const region of atlas.regions) {
    const picture = regionPicture(region);
    const { page } = region;
    picture.facts.filter = [page.minFilter, page.magFilter].map((filter) => spine.TextureFilter[filter]);
    picture.facts.wrap = [page.uWrap, page.vWrap].map((wrap) => spine.TextureWrap[wrap]);
    picture.facts.pma = page.pma;
    picture.facts["being found by its name"] = atlas.findRegion(region.name) === region;
    let name = region.index > 0 ? `${region.name} ${region.index}` : region.name;
    while (pictures.has(name)) name += " again";
    pictures.set(name, picture);
  }
  return pictures;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string} runtimeName
 * @returns {Promise<import("./stage.js").Runtime>}
 */
export async function open(canvas, runtimeName) {
  const gl = canvas.getContext("webgl", CONTEXT_OPTIONS);
  const webgl = spine.webgl ?? spine;
  const context = new webgl.ManagedWebGLRenderingContext(gl);
  const renderer = new webgl.SceneRenderer(canvas, context);
  // From 4.3 a straight page is premultiplied as it is uploaded, and blending has no choice.
  const premultipliesOnUpload = runtimeName === "spine-4.3";

  function resize(width, height) {
    canvas.width = width;
    canvas.height = height;
    gl.viewport(0, 0, width, height);
    renderer.camera.setViewport(width, height);
    renderer.camera.position.set(width / 2, height / 2, 0);
  }

  async function loadAtlas(folder, name, original) {
    const response = await fetchFile(folder, name);
    const text = await response.text();
    const parsed = parseWithoutTextures(text);
    const images = await Promise.all(parsed.pages.map((page) => loadImage(folder, page.name)));
    if (!original && runtimeName !== "spine-3.8") rejectStaleSize(text, parsed.pages, images);
    // The game's code chooses the blending, and stays as it was for the original.
    const isPremultiplied = original?.isPremultiplied ?? (parsed.pages.some((page) => page.pma) || looksPremultiplied(images));
    const textures = images.map((image) => new webgl.GLTexture(context, image, premultipliesOnUpload && isPremultiplied));
    if (runtimeName === "spine-3.8") return { atlas: new spine.TextureAtlas(text, () => textures.shift()), isPremultiplied };
    parsed.pages.forEach((page, index) => page.setTexture(textures[index]));
    return { atlas: parsed, isPremultiplied };
  }

  async function load(folder, source, original) {
    const { atlas, isPremultiplied } = await loadAtlas(folder, source.name, original);
    const pictures = regionPictures(atlas);
    const notes = source.unposed.map((name) => `no runtime for ${name}`);
    if (isPremultiplied) notes.push("premultiplied");
    for (const name of source.skeletons) {
      try {
        const data = await loadSkeleton(atlas, source.original, name);
        skeletonPictures(data).forEach(([pose, picture]) => pictures.set(`${name} ${pose}`, picture));
        notes.push(`posed ${name}`);
      } catch (error) {
        // It may belong to another atlas. If only a result fails, its pictures count as lost.
        notes.push(`${name} doesn't load: ${error.message.slice(0, 40)}`);
      }
    }
    return {
      pictures,
      facts: {},
      notes,
      isPremultiplied,
      draw(placements, isLinear) {
        const filter = isLinear ? gl.LINEAR : gl.NEAREST;
        atlas.pages.forEach((page) => page.texture.setFilters(filter, filter));
        gl.clearColor(...BACKGROUND.map((channel) => channel / 255), 1);
        gl.clear(gl.COLOR_BUFFER_BIT);
        renderer.begin();
        for (const { picture, x, y } of placements) {
          const skeleton = Object.assign(picture.object, { x, y });
          updatePose(skeleton);
          if (premultipliesOnUpload) renderer.drawSkeleton(skeleton);
          else renderer.drawSkeleton(skeleton, isPremultiplied);
        }
        renderer.end();
      },
      unload: () => atlas.dispose(),
    };
  }

  return { gl, isYUp: true, resize, load };
}
