// Ties the parts of the page to the server's state.

import * as api from "./api.js";
import { find, make, showProblem } from "./dom.js";
import { Editor } from "./editor.js";
import { Player } from "./film.js";
import { Inspector } from "./inspector.js";
import { MapView } from "./map.js";
import { SolidView } from "./solid.js";
import { StepList, duration } from "./steps.js";

const RETRY_MILLISECONDS = 1500;
/** What can be downloaded of the view. */
const VIEW_FILES = ["view.png", "view.tif", "view-heightmap.png", "view.glb"];

/** @type {(id: string) => HTMLButtonElement} */
const button = (id) => find(id, HTMLButtonElement);

let state = await api.state();
/** What the user has chosen to look at. Without a layer it is the finished world. */
const view = { layer: "", isSolid: false, compares: false, showsHexes: false };
let saveRefusal = "";

const editor = new Editor(() => state, receive);
const steps = new StepList(editor, {
  showLayer: (layer) => {
    player.close();
    choose({ layer: layer === view.layer ? "" : layer });
  },
  playFilm: (step) => {
    player.open(step);
    choose({ isSolid: false, compares: false });
  },
});
const map = new MapView(inspect);
const solid = new SolidView((at) => inspect(at, false));
const inspector = new Inspector((outline) => {
  map.outline = outline;
  map.draw();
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
  const chosen = all.find(({ name, layers }) =>
    layers.some((layer) => `${name}.${layer.name}` === view.layer),
  );
  const { ground } = all.find(({ name }) => name === player.step) ?? chosen ?? last;
  if (chosen) return { layer: view.layer, ground };
  const hasHeights = all.some(({ layers }) => layers.some(({ name }) => name === "elevation"));
  return { layer: hasHeights ? "elevation" : (last.layers[0] ?? all[0].layers[0])?.name, ground };
}

/**
 * @param {string} layer
 * @returns {boolean} Whether it follows the ground between the hexes.
 */
function hasCloseup(layer) {
  const name = layer.split(".").at(-1);
  return state.pipeline.steps.some(({ layers }) =>
    layers.some((one) => one.close && one.name === name),
  );
}

/**
 * @param {api.Point | null} at
 * @param {boolean} before
 */
function inspect(at, before) {
  const { layer, ground } = shown();
  inspector.aim(at && !player.step ? { layer, before, globe: ground.globe, at } : null);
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

function show() {
  const { pipeline, current, before } = state;
  const { layer, ground } = shown();
  const compares = view.compares && !view.isSolid && before !== null;
  document.title = `${pipeline.file} · hexterra`;
  find("file", HTMLHeadingElement).textContent = pipeline.file + (pipeline.isNew ? " (new)" : "");
  find("status", HTMLSpanElement).textContent = status();
  showProblem(saveRefusal || state.failure || state.fileProblem);
  find("notes", HTMLUListElement).replaceChildren(
    ...state.notes.map((note) => make("li", {}, note)),
  );
  showDownloads(pipeline.downloads, hasCloseup(layer) ? VIEW_FILES : []);
  steps.show(state, layer);

  button("undo").disabled = !editor.canUndo;
  button("redo").disabled = !editor.canRedo;
  button("save").disabled = pipeline.unsaved.length === 0 && !pipeline.isNew;
  button("show-map").ariaPressed = String(!view.isSolid);
  Object.assign(button("show-solid"), {
    ariaPressed: String(view.isSolid),
    textContent: ground.globe ? "Globe" : "Terrain",
  });
  Object.assign(button("compare"), { ariaPressed: String(compares), disabled: !before });
  Object.assign(button("hexes"), {
    ariaPressed: String(view.showsHexes),
    disabled: !hasCloseup(layer),
  });
  Object.assign(button("showing"), { hidden: layer !== view.layer, textContent: `${layer} ×` });
  find("swipe", HTMLDivElement).hidden = !compares;

  [map.canvas.hidden, solid.canvas.hidden] = [view.isSolid, !view.isSolid];
  const subject = {
    ground,
    layer,
    current: nameOf(current),
    isClose: hasCloseup(layer) && !view.showsHexes,
  };
  if (view.isSolid) solid.show({ ...subject, isDraft: current?.draft ?? false });
  else map.show({ ...subject, before: compares ? nameOf(before) : null });
}

/**
 * @param {string[]} files Of the whole world.
 * @param {string[]} views Of what is in view.
 */
function showDownloads(files, views) {
  const menu = find("downloads", HTMLElement);
  if (menu.textContent === [...files, ...views].join("")) return;
  /** @type {(name: string) => HTMLAnchorElement} */
  const link = (name) => {
    const onclick = () => {
      const frame = { name, layer: shown().layer, ...(view.isSolid ? solid : map).view };
      if (views.includes(name)) anchor.href = api.address("view", frame);
      menu.hidePopover();
    };
    const href = api.address("download", { name });
    const anchor = make("a", { href, download: name.split(/[/\\]/).at(-1), onclick }, name);
    return anchor;
  };
  menu.replaceChildren(...[...files, ...views].map(link));
}

async function save() {
  // A value that is still being typed counts, and must arrive first.
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  while (editor.isBusy) await new Promise(requestAnimationFrame);
  const verdict = await api.save();
  saveRefusal = verdict.refusal ?? "";
  receive(verdict.state);
  saveRefusal = "";
}

/** @type {Record<string, () => void>} */
const clicks = {
  undo: () => editor.undo(),
  redo: () => editor.redo(),
  save: () => save().catch(showProblem),
  "show-map": () => choose({ isSolid: false }),
  "show-solid": () => (player.close(), choose({ isSolid: true })),
  compare: () => (
    player.close(),
    choose({ compares: view.isSolid || !view.compares, isSolid: false })
  ),
  hexes: () => choose({ showsHexes: !view.showsHexes }),
  fit: () => (view.isSolid ? solid : map).fit(),
  showing: () => choose({ layer: "" }),
};
for (const [id, click] of Object.entries(clicks)) button(id).addEventListener("click", click);

const divide = find("divide", HTMLInputElement);
divide.addEventListener("input", () => {
  map.divide = divide.valueAsNumber;
  divide.parentElement?.style.setProperty("--divide", divide.value);
  map.draw();
});

addEventListener("keydown", (event) => {
  const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
  const inText = event.target instanceof HTMLInputElement && event.target.type === "text";
  const travels = !inText && ["z", "y"].includes(key);
  if (key !== "s" && !travels) return;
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
