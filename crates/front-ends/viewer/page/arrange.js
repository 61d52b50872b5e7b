// The buttons that add, remove and reorder steps.

import { make } from "./dom.js";

/** @import { Pipeline } from "./api.js" */
/** @import { Editor } from "./editor.js" */

/**
 * @param {Pipeline} pipeline
 * @param {number} index Of the step that they belong to.
 * @param {Editor} editor
 * @returns {HTMLElement}
 */
export function arrangers({ steps, stages }, index, editor) {
  const slots = steps.map(({ name, stage }) => ({ name, stage }));
  const others = slots.filter((_, at) => at !== index);
  /** @type {(text: string, title: string, to: number | null) => HTMLButtonElement} */
  const button = (text, title, to) => {
    const moved =
      to === null ? others : [...others.slice(0, to), slots[index], ...others.slice(to)];
    const disabled = to !== null && (to < 0 || to >= slots.length);
    return make(
      "button",
      { ariaLabel: title, disabled, onclick: () => editor.change({ steps: moved }) },
      text,
    );
  };

  const options = stages.map(({ name, about }) =>
    make("option", { title: about.replaceAll("`", "") }, name),
  );
  const adder = make(
    "select",
    { ariaLabel: "Add a step after this" },
    make("option", { value: "" }, "Add after…"),
    ...options,
  );
  adder.addEventListener("change", () => {
    const stage = adder.value;
    adder.value = "";
    let name = stage;
    for (let number = 2; slots.some((slot) => slot.name === name); number++)
      name = `${stage}-${number}`;
    const needs = stages.find((one) => one.name === stage)?.needs ?? [];
    const values = needs.map((key) => [`${name}.${key}`, prompt(`The ${key} for ${name}:`)]);
    if (values.some(([, value]) => value === null)) return;
    const added = [...slots.slice(0, index + 1), { name, stage }, ...slots.slice(index + 1)];
    editor.change({ steps: added, values: Object.fromEntries(values) });
  });
  return make(
    "div",
    { className: "arrange" },
    button("↑", "Move earlier", index - 1),
    button("↓", "Move later", index + 1),
    button("Remove", "Remove this step", null),
    adder,
  );
}
