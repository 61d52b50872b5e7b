// Steers plates by their arrows, and makes them land or sea.

import * as api from "./api.js";
import { showProblem } from "./dom.js";
import { List } from "./lists.js";
import { walk, way } from "./places.js";

/** @import { Editor } from "./editor.js" */
/** @import { Grip } from "./gestures.js" */
/** @import { Overlay } from "./overlay.js" */

/** An arrow is this many CSS pixels long for each centimetre a year, and is held within the second of its tip. */
const PIXELS_PER_SPEED = 10;
const GRASP = 18;
const FASTEST = 50;
const HEAD = 11;
/** It starts this far out, clear of the plate's number. */
const FOOT = 13;

export class Steering {
  /** @type {number | null} */
  picked = null;
  /** @type {{ground: api.Ground, plates: api.Marks["plates"]} | null} */
  map = null;
  #list;
  #overlay;
  #changed;

  /**
   * @param {Editor} editor
   * @param {Overlay} overlay
   * @param {() => void} changed Hears that what is picked, or its overrides, have changed.
   */
  constructor(editor, overlay, changed) {
    this.#list = new List(editor);
    this.#overlay = overlay;
    this.#changed = changed;
  }

  /**
   * @param {api.State} state
   * @returns {string | undefined} The step that makes the plates.
   */
  follow(state) {
    const step = state.pipeline.steps.find(({ stage }) => stage === "plates")?.name;
    this.#list.follow(state, `${step}.overrides`);
    return step;
  }

  /** @returns {api.Item["values"]} What is set for the plate that is picked. */
  get override() {
    const own = this.#list.items.filter(({ amounts }) => amounts.plate === this.picked);
    return Object.assign({}, ...own.map(({ values }) => values));
  }

  /** @param {Record<string, string>} values For the plate that is picked. An empty one is removed. */
  set(values) {
    const plate = this.picked;
    if (plate === null) return;
    const entries = Object.entries({ plate: String(plate), ...this.override, ...values });
    const kept = entries.filter(([, value]) => value !== "");
    const own = kept.length > 1 ? [{ values: Object.fromEntries(kept), amounts: { plate } }] : [];
    this.#list.replace([
      ...this.#list.items.filter(({ amounts }) => amounts.plate !== plate),
      ...own,
    ]);
    this.#changed();
  }

  /**
   * @param {api.Point} at On the screen.
   * @param {string} layer Of the plates' numbers.
   * @returns {Grip | null} On an arrow. Elsewhere the plate there is picked.
   */
  take(at, layer) {
    const { map } = this;
    const { lens } = this.#overlay;
    if (!map || !lens) return null;
    const index = map.plates.findIndex((plate) => {
      const tip = this.#arrow(plate)?.[1];
      return tip && Math.hypot(tip[0] - at[0], tip[1] - at[1]) < GRASP;
    });
    const place = lens.toPlace(at);
    if (index < 0) {
      if (place) this.#pickAt(place, layer).catch(showProblem);
      return null;
    }
    this.picked = index;
    this.#changed();
    const plate = map.plates[index];
    const { centre, velocity } = plate;
    return {
      move: (to) => {
        const [from, place] = [lens.toScreen(centre), lens.toPlace(to)];
        if (!from || !place) return;
        const speed = Math.min(
          Math.max(Math.hypot(to[0] - from[0], to[1] - from[1]) - FOOT, 0) / PIXELS_PER_SPEED,
          FASTEST,
        );
        const heading = Math.atan2(...way(map.ground, centre, place));
        plate.velocity = [speed * Math.sin(heading), speed * Math.cos(heading)];
        this.#overlay.redraw();
      },
      release: () => {
        if (plate.velocity === velocity) return;
        const degrees = (Math.round((Math.atan2(...plate.velocity) * 180) / Math.PI) + 360) % 360;
        this.set({
          heading: `${degrees} deg`,
          speed: `${Math.hypot(...plate.velocity).toFixed(1)} cm/yr`,
        });
      },
      cancel: () => ((plate.velocity = velocity), this.#overlay.redraw()),
    };
  }

  draw() {
    for (const [index, plate] of this.map?.plates.entries() ?? []) {
      const [from, tip] = this.#arrow(plate) ?? [];
      if (!from || !tip) continue;
      const angle = Math.atan2(tip[1] - from[1], tip[0] - from[0]);
      /** @type {(turn: number) => api.Point} */
      const barb = (turn) => [
        tip[0] - HEAD * Math.cos(angle + turn),
        tip[1] - HEAD * Math.sin(angle + turn),
      ];
      /** @type {api.Point[][]} */
      const arrow = [
        [[from[0] + FOOT * Math.cos(angle), from[1] + FOOT * Math.sin(angle)], tip],
        [barb(0.5), tip, barb(-0.5)],
      ];
      this.#overlay.paths(arrow, { colour: "#fff", width: 8 });
      this.#overlay.paths(arrow, { colour: index === this.picked ? "#d81b60" : "#222", width: 4 });
    }
  }

  /**
   * @param {api.Point} place
   * @param {string} layer
   */
  async #pickAt([x, y], layer) {
    const hex = await api.hex({ layer, before: false, x, y });
    const plate = hex?.values.find(({ name }) => name === "plate")?.value;
    this.picked = plate === undefined ? null : Number(plate);
    this.#changed();
  }

  /**
   * @param {api.Marks["plates"][0]} plate
   * @returns {api.Point[] | null} Its foot and its tip on the screen.
   */
  #arrow({ centre, velocity }) {
    const { lens } = this.#overlay;
    if (!this.map || !lens) return null;
    const speed = Math.hypot(...velocity);
    // Where the map is stretched, the arrow points to where the plate goes over its length.
    const metres = PIXELS_PER_SPEED * lens.metresPerPixel * 0.3;
    const ahead = walk(this.map.ground, centre, [velocity[0] * metres, velocity[1] * metres]);
    const [from, to] = [lens.toScreen(centre), lens.toScreen(ahead)];
    if (!from || !to) return null;
    const across = to[0] - from[0];
    const angle = Math.atan2(to[1] - from[1], Math.abs(across) < lens.seam ? across : -across);
    const length = FOOT + PIXELS_PER_SPEED * speed;
    return [from, [from[0] + length * Math.cos(angle), from[1] + length * Math.sin(angle)]];
  }
}
