// Ties the parts of the page to the server's state.

import * as api from "./api.js";
import { rollSeed } from "./controls.js";
import { find, isTyping, leaveField, make, showProblem } from "./dom.js";
import { showDownloads } from "./downloads.js";
import { Editor } from "./editor.js";
import { Player } from "./film.js";
import { Inspector } from "./inspector.js";
import { MapView } from "./map.js";
import { MonthSlider } from "./months.js";
import { Names } from "./names.js";
import { Overlay } from "./overlay.js";
import { SolidView } from "./solid.js";
import { StepList, duration } from "./steps.js";
import { Toolbar } from "./toolbar.js";

const RETRY_MILLISECONDS = 1500;

/** @type {(id: string) => HTMLButtonElement} */
const button = (id) => find(id, HTMLButtonElement);

let state = await api.state();
/** What the user has chosen to look at. Without a layer it is the finished world. */
const view = {
  layer: "",
  isSolid: false,
  /** @type {api.Frame["compare"]} */
  compare: undefined,
  showsHexes: false,
};
/** Of the hex under the pointer. @type {api.Point[]} */
let outline = [];

const editor = new Editor(receive);
const steps = new StepList(editor, {
  showLayer: (layer) => {
    player.close();
    choose({ layer: layer === view.layer ? "" : layer });
  },
  playFilm: (step) => {
    player.open(step);
    choose({ isSolid: false, compare: undefined });
  },
});
const months = new MonthSlider(show);
const overlay = new Overlay();
overlay.artists.push(() =>
  overlay.trace([[...outline, ...outline.slice(0, 1)]], { colour: "#d81b60", width: 2 }),
);
const toolbar = new Toolbar(editor, overlay, show);
const names = new Names(editor, overlay, {
  visit: (place, metresPerPixel) => {
    player.close();
    choose({ isSolid: false, layer: "" });
    map.visit(place, metresPerPixel);
  },
  changed: show,
});
/** @type {import("./overlay.js").Host} */
const host = {
  point,
  grab: (at) => (leaveField(), toolbar.grab(at)),
  drawn: () => {
    const { canvas } = view.isSolid ? solid : map;
    const isUpToDate = parseInt(canvas.dataset.showing ?? "") === state.revision;
    if ((isUpToDate || state.failure) && !editor.isBusy) toolbar.dry();
    overlay.draw();
  },
};
const map = new MapView(host);
const solid = new SolidView(host);
const inspector = new Inspector((corners) => {
  outline = corners;
  overlay.redraw();
});
const player = new Player((frame) => {
  map.frame = frame;
  map.draw();
  if (!frame) show();
});

/** @returns {{layer: string, ground: api.Ground}} */
function shown() {
  const all = state.pipeline.steps;
  const last = all[all.length - 1];
  const wanted = toolbar.tool === "plates" ? view.layer || toolbar.plateLayer : view.layer;
  const chosen = all.find(({ name, layers }) =>
    layers.some((layer) => `${name}.${layer.name}` === wanted),
  );
  const { ground } = all.find(({ name }) => name === player.step) ?? chosen ?? last;
  if (chosen) return { layer: wanted, ground };
  const hasHeights = all.some(({ layers }) => layers.some(({ name }) => name === "elevation"));
  return { layer: hasHeights ? "elevation" : (last.layers[0] ?? all[0].layers[0])?.name, ground };
}

/**
 * @param {string} layer
 * @param {"close" | "chart" | "months"} trait That it follows the ground between the hexes, is no map, or has months.
 * @returns {boolean}
 */
function is(layer, trait) {
  const name = layer.split(".").at(-1);
  return state.pipeline.steps.some(({ layers }) =>
    layers.some((one) => one[trait] && one.name === name),
  );
}

/**
 * @param {api.Point | null} at
 * @param {boolean} before
 */
function point(at, before) {
  const { layer, ground } = shown();
  const reads = at && !player.step && toolbar.tool === "move";
  inspector.aim(reads ? { layer, before, globe: ground.globe, at } : null);
  toolbar.point(at);
}

/** @param {Partial<typeof view>} choice */
function choose(choice) {
  Object.assign(view, choice);
  inspector.aim(null);
  show();
}

/** @param {api.State} next */
function receive(next) {
  const old = state;
  // The answers to a change and to the wait for news may pass each other.
  if (next.version >= state.version) state = next;
  if (old.revision !== state.revision && player.step) player.close();
  if (nameOf(old.current) !== nameOf(state.current)) inspector.refresh();
  show();
}

/**
 * @param {api.World | null} world
 * @returns {string}
 */
function nameOf(world) {
  return world ? `${world.revision}${world.draft ? " draft" : ""}` : "";
}

/** @returns {string} */
function status() {
  const { current, revision, failure, progress } = state;
  if (failure) return current ? "failed; showing the last good world" : "failed";
  if (current?.revision === revision && !current.draft) {
    const seconds = Object.values(progress).reduce((sum, step) => sum + (step.seconds ?? 0), 0);
    return `up to date in ${duration(seconds)}`;
  }
  return current?.draft ? "draft; growing the full world…" : "growing…";
}

function showSave() {
  const { unsaved, isNew } = state.pipeline;
  // A click straight from a field must find it ready.
  const isChanging = isTyping(document.activeElement) || editor.isBusy;
  button("save").disabled = unsaved.length === 0 && !isNew && !isChanging;
}

function show() {
  const { pipeline, current, before } = state;
  const { layer, ground } = shown();
  const isChart = is(layer, "chart");
  const isSolid = view.isSolid && !isChart;
  const compare = !isSolid && before ? view.compare : undefined;
  document.title = `${pipeline.file} · hexterra`;
  find("file", HTMLHeadingElement).textContent = pipeline.file + (pipeline.isNew ? " (new)" : "");
  find("status", HTMLSpanElement).textContent = status();
  const problems = [editor.refusal || state.failure || state.notice, state.fileProblem];
  showProblem(problems.filter(Boolean).join("\n\n"));
  find("notes", HTMLUListElement).replaceChildren(
    ...state.notes.map((note) => make("li", {}, note)),
  );
  const inView = () => ({ layer: shown().layer, ...(view.isSolid ? solid : map).view });
  showDownloads(pipeline.downloads, is(layer, "close") ? inView : null);
  steps.show(state, layer);
  toolbar.show(state, isChart || player.step ? null : ground);
  const isFinished = JSON.stringify(ground) === JSON.stringify(pipeline.steps.at(-1)?.ground);
  names.show(state, isFinished && !isChart && !player.step ? ground : null);
  player.showProgress(state.filmed);

  button("undo").disabled = !pipeline.canUndo;
  button("redo").disabled = !pipeline.canRedo;
  showSave();
  /** @type {(id: string, isPressed: boolean, isEnabled?: boolean) => void} */
  const toggle = (id, isPressed, isEnabled = true) =>
    void Object.assign(button(id), { ariaPressed: String(isPressed), disabled: !isEnabled });
  toggle("show-map", !isSolid);
  toggle("show-solid", isSolid, !isChart);
  toggle("compare", compare === "scale", before !== null);
  toggle("difference", compare === "difference", before !== null);
  toggle("hexes", view.showsHexes, is(layer, "close"));
  button("show-solid").textContent = ground.globe ? "Globe" : "Terrain";
  Object.assign(button("showing"), { hidden: layer !== view.layer, textContent: `${layer} ×` });
  find("swipe", HTMLDivElement).hidden = compare !== "scale";

  [map.canvas.hidden, solid.canvas.hidden] = [isSolid, !isSolid];
  overlay.lens = isChart ? null : isSolid ? solid : map;
  const isClose = is(layer, "close") && !view.showsHexes && compare !== "difference";
  const subject = {
    ground,
    layer: months.apply(layer, is(layer, "months") && compare !== "difference"),
    current: nameOf(current),
    isClose,
  };
  if (isSolid) solid.show({ ...subject, isDraft: current?.draft ?? false });
  else {
    const other = compare && nameOf(before);
    map.show({
      ...subject,
      isChart,
      // With a tool in hand, a stroke is about to need the cores.
      isIdle: current?.revision === state.revision && toolbar.tool === "move" && !player.step,
      compare,
      other,
      before: compare === "scale" ? nameOf(before) : null,
    });
  }
  host.drawn();
}

/** @param {api.Frame["compare"]} compare */
function toggleComparison(compare) {
  player.close();
  choose({
    compare: view.isSolid || view.compare !== compare ? compare : undefined,
    isSolid: false,
  });
}

/** @type {Record<string, () => void>} */
const clicks = {
  undo: () => editor.travel("undo"),
  redo: () => editor.travel("redo"),
  save: () => {
    leaveField();
    editor.save();
  },
  roll: () => rollSeed(editor),
  "show-map": () => choose({ isSolid: false }),
  "show-solid": () => (player.close(), choose({ isSolid: true })),
  compare: () => toggleComparison("scale"),
  difference: () => toggleComparison("difference"),
  hexes: () => choose({ showsHexes: !view.showsHexes }),
  fit: () => (view.isSolid ? solid : map).fit(),
  showing: () => choose({ layer: "" }),
};
for (const [id, click] of Object.entries(clicks)) button(id).addEventListener("click", click);
addEventListener("typed", showSave);

const divide = find("divide", HTMLInputElement);
divide.addEventListener("input", () => {
  map.divide = divide.valueAsNumber;
  divide.parentElement?.style.setProperty("--divide", divide.value);
  map.draw();
});

addEventListener("keydown", (event) => {
  const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
  if (!["s", "z", "y"].includes(key)) return;
  event.preventDefault();
  clicks[key === "s" ? "save" : key === "z" && !event.shiftKey ? "undo" : "redo"]();
});

/** Waits on the server for each new state. If it has been restarted, the page starts afresh. */
async function follow() {
  try {
    for (;;) receive(await api.state(state.version));
  } catch (error) {
    showProblem(error);
    setInterval(
      () =>
        api.state().then(
          () => location.reload(),
          () => {},
        ),
      RETRY_MILLISECONDS,
    );
  }
}

show();
follow();
