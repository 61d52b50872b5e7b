// Draws, picks and moves strokes.

import { List } from "./lists.js";
import { away, filledIn, ring, simplified, walk, way } from "./places.js";
import { TOOLS, metresOf, pointsOf, toolOf, writtenPoints } from "./strokes.js";

/** @import { Bounds, Ground, Item, Point, State } from "./api.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Grip } from "./gestures.js" */
/** @import { Overlay } from "./overlay.js" */
/** @typedef {{tool: string, width: string, height: string}} Brush */
/** @typedef {{tool: string, points: Point[], width: number}} Mark In map coordinates and metres. */

/** In CSS pixels: how far a press may slip and be a click, and how near it must be to pick a line. */
const SLIP = 4;
const PICKING = 10;
/** A drawn line keeps the points that it needs to stay within this share of its width. */
const TOLERANCE = 0.04;
const PICKED = "#d81b60";

export class Painter {
  /** The index of the stroke that is picked. @type {number | null} */
  picked = null;
  /** Under the pointer. @type {Point | null} */
  place = null;
  /** Of the ground that is drawn on, once a world has told them. @type {{ground: Ground, placed: Bounds} | null} */
  map = null;
  list;
  /** What is being drawn or moved. @type {Mark | null} */
  #inHand = null;
  /** Those that the world on show does not have yet. @type {Mark[]} */
  #wet = [];
  #overlay;
  #changed;

  /**
   * @param {Editor} editor
   * @param {Overlay} overlay
   * @param {() => void} changed Hears that the list, or what is picked, has changed.
   */
  constructor(editor, overlay, changed) {
    this.list = new List(editor);
    this.#overlay = overlay;
    this.#changed = changed;
  }

  /** @param {State} state */
  follow(state) {
    const step = state.pipeline.steps.find(({ stage }) => stage === "edit");
    this.list.follow(state, `${step?.name ?? "edit"}.strokes`);
    if (this.picked !== null && this.picked >= this.list.items.length) this.picked = null;
  }

  /** The world on show has every stroke. */
  dry() {
    this.#wet = [];
  }

  /** @param {number | null} index */
  pick(index) {
    this.picked = index;
    this.#changed();
  }

  /**
   * @param {number} index
   * @param {Item["values"] | null} values In place of some of its own, where an empty one is removed. With none, the stroke is.
   */
  alter(index, values) {
    const { items } = this.list;
    const entries = Object.entries({ ...items[index].values, ...values });
    const altered = {
      ...items[index],
      values: Object.fromEntries(entries.filter(([, value]) => value !== "")),
    };
    this.list.replace(
      items.flatMap((item, at) => (at !== index ? [item] : values ? [altered] : [])),
    );
    this.pick(values ? index : null);
  }

  /**
   * @param {Point} at On the screen.
   * @param {Brush} brush
   * @returns {Grip | null}
   */
  paint(at, brush) {
    const { map } = this;
    const first = this.#overlay.lens?.toPlace(at);
    if (!map || !first) return null;
    const mark = { tool: brush.tool, points: [first], width: this.#widthOf(brush) };
    let last = at;
    return this.#grip(mark, {
      move: (at, place) => {
        if (Math.hypot(at[0] - last[0], at[1] - last[1]) < SLIP) return;
        last = at;
        mark.points.push(place);
      },
      release: () => {
        const line = simplified(map.ground, mark.points, TOLERANCE * mark.width);
        const points = writtenPoints(line, mark.width, map.ground, map.placed);
        /** @type {Item["values"]} */
        const values = { tool: brush.tool, points, width: brush.width };
        if (TOOLS[brush.tool].height && brush.height) values.height = brush.height;
        this.#wet.push(mark);
        this.list.replace([...this.list.items, { values, amounts: { width: mark.width } }]);
        this.pick(null);
      },
    });
  }

  /**
   * Picks the stroke there, and takes hold of it.
   * @param {Point} at On the screen.
   * @returns {Grip | null}
   */
  take(at) {
    const { map } = this;
    const { lens } = this.#overlay;
    const start = lens?.toPlace(at);
    if (!map || !lens || !start) return null;
    const { ground, placed } = map;
    const marks = this.#marks;
    const distances = marks.map(({ points, width }) => {
      const metres = Math.min(
        ...points.map((point, index) => away(ground, start, point, points[index + 1] ?? point)),
      );
      return metres <= Math.max(width / 2, PICKING * lens.metresPerPixel) ? metres : Infinity;
    });
    const index = distances.lastIndexOf(distances.reduce((a, b) => Math.min(a, b), Infinity));
    this.pick(Number.isFinite(distances[index]) ? index : null);
    if (this.picked === null) return null;

    const mark = { ...marks[index] };
    const offsets = mark.points.map((point) => way(ground, start, point));
    let hasMoved = false;
    return this.#grip(mark, {
      move: (to, place) => {
        hasMoved ||= Math.hypot(to[0] - at[0], to[1] - at[1]) >= SLIP;
        if (hasMoved) mark.points = offsets.map((offset) => walk(ground, place, offset));
      },
      release: () => {
        if (!hasMoved) return;
        this.#wet.push(mark);
        this.alter(index, { points: writtenPoints(mark.points, mark.width, ground, placed) });
      },
    });
  }

  /**
   * @param {Brush | null} brush In the hand.
   * @param {boolean} showsAll
   */
  draw(brush, showsAll) {
    const overlay = this.#overlay;
    const { lens } = overlay;
    if (!this.map || !lens) return;
    const { ground } = this.map;
    const gap = Math.max(20 * lens.metresPerPixel, ground.globe ? 2 * ground.metres : Infinity);
    /** @type {(mark: Mark) => Point[]} */
    const line = ({ points }) => filledIn(ground, points, gap);
    /** @type {(mark: Mark, colour: string, opacity: number) => void} */
    const wash = (mark, colour, opacity) => {
      const dabs = filledIn(ground, mark.points, Math.max(mark.width / 5, 2 * lens.metresPerPixel));
      const rings = dabs.map((dab) => ring(ground, dab, mark.width / 2));
      overlay.trace(rings, { colour, opacity, fill: true });
    };
    for (const mark of this.#inHand ? [...this.#wet, this.#inHand] : this.#wet) {
      const { colour } = TOOLS[mark.tool];
      wash(mark, colour, mark.tool === "river" ? 0.25 : 0.6);
      if (["river", "range"].includes(mark.tool))
        overlay.trace([line(mark)], {
          colour: mark.tool === "river" ? colour : "#f5f0e8",
          width: 2.5,
        });
    }
    if (showsAll) {
      const marks = this.#marks;
      const lines = marks.map(line);
      overlay.trace(lines, { colour: "#fff", width: 5, opacity: 0.7 });
      overlay.trace(lines, { colour: "#222", width: 2 });
      if (this.picked !== null && !this.#inHand) {
        wash(marks[this.picked], PICKED, 0.2);
        overlay.trace([lines[this.picked]], { colour: PICKED, width: 3 });
      }
    }
    if (brush && this.place) {
      const outline = [ring(ground, this.place, this.#widthOf(brush) / 2)];
      overlay.trace(outline, { colour: "#fff", width: 3.5 });
      overlay.trace(outline, { colour: "#222" });
    }
  }

  /** @returns {Mark[]} */
  get #marks() {
    const { map } = this;
    if (!map) return [];
    return this.list.items.map((item) => ({
      tool: toolOf(item),
      points: pointsOf(item, map.ground, map.placed),
      width: item.amounts.width,
    }));
  }

  /**
   * @param {Brush} brush
   * @returns {number} In metres. One that cannot be read is shown as a few pixels.
   */
  #widthOf({ width }) {
    return metresOf(width) || PICKING * (this.#overlay.lens?.metresPerPixel ?? 1);
  }

  /**
   * @param {Mark} mark
   * @param {{move: (at: Point, place: Point) => void, release: () => void}} actions
   * @returns {Grip}
   */
  #grip(mark, { move, release }) {
    /** @type {(held: Mark | null) => void} */
    const hold = (held) => {
      this.#inHand = held;
      this.#overlay.redraw();
    };
    hold(mark);
    return {
      move: (at) => {
        this.place = this.#overlay.lens?.toPlace(at) ?? null;
        if (this.place) move(at, this.place);
        hold(mark);
      },
      release: () => (hold(null), release()),
      cancel: () => hold(null),
    };
  }
}
