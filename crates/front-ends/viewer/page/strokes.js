// The tools, and a stroke as the pipeline writes it.

import { carried } from "./places.js";

/** @import { Bounds, Ground, Item, Point } from "./api.js" */

/** Each with the colour of its preview, and what its height is, if it has one. @type {Record<string, {colour: string, about: string, height?: [string, string]}>} */
export const TOOLS = {
  range: { colour: "#8d5a3b", about: "Mountains", height: ["summits", "3000 m"] },
  plateau: { colour: "#d2a662", about: "Level high ground", height: ["level", "1500 m"] },
  land: { colour: "#7fb069", about: "Land, with a coast and a shelf", height: ["height", "300 m"] },
  sea: { colour: "#2f6fb0", about: "A sea or a strait", height: ["depth", "2000 m"] },
  lake: { colour: "#4aa3df", about: "A basin that holds water", height: ["depth", "50 m"] },
  river: { colour: "#1d7fd6", about: "A valley, drawn from the source to the mouth" },
  raise: { colour: "#f3d9a4", about: "The same ground, higher", height: ["by", "500 m"] },
  lower: { colour: "#2e4a3a", about: "The same ground, lower", height: ["by", "500 m"] },
  smooth: { colour: "#e8e8e8", about: "Gentler ground" },
};

const UNITS = { km: 1000, m: 1, mi: 1609.344, ft: 0.3048 };

/** @type {(item: Item) => string} */
export const toolOf = (item) => String(item.values.tool).trim().toLowerCase();

/**
 * @param {number} metres
 * @returns {string} To two digits.
 */
export function length(metres) {
  const round = Number(metres.toPrecision(2));
  return round < 1000 ? `${round} m` : `${round / 1000} km`;
}

/**
 * @param {string} text
 * @returns {number} In metres, or NaN in a unit that only the server knows.
 */
export function metresOf(text) {
  const [, number, unit] = text.trim().match(/^([\d.]+)\s*(\w+)$/) ?? [];
  return Number(number) * (Object.entries(UNITS).find(([name]) => name === unit)?.[1] ?? NaN);
}

/**
 * A bare number keeps the unit that was there.
 * @param {string} typed
 * @param {string} old
 * @returns {string}
 */
export const withUnit = (typed, old) =>
  typed.trim() && Number.isFinite(Number(typed))
    ? `${typed.trim()} ${old.match(/[a-z]+$/i)?.[0] ?? "m"}`
    : typed.trim();

/**
 * @param {Item} item
 * @param {Ground} ground
 * @param {Bounds} placed
 * @returns {Point[]} Its points in map coordinates.
 */
export function pointsOf({ values }, ground, placed) {
  const list = Array.isArray(values.points[0]) ? [...values.points] : [values.points];
  const points = list.map(([x, y]) => /** @type {Point} */ ([Number(x), Number(y)]));
  /** @type {(bounds: Bounds) => boolean} */
  const reaches = ([west, south, east, north]) =>
    points.some(([x, y]) => x >= west && x <= east && y >= south && y <= north);
  const isFromTheMiddle = !reaches(placed) && reaches(ground.bounds);
  return isFromTheMiddle ? points : points.map((point) => carried(point, placed, ground.bounds));
}

/**
 * @param {Point[]} points In map coordinates.
 * @param {number} width In metres. They get as many digits as that needs.
 * @param {Ground} ground
 * @param {Bounds} placed
 * @returns {string[][]}
 */
export function writtenPoints(points, width, ground, placed) {
  const [west, south, east, north] = ground.bounds;
  const metresPerUnit = (ground.metres * (north - south)) / (placed[3] - placed[1]);
  const digits = Math.max(0, Math.ceil(Math.log10((200 * metresPerUnit) / width)));
  const turn = east - west;
  return points.map(([x, y]) => {
    const within = ground.wraps ? x - turn * Math.round(x / turn) : x;
    return carried([within, y], ground.bounds, placed).map((part) =>
      String(Number(part.toFixed(digits))),
    );
  });
}
