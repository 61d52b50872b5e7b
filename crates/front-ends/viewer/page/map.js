// The flat map. The server draws just what is in view; a picture of the whole fills in while it does.
// Close up, tiles of the ground between the hexes take its place.

import { clamp, find, latestOnly } from "./dom.js";
import { listen } from "./gestures.js";
import { showLegend } from "./legend.js";
import { Pictures } from "./pictures.js";
import { CLOSE_HEX, closestMetres, showScale } from "./scale.js";
import { Tiles } from "./tiles.js";

/** @import * as api from "./api.js" */
/** @import { Host, Lens } from "./overlay.js" */
/**
 * `current` and `before` name their worlds; the pictures are fetched again when they change.
 * `other` names the one that `compare` refers to.
 * `isClose` is whether the layer is to be shown on the ground between the hexes.
 * `isIdle` is whether the server has nothing better to do than look ahead.
 * @typedef {{ground: api.Ground, layer: string, current: string, before: string | null, compare?: api.Frame["compare"], other?: string, isClose: boolean, isChart: boolean, isIdle: boolean}} Subject
 */

/** Between these zooms, a globe's map narrows until shapes in the middle of the view are true. */
const NARROWING = [2, 10];
const NARROWEST = 0.1;
const WHOLE_SIDE = 1280;
const MAX_SIDE = 2560;
const MAX_DENSITY = 2;
/** The detail is asked for once the view has been still for this many milliseconds. */
const STILL = 60;

/** @implements {Lens} */
export class MapView {
  canvas = find("map", HTMLCanvasElement);
  /** From 0 to 1: how much of the width shows the world before. */
  divide = 0.5;
  /** A frame of a time-lapse, in place of the world. @type {ImageBitmap | null} */
  frame = null;
  /** @type {Subject | null} */
  #subject = null;
  #pictures = { current: new Pictures(), before: new Pictures() };
  #tiles = {
    current: new Tiles((legend) => {
      showLegend(legend);
      this.#redraw();
    }),
    before: new Tiles(() => this.#redraw()),
  };
  #frameRequest = 0;
  /** What is being zoomed on. @type {api.Point} */
  #anchor = [0, 0];
  /** @type {api.Point} */
  #centre = [0, 0];
  /** Against the whole map in view. */
  #zoom = 1;
  #timer = 0;
  #host;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
    listen(this.canvas, {
      grab: host.grab,
      drag: (dx, dy) =>
        this.#move(
          [this.#centre[0] - dx / this.#scaleX, this.#centre[1] + dy / this.#scale],
          this.#zoom,
        ),
      zoom: (factor, x, y, goesOn) => {
        const ground = this.#subject?.ground;
        if (!ground || this.#subject?.isChart) return;
        // It is kept, since the map's edges may hold it off the pointer for the first frames.
        const anchor = (this.#anchor = goesOn ? this.#anchor : this.#toMap(x, y));
        const closest = ground.metres / closestMetres(ground) / this.#scale;
        this.#zoom = Math.max(1, this.#zoom * Math.min(factor, closest));
        // The northing first, since the scale of the eastings follows it.
        this.#centre[1] += anchor[1] - this.#toMap(x, y)[1];
        this.#move(
          [this.#centre[0] + anchor[0] - this.#toMap(x, y)[0], this.#centre[1]],
          this.#zoom,
        );
      },
      point: (at) =>
        host.point(
          at && this.toPlace(at),
          Boolean(this.#subject?.before) && (at?.[0] ?? 0) < this.divide * this.canvas.clientWidth,
        ),
    });
    new ResizeObserver(() => this.#move(this.#centre, this.#zoom)).observe(this.canvas);
  }

  /** @param {Subject} subject */
  show(subject) {
    const old = this.#subject;
    this.#subject = subject;
    // A change of spacing moves a flat map's edges a little, and should not lose the user's place.
    if (!old || Math.abs(subject.ground.bounds[2] / old.ground.bounds[2] - 1) > 0.05) this.fit();
    if (subject.isChart) this.fit();
    if (JSON.stringify(old) === JSON.stringify(subject)) return;
    this.#aim();
    this.#fetch();
    this.draw();
  }

  /**
   * @param {api.Point} at
   * @returns {api.Point | null}
   */
  toPlace(at) {
    const [[x, y], [west, south, east, north]] = [this.#toMap(...at), this.#extent];
    return x >= west && x <= east && y >= south && y <= north && !this.#subject?.isChart
      ? [x, y]
      : null;
  }

  /**
   * @param {api.Point} place
   * @returns {api.Point}
   */
  toScreen([x, y]) {
    const [east, turn] = [x - this.#centre[0], 2 * this.#bounds[2]];
    const turns = this.#subject?.ground.wraps ? Math.round(east / turn) : 0;
    return [
      this.canvas.clientWidth / 2 + (east - turns * turn) * this.#scaleX,
      this.canvas.clientHeight / 2 - (y - this.#centre[1]) * this.#scale,
    ];
  }

  /** @returns {number} */
  get metresPerPixel() {
    return ((this.#subject?.ground.metres ?? 1) * this.#shrinking) / this.#scaleX;
  }

  /** @returns {number} */
  get seam() {
    return this.#subject?.ground.wraps ? this.#bounds[2] * this.#scaleX : Infinity;
  }

  /**
   * @param {"current" | "before"} world
   * @returns {import("./pictures.js").Source | null}
   */
  #source(world) {
    if (!this.#subject?.[world]) return null;
    const { layer, compare, current } = this.#subject;
    // A shared scale changes with either world.
    const name = compare ? `${current} and ${this.#subject.other}` : current;
    return { name, layer, before: world === "before", compare };
  }

  /** @returns {Omit<api.Frame, "layer">} What is in view. */
  get view() {
    const bounds = this.#extent;
    const density = Math.min(devicePixelRatio, MAX_DENSITY);
    const sides = [(bounds[2] - bounds[0]) * this.#scaleX, (bounds[3] - bounds[1]) * this.#scale];
    const [width, height] = sides.map((side) => clamp(Math.round(side * density), 1, MAX_SIDE));
    return { width, height, bounds };
  }

  /**
   * @param {"current" | "before"} world
   * @returns {boolean} Whether it is shown in tiles. A draft's ground would be thrown away at once.
   */
  #isTiled(world) {
    const subject = this.#subject;
    const name = subject?.[world];
    if (!subject?.isClose || !name || name.endsWith("draft") || this.canvas.hidden) return false;
    return subject.ground.hex * this.#scale > CLOSE_HEX;
  }

  /** Tells the tiles what is in view. */
  #aim() {
    if (!this.#subject) return;
    const { ground } = this.#subject;
    for (const world of /** @type {const} */ (["current", "before"])) {
      const source = this.#source(world);
      this.#tiles[world].use(source && { ...source, ground });
      this.#tiles[world].want(this.#isTiled(world) ? this.#extent : null, this.#scale);
    }
  }

  #redraw() {
    cancelAnimationFrame(this.#frameRequest);
    this.#frameRequest = requestAnimationFrame(() => this.draw());
  }

  fit() {
    this.#move([0, 0], 1);
  }

  /**
   * @param {api.Point} place To be in the middle.
   * @param {number} metresPerPixel
   */
  visit(place, metresPerPixel) {
    const ground = this.#subject?.ground;
    if (!ground) return;
    const scale = ground.metres / Math.max(metresPerPixel, closestMetres(ground));
    this.#move(place, Math.max(1, (this.#zoom * scale) / this.#scale));
  }

  /** @returns {api.Bounds} */
  get #bounds() {
    return this.#subject?.ground.bounds ?? [-2, -1, 2, 1];
  }

  /** @returns {number} CSS pixels in a unit of the map's northings. */
  get #scale() {
    const [, , east, north] = this.#bounds;
    return (
      (this.#zoom * Math.min(this.canvas.clientWidth / east, this.canvas.clientHeight / north)) /
        2 || 1
    );
  }

  /** @returns {number} The same from west to east. */
  get #scaleX() {
    if (!this.#subject?.ground.globe) return this.#scale;
    const [from, to] = NARROWING;
    const share = clamp(Math.log(this.#zoom / from) / Math.log(to / from), 0, 1);
    return this.#scale * Math.max(this.#shrinking, NARROWEST) ** share;
  }

  /** @returns {number} The ground in a unit of easting over that in one of northing, in the middle of the view. */
  get #shrinking() {
    return this.#subject?.ground.globe ? Math.cos((this.#centre[1] * Math.PI) / 180) : 1;
  }

  /** @returns {api.Bounds} What is in view of the map. One that wraps is shown at most once round. */
  get #extent() {
    const [[x, y], [west, south, east, north]] = [this.#centre, this.#bounds];
    const [reachX, reachY] = [
      this.canvas.clientWidth / 2 / this.#scaleX,
      this.canvas.clientHeight / 2 / this.#scale,
    ];
    const shift = this.#subject?.ground.wraps ? x : 0;
    return [
      Math.max(x - reachX, west + shift),
      Math.max(y - reachY, south),
      Math.min(x + reachX, east + shift),
      Math.min(y + reachY, north),
    ];
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {api.Point}
   */
  #toMap(x, y) {
    const { clientWidth, clientHeight } = this.canvas;
    return [
      this.#centre[0] + (x - clientWidth / 2) / this.#scaleX,
      this.#centre[1] - (y - clientHeight / 2) / this.#scale,
    ];
  }

  /**
   * @param {api.Point} centre
   * @param {number} zoom
   */
  #move([x, y], zoom) {
    if (this.canvas.hidden) return;
    this.#zoom = zoom;
    const [, , east, north] = this.#bounds;
    const slackX =
      this.#subject?.ground.wraps && !this.#subject.isChart
        ? Infinity
        : Math.max(0, east - this.canvas.clientWidth / 2 / this.#scale);
    const slackY = Math.max(0, north - this.canvas.clientHeight / 2 / this.#scale);
    this.#centre = [clamp(x, -slackX, slackX), clamp(y, -slackY, slackY)];
    this.#aim();
    this.draw();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#fetch, STILL);
  }

  #fetch = latestOnly(async () => {
    const [subject, extent] = [this.#subject, this.#extent];
    if (!subject || this.canvas.hidden) return;
    const density = Math.min(devicePixelRatio, MAX_DENSITY);
    const longer = this.#scale * density * Math.max(extent[2] - extent[0], extent[3] - extent[1]);
    const worlds = /** @type {const} */ (["current", "before"]);
    const sources = { current: this.#source("current"), before: this.#source("before") };
    for (const part of /** @type {const} */ (["detail", "whole"])) {
      for (const world of worlds) {
        const source = sources[world];
        const isOutdated = JSON.stringify(source) !== JSON.stringify(this.#source(world));
        if (!source || (part === "detail" ? this.#isTiled(world) : isOutdated)) continue;
        const [bounds, side] =
          part === "detail"
            ? [extent, Math.min(longer, MAX_SIDE)]
            : [subject.ground.bounds, WHOLE_SIDE];
        const legend = await this.#pictures[world].load(source, part, bounds, side);
        if (legend && world === "current" && part === "detail") {
          showLegend(legend);
          this.canvas.dataset.showing = `${subject.current} ${subject.layer}`;
        }
        if (legend) this.draw();
      }
    }
    this.#lookAhead();
  });

  #lookAhead() {
    if (!this.#subject?.isIdle) return;
    const zoomedOn = this.toPlace(this.toScreen(this.#anchor));
    this.#tiles.current.expect(this.#extent, zoomedOn ?? this.#centre);
  }

  draw() {
    const { canvas } = this;
    const density = Math.min(devicePixelRatio, MAX_DENSITY);
    [canvas.width, canvas.height] = [
      Math.round(canvas.clientWidth * density),
      Math.round(canvas.clientHeight * density),
    ];
    const context = canvas.getContext("2d");
    if (!context) return;
    const [scale, [x, y], turn] = [this.#scale * density, this.#centre, 2 * this.#bounds[2]];
    const scaleX = this.#scaleX * density;
    /** @type {(at: api.Point) => api.Point} */
    const toCanvas = (at) => [
      canvas.width / 2 + (at[0] - x) * scaleX,
      canvas.height / 2 - (at[1] - y) * scale,
    ];
    /** @type {(bounds: api.Bounds, shift: number) => api.Bounds} */
    const box = ([west, south, east, north], shift) => {
      const [left, top, right, bottom] = [
        ...toCanvas([west + shift, north]),
        ...toCanvas([east + shift, south]),
      ].map(Math.round);
      return [left, top, right - left, bottom - top];
    };
    /** @type {(picture: {image: ImageBitmap, bounds: api.Bounds}) => void} */
    const lay = ({ image, bounds }) => {
      const nearest = Math.round((x - (bounds[0] + bounds[2]) / 2) / turn);
      for (const turns of this.#subject?.ground.wraps ? [nearest - 1, nearest + 1, nearest] : [0]) {
        const [left, top, width, height] = box(bounds, turns * turn);
        const isInView =
          left < canvas.width && top < canvas.height && left + width > 0 && top + height > 0;
        if (isInView) context.drawImage(image, left, top, width, height);
      }
    };
    /** @type {(world: "current" | "before", width: number) => void} */
    const layWorld = (world, width) => {
      // The current world stays until its successor has come, but it would mislead as the one before.
      const pictures = this.#pictures[world].of(
        world === "before" ? this.#source(world) : undefined,
      );
      context.save();
      context.beginPath();
      context.rect(0, 0, width, canvas.height);
      context.clip();
      context.clearRect(0, 0, width, canvas.height);
      for (const picture of [...pictures, ...this.#tiles[world].pictures]) lay(picture);
      context.restore();
    };

    if (this.#subject && !canvas.hidden) {
      const { current, layer, isChart } = this.#subject;
      showScale(isChart ? 0 : this.metresPerPixel);
      const isSharp = this.#isTiled("current") && this.#tiles.current.areSharp;
      canvas.toggleAttribute("data-sharp", isSharp);
      if (isSharp) canvas.dataset.showing = `${current} ${layer}`;
      this.#host.drawn();
    }
    context.rect(...box(this.#extent, 0));
    context.clip();
    if (this.frame) return lay({ image: this.frame, bounds: this.#bounds });
    layWorld("current", canvas.width);
    if (this.#subject?.before) layWorld("before", this.divide * canvas.width);
  }
}
