// Pictures of the ground between the hexes, in squares that are kept as the map moves.
// Coarse ones are asked for first, and any that has left the view is dropped.
// Once the view is sharp, those that the next move is likely to show are fetched one by one.

import * as api from "./api.js";
import { showProblem } from "./dom.js";

const SIDE = 256;
const MOST_KEPT = 500;
const MOST_AT_ONCE = 3;
/** The first sight of a view is this many levels coarser than its last. */
const PREVIEW = 2;
/** Towards a pole a square spans more longitude, but the server draws none more than so much wider than high. */
const WIDEST = 4;

/** @typedef {{key: string, level: number, bounds: api.Bounds}} Square */
/** @typedef {import("./pictures.js").Source & {ground: api.Ground}} Source */

export class Tiles {
  /** @type {Source | null} */
  #source = null;
  /** The least recently wanted first. @type {Map<string, Square & {image: ImageBitmap}>} */
  #kept = new Map();
  /** @type {Map<string, AbortController>} */
  #asked = new Map();
  /** @type {Square[]} */
  #wanted = [];
  /** @type {Square[]} */
  #likely = [];
  #level = 0;
  #arrived;

  /** @param {(legend: api.Legend) => void} arrived */
  constructor(arrived) {
    this.#arrived = arrived;
  }

  /** @param {Source | null} source */
  use(source) {
    if (JSON.stringify(source) === JSON.stringify(this.#source)) return;
    this.#source = source;
    this.want(null, 0);
    for (const { image } of this.#kept.values()) image.close();
    this.#kept.clear();
  }

  /**
   * @param {api.Bounds | null} extent What is in view, if anything is wanted.
   * @param {number} scale Pixels in a unit of northing.
   */
  want(extent, scale) {
    const north = this.#source?.ground.bounds[3];
    this.#wanted = [];
    this.#likely = [];
    if (extent && north) {
      this.#level = Math.max(0, Math.round(Math.log2((2 * north * scale) / SIDE)));
      const sharp = this.#squares(extent, this.#level);
      const isNew = sharp.some(({ key }) => !this.#kept.has(key));
      const coarse = isNew ? this.#squares(extent, Math.max(0, this.#level - PREVIEW)) : [];
      this.#wanted = [...coarse, ...sharp];
    }
    const keys = new Set(this.#wanted.map(({ key }) => key));
    for (const [key, request] of this.#asked) {
      if (keys.has(key)) continue;
      request.abort();
      this.#asked.delete(key);
    }
    this.#renew(this.#wanted);
    this.#ask();
  }

  /**
   * Looks ahead until the next `want`: a level closer, and then a square further each way.
   * @param {api.Bounds} extent What is in view.
   * @param {api.Point} focus What a zoom is likely to close in on.
   */
  expect([west, south, east, north], [x, y]) {
    const sharp = this.#wanted.at(-1);
    if (!sharp) return;
    const [across, down] = [sharp.bounds[2] - sharp.bounds[0], sharp.bounds[3] - sharp.bounds[1]];
    this.#likely = [
      ...this.#squares(
        [(west + x) / 2, (south + y) / 2, (east + x) / 2, (north + y) / 2],
        this.#level + 1,
      ),
      ...this.#squares([west - across, south - down, east + across, north + down], this.#level),
    ];
    this.#renew(this.#likely);
    this.#ask();
  }

  /** @returns {boolean} */
  get areSharp() {
    return this.#wanted.every(({ key }) => this.#kept.has(key));
  }

  /** @returns {{image: ImageBitmap, bounds: api.Bounds}[]} In the order in which to draw them: those that suit the view best are last. */
  get pictures() {
    if (this.#wanted.length === 0) return [];
    const fitness = (/** @type {Square} */ { level }) =>
      level > this.#level ? this.#level - 0.5 : level;
    const useful = [...this.#kept.values()].filter(({ level }) => level <= this.#level + 1);
    return useful.sort((a, b) => fitness(a) - fitness(b));
  }

  /**
   * @param {api.Bounds} extent
   * @param {number} level
   * @returns {Square[]} From the middle outwards.
   */
  #squares([west, south, east, north], level) {
    if (!this.#source) return [];
    const { bounds, globe, wraps } = this.#source.ground;
    const [across, down] = [2 * bounds[2], 2 * bounds[3]];
    const height = down / 2 ** level;
    const squares = [];
    const lastRow = Math.min(2 ** level, (bounds[3] - south) / height);
    for (let row = Math.max(0, Math.floor((bounds[3] - north) / height)); row < lastRow; row++) {
      const top = bounds[3] - row * height;
      const stretch = globe ? 1 / Math.cos(((top - height / 2) * Math.PI) / 180) : 1;
      const columns = Math.ceil(
        across / height / Math.min(2 ** Math.floor(Math.log2(stretch)), WIDEST),
      );
      const width = across / columns;
      for (
        let index = Math.floor((west - bounds[0]) / width);
        bounds[0] + index * width < east;
        index++
      ) {
        const column = wraps
          ? ((index % columns) + columns) % columns
          : Math.min(Math.max(index, 0), columns - 1);
        const left = bounds[0] + column * width;
        const off = [
          bounds[0] + (index + 0.5) * width - (west + east) / 2,
          top - height / 2 - (south + north) / 2,
        ];
        /** @type {api.Bounds} */
        const edges = [left, top - height, left + width, top];
        squares.push({
          key: `${level} ${column} ${row}`,
          level,
          bounds: edges,
          off: Math.hypot(off[0] / stretch, off[1]),
        });
      }
    }
    return squares.sort((a, b) => a.off - b.off);
  }

  /** @param {Square[]} squares Those of them that are kept will be dropped last. */
  #renew(squares) {
    for (const { key } of squares) {
      const square = this.#kept.get(key);
      if (square && this.#kept.delete(key)) this.#kept.set(key, square);
    }
  }

  #ask() {
    for (const square of this.#wanted) {
      if (this.#asked.size >= MOST_AT_ONCE) return;
      if (!this.#kept.has(square.key) && !this.#asked.has(square.key))
        this.#load(square).catch(showProblem);
    }
    const next = this.#likely.find(({ key }) => !this.#kept.has(key));
    if (next && this.#asked.size === 0) this.#load(next).catch(showProblem);
  }

  /** @param {Square} square */
  async #load(square) {
    if (!this.#source) return;
    const { layer, before, compare } = this.#source;
    const request = new AbortController();
    this.#asked.set(square.key, request);
    const frame = {
      layer,
      before,
      compare,
      width: SIDE,
      height: SIDE,
      bounds: square.bounds,
      detail: true,
    };
    const picture = await api.picture(frame, request.signal);
    if (!picture || request.signal.aborted) return picture?.image.close();
    this.#asked.delete(square.key);
    this.#kept.set(square.key, { ...square, image: picture.image });
    for (const [key, { image }] of this.#kept) {
      if (this.#kept.size <= MOST_KEPT + this.#wanted.length + this.#likely.length) break;
      image.close();
      this.#kept.delete(key);
    }
    this.#ask();
    if (this.#wanted.some(({ key }) => key === square.key)) this.#arrived(picture.legend);
  }
}
