// Where the 3D view looks from. A globe or a flat map reaches 1 from its middle, with z up.

import { clamp } from "./dom.js";

/** @import { Ground, Point } from "./api.js" */
/** @typedef {[number, number, number]} Vector */

/** Between these zooms, the camera over a globe leans by up to so many radians to look along the ground. */
const LEANING = { zooms: [8, 80], angle: 0.95 };
const DEGREE = Math.PI / 180;

/** @type {(part: (axis: number) => number) => Vector} */
export const vector = (part) => [part(0), part(1), part(2)];

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(bearing: number, tilt: number) => Vector} */
const outward = (bearing, tilt) => [
  Math.cos(tilt) * Math.cos(bearing),
  Math.cos(tilt) * Math.sin(bearing),
  Math.sin(tilt),
];

/**
 * @param {Ground} ground
 * @returns {number} The metres in the unit of the 3D view.
 */
export const unitOf = ({ globe, metres, bounds }) =>
  globe ? metres / DEGREE : Math.max(bounds[2], bounds[3]);

/**
 * @param {Ground} ground
 * @param {Point} place
 * @returns {{point: Vector, east: Vector, north: Vector, up: Vector}} At sea level.
 */
export function standing(ground, [x, y]) {
  if (!ground.globe) {
    const unit = unitOf(ground);
    return { point: [x / unit, y / unit, 0], east: [1, 0, 0], north: [0, 1, 0], up: [0, 0, 1] };
  }
  const [lon, lat] = [x * DEGREE, y * DEGREE];
  const up = outward(lon, lat);
  return {
    point: up,
    east: outward(lon + Math.PI / 2, 0),
    north: outward(lon, lat + Math.PI / 2),
    up,
  };
}

/**
 * @param {Ground} ground
 * @param {Vector} point
 * @returns {{place: Point, lift: number}} What lies under it, and how far.
 */
export function under(ground, [x, y, z]) {
  if (!ground.globe) return { place: [x * unitOf(ground), y * unitOf(ground)], lift: z };
  const radius = Math.hypot(x, y, z);
  return { place: [Math.atan2(y, x) / DEGREE, Math.asin(z / radius) / DEGREE], lift: radius - 1 };
}

export class Camera {
  /** In the middle of the view. @type {Point} */
  place;
  /** How far above sea level it looks there. */
  lift = 0;
  zoom = 1;
  /** Over a flat map, in radians: clockwise from north, and from straight down. */
  heading;
  pitch = 0.92;

  /** @param {Ground} ground */
  constructor(ground) {
    this.ground = ground;
    this.place = [0, ground.globe ? 0.3 / DEGREE : 0];
    this.heading = ground.globe ? 0 : -0.35;
  }

  /** @returns {number} */
  get lean() {
    if (!this.ground.globe) return this.pitch;
    const [from, to] = LEANING.zooms;
    const share = clamp(Math.log(this.zoom / from) / Math.log(to / from), 0, 1);
    return LEANING.angle * share * share * (3 - 2 * share);
  }

  /** @returns {[right: Vector, up: Vector, out: Vector]} */
  get axes() {
    const { east, north, up } = standing(this.ground, this.place);
    const [sin, cos] = [Math.sin(this.heading), Math.cos(this.heading)];
    const ahead = vector((axis) => north[axis] * cos + east[axis] * sin);
    const lean = this.lean;
    return [
      vector((axis) => east[axis] * cos - north[axis] * sin),
      vector((axis) => ahead[axis] * Math.cos(lean) + up[axis] * Math.sin(lean)),
      vector((axis) => up[axis] * Math.cos(lean) - ahead[axis] * Math.sin(lean)),
    ];
  }

  /** @returns {Vector} */
  get target() {
    const { point, up } = standing(this.ground, this.place);
    return vector((axis) => point[axis] + up[axis] * this.lift);
  }

  /**
   * Moves along the ground, so that the view shifts by so many units.
   * @param {number} right
   * @param {number} up
   */
  slide(right, up) {
    const ahead = up / Math.cos(this.lean);
    const [sin, cos] = [Math.sin(this.heading), Math.cos(this.heading)];
    const [east, north] = [right * cos + ahead * sin, ahead * cos - right * sin];
    const { globe, bounds } = this.ground;
    const [x, y] = this.place;
    if (globe) {
      // Near a pole a drag turns the globe no faster than it is wide on the screen.
      const parallel = Math.max(Math.cos(y * DEGREE), Math.min(1, 1 / this.zoom));
      this.place = [
        ((x + east / parallel / DEGREE + 540) % 360) - 180,
        clamp(y + north / DEGREE, -90, 90),
      ];
    } else {
      const unit = unitOf(this.ground);
      const [reachX, reachY] = [bounds[2], bounds[3]].map((edge) => edge * (1 - 1 / this.zoom));
      this.place = [
        clamp(x + east * unit, -reachX, reachX),
        clamp(y + north * unit, -reachY, reachY),
      ];
    }
  }
}
