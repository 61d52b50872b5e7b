// The seasons: a slider that chooses the month on show, and the chart of a place's year.

import { find, make } from "./dom.js";

const NAMES = Array.from({ length: 12 }, (_, month) =>
  new Date(2001, month).toLocaleString("en", { month: "long" }),
);
/** In CSS pixels. */
const CHART = { width: 220, height: 96, left: 28, right: 32, top: 14, bottom: 13 };
const RAIN = "#4a8fc9";
const WARMTH = "#d6452f";

export class MonthSlider {
  #slider = find("month", HTMLInputElement);

  /** @param {() => void} changed */
  constructor(changed) {
    this.#slider.addEventListener("input", changed);
  }

  /**
   * Shows the slider if the layer has months.
   * @param {string} layer
   * @param {boolean} hasMonths
   * @returns {string} The layer with the month that is chosen, as `api` takes it.
   */
  apply(layer, hasMonths) {
    const month = this.#slider.valueAsNumber;
    const name = NAMES[month - 1] ?? "the year";
    find("months", HTMLLabelElement).hidden = !hasMonths;
    find("month-name", HTMLOutputElement).textContent = this.#slider.ariaValueText = name;
    return hasMonths && month > 0 ? `${layer}@${month}` : layer;
  }
}

/**
 * Bars of precipitation under a line of temperature.
 * @param {import("./api.js").Months} months
 * @returns {HTMLCanvasElement}
 */
export function climateChart({ temperature, precipitation }) {
  const { width, height, left, right, top, bottom } = CHART;
  const words = NAMES.map(
    (name, month) =>
      `${name} ${Math.round(temperature[month])} °C, ${Math.round(precipitation[month])} mm`,
  );
  const canvas = make("canvas", {
    width: width * devicePixelRatio,
    height: height * devicePixelRatio,
    role: "img",
    ariaLabel: words.join("; "),
  });
  const pen = canvas.getContext("2d");
  if (!pen) return canvas;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "10px system-ui, sans-serif";
  pen.textBaseline = "middle";

  const wettest = 100 * Math.max(1, Math.ceil(Math.max(...precipitation) / 100));
  const coldest = 10 * Math.floor(Math.min(0, ...temperature) / 10);
  const warmest = 10 * Math.ceil(Math.max(30, ...temperature) / 10);
  const step = (width - left - right) / NAMES.length;
  const x = (/** @type {number} */ month) => left + (month + 0.5) * step;
  const y = (/** @type {number} */ share) => height - bottom - share * (height - top - bottom);
  const yOf = (/** @type {number} */ degrees) => y((degrees - coldest) / (warmest - coldest));
  /** @type {(text: string, at: [number, number], align: CanvasTextAlign, colour: string) => void} */
  const write = (text, at, align, colour) => {
    Object.assign(pen, { textAlign: align, fillStyle: colour });
    pen.fillText(text, ...at);
  };

  for (const [month, rain] of precipitation.entries()) {
    write(NAMES[month][0], [x(month), height - bottom / 2 + 1], "center", "gray");
    pen.fillStyle = RAIN;
    pen.fillRect(x(month) - step / 2 + 1, y(0), step - 2, y(rain / wettest) - y(0));
  }
  write(`${wettest}`, [width - right + 3, y(1)], "left", RAIN);
  write("mm", [width - right + 3, y(0.5)], "left", RAIN);
  for (const degrees of new Set([coldest, 0, warmest]))
    write(`${degrees}°`, [left - 3, yOf(degrees)], "right", WARMTH);
  pen.fillStyle = "#8886";
  pen.fillRect(left, yOf(0), width - left - right, 0.5);
  Object.assign(pen, { strokeStyle: WARMTH, lineWidth: 2, lineJoin: "round" });
  for (const [month, degrees] of temperature.entries()) pen.lineTo(x(month), yOf(degrees));
  pen.stroke();
  return canvas;
}
