// Makes pages on which nothing near some frames is foreign to them.

/** @typedef {number[]} Rect Its x, y, width and height. */

/**
 * Groups rects so that no two in a group have the same texel within `margin` of them.
 * @param {Rect[]} rects
 * @param {number} margin
 * @returns {Rect[][]}
 */
export function farApart(rects, margin) {
  const isNear = (a, b) => [0, 1].every((axis) => a[axis] < b[axis] + b[axis + 2] + 2 * margin && b[axis] < a[axis] + a[axis + 2] + 2 * margin);
  const groups = [];
  for (const rect of rects) {
    const group = groups.find((group) => !group.some((other) => isNear(rect, other)));
    if (group) group.push(rect);
    else groups.push([rect]);
  }
  return groups;
}

/**
 * Nothing is wrong with a gutter that is transparent, or that carries the frame's edge on. So each texel round a rect
 * becomes whichever of those it looks more like.
 * @param {{ width: number, height: number, data: Buffer }} page
 * @param {Rect[]} rects
 * @param {number} margin
 * @param {boolean} premultiplies Whether the engine rounds colour times alpha to a byte.
 */
export function withSurroundingsReplaced({ width, height, data }, rects, margin, premultiplies) {
  const overBlack = (at, channel) => {
    if (channel === 3) return data[at + 3] * 255;
    const product = data[at + channel] * data[at + 3];
    return premultiplies ? Math.round(product / 255) * 255 : product;
  };
  const clamp = (value, first, length) => Math.min(Math.max(value, first), first + length - 1);
  const result = Buffer.from(data);
  for (const [left, top, across, down] of rects) {
    for (let y = Math.max(top - margin, 0); y < Math.min(top + down + margin, height); y++) {
      for (let x = Math.max(left - margin, 0); x < Math.min(left + across + margin, width); x++) {
        const at = 4 * (y * width + x);
        const edge = 4 * (clamp(y, top, down) * width + clamp(x, left, across));
        if (at === edge || data[at + 3] === 0) continue;
        const fromEdge = Math.max(...[0, 1, 2, 3].map((channel) => Math.abs(overBlack(at, channel) - overBlack(edge, channel))));
        if (data[edge + 3] === 0 || overBlack(at, 3) < fromEdge) result[at + 3] = 0;
        else result.set(data.subarray(edge, edge + 4), at);
      }
    }
  }
  return result;
}
