// The 3D view: a globe, or the terrain of a flat map. Either reaches 1 from its middle, with z up.

import * as api from "./api.js";
import { clamp, find, latestOnly } from "./dom.js";
import { listen } from "./gestures.js";
import { showLegend } from "./legend.js";
import { Scene } from "./scene.js";

/** @import { Vector } from "./scene.js" */
/** @typedef {{ground: api.Ground, layer: string, current: string, isDraft: boolean}} Subject */

/** Along the longer side: the squares of the mesh, and the pixels of its picture. */
const MESH_SIDE = 400;
const PICTURE_SIDE = { draft: 1024, globe: 4096, terrain: 2048 };
/** How high the highest land stands. Low terrain is exaggerated up to it; steep terrain is true. */
const RELIEF = { globe: 0.018, terrain: 0.11 };
const MAX_ZOOM = 12;
const RAY_STEP = 0.002;

export class SolidView {
  canvas = find("solid", HTMLCanvasElement);
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Subject | null} */
  #subject = null;
  /** What the mesh was made from. @type {{ground: api.Ground, size: api.Point, lifts: Float32Array} | null} */
  #surface = null;
  /** Where the camera stands, in radians round z and above the horizon. */
  #bearing = 0;
  #tilt = 0;
  #zoom = 1;
  /** @type {Vector} */
  #target = [0, 0, 0];

  /** @param {(at: api.Point | null) => void} point */
  constructor(point) {
    listen(this.canvas, {
      drag: (dx, dy) => {
        const globe = this.#surface?.ground.globe;
        const perPixel = globe ? 1 / this.#pixelsPerUnit : 0.006;
        this.#bearing -= dx * perPixel;
        this.#tilt = clamp(this.#tilt + dy * perPixel, globe ? -Math.PI / 2 : 0.1, Math.PI / 2);
        this.#draw();
      },
      zoom: (factor, x, y) => {
        const [hit, zoom] = [this.#hit(x, y), clamp(this.#zoom * factor, 1, MAX_ZOOM)];
        if (!this.#surface?.ground.globe) {
          const toward = factor > 1 ? (hit ?? this.#target) : [0, 0, 0];
          const share = factor > 1 ? 1 - this.#zoom / zoom : 1 - (zoom - 1) / (this.#zoom - 1 || 1);
          this.#target = vector(
            (axis) => this.#target[axis] + (toward[axis] - this.#target[axis]) * share,
          );
        }
        this.#zoom = zoom;
        this.#draw();
      },
      point: (at) => {
        const [hit, bounds] = [at && this.#hit(...at), this.#surface?.ground.bounds];
        const place = hit && this.#placeOf(hit);
        point(
          place && bounds ? [bounds[2] * (2 * place[0] - 1), bounds[3] * (1 - 2 * place[1])] : null,
        );
      },
    });
    new ResizeObserver(() => this.#draw()).observe(this.canvas);
  }

  /** @param {Subject} subject */
  show(subject) {
    if (JSON.stringify(subject) === JSON.stringify(this.#subject)) return;
    this.#subject = subject;
    this.#fetch();
  }

  fit() {
    [this.#zoom, this.#target] = [1, [0, 0, 0]];
    [this.#bearing, this.#tilt] = this.#surface?.ground.globe
      ? [0, 0.3]
      : [-Math.PI / 2 + 0.35, 0.65];
    this.#draw();
  }

  #fetch = latestOnly(async () => {
    if (!this.#subject) return;
    const { ground, layer, current, isDraft } = this.#subject;
    this.#scene ??= new Scene(this.canvas);
    const kind = ground.globe ? "globe" : "terrain";
    const [, , east, north] = ground.bounds;
    /** @type {(side: number) => {width: number, height: number}} */
    const sized = (side) => ({
      width: Math.ceil((side * east) / Math.max(east, north)),
      height: Math.ceil((side * north) / Math.max(east, north)),
    });
    const mesh = sized(MESH_SIDE);
    const [heights, picture] = await Promise.all([
      api.heights({ layer, ...mesh }),
      api.picture({ layer, ...sized(PICTURE_SIDE[isDraft ? "draft" : kind]) }),
    ]);
    if (!heights || !picture) return picture?.image.close();

    // A map that is all land stands on its lowest point.
    const [least, peak] = [
      heights.reduce((a, b) => Math.min(a, b)),
      heights.reduce((a, b) => Math.max(a, b)),
    ];
    const floor = Math.max(least, 0);
    const perMetre = Math.max(
      RELIEF[kind] / Math.max(peak - floor, 1),
      ground.globe ? 0 : 1 / Math.max(east, north),
    );
    const wasGlobe = this.#surface?.ground.globe;
    this.#surface = {
      ground,
      size: [mesh.width, mesh.height],
      lifts: heights.map((metres) => Math.max(metres - floor, 0) * perMetre),
    };
    this.#scene.shape(this.#surface.size, (u, v) => this.#positionOf(u, v));
    this.#scene.paint(picture.image);
    picture.image.close();
    showLegend(picture.legend);
    this.canvas.dataset.showing = `${current} ${layer}`;
    if (wasGlobe === ground.globe) this.#draw();
    else this.fit();
  });

  /**
   * @param {number} u From 0 in the west to 1 in the east.
   * @param {number} v From 0 in the north to 1 in the south.
   * @returns {number}
   */
  #liftAt(u, v) {
    if (!this.#surface) return 0;
    const {
      size: [width, height],
      lifts,
      ground,
    } = this.#surface;
    const row = clamp(Math.floor(v * height), 0, height - 1);
    // The seam and the poles each get one height, or they would gape.
    const column = ground.globe
      ? v % 1 === 0
        ? 0
        : Math.floor(u * width) % width
      : clamp(Math.floor(u * width), 0, width - 1);
    return lifts[row * width + column];
  }

  /** @returns {api.Point} How far a flat map reaches east and north. */
  get #reach() {
    const [, , east, north] = this.#surface?.ground.bounds ?? [-1, -1, 1, 1];
    return [east / Math.max(east, north), north / Math.max(east, north)];
  }

  /**
   * @param {number} u
   * @param {number} v
   * @returns {Vector}
   */
  #positionOf(u, v) {
    // Rounding must not put two neighbouring vertices in one square.
    const lift = this.#liftAt(u % 1 ? u + 1e-6 : u, v % 1 ? v + 1e-6 : v);
    if (!this.#surface?.ground.globe)
      return [(2 * u - 1) * this.#reach[0], (1 - 2 * v) * this.#reach[1], lift];
    const out = outward((2 * u - 1) * Math.PI, (0.5 - v) * Math.PI);
    return vector((axis) => out[axis] * (1 + lift));
  }

  /**
   * @param {Vector} position
   * @returns {[u: number, v: number, lift: number]}
   */
  #placeOf([x, y, z]) {
    if (!this.#surface?.ground.globe)
      return [(x / this.#reach[0] + 1) / 2, (1 - y / this.#reach[1]) / 2, z];
    const radius = Math.hypot(x, y, z);
    return [
      Math.atan2(y, x) / Math.PI / 2 + 0.5,
      0.5 - Math.asin(z / radius) / Math.PI,
      radius - 1,
    ];
  }

  /** @returns {number} */
  get #pixelsPerUnit() {
    const { clientWidth, clientHeight } = this.canvas;
    const fitted = this.#surface?.ground.globe
      ? 0.45 * Math.min(clientWidth, clientHeight)
      : Math.min(0.37 * clientWidth, 0.55 * clientHeight);
    return this.#zoom * fitted;
  }

  /** @returns {[Vector, Vector, Vector]} */
  get #axes() {
    const [bearing, tilt] = [this.#bearing, this.#tilt];
    return [
      outward(bearing + Math.PI / 2, 0),
      outward(bearing, tilt + Math.PI / 2),
      outward(bearing, tilt),
    ];
  }

  /**
   * @param {number} x In CSS pixels.
   * @param {number} y
   * @returns {Vector | null} Where the line of sight first meets the ground.
   */
  #hit(x, y) {
    const [right, up, out] = this.#axes;
    const [across, above] = [x - this.canvas.clientWidth / 2, this.canvas.clientHeight / 2 - y].map(
      (pixels) => pixels / this.#pixelsPerUnit,
    );
    for (let depth = 3; depth > -3; depth -= RAY_STEP) {
      const position = vector(
        (axis) => this.#target[axis] + across * right[axis] + above * up[axis] + depth * out[axis],
      );
      const [u, v, lift] = this.#placeOf(position);
      if (u >= 0 && u <= 1 && v >= 0 && v <= 1 && lift <= this.#liftAt(u, v) && lift > -0.05)
        return position;
    }
    return null;
  }

  #draw() {
    const { canvas } = this;
    if (canvas.hidden) return;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.#scene?.draw({
      axes: this.#axes,
      scale: [
        (2 * this.#pixelsPerUnit) / canvas.clientWidth,
        (2 * this.#pixelsPerUnit) / canvas.clientHeight,
      ],
      target: this.#target,
      limb: this.#surface?.ground.globe ? 0.6 : 0,
    });
  }
}

/**
 * @param {(axis: number) => number} part
 * @returns {Vector}
 */
const vector = (part) => [part(0), part(1), part(2)];

/**
 * @param {number} bearing
 * @param {number} tilt
 * @returns {Vector}
 */
const outward = (bearing, tilt) => [
  Math.cos(tilt) * Math.cos(bearing),
  Math.cos(tilt) * Math.sin(bearing),
  Math.sin(tilt),
];
