// Finds a name by any part of it.

import { find, make } from "./dom.js";

/** @import { Name } from "./api.js" */

const MOST_FOUND = 8;

/** @type {(text: string) => string} Without case or accents. */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

/**
 * @param {Name[]} names From the greatest down.
 * @param {string} typed
 * @returns {Name[]} Whole names first, then those with a word that starts so, then the rest.
 */
function matching(names, typed) {
  const wanted = plain(typed);
  /** @type {(name: string) => number} */
  const rank = (name) => (name === wanted ? 0 : ` ${name}`.includes(` ${wanted}`) ? 1 : 2);
  return names
    .filter(({ name }) => wanted && plain(name).includes(wanted))
    .sort((a, b) => rank(plain(a.name)) - rank(plain(b.name)))
    .slice(0, MOST_FOUND);
}

/**
 * @param {() => Name[]} names
 * @param {{visit: (name: Name | null) => void, rename: (name: Name) => void}} actions
 */
export function offerSearch(names, { visit, rename }) {
  const [field, list] = [find("search", HTMLInputElement), find("found", HTMLUListElement)];
  /** @type {(name: Name) => void} */
  const choose = (name) => {
    list.replaceChildren();
    visit(name);
  };
  /** @type {(name: Name) => HTMLElement} */
  const row = (name) =>
    make(
      "li",
      {},
      make("button", { onclick: () => choose(name) }, name.name, make("small", {}, name.kind)),
      make(
        "button",
        { ariaLabel: `Rename ${name.name}`, onclick: () => (choose(name), rename(name)) },
        "✎",
      ),
    );
  field.addEventListener("input", () => {
    const rows = matching(names(), field.value).map(row);
    const isEmpty = !field.value.trim();
    list.replaceChildren(...(rows.length || isEmpty ? rows : [make("li", {}, "No such name")]));
    if (isEmpty) visit(null);
  });
  field.addEventListener("keydown", ({ key }) => {
    const [first] = key === "Enter" ? matching(names(), field.value) : [];
    if (first) choose(first);
    if (key === "ArrowDown") list.querySelector("button")?.focus();
  });
}
