// The control of one parameter, made from its declaration.

import { clamp, isTyping, make, watchField } from "./dom.js";

/** @import { Control, Point, Scale } from "./api.js" */
/** @import { Editor } from "./editor.js" */

/** A slider reaches this many times the usual value, since a declared range ends only at the absurd. */
const REACH = 4;
const SLIDER_STOPS = 200;
const RANDOM_SEEDS = 1_000_000;

/** @param {Editor} editor */
export const rollSeed = (editor) =>
  editor.set("seed", String(Math.ceil(Math.random() * RANDOM_SEEDS)), {});

/**
 * @param {string} key
 * @param {string} refusal Of a value of that.
 * @returns {string}
 */
function worded(key, refusal) {
  const [, about, problem] = refusal.replaceAll("`", "").match(/^([^\s:]+\.\w+): (.*)/s) ?? [];
  if (!about) return refusal.replaceAll("`", "");
  return about === key ? problem : `This clashes with ${about}: ${problem}`;
}

/**
 * @param {Scale} scale
 * @returns {Point}
 */
function sliderRange({ amount, usual, range: [least, most], whole }) {
  const typical = Math.abs(usual || amount) || (whole ? 5 : most / 100);
  if (least < 0 || most <= 4 * REACH * typical) return [least, most];
  // Where a value cannot be 0, as with the spacing, the absurd lies at the low end too.
  const lowest = least > 0 && !whole ? Math.min(typical / REACH, amount) : least;
  return [Math.max(lowest, least), clamp(Math.max(REACH * typical, amount), least, most)];
}

export class ControlView {
  /** @type {HTMLElement} */
  element;
  /** @type {Control} */
  #control;
  /** @type {Editor} */
  #editor;
  /** @type {HTMLInputElement | HTMLSelectElement} */
  #input;
  #slider = make("input", { type: "range", hidden: true });
  #refusal = make("p", { className: "refusal", role: "alert" });
  /** Of the drag in progress. @type {object | null} */
  #drag = null;

  /**
   * @param {Control} control
   * @param {Editor} editor
   */
  constructor(control, editor) {
    const { key, name, kind, help, accepts, choices = [] } = control;
    this.#control = control;
    this.#editor = editor;
    this.#input =
      kind === "choice"
        ? make("select", {}, ...choices.map((word) => make("option", {}, word)))
        : make("input", {
            type: kind === "flag" ? "checkbox" : "text",
            spellcheck: false,
            autocomplete: "off",
          });
    this.#input.id = `control-${key}`;
    watchField(this.#input, {
      commit: () => this.#commit(),
      restore: () => {
        editor.refused.delete(key);
        this.show(this.#control, this.element.classList.contains("unsaved"));
      },
    });
    this.#slider.ariaLabel = name;
    this.#slider.addEventListener("input", () => this.#slide());
    this.#slider.addEventListener("change", () => (this.#drag = null));

    const random = make("button", { title: "Try another seed" }, "New");
    random.addEventListener("click", () => rollSeed(editor));
    const field =
      kind === "seed" ? make("div", { className: "field" }, this.#input, random) : this.#input;
    const range = kind === "amount" || kind === "text" ? ` Accepts ${accepts}.` : "";
    const label = make("label", { className: "name", htmlFor: this.#input.id }, name);
    this.element = make(
      "div",
      { className: "control" },
      label,
      field,
      this.#slider,
      this.#refusal,
      make("p", {}, help.replaceAll("`", "") + range),
    );
    this.element.dataset.kind = kind;
  }

  /**
   * @param {Control} control
   * @param {boolean} isUnsaved
   */
  show(control, isUnsaved) {
    const { key, kind, value, fallback, chosen, scale } = (this.#control = control);
    const refused = this.#editor.refused.get(key);
    this.element.classList.toggle("unsaved", isUnsaved);
    this.#refusal.textContent = refused ? worded(key, refused.message) : "";
    this.#input.ariaInvalid = String(Boolean(refused));
    // The user's hand goes before the server's last word.
    if (refused || isTyping(this.#input) || this.#drag || this.#editor.isSending(key)) return;

    if (this.#input instanceof HTMLSelectElement) this.#input.value = chosen ?? "";
    else if (kind === "flag") this.#input.checked = chosen === "true";
    else
      Object.assign(this.#input, {
        value: value ?? fallback ?? "",
        placeholder: fallback ?? "not set",
      });
    this.#slider.hidden = !scale;
    if (scale) {
      const [least, most] = sliderRange(scale);
      const step = Math.max(
        scale.whole ? 1 : 0,
        10 ** Math.round(Math.log10((most - least) / SLIDER_STOPS)),
      );
      // The stops count from the lower end, which is therefore made a round number.
      Object.assign(this.#slider, {
        min: (Math.ceil(least / step - 1e-9) * step).toPrecision(6),
        max: most,
        step: step.toPrecision(1),
        value: scale.amount,
      });
    }
  }

  #commit() {
    const input = this.#input;
    const typed =
      input instanceof HTMLInputElement && input.type === "checkbox"
        ? String(input.checked)
        : input.value.trim();
    const isBare = typed !== "" && Number.isFinite(Number(typed));
    this.#editor.set(this.#control.key, isBare ? this.#withUnit(typed) : typed || null, {});
  }

  #slide() {
    this.#drag ??= {};
    this.#input.value = this.#withUnit(String(this.#slider.valueAsNumber));
    this.#editor.set(this.#control.key, this.#input.value, this.#drag);
  }

  /**
   * A bare number keeps the unit that was there.
   * @param {string} number
   * @returns {string}
   */
  #withUnit(number) {
    const unit = this.#control.scale?.unit ?? "";
    return /^[a-z]/i.test(unit) ? `${number} ${unit}` : number + unit;
  }
}
