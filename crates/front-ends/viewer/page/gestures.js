// Dragging, pinching, the wheel and the keys, as the map and the 3D view both take them.

const ZOOM_PER_WHEEL_PIXEL = 0.002;
const WHEEL_LINE = 30;
const KEY_PIXELS = 60;
const KEY_ZOOM = 1.4;
/** A step of the wheel is spread over frames: this many milliseconds leave a third of it. */
const EASING = 70;

/**
 * Places are in CSS pixels from the element's top left corner.
 * @typedef {object} Handlers
 * @property {(dx: number, dy: number) => void} drag
 * @property {(factor: number, x: number, y: number, goesOn?: boolean) => void} zoom With `goesOn`, it is a further frame of the last.
 * @property {(at: [number, number] | null) => void} point
 * @property {(at: [number, number]) => Grip | null} grab Whether a press takes hold of something other than the map.
 */
/**
 * A press that draws, or that moves something.
 * @typedef {object} Grip
 * @property {(at: [number, number]) => void} move
 * @property {() => void} release
 * @property {() => void} cancel
 */

/**
 * @param {Handlers["zoom"]} zoom
 * @returns {Handlers["zoom"]} The same, done smoothly.
 */
function eased(zoom) {
  if (matchMedia("(prefers-reduced-motion)").matches) return zoom;
  /** The logarithm of the factor that is still to come. */
  let left = 0;
  /** @type {[number, number]} */
  let place = [0, 0];
  let then = 0;
  let goesOn = false;
  const step = () => {
    const now = performance.now();
    const part = Math.abs(left) < 0.005 ? left : left * (1 - Math.exp((then - now) / EASING));
    then = now;
    left -= part;
    zoom(Math.exp(part), ...place, goesOn);
    goesOn = true;
    if (left) requestAnimationFrame(step);
  };
  return (factor, x, y) => {
    goesOn &&= left !== 0 && x === place[0] && y === place[1];
    if (!left) {
      then = performance.now();
      requestAnimationFrame(step);
    }
    left += Math.log(factor);
    place = [x, y];
  };
}

/**
 * @param {HTMLElement} element
 * @param {Handlers} handlers
 */
export function listen(element, { drag, zoom, point, grab }) {
  const glide = eased(zoom);
  /** @type {Map<number, [number, number]>} */
  const pressed = new Map();
  /** @type {Grip | null} */
  let grip = null;
  /** @param {"release" | "cancel"} how */
  const letGo = (how) => {
    grip?.[how]();
    grip = null;
  };
  element.addEventListener("pointerup", () => letGo("release"));
  element.addEventListener("pointercancel", () => letGo("cancel"));
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  element.addEventListener("pointerdown", (event) => {
    // A second finger means a pinch, and any other button moves the map.
    letGo("cancel");
    const grabs = pressed.size === 0 && event.button === 0 && !event.shiftKey;
    if (grabs) grip = grab([event.offsetX, event.offsetY]);
    element.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, [event.offsetX, event.offsetY]);
    point([event.offsetX, event.offsetY]);
  });
  element.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    const last = pressed.get(pointerId);
    if (!last) return point([x, y]);
    pressed.set(pointerId, [x, y]);
    if (grip) return grip.move([x, y]);
    drag((x - last[0]) / pressed.size, (y - last[1]) / pressed.size);
    const other = [...pressed].find(([id]) => id !== pointerId)?.[1];
    if (other) {
      const was = Math.hypot(last[0] - other[0], last[1] - other[1]);
      zoom(
        Math.hypot(x - other[0], y - other[1]) / (was || 1),
        (x + other[0]) / 2,
        (y + other[1]) / 2,
      );
    }
  });
  element.addEventListener("lostpointercapture", (event) => pressed.delete(event.pointerId));
  // A finger leaves as soon as it is lifted, and its hex should stay to be read.
  element.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && point(null));
  element.addEventListener("dblclick", (event) => {
    if (!element.closest("[data-tool]")) glide(2, event.offsetX, event.offsetY);
  });
  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels =
        event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE);
      glide(Math.exp(-pixels * ZOOM_PER_WHEEL_PIXEL), event.offsetX, event.offsetY);
    },
    { passive: false },
  );
  element.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && grip) {
      event.stopPropagation();
      letGo("cancel");
    }
    const [x, y] = [element.clientWidth / 2, element.clientHeight / 2];
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowLeft: () => drag(KEY_PIXELS, 0),
      ArrowRight: () => drag(-KEY_PIXELS, 0),
      ArrowUp: () => drag(0, KEY_PIXELS),
      ArrowDown: () => drag(0, -KEY_PIXELS),
      "+": () => zoom(KEY_ZOOM, x, y),
      "=": () => zoom(KEY_ZOOM, x, y),
      "-": () => zoom(1 / KEY_ZOOM, x, y),
    };
    if (event.ctrlKey || event.metaKey || !Object.hasOwn(actions, event.key)) return;
    actions[event.key]();
    point([x, y]);
  });
}
