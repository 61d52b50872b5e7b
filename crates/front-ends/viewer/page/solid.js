// The 3D view: a globe, or the terrain of a flat map. Close up, a patch of the ground between the
// hexes lies over the whole.

import * as api from "./api.js";
import { Camera, dot, standing, under, unitOf, vector } from "./camera.js";
import { clamp, find, latestOnly, showProblem } from "./dom.js";
import { listen } from "./gestures.js";
import { showLegend } from "./legend.js";
import { CLOSE_HEX, closestMetres, showScale } from "./scale.js";
import { Scene } from "./scene.js";
import { hit, seenAt } from "./sight.js";
import { Terrain } from "./terrain.js";

/** @import { Host, Lens } from "./overlay.js" */
/** @import { Vector } from "./camera.js" */
/** @typedef {{ground: api.Ground, layer: string, current: string, isDraft: boolean, isClose: boolean}} Subject */

/** Along the longer side: the squares of a mesh, and the pixels of its picture. */
const MESH_SIDE = 400;
const PICTURE_SIDE = { draft: 1024, globe: 4096, terrain: 2048 };
/** The same for the patch's first sight, and for its last. */
const PATCHES = [
  { mesh: 128, picture: 384 },
  { mesh: 400, picture: 1400 },
];
/** The patch is this many times the view, and on a globe at most so many radii across. */
const PATCH = { room: 1.25, widest: 1.5 };
/** How high the highest land stands from afar. Closer, heights tend to their true scale. */
const RELIEF = { globe: 0.018, terrain: 0.11 };
/** Up to this zoom, a drag turns a flat map. Beyond, it moves along it. */
const TURNING_ZOOM = 2;
/** From so many CSS pixels across, the hexes are drawn with their outlines. */
const OUTLINED_HEX = 10;
/** A context that is lost again within so many milliseconds is given up. */
const LOST_AGAIN = 3000;
/** The patch is asked for once the view has been still for this many milliseconds. */
const STILL = 120;

/** @implements {Lens} */
export class SolidView {
  canvas = find("solid", HTMLCanvasElement);
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Subject | null} */
  #subject = null;
  /** @type {{camera: Camera, whole: Terrain} | null} */
  #world = null;
  /** @type {Terrain | null} */
  #patch = null;
  #request = new AbortController();
  #timer = 0;
  /** What is being zoomed on. @type {{place: api.Point, lift: number} | null} */
  #anchor = null;
  #lostAt = -Infinity;
  #host;
  seam = Infinity;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
    this.#listen();
  }

  #listen() {
    this.canvas.addEventListener("webglcontextlost", () => this.#renew());
    listen(this.canvas, {
      grab: this.#host.grab,
      drag: (dx, dy) => {
        const camera = this.#world?.camera;
        if (!camera) return;
        if (camera.ground.globe || camera.zoom > TURNING_ZOOM) {
          camera.slide(-dx / this.#pixelsPerUnit, dy / this.#pixelsPerUnit);
        } else {
          camera.heading += 0.006 * dx;
          camera.pitch = clamp(camera.pitch - 0.006 * dy, 0, 1.4);
        }
        this.#moved();
      },
      zoom: (factor, x, y, goesOn) => this.#zoom(factor, x, y, goesOn),
      point: (at) => this.#host.point(at && this.toPlace(at), false),
    });
    new ResizeObserver(() => this.#moved()).observe(this.canvas);
  }

  /** A browser need never give a lost context back, so the view goes on in a new canvas. */
  #renew() {
    const fresh = /** @type {HTMLCanvasElement} */ (this.canvas.cloneNode());
    delete fresh.dataset.showing;
    this.canvas.replaceWith(fresh);
    [this.canvas, this.#scene] = [fresh, null];
    this.#listen();
    const isAgain = performance.now() - this.#lostAt < LOST_AGAIN;
    this.#lostAt = performance.now();
    if (isAgain || fresh.hidden) this.#subject = null;
    if (isAgain)
      showProblem("The browser keeps losing the 3D view. Press its button to try again.");
    this.#fetch();
  }

  /**
   * @param {api.Point} at
   * @returns {api.Point | null}
   */
  toPlace(at) {
    const point = this.#hit(...at);
    return point && this.#world ? under(this.#world.camera.ground, point).place : null;
  }

  /**
   * @param {api.Point} place
   * @returns {api.Point | null}
   */
  toScreen(place) {
    const offset = this.#world && seenAt(this.#world.camera, this.#relief, place);
    const [{ clientWidth, clientHeight }, scale] = [this.canvas, this.#pixelsPerUnit];
    return offset && [clientWidth / 2 + offset[0] * scale, clientHeight / 2 - offset[1] * scale];
  }

  /** @param {Subject} subject */
  show(subject) {
    if (JSON.stringify(subject) === JSON.stringify(this.#subject)) return;
    this.#subject = subject;
    this.#request.abort();
    this.#fetch();
  }

  fit() {
    if (this.#world) this.#world.camera = new Camera(this.#world.camera.ground);
    this.#moved();
  }

  /** @returns {Omit<api.Frame, "layer">} The ground about the middle of the view. */
  get view() {
    const width = Math.min(Math.round(this.canvas.clientWidth * devicePixelRatio), 2048);
    return { width, height: width, ...this.#window(1) };
  }

  /**
   * @param {number} room Times the view.
   * @returns {{bounds?: api.Bounds, at?: api.Point}}
   */
  #window(room) {
    if (!this.#world) return {};
    const { ground, place, lean } = this.#world.camera;
    const { clientWidth, clientHeight } = this.canvas;
    const pixels = Math.max(clientWidth, clientHeight / Math.max(Math.cos(lean), 0.5));
    const units = Math.min(
      (room * pixels) / this.#pixelsPerUnit,
      ground.globe ? PATCH.widest : Infinity,
    );
    const half = (units * unitOf(ground)) / 2;
    if (ground.globe) return { at: place, bounds: [-half, -half, half, half] };
    const [west, south, east, north] = ground.bounds;
    const [x, y] = place;
    return {
      bounds: [
        Math.max(x - half, west),
        Math.max(y - half, south),
        Math.min(x + half, east),
        Math.min(y + half, north),
      ],
    };
  }

  #fetch = latestOnly(async () => {
    if (!this.#subject) return;
    const { ground, layer, current, isDraft } = this.#subject;
    this.#scene ??= new Scene(this.canvas);
    const mesh = sized(ground.bounds, MESH_SIDE);
    const side = PICTURE_SIDE[isDraft ? "draft" : ground.globe ? "globe" : "terrain"];
    const [heights, picture] = await Promise.all([
      api.heights({ layer, ...mesh }),
      api.picture({ layer, ...sized(ground.bounds, side) }),
    ]);
    if (!heights || !picture) return picture?.image.close();

    const kept = this.#world?.camera.ground.globe === ground.globe ? this.#world.camera : null;
    const camera = Object.assign(kept ?? new Camera(ground), { ground });
    this.#world = { camera, whole: new Terrain(ground, mesh, heights) };
    this.#scene.put(0, this.#world.whole, picture.image, 4);
    this.#dropPatch();
    picture.image.close();
    showLegend(picture.legend);
    this.canvas.dataset.showing = `${current} ${layer}`;
    this.#moved();
  });

  #dropPatch() {
    this.#patch = null;
    this.#scene?.remove(1);
  }

  /** @param {AbortSignal} signal */
  async #fetchPatch(signal) {
    if (!this.#subject || !this.#world || this.canvas.hidden) return;
    const { ground, layer, isClose, isDraft } = this.#subject;
    const hexPixels = (ground.hex * ground.metres) / this.metresPerPixel;
    const isTooWide = ground.globe && this.#world.camera.zoom < TURNING_ZOOM;
    if (isDraft || isTooWide || hexPixels < (isClose ? CLOSE_HEX : OUTLINED_HEX)) {
      this.#dropPatch();
      return this.#draw();
    }
    for (const sides of PATCHES) {
      this.#land();
      const around = this.#window(PATCH.room);
      const [west, south, east, north] = around.bounds ?? ground.bounds;
      const reach = (east - west + north - south) / unitOf(ground);
      const window = around.at && !isClose ? inDegrees(around.at, north / ground.metres) : around;
      const bounds = window.bounds ?? ground.bounds;
      const mesh = { ...sized(bounds, sides.mesh), ...window, detail: isClose };
      const picture = await api.picture(
        { layer, ...mesh, ...sized(bounds, sides.picture) },
        signal,
      );
      try {
        const heights = picture && (await api.heights({ layer, ...mesh }, signal));
        if (!heights || signal.aborted) return;
        this.#patch = new Terrain(ground, mesh, heights);
        this.#scene?.put(1, this.#patch, picture.image, 2 * reach + 0.01);
      } finally {
        picture?.image.close();
      }
      this.#draw();
    }
    this.canvas.toggleAttribute("data-sharp", true);
  }

  /** Moves the camera's target along its line of sight onto the ground, which leaves the view as it is. */
  #land() {
    const point = this.#hit(this.canvas.clientWidth / 2, this.canvas.clientHeight / 2);
    const camera = this.#world?.camera;
    if (point && camera && camera.zoom > TURNING_ZOOM)
      Object.assign(camera, under(camera.ground, point));
  }

  #moved() {
    this.#request.abort();
    const { signal } = (this.#request = new AbortController());
    this.canvas.toggleAttribute("data-sharp", false);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fetchPatch(signal).catch(showProblem), STILL);
    this.#draw();
  }

  /**
   * Keeps the ground under the pointer there.
   * @param {number} factor
   * @param {number} x
   * @param {number} y
   * @param {boolean} [goesOn]
   */
  #zoom(factor, x, y, goesOn) {
    const camera = this.#world?.camera;
    if (!camera) return;
    const point = goesOn ? null : this.#hit(x, y);
    const anchor = (this.#anchor = goesOn ? this.#anchor : point && under(camera.ground, point));
    const perMetre = this.#perMetre;
    camera.zoom = Math.max(
      1,
      camera.zoom * Math.min(factor, this.metresPerPixel / closestMetres(camera.ground)),
    );
    const flattening = this.#perMetre / perMetre;
    camera.lift = camera.zoom > TURNING_ZOOM ? camera.lift * flattening : 0;
    if (anchor) {
      anchor.lift *= flattening;
      const { point, up } = standing(camera.ground, anchor.place);
      const lifted = vector((axis) => point[axis] + up[axis] * anchor.lift);
      const wanted = this.#onScreen(x, y);
      // On a globe the axes turn as the camera slides, so it takes a few tries.
      for (let tries = 0; tries < 5; tries++) {
        const { axes, target } = camera;
        const offset = vector((axis) => lifted[axis] - target[axis]);
        camera.slide(dot(offset, axes[0]) - wanted[0], dot(offset, axes[1]) - wanted[1]);
      }
    } else camera.slide(0, 0);
    this.#moved();
  }

  /** @returns {number} */
  get #pixelsPerUnit() {
    const { clientWidth, clientHeight } = this.canvas;
    const camera = this.#world?.camera;
    const fitted = camera?.ground.globe
      ? 0.45 * Math.min(clientWidth, clientHeight)
      : Math.min(0.37 * clientWidth, 0.55 * clientHeight);
    return (camera?.zoom ?? 1) * fitted;
  }

  /** @returns {number} */
  get metresPerPixel() {
    return this.#world ? unitOf(this.#world.camera.ground) / this.#pixelsPerUnit : 1;
  }

  /** @returns {number} The height in metres that does not rise. A map that is all land stands on its lowest point. */
  get #floor() {
    return Math.max(this.#world?.whole.lowest ?? 0, 0);
  }

  /** @returns {number} The units by which a metre of height lifts the ground. */
  get #perMetre() {
    if (!this.#world) return 1;
    const { camera, whole } = this.#world;
    const fromAfar =
      RELIEF[camera.ground.globe ? "globe" : "terrain"] / Math.max(whole.highest - this.#floor, 1);
    return Math.max(fromAfar / camera.zoom ** 0.33, 1 / unitOf(camera.ground));
  }

  /**
   * @param {number} x In CSS pixels.
   * @param {number} y
   * @returns {api.Point} The units to the right of the middle, and above it.
   */
  #onScreen(x, y) {
    const { clientWidth, clientHeight } = this.canvas;
    return [
      (x - clientWidth / 2) / this.#pixelsPerUnit,
      (clientHeight / 2 - y) / this.#pixelsPerUnit,
    ];
  }

  /**
   * @param {number} x In CSS pixels.
   * @param {number} y
   * @returns {Vector | null} Where the line of sight first meets the ground.
   */
  #hit(x, y) {
    return this.#world && hit(this.#world.camera, this.#relief, this.#onScreen(x, y));
  }

  /** @returns {import("./sight.js").Relief} */
  get #relief() {
    const [whole, patch, floor] = [this.#world?.whole, this.#patch, this.#floor];
    return {
      floor,
      top: Math.max(whole?.highest ?? 0, patch?.highest ?? 0, floor),
      perMetre: this.#perMetre,
      heightUnder: (point) => patch?.heightUnder(point) ?? whole?.heightUnder(point) ?? null,
    };
  }

  #draw() {
    const { canvas } = this;
    if (canvas.hidden || !this.#world) return;
    const { camera } = this.#world;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    showScale(this.metresPerPixel);
    this.#scene?.draw({
      axes: camera.axes,
      scale: [
        (2 * this.#pixelsPerUnit) / canvas.clientWidth,
        (2 * this.#pixelsPerUnit) / canvas.clientHeight,
      ],
      target: camera.target,
      limb: camera.ground.globe ? 0.6 / camera.zoom : 0,
      floor: this.#floor,
      perMetre: this.#perMetre,
    });
    this.#host.drawn();
  }
}

/**
 * The hexes are drawn only in longitude and latitude.
 * @param {api.Point} centre
 * @param {number} reach In degrees of latitude.
 * @returns {{bounds: api.Bounds}}
 */
function inDegrees([lon, lat], reach) {
  const [south, north] = [Math.max(lat - reach, -90), Math.min(lat + reach, 90)];
  const across = Math.min(reach / Math.cos((Math.max(north, -south) * Math.PI) / 180), 180);
  return { bounds: [lon - across, south, lon + across, north] };
}

/**
 * @param {api.Bounds} bounds
 * @param {number} side The longer, in pixels.
 * @returns {{width: number, height: number}}
 */
function sized([west, south, east, north], side) {
  const longer = Math.max(east - west, north - south);
  return {
    width: Math.ceil((side * (east - west)) / longer),
    height: Math.ceil((side * (north - south)) / longer),
  };
}
