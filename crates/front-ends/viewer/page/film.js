// The time-lapse player.

import * as api from "./api.js";
import { find, showProblem } from "./dom.js";

const FRAME_MILLISECONDS = 110;
/** The last frame stays for as long as this many. */
const FINAL_HOLD = 10;

export class Player {
  /** The step that is filmed, while the player is open. @type {string | null} */
  step = null;
  #card = find("player", HTMLElement);
  #play = find("play", HTMLButtonElement);
  #slider = find("frame", HTMLInputElement);
  #progress = find("filmed", HTMLProgressElement);
  #number = find("frame-number", HTMLOutputElement);
  /** @type {ImageBitmap[]} */
  #frames = [];
  #timer = 0;
  /** Tells the newest request from those that it replaced. */
  #request = {};
  /** @type {(frame: ImageBitmap | null) => void} */
  #project;

  /** @param {(frame: ImageBitmap | null) => void} project */
  constructor(project) {
    this.#project = project;
    this.#play.addEventListener("click", () => this.#run(!this.#timer));
    this.#slider.addEventListener("input", () => {
      this.#run(false);
      this.#show(this.#slider.valueAsNumber);
    });
    find("close-player", HTMLButtonElement).addEventListener("click", () => this.close());
  }

  /** @param {string} step */
  async open(step) {
    this.close();
    const request = this.#request;
    [this.step, this.#card.hidden, this.#number.value] = [step, false, `recording ${step}…`];
    const frames = await api.film(step).catch((error) => (showProblem(error), []));
    if (request !== this.#request) return frames.forEach((frame) => frame.close());
    if (frames.length === 0) return this.close();
    this.#frames = frames;
    this.showProgress(null);
    this.#slider.max = String(frames.length - 1);
    this.#show(0);
    this.#run(true);
  }

  /** @param {number | null} share Of the frames, while they are being recorded. */
  showProgress(share) {
    const isRecording = this.step !== null && this.#frames.length === 0;
    this.#slider.hidden = this.#play.hidden = isRecording;
    this.#progress.hidden = !isRecording;
    if (share === null) this.#progress.removeAttribute("value");
    else this.#progress.value = share;
  }

  close() {
    this.#run(false);
    for (const frame of this.#frames) frame.close();
    [this.step, this.#frames, this.#request, this.#card.hidden] = [null, [], {}, true];
    this.#project(null);
  }

  /** @param {boolean} playing */
  #run(playing) {
    clearInterval(this.#timer);
    let tick = this.#slider.valueAsNumber;
    const advance = () => {
      tick = (tick + 1) % (this.#frames.length + FINAL_HOLD);
      this.#show(Math.min(tick, this.#frames.length - 1));
    };
    this.#timer = playing ? setInterval(advance, FRAME_MILLISECONDS) : 0;
    this.#play.textContent = playing ? "Pause" : "Play";
  }

  /** @param {number} index */
  #show(index) {
    if (!this.#frames[index]) return;
    this.#slider.valueAsNumber = index;
    this.#number.value = `${this.step} ${index + 1} / ${this.#frames.length}`;
    this.#project(this.#frames[index]);
  }
}
