// How close the views go, and the scale bar.

import { find } from "./dom.js";

/** Where a hex is more than this many CSS pixels across, the ground between the hexes is shown. */
export const CLOSE_HEX = 3;
/** At the closest, a CSS pixel is this many metres, or a hex is at least so many pixels across. */
const CLOSEST = { metres: 5, hex: 220 };
/** The bar's, in CSS pixels. */
const LONGEST = 150;

/**
 * @param {import("./api.js").Ground} ground
 * @returns {number} Those in a CSS pixel at the closest.
 */
export const closestMetres = ({ hex, metres }) =>
  Math.min(CLOSEST.metres, (hex * metres) / CLOSEST.hex);

/** @param {number} metres In a CSS pixel, from west to east in the middle of the view. */
export function showScale(metres) {
  const most = LONGEST * metres;
  const power = 10 ** Math.floor(Math.log10(most));
  const length = power * ([5, 2].find((digit) => digit * power <= most) ?? 1);
  const bar = find("scale", HTMLDivElement);
  bar.textContent =
    length < 1000
      ? `${length.toLocaleString("en")} m`
      : `${(length / 1000).toLocaleString("en")} km`;
  bar.style.width = `${length / metres}px`;
  bar.hidden = !(length > 0 && Number.isFinite(length));
}
