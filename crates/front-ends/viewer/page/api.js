// The server's routes, and the shapes of their answers.

/** @typedef {[number, number]} Point */
/** @typedef {[west: number, south: number, east: number, north: number]} Bounds */
/** @typedef {{bounds: Bounds, globe: boolean, wraps: boolean, hex: number, metres: number}} Ground `metres` are those in a unit of its northings. */
/** @typedef {{unit: string, whole: boolean, amount: number, usual: number | null, range: Point}} Scale */
/** @typedef {string | string[] | string[][]} Written A value as the pipeline has it. */
/** @typedef {{values: Record<string, Written>, amounts: Record<string, number>}} Item Lengths are in metres. */
/** @typedef {{name: string, stage: string}} Slot */
/**
 * @typedef {object} Control
 * @property {string} key
 * @property {string} name
 * @property {"seed" | "amount" | "flag" | "choice" | "text"} kind
 * @property {string | null} value As the pipeline has it, if it does.
 * @property {string | null} fallback
 * @property {string} help
 * @property {string} accepts
 * @property {string[]} [choices]
 * @property {string | null} [chosen]
 * @property {Scale | null} [scale]
 * @property {Item[]} [items] Of a list.
 */
/**
 * @typedef {object} Step
 * @property {string} name
 * @property {string} stage
 * @property {string} about
 * @property {boolean} iterates
 * @property {{name: string, about: string, close: boolean, chart: boolean, months: boolean}[]} layers
 * @property {Control[]} controls
 * @property {Ground} ground
 */
/**
 * @typedef {object} Pipeline
 * @property {string} file
 * @property {boolean} isNew
 * @property {string[]} unsaved
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {string | null} drawnOn The step that makes the heights on which strokes lie.
 * @property {{name: string, about: string, needs: string[]}[]} stages
 * @property {number} cells
 * @property {Control[]} controls
 * @property {Step[]} steps
 * @property {string[]} downloads
 */
/** @typedef {{state: "running" | "cached" | "ran" | "failed", done?: number, seconds?: number, reason?: string}} Progress */
/** @typedef {{revision: number, draft: boolean}} World */
/**
 * @typedef {object} State
 * @property {number} version
 * @property {number} revision
 * @property {Pipeline} pipeline
 * @property {Record<string, Progress>} progress
 * @property {string | null} failure
 * @property {string | null} fileProblem
 * @property {string | null} notice Of an unsaved change that the file no longer allows.
 * @property {number | null} filmed The share of a time-lapse that is recorded.
 * @property {string[]} notes
 * @property {World | null} current
 * @property {World | null} before
 */
/** @typedef {{values?: Record<string, string | null>, steps?: Slot[]}} Change */
/** @typedef {{placed: Bounds, plates: {centre: Point, velocity: Point}[]}} Marks `placed` are the map's edges as strokes give them. Velocities are in cm a year, east and north. */
/** @typedef {{name: string, kind: string, at: Point, size: number}} Name `size` is the metres over which it matters. */
/** @typedef {{names: Name[], roads: {kind: string, line: Point[]}[]}} Names */
/** @typedef {{x: number, y: number, radius: number, finest: number}} Sight Its lengths are in metres. */
/** @typedef {{refusal: string | null, state: State}} Verdict */
/** @typedef {{title: string, bar: {colours: string[], labels: string[]} | null, swatches: {name: string, colour: string, words: string | null}[]}} Legend */
/** @typedef {{temperature: number[], precipitation: number[]}} Months */
/** @typedef {{id: number, centre: Point, outline: Point[], months: Months | null, values: {name: string, unit: string, value: number | string | null, words: string | null}[]}} Hex */
/** @typedef {{layer: string, before?: boolean, compare?: "scale" | "difference", width: number, height: number, bounds?: Bounds, detail?: boolean, at?: Point}} Frame With `at`, the bounds are in metres from there. */

/**
 * @param {string} route
 * @param {object} query Its `layer` may be `NAME@MONTH`.
 * @returns {string}
 */
export function address(route, query) {
  const [layer, month] = "layer" in query ? String(query.layer).split("@") : [];
  const pairs = Object.entries({ ...query, layer, month }).filter(
    ([, value]) => value !== undefined,
  );
  return `api/v1/${route}?${new URLSearchParams(pairs.map(([name, value]) => [name, String(value)]))}`;
}

/**
 * @param {string} url
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
async function ask(url, body, signal) {
  const posted = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(url, body ? posted : { signal }).catch(() => {
    signal?.throwIfAborted();
    throw new Error("The server does not answer. Is hexterra serve still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {string} route
 * @param {object} query
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response | null>} Nothing while no world has the layer.
 */
async function look(route, query, signal) {
  const response = await ask(address(route, query), undefined, signal);
  return response.status === 204 ? null : response;
}

/**
 * @param {number} [after] Waits for a later version than this.
 * @returns {Promise<State>}
 */
export const state = async (after) => (await ask(address("state", { after }))).json();

/**
 * @param {Change} change
 * @param {boolean} continues
 * @returns {Promise<Verdict>}
 */
export const change = async (change, continues) =>
  (await ask("api/v1/change", { ...change, continues })).json();

/**
 * @param {"undo" | "redo"} way
 * @returns {Promise<Verdict>}
 */
export const travel = async (way) => (await ask(`api/v1/${way}`, {})).json();

/** @returns {Promise<Marks | null>} */
export const marks = async () => (await look("marks", {}))?.json() ?? null;

/**
 * @param {Sight} [sight] With none, it is all that the hexes have.
 * @returns {Promise<Names | null>}
 */
export const names = async (sight) => (await look("names", sight ?? {}))?.json() ?? null;

/** @returns {Promise<Verdict>} */
export const save = async () => (await ask("api/v1/save", {})).json();

/**
 * @param {Frame} frame
 * @param {AbortSignal} [signal]
 * @returns {Promise<{image: ImageBitmap, legend: Legend} | null>} The caller closes the image.
 */
export async function picture(frame, signal) {
  const response = await look("picture", frame, signal);
  return (
    response && {
      legend: JSON.parse(response.headers.get("x-legend") ?? ""),
      image: await createImageBitmap(await response.blob()),
    }
  );
}

/**
 * @param {Frame} frame
 * @param {AbortSignal} [signal]
 * @returns {Promise<Float32Array | null>}
 */
export async function heights(frame, signal) {
  const response = await look("heights", frame, signal);
  return response && new Float32Array(await response.arrayBuffer());
}

/**
 * @param {{layer: string, before: boolean, x: number, y: number}} place
 * @returns {Promise<Hex | null>}
 */
export const hex = async (place) => (await look("hex", place))?.json() ?? null;

/**
 * @param {string} name Of a step.
 * @returns {Promise<ImageBitmap[]>} The caller closes them.
 */
export async function film(name) {
  const bytes = await (await ask(address("film", { name }))).arrayBuffer();
  const frames = [];
  for (let at = 0; at < bytes.byteLength;) {
    const end = at + 4 + new DataView(bytes).getUint32(at, true);
    frames.push(createImageBitmap(new Blob([bytes.slice(at + 4, end)])));
    at = end;
  }
  return Promise.all(frames);
}
