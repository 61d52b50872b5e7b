// From the screen to the ground of the 3D view, and back.

import { dot, standing, under, vector } from "./camera.js";

/** @import { Point } from "./api.js" */
/** @import { Camera, Vector } from "./camera.js" */
/**
 * Heights count from `floor` metres up to `top`, and each metre is `perMetre` units.
 * @typedef {{floor: number, top: number, perMetre: number, heightUnder: (point: Vector) => number | null}} Relief
 */

const RAY_STEPS = 300;

/**
 * @param {Camera} camera
 * @param {Relief} relief
 * @param {Point} offset The units to the right of the view's middle, and above it.
 * @returns {Vector | null} Where the line of sight there first meets the ground.
 */
export function hit(camera, { floor, top, perMetre, heightUnder }, [across, above]) {
  const { axes, target, ground } = camera;
  const [right, up, out] = axes;
  const through = vector((axis) => target[axis] + across * right[axis] + above * up[axis]);
  /** @type {(lift: number) => number} How far back along the line it is that high, or nearest to it. */
  const depthAt = (lift) => {
    if (!ground.globe) return (lift - through[2]) / out[2];
    const along = dot(through, out);
    return Math.sqrt(Math.max((1 + lift) ** 2 - dot(through, through) + along ** 2, 0)) - along;
  };
  const [first, last] = [depthAt((top - floor) * perMetre), depthAt(-1e-9)];
  for (let step = 0; step <= RAY_STEPS; step++) {
    const depth = first + ((last - first) * step) / RAY_STEPS;
    const point = vector((axis) => through[axis] + depth * out[axis]);
    const height = heightUnder(point);
    if (height !== null && under(ground, point).lift <= Math.max(height - floor, 0) * perMetre)
      return point;
  }
  return null;
}

/**
 * The inverse of `hit`.
 * @param {Camera} camera
 * @param {Relief} relief
 * @param {Point} place
 * @returns {Point | null} Nothing on the far side of a globe.
 */
export function seenAt({ axes, target, ground }, { floor, perMetre, heightUnder }, place) {
  const { point, up } = standing(ground, place);
  if (dot(up, axes[2]) < 0) return null;
  const lift = Math.max((heightUnder(point) ?? floor) - floor, 0) * perMetre;
  const offset = vector((axis) => point[axis] + up[axis] * lift - target[axis]);
  return [dot(offset, axes[0]), dot(offset, axes[1])];
}
