// The values of the hex under the pointer.

import * as api from "./api.js";
import { find, latestOnly, make } from "./dom.js";
import { climateChart } from "./months.js";

/** What a traveller would ask about goes first, after the layer on show. */
const FIRST = ["elevation", "terrain", "biome", "koppen", "temperature", "precipitation"];
const MARGIN = 40;
/** Classes that are added in turn until every row fits. */
const SQUEEZES = ["crowded", "doubled"];
const NUMBERS = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });

/** @typedef {{layer: string, before: boolean, globe: boolean, at: api.Point}} Target */

export class Inspector {
  #card = find("inspector", HTMLElement);
  /** @type {Target | null} */
  #target = null;
  /** @type {(outline: api.Point[]) => void} */
  #mark;

  /** @param {(outline: api.Point[]) => void} mark */
  constructor(mark) {
    this.#mark = mark;
    // It keeps out of the pointer's way.
    addEventListener("pointermove", ({ clientX }) => {
      this.#card.classList.toggle("aside", clientX > innerWidth - this.#card.offsetWidth - MARGIN);
    });
    addEventListener("resize", () => this.#card.classList.remove(...SQUEEZES));
  }

  /** @param {Target | null} target */
  aim(target) {
    this.#target = target;
    this.refresh();
  }

  refresh = latestOnly(async () => {
    const target = this.#target;
    const hex =
      target &&
      (await api.hex({
        layer: target.layer,
        before: target.before,
        x: target.at[0],
        y: target.at[1],
      }));
    this.#card.hidden = !hex;
    this.#mark(hex?.outline ?? []);
    if (!target || !hex) return;

    const shown = target.layer.split(".").at(-1);
    const order = [shown, ...FIRST, ...hex.values.map(({ name }) => name)];
    const rows = hex.values
      .filter(({ value }) => value !== null)
      .sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name))
      .flatMap(({ name, unit, value, words }) => {
        const className = name === shown ? "shown" : "";
        const text = typeof value === "number" ? `${NUMBERS.format(value)} ${unit}` : String(value);
        const meaning = words ? [make("dd", { className: "words" }, words)] : [];
        return [make("dt", { className }, name), make("dd", { className }, text), ...meaning];
      });
    const heading = `hex ${hex.id} · ${place(hex.centre, target.globe)}${target.before ? " · before" : ""}`;
    const chart = hex.months ? [climateChart(hex.months)] : [];
    const close = make(
      "button",
      { ariaLabel: "Close the card", onclick: () => this.aim(null) },
      "×",
    );
    this.#card.replaceChildren(close, make("h2", {}, heading), ...chart, make("dl", {}, ...rows));
    this.#squeeze();
  });

  /** A squeeze stays, or the card would jump as the pointer crosses a coast. On a phone it scrolls instead. */
  #squeeze() {
    const card = this.#card;
    if (getComputedStyle(card).overflowY !== "hidden") return;
    for (const squeeze of SQUEEZES) {
      if (card.scrollHeight > card.clientHeight) card.classList.add(squeeze);
    }
  }
}

/**
 * @param {api.Point} centre
 * @param {boolean} globe
 * @returns {string}
 */
function place([x, y], globe) {
  if (!globe) return `${NUMBERS.format(x / 1000)}, ${NUMBERS.format(y / 1000)} km`;
  return `${Math.abs(y).toFixed(2)}°${y < 0 ? "S" : "N"} ${Math.abs(x).toFixed(2)}°${x < 0 ? "W" : "E"}`;
}
