// Sends the user's changes, one request at a time. The server keeps their history.

import * as api from "./api.js";
import { latestOnly } from "./dom.js";

/** @typedef {Record<string, string | null>} Values */
/** @typedef {{values: Values, gesture: object | null, send: () => Promise<api.Verdict>}} Errand */

export class Editor {
  /** What was typed and refused, by key. @type {Map<string, {value: string | null, message: string}>} */
  refused = new Map();
  /** Why the last thing that has no field of its own was refused. */
  refusal = "";
  /** Not yet answered; the first may be on its way. @type {Errand[]} */
  #waiting = [];
  /** Of the last change that was made. @type {object | null} */
  #gesture = null;
  /** @type {(state: api.State) => void} */
  #show;

  /** @param {(state: api.State) => void} show */
  constructor(show) {
    this.#show = show;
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
    const values = last?.gesture === gesture ? last.values : {};
    values[key] = value;
    if (last?.values !== values)
      this.#queue({ values, gesture, send: () => this.#send(values, gesture) });
  }

  /**
   * Makes a change that has no field to show a refusal at.
   * @param {api.Change} change
   */
  change(change) {
    this.#run(() => api.change(change, false), change.values);
  }

  /** @param {"undo" | "redo"} way */
  travel(way) {
    this.refused.clear();
    this.#run(() => api.travel(way));
  }

  save() {
    this.#run(async () => {
      const verdict = await api.save();
      const left = [...this.refused.keys()].join(", ");
      const refusal =
        verdict.refusal ?? (left && `Saved, but without the refused value of ${left}`);
      return { ...verdict, refusal };
    });
  }

  /**
   * @param {() => Promise<api.Verdict>} request
   * @param {Values} values
   */
  #run(request, values = {}) {
    const send = async () => {
      const verdict = await request();
      [this.refusal, this.#gesture] = [verdict.refusal ?? "", null];
      return verdict;
    };
    this.#queue({ values, gesture: null, send });
  }

  /** @param {Errand} errand */
  #queue(errand) {
    this.#waiting.push(errand);
    this.#flush();
  }

  #flush = latestOnly(async () => {
    while (this.#waiting.length > 0)
      this.#show((await this.#waiting[0].send().finally(() => this.#waiting.shift())).state);
  });

  /**
   * @param {Values} values
   * @param {object} gesture
   * @returns {Promise<api.Verdict>}
   */
  async #send(values, gesture) {
    const continues = this.#gesture === gesture;
    let verdict = await api.change({ values }, continues);
    // Two values may be wrong apart and right together, as a choice and the layer that it needs.
    if (verdict.refusal && this.refused.size > 0) {
      const together = {
        ...Object.fromEntries([...this.refused].map(([key, { value }]) => [key, value])),
        ...values,
      };
      const second = await api.change({ values: together }, continues);
      if (!second.refusal) [verdict, values] = [second, together];
    }
    for (const [key, value] of Object.entries(values)) {
      if (verdict.refusal) this.refused.set(key, { value, message: verdict.refusal });
      else this.refused.delete(key);
    }
    if (!verdict.refusal) [this.refusal, this.#gesture] = ["", gesture];
    return verdict;
  }
}
