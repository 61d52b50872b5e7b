// The key to the layer on show.

import { find, make } from "./dom.js";

/** @param {import("./api.js").Legend} legend */
export function showLegend({ title, bar, swatches }) {
  /** @type {HTMLElement[]} */
  const parts = [make("h2", {}, title)];
  if (bar) {
    const ramp = make("div", { className: "bar" });
    ramp.style.background = `linear-gradient(to right, ${bar.colours.join(", ")})`;
    const marks = bar.labels.map((label, index) => {
      const mark = make("span", {}, label);
      mark.style.left = `${(100 * index) / (bar.labels.length - 1)}%`;
      return mark;
    });
    parts.push(ramp, make("div", { className: "marks" }, ...marks));
  }
  const kinds = swatches.map(({ name, colour, words }) => {
    const swatch = make("i");
    swatch.style.background = colour;
    return make("span", {}, swatch, words ? `${name} ${words}` : name);
  });
  const legend = find("legend", HTMLElement);
  legend.replaceChildren(...parts, make("div", { className: "swatches" }, ...kinds));
  legend.classList.toggle(
    "long",
    swatches.some(({ words }) => words),
  );
  legend.hidden = !title;
}
