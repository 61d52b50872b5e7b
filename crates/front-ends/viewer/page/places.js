// Distances and lines on the ground, in map coordinates.

import { dot, standing, under, unitOf, vector } from "./camera.js";

/** @import { Bounds, Ground, Point } from "./api.js" */

const RING_POINTS = 48;

/**
 * @param {Ground} ground
 * @param {Point} from
 * @param {Point} to
 * @returns {Point} The metres east and north from one to the other, by the shortest way.
 */
export function way(ground, from, to) {
  if (!ground.globe) {
    const turn = 2 * ground.bounds[2];
    const east = to[0] - from[0];
    return [ground.wraps ? east - turn * Math.round(east / turn) : east, to[1] - from[1]];
  }
  const [here, there] = [standing(ground, from), standing(ground, to).up];
  const [east, north] = [dot(there, here.east), dot(there, here.north)];
  const aside = Math.hypot(east, north);
  const scale = aside && (unitOf(ground) * Math.atan2(aside, dot(there, here.up))) / aside;
  return [east * scale, north * scale];
}

/**
 * The inverse of `way`.
 * @param {Ground} ground
 * @param {Point} from
 * @param {Point} metres
 * @returns {Point}
 */
export function walk(ground, from, [east, north]) {
  if (!ground.globe) return [from[0] + east, from[1] + north];
  const here = standing(ground, from);
  const metres = Math.hypot(east, north);
  const arc = metres / unitOf(ground);
  const aside = metres && Math.sin(arc) / metres;
  const point = vector(
    (axis) =>
      here.up[axis] * Math.cos(arc) + (here.east[axis] * east + here.north[axis] * north) * aside,
  );
  return under(ground, point).place;
}

/**
 * @param {Ground} ground
 * @param {Point} centre
 * @param {number} radius In metres.
 * @returns {Point[]}
 */
export const ring = (ground, centre, radius) =>
  Array.from({ length: RING_POINTS + 1 }, (_, step) => {
    const angle = (2 * Math.PI * step) / RING_POINTS;
    return walk(ground, centre, [radius * Math.cos(angle), radius * Math.sin(angle)]);
  });

/**
 * @param {Ground} ground
 * @param {Point[]} points
 * @param {number} gap In metres.
 * @returns {Point[]} The same line, with points no further apart than that.
 */
export const filledIn = (ground, points, gap) =>
  points.flatMap((point, index) => {
    const [east, north] = way(ground, point, points[index + 1] ?? point);
    const count = Math.max(1, Math.ceil(Math.hypot(east, north) / gap));
    return Array.from({ length: count }, (_, step) =>
      walk(ground, point, [(east * step) / count, (north * step) / count]),
    );
  });

/**
 * @param {Ground} ground
 * @param {Point} place
 * @param {Point} from
 * @param {Point} to
 * @returns {number} The metres from `place` to the line between the other two.
 */
export function away(ground, place, from, to) {
  const [[x, y], [east, north]] = [way(ground, from, place), way(ground, from, to)];
  const share = Math.min(Math.max((x * east + y * north) / (east ** 2 + north ** 2 || 1), 0), 1);
  return Math.hypot(x - share * east, y - share * north);
}

/**
 * Douglas and Peucker (1973).
 * @param {Ground} ground
 * @param {Point[]} points
 * @param {number} tolerance In metres.
 * @returns {Point[]} Those that the line needs to keep within it.
 */
export function simplified(ground, points, tolerance) {
  if (points.length < 3) return points;
  const [first, last] = [points[0], points[points.length - 1]];
  const errors = points.map((point) => away(ground, point, first, last));
  const worst = errors.indexOf(Math.max(...errors));
  if (errors[worst] <= tolerance) return [first, last];
  const [head, tail] = [points.slice(0, worst + 1), points.slice(worst)];
  return [...simplified(ground, head, tolerance), ...simplified(ground, tail, tolerance).slice(1)];
}

/**
 * @param {Point} place
 * @param {Bounds} from
 * @param {Bounds} to
 * @returns {Point} The place in the second that corresponds to it in the first.
 */
export function carried(place, from, to) {
  /** @type {(axis: number) => number} */
  const part = (axis) =>
    to[axis] +
    ((place[axis] - from[axis]) * (to[axis + 2] - to[axis])) / (from[axis + 2] - from[axis]);
  return [part(0), part(1)];
}
