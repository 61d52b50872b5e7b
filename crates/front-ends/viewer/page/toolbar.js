// The tools over the map, their options, and the list of strokes.

import * as api from "./api.js";
import { find, isTyping, latestOnly, make, watchField } from "./dom.js";
import { Painter } from "./painter.js";
import { Steering } from "./plates.js";
import { TOOLS, length, metresOf, toolOf, withUnit } from "./strokes.js";

/** @import { Editor } from "./editor.js" */
/** @import { Grip } from "./gestures.js" */
/** @import { Overlay } from "./overlay.js" */

const OTHER_TOOLS = {
  move: "Move the map. With another tool, hold Shift, or use the right button or two fingers",
  pick: "Pick a stroke, to move, change or delete it",
  plates: "Drag a plate's arrow, or click the plate",
};
/** Until it is set, the brush is this many CSS pixels wide, and at least so many hexes. */
const FIRST_WIDTH = { pixels: 16, hexes: 3 };
const WIDTH_STEP = 1.25;

export class Toolbar {
  tool = "move";
  /** The layer of the plates' numbers, if there is one. */
  plateLayer = "";
  #painter;
  #steering;
  #overlay;
  #changed;
  /** Until it is set, it follows the zoom. */
  #width = "";
  /** By tool. @type {Record<string, string>} */
  #heights = {};
  /** What the list of strokes was built for. */
  #listed = "";
  /** @type {api.Ground | undefined} */
  #ground;
  #world = "";
  #fields = {
    width: find("brush-width", HTMLInputElement),
    height: find("brush-height", HTMLInputElement),
  };
  #kind = find("stroke-tool", HTMLSelectElement);

  /**
   * @param {Editor} editor
   * @param {Overlay} overlay
   * @param {() => void} changed Hears that the page must be shown again.
   */
  constructor(editor, overlay, changed) {
    const painter = (this.#painter = new Painter(editor, overlay, changed));
    const steering = (this.#steering = new Steering(editor, overlay, changed));
    this.#overlay = overlay;
    this.#changed = changed;
    overlay.artists.push(() => {
      if (this.tool === "plates") steering.draw();
      painter.draw(this.#brush, this.tool === "pick");
      this.#showFields();
    });

    const abouts = Object.entries(TOOLS).map(([name, { about }]) => [name, about]);
    const buttons = [...Object.entries(OTHER_TOOLS), ...abouts].map(([name, title]) => {
      const button = make("button", { title, value: name, onclick: () => this.choose(name) }, name);
      button.style.setProperty("--tool", TOOLS[name]?.colour ?? "transparent");
      return button;
    });
    find("brushes", HTMLDivElement).replaceChildren(...buttons);
    this.#kind.append(...Object.keys(TOOLS).map((name) => make("option", {}, name)));
    this.#kind.addEventListener("change", () => this.#alter({ tool: this.#kind.value }));
    for (const name of /** @type {const} */ (["width", "height"]))
      watchField(this.#fields[name], { commit: () => this.#commit(name), restore: changed });
    find("delete-stroke", HTMLButtonElement).addEventListener("click", () => this.#alter(null));
    for (const button of find("crusts", HTMLDivElement).querySelectorAll("button"))
      button.addEventListener("click", () => steering.set({ crust: button.value }));
    find("reset-plate", HTMLButtonElement).addEventListener("click", () =>
      steering.set({ crust: "", heading: "", speed: "", spin: "" }),
    );
    addEventListener("keydown", (event) => this.#press(event));
  }

  /** @param {string} tool */
  choose(tool) {
    this.tool = tool;
    this.#painter.pick(null);
  }

  /** @param {api.Point | null} place */
  point(place) {
    this.#painter.place = place;
    this.#overlay.redraw();
  }

  /** The world on show has every change. */
  dry() {
    this.#painter.dry();
  }

  /**
   * @param {api.Point} at On the screen.
   * @returns {Grip | null}
   */
  grab(at) {
    if (this.tool === "plates") return this.#steering.take(at, this.plateLayer);
    if (this.tool === "pick") return this.#painter.take(at);
    return this.#brush && this.#painter.paint(at, this.#brush);
  }

  /**
   * @param {api.State} state
   * @param {api.Ground | null} shown That of the map on show, unless it is no map.
   */
  show(state, shown) {
    const { steps, drawnOn } = state.pipeline;
    this.#painter.follow(state);
    const hasPlates = this.#steering.follow(state) !== undefined;
    const plates = steps.filter(({ layers }) => layers.some(({ name }) => name === "plate")).at(-1);
    this.plateLayer = hasPlates && plates ? `${plates.name}.plate` : "";
    this.#ground = steps[0].ground;
    const world = JSON.stringify(state.current);
    if (world !== this.#world) this.#fetchMarks();
    this.#world = world;

    const canDraw = drawnOn !== null && JSON.stringify(shown) === JSON.stringify(this.#ground);
    /** @type {(tool: string) => boolean} */
    const allows = (tool) =>
      tool === "move" || (tool === "plates" ? this.plateLayer !== "" : canDraw);
    if (!allows(this.tool)) this.tool = "move";
    for (const button of find("brushes", HTMLDivElement).querySelectorAll("button"))
      Object.assign(button, {
        ariaPressed: String(button.value === this.tool),
        disabled: !allows(button.value),
      });
    const main = document.querySelector("main");
    if (this.tool === "move") main?.removeAttribute("data-tool");
    else main?.setAttribute("data-tool", this.tool);
    this.#showFields();
    this.#showPlate();
    this.#showList();
    this.#overlay.redraw();
  }

  #fetchMarks = latestOnly(async () => {
    const [marks, ground] = [await api.marks(), this.#ground];
    this.#painter.map = marks && ground ? { ground, placed: marks.placed } : null;
    this.#steering.map = marks && ground ? { ground, plates: marks.plates } : null;
    this.#overlay.redraw();
  });

  /** @returns {import("./painter.js").Brush | null} */
  get #brush() {
    const { tool } = this;
    if (!Object.hasOwn(TOOLS, tool) || !this.#ground) return null;
    const { hex, metres } = this.#ground;
    const inView = FIRST_WIDTH.pixels * (this.#overlay.lens?.metresPerPixel ?? 0);
    const width = this.#width || length(Math.max(inView, FIRST_WIDTH.hexes * hex * metres));
    return { tool, width, height: this.#heights[tool] ?? TOOLS[tool].height?.[1] ?? "" };
  }

  /** @returns {import("./painter.js").Brush | null} The stroke that is picked, or else the brush. */
  get #subject() {
    const item = this.#painter.list.items[this.#painter.picked ?? -1];
    if (!item) return this.#brush;
    return {
      tool: toolOf(item),
      width: String(item.values.width),
      height: String(item.values.height ?? ""),
    };
  }

  #showFields() {
    const subject = this.#subject;
    const isStroke = this.#painter.picked !== null;
    find("brush", HTMLDivElement).hidden = !subject;
    this.#kind.hidden = find("delete-stroke", HTMLButtonElement).hidden = !isStroke;
    if (!subject) return;
    const [meaning, usual] = TOOLS[subject.tool].height ?? [];
    this.#kind.value = subject.tool;
    const label = find("height-name", HTMLLabelElement);
    label.textContent = meaning ?? "";
    label.hidden = this.#fields.height.hidden = !meaning;
    this.#fields.height.placeholder = usual ?? "";
    for (const name of /** @type {const} */ (["width", "height"]))
      if (!isTyping(this.#fields[name])) this.#fields[name].value = subject[name];
  }

  #showPlate() {
    const { picked, override } = this.#steering;
    find("plate", HTMLDivElement).hidden = this.tool !== "plates" || picked === null;
    find("plate-name", HTMLSpanElement).textContent = `plate ${picked}`;
    for (const button of find("crusts", HTMLDivElement).querySelectorAll("button"))
      button.ariaPressed = String(button.value === (override.crust ?? ""));
  }

  #showList() {
    const { list, picked } = this.#painter;
    const texts = list.items.map(({ values }) =>
      [values.tool, values.width, values.height].filter(Boolean).join(" · "),
    );
    const strokes = find("strokes", HTMLOListElement);
    find("stroke-list", HTMLElement).hidden = texts.length === 0;
    if (this.#listed !== JSON.stringify(texts)) {
      this.#listed = JSON.stringify(texts);
      const rows = texts.map((text, index) => {
        const onclick = () => (this.choose("pick"), this.#painter.pick(index));
        const remove = {
          ariaLabel: `Delete stroke ${index + 1}`,
          onclick: () => this.#painter.alter(index, null),
        };
        return make("li", {}, make("button", { onclick }, text), make("button", remove, "×"));
      });
      strokes.replaceChildren(...rows);
      strokes.scrollTop = strokes.scrollHeight;
    }
    for (const [index, row] of [...strokes.children].entries())
      row.children[0].ariaPressed = String(index === picked);
  }

  /** @param {"width" | "height"} name */
  #commit(name) {
    const old = this.#subject?.[name] ?? "";
    const typed = withUnit(this.#fields[name].value, old);
    if (this.#painter.picked !== null)
      this.#alter({ [name]: typed || (name === "width" ? old : "") });
    else if (name === "width") this.#width = typed;
    else this.#heights[this.tool] = typed;
    this.#changed();
  }

  /** @param {api.Item["values"] | null} values */
  #alter(values) {
    if (this.#painter.picked !== null) this.#painter.alter(this.#painter.picked, values);
  }

  /** @param {KeyboardEvent} event */
  #press({ key, target }) {
    if (target instanceof HTMLInputElement) return;
    const factor = { "[": 1 / WIDTH_STEP, "]": WIDTH_STEP }[key];
    const metres = metresOf(this.#brush?.width ?? "");
    if (factor && metres) {
      this.#width = length(metres * factor);
      this.#changed();
    } else if (key === "Delete" || key === "Backspace") this.#alter(null);
    else if (key === "Escape") this.choose(this.#painter.picked === null ? "move" : this.tool);
  }
}
