// A world's names: fetches those that suit the view, and lets the user find and change them.

import * as api from "./api.js";
import { clamp, find, latestOnly } from "./dom.js";
import { Labels, keyOf } from "./labels.js";
import { List } from "./lists.js";
import { offerSearch } from "./search.js";

/** @import { Editor } from "./editor.js" */
/** @import { Overlay, Pen } from "./overlay.js" */

/** In pixels: the countryside is asked for once a hex is this large, with the kinds that stand that far apart. */
const CLOSE_HEX = 16;
const CLOSEST = 55;
/** Once the view has been still for this many milliseconds. */
const STILL = 200;
/** A press that moves fewer pixels than this is a click. */
const CLICK = 4;
/** A name that was searched for is shown this many pixels in size. */
const VISITED = 450;
/** @type {Record<string, Pen>} */
const ROADS = {
  highway: { colour: "#b5482c", width: 2 },
  road: { colour: "#b5482c", width: 1.2 },
  track: { colour: "#8a5a3c", width: 0.8, opacity: 0.8 },
};

/** @type {(names: api.Name[]) => api.Name[]} */
const greatestFirst = (names) => names.sort((a, b) => b.size - a.size);

export class Names {
  /** Whether the user wants them on the map. */
  #areWanted = true;
  /** The full world that is shown, if it has names. */
  #world = "";
  #hasNames = false;
  /** @type {api.Ground | null} */
  #ground = null;
  /** Those of the hexes, with the world that they are of. @type {{world: string, names: api.Name[]}} */
  #far = { world: "", names: [] };
  /** The same with the countryside that was last in view. @type {api.Names & {asked: string}} */
  #near = { asked: "", names: [], roads: [] };
  /** @type {api.Name | null} */
  #found = null;
  #labels = new Labels();
  #timer = 0;
  #renames;
  #overlay;

  /**
   * @param {Editor} editor
   * @param {Overlay} overlay
   * @param {{visit: (place: api.Point, metresPerPixel: number) => void, changed: () => void}} page
   */
  constructor(editor, overlay, page) {
    this.#renames = new List(editor);
    this.#overlay = overlay;
    overlay.artists.push(() => this.#draw());
    find("names", HTMLButtonElement).addEventListener("click", () => {
      // The server adds the steps that this needs.
      if (!this.#hasNames) this.#renames.replace([]);
      this.#areWanted = !this.#hasNames || !this.#areWanted;
      page.changed();
    });
    offerSearch(() => this.#near.names, {
      visit: (name) => {
        [this.#found, this.#areWanted] = [name, true];
        if (name) page.visit(name.at, name.size / VISITED);
        page.changed();
      },
      rename: (name) => this.#offerRename(name),
    });
    for (const id of ["map", "solid"]) this.#watch(find(id, HTMLCanvasElement));
  }

  /**
   * @param {api.State} state
   * @param {api.Ground | null} ground That of the finished world, if the view is of that.
   */
  show(state, ground) {
    const { pipeline, current } = state;
    const layers = pipeline.steps.flatMap((step) => step.layers.map(({ name }) => name));
    const step = pipeline.steps.findLast(({ stage }) => stage === "names");
    this.#renames.follow(state, `${step?.name ?? "names"}.renames`);
    [this.#hasNames, this.#ground] = [layers.includes("places"), ground];
    // A draft's names are not the full world's.
    this.#world = this.#hasNames && current && !current.draft ? String(current.revision) : "";
    Object.assign(find("names", HTMLButtonElement), {
      ariaPressed: String(this.#hasNames && this.#areWanted),
      title: this.#hasNames ? "Show names; click one to change it" : "Settle and name this world",
      disabled: !layers.includes("elevation"),
    });
    find("finder", HTMLDivElement).hidden = !this.#hasNames;
    const isShown = this.#world && ground && this.#areWanted;
    find("labels", HTMLDivElement).hidden = !isShown;
    if (this.#world && this.#far.world !== this.#world) this.#fetch();
  }

  #draw() {
    if (find("labels", HTMLDivElement).hidden) return;
    this.#labels.show(this.#overlay.lens, this.#near.names, this.#foundNow);
    if (this.#sight)
      for (const [kind, pen] of Object.entries(ROADS)) {
        const roads = this.#near.roads.filter((road) => road.kind === kind);
        this.#overlay.trace(
          roads.map(({ line }) => line),
          pen,
        );
      }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#fetch, STILL);
  }

  /** @returns {api.Name | null} As it is placed at this scale. */
  get #foundNow() {
    const key = this.#found && keyOf(this.#found);
    return (key && this.#near.names.find((name) => keyOf(name) === key)) || null;
  }

  /** @returns {api.Sight | null} What is in view, if that is close. */
  get #sight() {
    const [{ lens }, ground] = [this.#overlay, this.#ground];
    if (!lens || !ground || ground.hex * ground.metres < CLOSE_HEX * lens.metresPerPixel)
      return null;
    const { clientWidth, clientHeight } = find("labels", HTMLDivElement);
    const middle = lens.toPlace([clientWidth / 2, clientHeight / 2]);
    const radius = (Math.hypot(clientWidth, clientHeight) / 2) * lens.metresPerPixel;
    return middle && { x: middle[0], y: middle[1], radius, finest: CLOSEST * lens.metresPerPixel };
  }

  #fetch = latestOnly(async () => {
    const labels = find("labels", HTMLDivElement);
    labels.setAttribute("aria-busy", "true");
    await this.#catchUp().finally(() => labels.removeAttribute("aria-busy"));
  });

  /** The names on show stay until those of the newest world and sight are all there. */
  async #catchUp() {
    const world = this.#world;
    if (!world) return;
    if (this.#far.world !== world)
      this.#far = { world, names: greatestFirst((await api.names())?.names ?? []) };
    const sight = this.#sight;
    const asked = JSON.stringify([world, sight]);
    if (asked === this.#near.asked) return;
    const { names, roads } = (sight && (await api.names(sight))) ?? { names: [], roads: [] };
    // The countryside has the hexes' own too, where the fine ground puts them.
    const moved = new Set(names.map(keyOf));
    const others = this.#far.names.filter((name) => !moved.has(keyOf(name)));
    this.#near = { asked, names: greatestFirst([...names, ...others]), roads };
    this.#overlay.redraw();
  }

  /** @param {HTMLCanvasElement} canvas */
  #watch(canvas) {
    /** @type {api.Point} */
    let pressed = [0, 0];
    /** @type {(event: MouseEvent) => api.Name | undefined} */
    const under = ({ offsetX, offsetY }) => {
      const isFree = !canvas.closest("[data-tool]") && !find("labels", HTMLDivElement).hidden;
      return this.#labels.point(isFree ? [offsetX, offsetY] : null);
    };
    canvas.addEventListener("pointermove", under);
    canvas.addEventListener("pointerdown", (event) => (pressed = [event.offsetX, event.offsetY]));
    canvas.addEventListener("click", (event) => {
      const name = under(event);
      const moved = Math.hypot(event.offsetX - pressed[0], event.offsetY - pressed[1]);
      if (name && moved < CLICK) this.#offerRename(name);
    });
  }

  /** @param {api.Name} name */
  #offerRename(name) {
    const field = find("new-name", HTMLInputElement);
    const [x, y] = this.#overlay.lens?.toScreen(name.at) ?? [0, 0];
    Object.assign(field, {
      hidden: false,
      value: name.name,
      ariaLabel: `New name for ${name.name}`,
    });
    const room = (field.parentElement?.clientWidth ?? 0) - field.offsetWidth;
    Object.assign(field.style, {
      left: `${clamp(x - 20, 0, room)}px`,
      top: `${Math.max(y - 14, 0)}px`,
    });
    field.focus();
    field.select();
    field.onblur = () => {
      field.hidden = true;
      this.#rename(name, field.value.trim());
    };
    field.onkeydown = ({ key }) => {
      if (key === "Escape") field.value = "";
      if (key === "Escape" || key === "Enter") field.blur();
    };
  }

  /**
   * @param {api.Name} old
   * @param {string} to
   */
  #rename(old, to) {
    const { name, kind } = old;
    if (!to || to === name) return;
    const items = [...this.#renames.items];
    const earlier = items.findLastIndex(({ values }) => values.to === name && values.kind === kind);
    const from = items[earlier]?.values.from ?? name;
    items[earlier < 0 ? items.length : earlier] = { values: { from, to, kind }, amounts: {} };
    // So it shows, though a longer name may have no room.
    this.#found = { ...old, name: to };
    this.#renames.replace(items);
  }
}
