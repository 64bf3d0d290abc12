// Builds the Spine skeletons that show an atlas: one for each region, skin and mesh.

/* global spine */

/** @typedef {import("./stage.js").Picture} Picture */

/** @param {spine.Skeleton} skeleton */
export function updatePose(skeleton) {
  skeleton.updateWorldTransform(spine.Physics?.none);
}

/**
 * @param {spine.Skeleton} skeleton
 * @returns {Picture | undefined} Nothing if no attachment shows.
 */
function resampledPicture(skeleton) {
  const offset = new spine.Vector2();
  const size = new spine.Vector2();
  updatePose(skeleton);
  skeleton.getBounds(offset, size, []);
  if (!(size.x > 0 && size.y > 0)) return undefined;
  const box = { x: offset.x, y: offset.y, width: size.x, height: size.y };
  return { object: skeleton, box, isResampled: true };
}

/**
 * @param {spine.TextureAtlasRegion} region
 * @returns {Picture}
 */
export function regionPicture(region) {
  const width = region.originalWidth;
  const height = region.originalHeight;
  const json = {
    skeleton: {},
    bones: [{ name: "root" }],
    slots: [{ name: "slot", bone: "root", attachment: "region" }],
    skins: [{ name: "default", attachments: { slot: { region: { x: width / 2, y: height / 2, width, height } } } }],
  };
  // An animation's regions share one name, so the loader is handed this very region.
  const loader = new spine.AtlasAttachmentLoader({ findRegion: () => region });
  const skeleton = new spine.Skeleton(new spine.SkeletonJson(loader).readSkeletonData(json));
  const values = region.names?.map((name, index) => [name, region.values[index]]) ?? [];
  const patch = values.filter(([name]) => name === "split" || name === "pad");
  return { object: skeleton, box: { x: 0, y: 0, width, height }, facts: { size: [width, height], patch } };
}

/**
 * @param {spine.SkeletonData} data
 * @param {spine.Skin} skin
 */
function setupPose(data, skin) {
  const skeleton = new spine.Skeleton(data);
  skeleton.setSkin(skin);
  if (skeleton.setupPose) skeleton.setupPose();
  else skeleton.setToSetupPose();
  return skeleton;
}

/**
 * Each skin in the setup pose, and each mesh alone, since many show only in an animation.
 * @param {spine.SkeletonData} data
 * @returns {[string, Picture][]}
 */
export function skeletonPictures(data) {
  const poses = [];
  for (const skin of data.skins) {
    poses.push([`skin ${skin.name}`, setupPose(data, skin)]);
    for (const entry of skin.getAttachments()) {
      if (!(entry.attachment instanceof spine.MeshAttachment)) continue;
      const skeleton = setupPose(data, skin);
      // Spine 4.3 moved a slot's attachment and colour to its pose.
      const slots = skeleton.slots.map((slot) => slot.pose ?? slot);
      slots.forEach((slot) => slot.setAttachment(null));
      slots[entry.slotIndex].setAttachment(entry.attachment);
      slots[entry.slotIndex].color.set(1, 1, 1, 1);
      poses.push([`mesh ${skin.name}/${data.slots[entry.slotIndex].name}/${entry.name ?? entry.placeholder}`, skeleton]);
    }
  }
  const pictures = poses.map(([name, skeleton]) => [name, resampledPicture(skeleton)]);
  return pictures.filter(([, picture]) => picture);
}
