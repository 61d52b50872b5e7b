// What is drawn over the map or the globe: the hex under the pointer, strokes, and plates' arrows.

import { find } from "./dom.js";

/** @import { Ground, Point } from "./api.js" */
/** @import { Grip } from "./gestures.js" */
/**
 * A view, as the tools see it. The screen is in CSS pixels from the canvas's top left corner.
 * @typedef {object} Lens
 * @property {(place: Point) => Point | null} toScreen Nothing for a place that is out of sight.
 * @property {(at: Point) => Point | null} toPlace Nothing off the world.
 * @property {number} metresPerPixel In the middle of the view.
 * @property {number} seam A line that jumps so many pixels has crossed the map's edge.
 */
/**
 * What a view tells the page.
 * @typedef {object} Host
 * @property {(place: Point | null, before: boolean) => void} point
 * @property {(at: Point) => Grip | null} grab
 * @property {() => void} drawn
 */
/** @typedef {{colour: string, width?: number, fill?: boolean, opacity?: number}} Pen */

export class Overlay {
  /** @type {Lens | null} */
  lens = null;
  /** @type {((overlay: Overlay) => void)[]} */
  artists = [];
  #canvas = find("overlay", HTMLCanvasElement);
  #context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
  #request = 0;

  /** Before the next frame. */
  redraw() {
    this.#request ||= requestAnimationFrame(() => this.draw());
  }

  draw() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    this.#canvas.width = Math.round(this.#canvas.clientWidth * devicePixelRatio);
    this.#canvas.height = Math.round(this.#canvas.clientHeight * devicePixelRatio);
    this.#context.scale(devicePixelRatio, devicePixelRatio);
    if (this.lens) for (const artist of this.artists) artist(this);
  }

  /**
   * @param {Point[][]} lines In map coordinates. Where they overlap, they are no thicker.
   * @param {Pen} pen
   */
  trace(lines, pen) {
    const { lens } = this;
    if (!lens) return;
    /** @type {Point[][]} */
    const paths = [];
    for (const line of lines) {
      /** @type {Point | null} */
      let last = null;
      for (const point of line.map((place) => lens.toScreen(place))) {
        if (point && !(last && Math.abs(point[0] - last[0]) < lens.seam)) paths.push([]);
        if (point) paths[paths.length - 1].push(point);
        last = point;
      }
    }
    this.paths(paths, pen);
  }

  /**
   * @param {Point[][]} paths On the screen.
   * @param {Pen} pen
   */
  paths(paths, { colour, width = 1.5, fill = false, opacity = 1 }) {
    const context = this.#context;
    context.beginPath();
    for (const path of paths) {
      context.moveTo(...path[0]);
      for (const point of path) context.lineTo(...point);
    }
    Object.assign(context, {
      strokeStyle: colour,
      fillStyle: colour,
      lineWidth: width,
      globalAlpha: opacity,
      lineCap: "round",
      lineJoin: "round",
    });
    if (fill) context.fill();
    else context.stroke();
  }
}
