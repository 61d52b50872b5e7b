// The server's pictures of one world: of what is in view, and of the whole for the rest.

import * as api from "./api.js";

/** @typedef {{image: ImageBitmap, bounds: api.Bounds, source: string, request: string}} Picture */
/** @typedef {{name: string, layer: string, before: boolean, compare?: api.Frame["compare"]}} Source `name` changes with the world. */

export class Pictures {
  /** @type {{whole?: Picture, detail?: Picture}} */
  #parts = {};
  /** Of the one that came last. */
  #newest = "";

  /**
   * @param {Source | null} [source] If given, they are of no other.
   * @returns {Picture[]} In the order in which to draw them. Two sources are never mixed.
   */
  of(source) {
    const wanted = source === undefined ? this.#newest : JSON.stringify(source);
    const { whole, detail } = this.#parts;
    return [whole, detail].flatMap((picture) => (picture?.source === wanted ? [picture] : []));
  }

  /**
   * @param {Source} source
   * @param {"whole" | "detail"} part
   * @param {api.Bounds} bounds
   * @param {number} longerSide In pixels.
   * @returns {Promise<api.Legend | null>} If a picture has come.
   */
  async load(source, part, bounds, longerSide) {
    const sides = [bounds[2] - bounds[0], bounds[3] - bounds[1]];
    const [width, height] = sides.map((side) =>
      Math.round((side * longerSide) / Math.max(...sides)),
    );
    const request = JSON.stringify([source, bounds, width]);
    if (!(width > 0 && height > 0) || this.#parts[part]?.request === request) return null;
    const { layer, before, compare } = source;
    const picture = await api.picture({ layer, before, compare, width, height, bounds });
    if (!picture) return null;
    this.#parts[part]?.image.close();
    this.#newest = JSON.stringify(source);
    this.#parts[part] = { image: picture.image, bounds, source: this.#newest, request };
    return picture.legend;
  }
}
