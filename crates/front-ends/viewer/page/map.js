// The flat map. The server draws just what is in view; a picture of the whole fills in while it does.
// Close up, tiles of the ground between the hexes take its place.

import * as api from "./api.js";
import { clamp, find, latestOnly } from "./dom.js";
import { listen } from "./gestures.js";
import { showLegend } from "./legend.js";
import { CLOSE_HEX, closestMetres, showScale } from "./scale.js";
import { Tiles } from "./tiles.js";

/** @typedef {{image: ImageBitmap, bounds: api.Bounds, request: string}} Picture */
/** @typedef {{whole?: Picture, detail?: Picture}} Pictures */
/**
 * `current` and `before` name their worlds; the pictures are fetched again when they change.
 * `isClose` is whether the layer is to be shown on the ground between the hexes.
 * @typedef {{ground: api.Ground, layer: string, current: string, before: string | null, isClose: boolean}} Subject
 */

/** Between these zooms, a globe's map narrows until shapes in the middle of the view are true. */
const NARROWING = [2, 10];
const NARROWEST = 0.1;
const WHOLE_SIDE = 1280;
const MAX_SIDE = 2560;
const MAX_DENSITY = 2;
/** The detail is asked for once the view has been still for this many milliseconds. */
const STILL = 60;

export class MapView {
  canvas = find("map", HTMLCanvasElement);
  /** From 0 to 1: how much of the width shows the world before. */
  divide = 0.5;
  /** @type {api.Point[]} */
  outline = [];
  /** A frame of a time-lapse, in place of the world. @type {ImageBitmap | null} */
  frame = null;
  /** @type {Subject | null} */
  #subject = null;
  /** @type {{current: Pictures, before: Pictures}} */
  #pictures = { current: {}, before: {} };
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

  /** @param {(at: api.Point | null, before: boolean) => void} point */
  constructor(point) {
    listen(this.canvas, {
      drag: (dx, dy) =>
        this.#move(
          [this.#centre[0] - dx / this.#scaleX, this.#centre[1] + dy / this.#scale],
          this.#zoom,
        ),
      zoom: (factor, x, y, goesOn) => {
        const ground = this.#subject?.ground;
        if (!ground) return;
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
      point: (at) => {
        const [place, [west, south, east, north]] = [at && this.#toMap(...at), this.#extent];
        const onMap =
          place && place[0] >= west && place[0] <= east && place[1] >= south && place[1] <= north;
        point(
          onMap ? place : null,
          Boolean(this.#subject?.before) && (at?.[0] ?? 0) < this.divide * this.canvas.clientWidth,
        );
      },
    });
    new ResizeObserver(() => this.#move(this.#centre, this.#zoom)).observe(this.canvas);
  }

  /** @param {Subject} subject */
  show(subject) {
    const old = this.#subject;
    this.#subject = subject;
    // A change of spacing moves a flat map's edges a little, and should not lose the user's place.
    if (!old || Math.abs(subject.ground.bounds[2] / old.ground.bounds[2] - 1) > 0.05) this.fit();
    if (JSON.stringify(old) === JSON.stringify(subject)) return;
    this.#aim();
    this.#fetch();
    this.draw();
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
    const { ground, layer } = this.#subject;
    for (const world of /** @type {const} */ (["current", "before"])) {
      const name = this.#subject[world];
      this.#tiles[world].use(name ? { name, layer, before: world === "before", ground } : null);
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
    const slackX = this.#subject?.ground.wraps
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
    for (const world of /** @type {const} */ (["current", "before"])) {
      if (this.#isTiled(world)) continue;
      await this.#load(subject, world, "detail", extent, Math.min(longer, MAX_SIDE));
    }
    if (this.#subject?.current !== subject.current) return;
    await this.#load(subject, "current", "whole", subject.ground.bounds, WHOLE_SIDE);
    await this.#load(subject, "before", "whole", subject.ground.bounds, WHOLE_SIDE);
  });

  /**
   * @param {Subject} subject
   * @param {"current" | "before"} world
   * @param {"whole" | "detail"} part
   * @param {api.Bounds} bounds
   * @param {number} longerSide In pixels.
   */
  async #load(subject, world, part, bounds, longerSide) {
    const [layer, name] = [subject.layer, subject[world]];
    const sides = [bounds[2] - bounds[0], bounds[3] - bounds[1]];
    const [width, height] = sides.map((side) =>
      Math.round((side * longerSide) / Math.max(...sides)),
    );
    const [title, pictures] = [`${name} ${layer}`, this.#pictures[world]];
    const request = `${title} ${bounds} ${width}`;
    if (!name || !(width > 0 && height > 0) || pictures[part]?.request === request) return;
    const picture = await api.picture({ layer, before: world === "before", width, height, bounds });
    if (!picture) return;
    pictures[part]?.image.close();
    pictures[part] = { image: picture.image, bounds, request };
    if (world === "current" && part === "detail") {
      showLegend(picture.legend);
      this.canvas.dataset.showing = title;
    }
    this.draw();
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
      const { whole, detail } = this.#pictures[world];
      context.save();
      context.beginPath();
      context.rect(0, 0, width, canvas.height);
      context.clip();
      for (const picture of [whole, detail, ...this.#tiles[world].pictures])
        if (picture) lay(picture);
      context.restore();
    };

    if (this.#subject && !canvas.hidden) {
      const { ground, current, layer } = this.#subject;
      showScale((ground.metres * this.#shrinking) / this.#scaleX);
      const isSharp = this.#isTiled("current") && this.#tiles.current.areSharp;
      canvas.toggleAttribute("data-sharp", isSharp);
      if (isSharp) canvas.dataset.showing = `${current} ${layer}`;
    }
    context.rect(...box(this.#extent, 0));
    context.clip();
    if (this.frame) return lay({ image: this.frame, bounds: this.#bounds });
    layWorld("current", canvas.width);
    if (this.#subject?.before) layWorld("before", this.divide * canvas.width);
    context.beginPath();
    for (const corner of this.outline) context.lineTo(...toCanvas(corner));
    context.closePath();
    Object.assign(context, { strokeStyle: "#d81b60", lineWidth: 2 * density }).stroke();
  }
}
