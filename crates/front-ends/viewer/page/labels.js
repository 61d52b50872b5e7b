// Writes names over the map or the globe: the greatest first, and each only if it has room.

import { find, make } from "./dom.js";

/** @import { Name, Point } from "./api.js" */
/** @import { Lens } from "./overlay.js" */
/** @typedef {[left: number, top: number, right: number, bottom: number]} Box */
/**
 * It shows while the thing is between so many `pixels` in size. A `mark` stands on its place, before its name.
 * @typedef {{font: string, colour: string, pixels: Point, mark?: string}} Look
 */

const [TEXT, WATER, UPLAND, FOREST] = ["#1e2024", "#174f86", "#542c12", "#24501f"];
const FOAM = "#e3f0fb";
const FAMILY = 'Georgia, "DejaVu Serif", serif';
/** In pixels: the height of a label, and the space that it keeps round it. */
const HEIGHT = 16;
const GAP = 7;
const MOST = 250;

/** @type {(font: string, colour: string, least: number, most?: number) => Look} */
const area = (font, colour, least, most = 2500) => ({ font, colour, pixels: [least, most] });
/** @type {(font: string, colour: string, least: number, mark: string) => Look} */
const spot = (font, colour, least, mark) => ({ font, colour, pixels: [least, Infinity], mark });

/** @type {Record<string, Look>} */
const LOOKS = {
  continent: area("bold 17px", TEXT, 40, 1200),
  ocean: area("italic 17px", FOAM, 40),
  sea: area("italic 14px", WATER, 35),
  bay: area("italic 12px", WATER, 30),
  lake: area("italic 12px", WATER, 14),
  island: area("13px", TEXT, 22),
  range: area("13px", UPLAND, 40),
  plateau: area("italic 13px", UPLAND, 50),
  desert: area("italic 13px", UPLAND, 50),
  forest: area("italic 13px", FOREST, 70),
  river: area("italic 13px", WATER, 60, Infinity),
  stream: area("italic 11px", WATER, 90, Infinity),
  strait: area("italic 11px", WATER, 8, Infinity),
  peak: spot("italic 11px", UPLAND, 14, "▲"),
  hill: spot("italic 11px", UPLAND, 70, "▴"),
  pass: spot("italic 11px", UPLAND, 40, "◇"),
  city: spot("bold 13px", TEXT, 14, "◉"),
  town: spot("13px", TEXT, 20, "○"),
  village: spot("11px", TEXT, 22, "•"),
  hamlet: spot("italic 11px", TEXT, 22, "·"),
};

/** @type {(a: Box, b: Box) => boolean} */
const touch = (a, b) =>
  a[0] < b[2] + GAP && b[0] < a[2] + GAP && a[1] < b[3] + GAP && b[1] < a[3] + GAP;

/** @type {(name: Name) => string} */
export const keyOf = ({ kind, name }) => `${kind} ${name}`;

export class Labels {
  #layer = find("labels", HTMLDivElement);
  #ruler = /** @type {CanvasRenderingContext2D} */ (make("canvas").getContext("2d"));
  /** @type {{name: Name, box: Box, element: HTMLElement}[]} */
  #shown = [];
  /** @type {WeakMap<Name, {element: HTMLElement, width: number, indent: number}>} */
  #made = new WeakMap();

  /**
   * @param {Lens | null} lens
   * @param {Name[]} names From the greatest down.
   * @param {Name | null} found It shows at any scale.
   */
  show(lens, names, found) {
    this.#shown = [];
    const { clientWidth, clientHeight } = this.#layer;
    const metres = lens?.metresPerPixel ?? 1;
    for (const name of found ? [found, ...names] : names) {
      const look = Object.hasOwn(LOOKS, name.kind) ? LOOKS[name.kind] : LOOKS.island;
      const suits = name.size >= look.pixels[0] * metres && name.size <= look.pixels[1] * metres;
      const at = (suits || name === found) && this.#shown.length < MOST && lens?.toScreen(name.at);
      if (!at || at[0] < 0 || at[1] < 0 || at[0] > clientWidth || at[1] > clientHeight) continue;
      const { element, width, indent } = this.#label(name, look);
      const [left, top] = [at[0] - indent, at[1] - HEIGHT / 2];
      /** @type {Box} */
      const box = [left, top, left + width, top + HEIGHT];
      if (this.#shown.some((other) => touch(box, other.box))) continue;
      element.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
      element.classList.toggle("found", name === found);
      this.#shown.push({ name, box, element });
    }
    this.#layer.replaceChildren(...this.#shown.map(({ element }) => element));
  }

  /**
   * Marks the one at a point of the screen.
   * @param {Point | null} at
   * @returns {Name | undefined}
   */
  point(at) {
    const [x, y] = at ?? [NaN, NaN];
    const under = this.#shown.find(
      ({ box }) => x >= box[0] && x <= box[2] && y >= box[1] && y <= box[3],
    );
    for (const one of this.#shown) one.element.classList.toggle("hovered", one === under);
    return under?.name;
  }

  /**
   * @param {Name} name
   * @param {Look} look
   * @returns {{element: HTMLElement, width: number, indent: number}} `indent` is from its left end to its place.
   */
  #label(name, { font, colour, mark }) {
    const known = this.#made.get(name);
    if (known) return known;
    const element = make("span", {}, mark ? `${mark} ${name.name}` : name.name);
    Object.assign(element.style, { font: `${font} / ${HEIGHT}px ${FAMILY}`, color: colour });
    element.dataset.kind = name.kind;
    this.#ruler.font = `${font} ${FAMILY}`;
    const { width } = this.#ruler.measureText(element.textContent ?? "");
    const made = {
      element,
      width,
      indent: (mark ? this.#ruler.measureText(mark).width : width) / 2,
    };
    this.#made.set(name, made);
    return made;
  }
}
