// Sends the user's changes, one request at a time, and keeps their history.

import * as api from "./api.js";
import { latestOnly } from "./dom.js";

/** @typedef {Record<string, string | null>} Values */
/** @typedef {{from: Values, to: Values, gesture: object}} Edit */

const LONGEST_HISTORY = 500;

export class Editor {
  /** What was typed and refused, by key. @type {Map<string, {value: string | null, message: string}>} */
  refused = new Map();
  /** Not yet answered; the first may be on its way. @type {{values: Values, gesture: object | null}[]} */
  #waiting = [];
  /** @type {Edit[]} */
  #done = [];
  /** @type {Edit[]} */
  #undone = [];
  /** @type {() => api.State} */
  #state;
  /** @type {(state: api.State) => void} */
  #show;

  /**
   * @param {() => api.State} state
   * @param {(state: api.State) => void} show
   */
  constructor(state, show) {
    this.#state = state;
    this.#show = show;
  }

  /** @returns {boolean} */
  get canUndo() {
    return this.#done.length > 0;
  }

  /** @returns {boolean} */
  get canRedo() {
    return this.#undone.length > 0;
  }

  /** @returns {boolean} */
  get isBusy() {
    return this.#waiting.length > 0;
  }

  /**
   * @param {string} key
   * @returns {boolean}
   */
  isSending(key) {
    return this.#waiting.some(({ values }) => key in values);
  }

  /**
   * @param {string} key
   * @param {string | null} value
   * @param {object} gesture Changes that share one are undone together.
   */
  set(key, value, gesture) {
    const last = this.#waiting.slice(1).at(-1);
    if (last?.gesture === gesture) last.values[key] = value;
    else this.#waiting.push({ values: { [key]: value }, gesture });
    this.#flush();
  }

  undo() {
    this.#travel(this.#done, this.#undone, "from");
  }

  redo() {
    this.#travel(this.#undone, this.#done, "to");
  }

  /**
   * @param {Edit[]} source
   * @param {Edit[]} target
   * @param {"from" | "to"} side
   */
  #travel(source, target, side) {
    const edit = source.pop();
    if (!edit) return;
    target.push(edit);
    this.refused.clear();
    this.#waiting.push({ values: edit[side], gesture: null });
    this.#flush();
  }

  #flush = latestOnly(async () => {
    while (this.#waiting.length > 0) {
      const { values, gesture } = this.#waiting[0];
      this.#show(await this.#send(values, gesture).finally(() => this.#waiting.shift()));
    }
  });

  /**
   * @param {Values} values
   * @param {object | null} gesture
   * @returns {Promise<api.State>}
   */
  async #send(values, gesture) {
    const { pipeline } = this.#state();
    const controls = [pipeline, ...pipeline.steps].flatMap((owner) => owner.controls);
    const last = this.#done.at(-1);
    const continues = last?.gesture === gesture;

    let verdict = await api.change(values, continues);
    // Two values may be wrong apart and right together, as a choice and the layer that it needs.
    if (verdict.refusal && this.refused.size > 0) {
      const together = {
        ...Object.fromEntries([...this.refused].map(([key, { value }]) => [key, value])),
        ...values,
      };
      const second = await api.change(together, continues);
      if (!second.refusal) [verdict, values] = [second, together];
    }
    for (const [key, value] of Object.entries(values)) {
      if (verdict.refusal) this.refused.set(key, { value, message: verdict.refusal });
      else this.refused.delete(key);
    }
    if (!verdict.refusal && gesture) {
      const from = Object.fromEntries(
        Object.keys(values).map((key) => [
          key,
          controls.find((control) => control.key === key)?.value ?? null,
        ]),
      );
      if (last && continues)
        Object.assign(last, { from: { ...from, ...last.from }, to: { ...last.to, ...values } });
      else this.#done = [...this.#done.slice(-LONGEST_HISTORY), { from, to: values, gesture }];
      this.#undone = [];
    }
    return verdict.state;
  }
}
