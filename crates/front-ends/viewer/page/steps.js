// The list of steps, each with its state, its layers and its controls.

import { arrangers } from "./arrange.js";
import { ControlView } from "./controls.js";
import { find, make } from "./dom.js";

/** @import { Control, Progress, State, Step } from "./api.js" */
/** @import { Editor } from "./editor.js" */
/** @typedef {{showLayer: (layer: string) => void, playFilm: (step: string) => void}} Actions */

/**
 * @param {number} seconds
 * @returns {string}
 */
export const duration = (seconds) =>
  seconds < 1 ? `${Math.ceil(1000 * seconds)} ms` : `${seconds.toFixed(1)} s`;

export class StepList {
  #list = find("steps", HTMLDivElement);
  /** What the elements were built for. They are kept while it holds, so that focus stays put. */
  #structure = "";
  /** @type {Map<string, ControlView>} */
  #controls = new Map();
  /** @type {Map<string, {details: HTMLDetailsElement, state: HTMLElement}>} */
  #sections = new Map();
  /** @type {Map<string, HTMLButtonElement>} */
  #layers = new Map();
  /** The seconds that each step took when it last ran. @type {Map<string, number>} */
  #took = new Map();
  /** @type {Editor} */
  #editor;
  /** @type {Actions} */
  #actions;

  /**
   * @param {Editor} editor
   * @param {Actions} actions
   */
  constructor(editor, actions) {
    this.#editor = editor;
    this.#actions = actions;
  }

  /**
   * @param {State} state
   * @param {string} shown The layer on the map.
   */
  show({ pipeline, progress }, shown) {
    const controls = [pipeline, ...pipeline.steps].flatMap((owner) => owner.controls);
    const structure = JSON.stringify([
      controls.map(({ key }) => key),
      pipeline.steps.map(({ name, stage, layers }) => [name, stage, layers]),
    ]);
    if (structure !== this.#structure) {
      const open = this.#structure
        ? [...this.#sections].find(([, { details }]) => details.open)?.[0]
        : undefined;
      this.#structure = structure;
      for (const map of [this.#controls, this.#sections, this.#layers]) map.clear();
      const world = this.#section("grid", [make("b", {}, "seed and grid")], pipeline.controls, []);
      this.#list.replaceChildren(
        world,
        ...pipeline.steps.map((step, index) =>
          this.#step(step, arrangers(pipeline, index, this.#editor)),
        ),
      );
      for (const [name, { details }] of this.#sections) details.open = name === open;
    }
    for (const control of controls)
      this.#controls.get(control.key)?.show(control, pipeline.unsaved.includes(control.key));
    for (const [layer, button] of this.#layers) button.ariaPressed = String(layer === shown);
    for (const { name } of pipeline.steps)
      this.#showProgress(name, Object.hasOwn(progress, name) ? progress[name] : undefined);
    this.#sections
      .get("grid")
      ?.state.replaceChildren(`${pipeline.cells.toLocaleString("en")} hexes`);
  }

  /**
   * @param {string} name
   * @param {Progress} [progress]
   */
  #showProgress(name, progress) {
    const section = this.#sections.get(name);
    if (!section) return;
    const state = progress?.state ?? "waiting";
    if (state === "ran") this.#took.set(name, progress?.seconds ?? 0);
    const seconds = ["ran", "cached"].includes(state)
      ? (this.#took.get(name) ?? progress?.seconds)
      : undefined;
    section.details.dataset.state = state;
    section.state.textContent = seconds === undefined ? state : `${state} · ${duration(seconds)}`;
    section.state.title = progress?.reason ?? "";
    section.state.parentElement?.style.setProperty("--done", String(progress?.done ?? 0));
  }

  /**
   * @param {Step} step
   * @param {HTMLElement} arrangers
   * @returns {HTMLElement}
   */
  #step({ name, stage, about, layers, iterates, controls }, arrangers) {
    const buttons = layers.map((layer) => {
      const button = make("button", { title: layer.about.replaceAll("`", "") }, layer.name);
      button.addEventListener("click", () => this.#actions.showLayer(`${name}.${layer.name}`));
      this.#layers.set(`${name}.${layer.name}`, button);
      return button;
    });
    if (iterates) {
      buttons.push(make("button", { onclick: () => this.#actions.playFilm(name) }, "▸ time-lapse"));
    }
    const heading = [make("b", {}, name), make("small", {}, name === stage ? "" : stage)];
    return this.#section(name, heading, controls, [
      make("p", {}, about.replaceAll("`", "")),
      make("div", { className: "layers" }, ...buttons),
      arrangers,
    ]);
  }

  /**
   * @param {string} name
   * @param {HTMLElement[]} heading
   * @param {Control[]} controls
   * @param {HTMLElement[]} introduction
   * @returns {HTMLElement}
   */
  #section(name, heading, controls, introduction) {
    const views = controls.map((control) => {
      const view = new ControlView(control, this.#editor);
      this.#controls.set(control.key, view);
      return view.element;
    });
    const state = make("span", { className: "state" });
    const inside = make("div", { className: "inside" }, ...introduction, ...views);
    const details = make(
      "details",
      { name: "step", id: `step-${name}` },
      make("summary", {}, ...heading, state),
      inside,
    );
    details.addEventListener(
      "toggle",
      () => details.open && details.scrollIntoView({ block: "nearest" }),
    );
    this.#sections.set(name, { details, state });
    return details;
  }
}
