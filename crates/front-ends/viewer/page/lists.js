// A parameter that is a list of tables, which the page changes as a whole.

/** @import { Item, State, Written } from "./api.js" */
/** @import { Editor } from "./editor.js" */

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;

/**
 * @param {Written} value
 * @returns {string} In TOML.
 */
function written(value) {
  if (Array.isArray(value)) return `[${value.map(written).join(", ")}]`;
  return NUMBER.test(value) ? value : JSON.stringify(value);
}

export class List {
  /** With the changes that are on their way. @type {Item[]} */
  items = [];
  key = "";
  #editor;

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
  }

  /**
   * @param {State} state
   * @param {string} key
   */
  follow({ pipeline }, key) {
    if (key === this.key && this.#editor.isSending(key)) return;
    const controls = pipeline.steps.flatMap((step) => step.controls);
    [this.key, this.items] = [key, controls.find((one) => one.key === key)?.items ?? []];
  }

  /** @param {Item[]} items */
  replace(items) {
    this.items = items;
    const tables = items.map(({ values }) => {
      const pairs = Object.entries(values).map(([name, value]) => `${name} = ${written(value)}`);
      return `{ ${pairs.join(", ")} }`;
    });
    this.#editor.change({ values: { [this.key]: `[${tables.join(", ")}]` } });
  }
}
