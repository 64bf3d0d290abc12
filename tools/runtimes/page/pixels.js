// Decides whether two shots of a picture differ.

import { BACKGROUND } from "./stage.js";

/** @typedef {import("./shots.js").Shot} Shot */
/** @typedef {{ filter: "nearest" | "linear", pixels: number[], worst: number }} Change */

const ROUNDING = 1;
/** Fringes are meant to change, so only this much new colour, away from the art, counts under linear filtering. */
const STRAY_COLOUR = 32;
/** Layers of a posed skeleton can each round to another texel, and their blend is then like no neighbour. */
const RESAMPLED_ROUNDING = 16;
const RESAMPLED_SHARE = 0.002;

/**
 * @param {ArrayLike<number>} a
 * @param {number} atA
 * @param {ArrayLike<number>} b
 * @param {number} atB
 */
function distance(a, atA, b, atB) {
  return Math.max(Math.abs(a[atA] - b[atB]), Math.abs(a[atA + 1] - b[atB + 1]), Math.abs(a[atA + 2] - b[atB + 2]));
}

/**
 * @param {ImageData} image
 * @param {number} at
 */
function ink(image, at) {
  return distance(image.data, at, BACKGROUND, 0);
}

/**
 * The offsets of a pixel and its eight neighbours.
 * @param {ImageData} image
 * @param {number} at
 */
function around(image, at) {
  const row = image.width * 4;
  const offsets = [at - row, at, at + row].flatMap((middle) => [middle - 4, middle, middle + 4]);
  return offsets.filter((offset) => offset >= 0 && offset < image.data.length);
}

/**
 * How far a pixel's colour is outside the range that the other image has around it.
 * @param {ImageData} image
 * @param {ImageData} other
 * @param {number} at
 */
function excess(image, other, at) {
  const neighbours = around(other, at);
  const byChannel = [0, 1, 2].map((channel) => {
    const values = neighbours.map((offset) => other.data[offset + channel]);
    const value = image.data[at + channel];
    return Math.max(value - Math.max(...values), Math.min(...values) - value);
  });
  return Math.max(...byChannel);
}

/**
 * @param {Change["filter"]} filter
 * @param {Shot} before
 * @param {Shot} after
 * @param {number} limit
 * @param {(at: number, plainDistance: number) => number} measure Is asked only where the plain distance is over the limit.
 * @returns {Change}
 */
function changeOver(filter, before, after, limit, measure) {
  const change = { filter, pixels: [], worst: 0 };
  const a = before[filter].data;
  const b = after[filter].data;
  for (let at = 0; at < a.length; at += 4) {
    const plainDistance = distance(a, at, b, at);
    if (plainDistance <= limit) continue;
    const size = measure(at, plainDistance);
    if (size <= limit) continue;
    change.pixels.push(at);
    change.worst = Math.max(change.worst, size);
  }
  return change;
}

/** @param {ImageData} image */
export function inkedPixels(image) {
  let count = 0;
  for (let at = 0; at < image.data.length; at += 4) {
    if (ink(image, at) > ROUNDING) count += 1;
  }
  return count;
}

/**
 * @param {Shot} before
 * @param {Shot} after
 * @param {boolean} isResampled A pixel may then take the next texel, since UVs round differently on another page.
 * @returns {Change | undefined}
 */
export function findChange(before, after, isResampled) {
  const unlikeNeighbours = (at) => Math.max(excess(after.nearest, before.nearest, at), excess(before.nearest, after.nearest, at));
  const nearest = isResampled
    ? changeOver("nearest", before, after, RESAMPLED_ROUNDING, unlikeNeighbours)
    : changeOver("nearest", before, after, ROUNDING, (_, plainDistance) => plainDistance);
  const allowed = isResampled ? RESAMPLED_SHARE * inkedPixels(before.nearest) : 0;
  if (nearest.pixels.length > allowed) return nearest;

  const strayColour = (at) => {
    const isNearArt = around(before.nearest, at).some((offset) => ink(before.nearest, offset) > ROUNDING);
    return isNearArt ? 0 : ink(after.linear, at) - ink(before.linear, at);
  };
  const linear = changeOver("linear", before, after, STRAY_COLOUR, strayColour);
  return linear.pixels.length > allowed ? linear : undefined;
}
