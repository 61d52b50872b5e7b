// The heights of a rectangle of the world, as the 3D view shapes and probes them.

import { dot, standing, under, unitOf, vector } from "./camera.js";
import { clamp } from "./dom.js";

/** @import { Bounds, Ground, Point } from "./api.js" */
/** @import { Vector } from "./camera.js" */

export class Terrain {
  /**
   * @param {Ground} ground
   * @param {{width: number, height: number, bounds?: Bounds, at?: Point}} frame
   * @param {Float32Array} heights
   */
  constructor(ground, { width, height, bounds = ground.bounds, at }, heights) {
    this.ground = ground;
    this.bounds = bounds;
    /** @type {Point} */
    this.size = [width, height];
    this.heights = heights;
    /** With one, the bounds are in metres from there. */
    this.centre = at && standing(ground, at);
    const middle = standing(
      ground,
      at ?? [(bounds[0] + bounds[2]) / 2, (bounds[1] + bounds[3]) / 2],
    );
    this.isWholeGlobe = ground.globe && bounds === ground.bounds;
    /** Vertices count from here, so that they keep their precision close up. */
    this.origin = this.isWholeGlobe ? vector(() => 0) : middle.point;
    this.lowest = heights.reduce((a, b) => Math.min(a, b));
    this.highest = heights.reduce((a, b) => Math.max(a, b));
  }

  /**
   * @param {number} u From 0 in the west to 1 in the east.
   * @param {number} v From 0 in the north to 1 in the south.
   * @returns {number} In metres.
   */
  height(u, v) {
    const [width, height] = this.size;
    // A globe's seam and poles each get one height, or they would gape.
    if (this.isWholeGlobe && (u === 1 || v % 1 === 0)) u = 0;
    const [x, y] = [clamp(u * width - 0.5, 0, width - 1), clamp(v * height - 0.5, 0, height - 1)];
    /** @type {(row: number) => number} */
    const along = (row) => {
      const [left, right] = [Math.floor(x), Math.ceil(x)].map(
        (column) => this.heights[row * width + column],
      );
      return left + (right - left) * (x % 1);
    };
    const upper = along(Math.floor(y));
    return upper + (along(Math.ceil(y)) - upper) * (y % 1);
  }

  /**
   * @param {number} u
   * @param {number} v
   * @returns {{point: Vector, up: Vector}} At sea level.
   */
  foot(u, v) {
    const [west, south, east, north] = this.bounds;
    const [x, y] = [west + u * (east - west), north - v * (north - south)];
    const { centre } = this;
    if (!centre) return standing(this.ground, [x, y]);
    const metres = Math.hypot(x, y);
    const arc = metres / unitOf(this.ground);
    const aside = metres && Math.sin(arc) / metres;
    const up = vector(
      (axis) =>
        centre.up[axis] * Math.cos(arc) + (centre.east[axis] * x + centre.north[axis] * y) * aside,
    );
    return { point: up, up };
  }

  /**
   * @param {Vector} point
   * @returns {number | null} The height in metres under it, if it is over this rectangle.
   */
  heightUnder(point) {
    let [x, y] = under(this.ground, point).place;
    if (this.centre) {
      const [east, north] = [dot(point, this.centre.east), dot(point, this.centre.north)];
      const aside = Math.hypot(east, north);
      const scale =
        aside && (unitOf(this.ground) * Math.atan2(aside, dot(point, this.centre.up))) / aside;
      [x, y] = [east * scale, north * scale];
    }
    const [west, south, east, north] = this.bounds;
    if (this.ground.globe && !this.centre) x = west + ((((x - west) % 360) + 360) % 360);
    const [u, v] = [(x - west) / (east - west), (north - y) / (north - south)];
    return u >= 0 && u <= 1 && v >= 0 && v <= 1 ? this.height(u, v) : null;
  }
}
