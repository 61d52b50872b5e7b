// Builds and finds elements. Text only ever goes in as text nodes, so nothing is read as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @template {HTMLElement} Element
 * @param {string} id
 * @param {new () => Element} type
 * @returns {Element}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
  return element;
}

/**
 * Shows `message` over the map, or with none hides the last.
 * @param {unknown} message
 */
export function showProblem(message) {
  if (message instanceof DOMException && message.name === "AbortError") return;
  const problem = find("problem", HTMLPreElement);
  problem.textContent = message instanceof Error ? message.message : String(message ?? "");
  problem.hidden = !message;
}

/**
 * Makes `work` run once at a time. Calls that come meanwhile make it run once more, not once each.
 * @param {() => Promise<void>} work
 * @returns {() => void}
 */
export function latestOnly(work) {
  let busy = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    while (wanted) {
      wanted = false;
      await work().catch(showProblem);
    }
    busy = false;
  };
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 * @returns {number}
 */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * @param {EventTarget | null} field
 * @returns {boolean} Whether it holds text that has not been sent.
 */
export const isTyping = (field) => field instanceof HTMLElement && "typing" in field.dataset;

/** Sends what is still being typed, so that it counts for what the user does next. */
export function leaveField() {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
}

/**
 * Enter or leaving sends what was typed. Escape takes it back, and so does Ctrl+Z.
 * @param {HTMLElement} field
 * @param {{commit: () => void, restore: () => void}} actions
 */
export function watchField(field, { commit, restore }) {
  const isText = field instanceof HTMLInputElement && field.type === "text";
  /** @type {(action: () => void) => void} */
  const end = (action) => {
    delete field.dataset.typing;
    action();
    field.dispatchEvent(new Event("typed", { bubbles: true }));
  };
  field.addEventListener("input", () => {
    if (isText) field.dataset.typing = "";
    field.dispatchEvent(new Event("typed", { bubbles: true }));
  });
  field.addEventListener("change", () => (!isText || isTyping(field)) && end(commit));
  field.addEventListener("blur", () => isTyping(field) && end(commit));
  field.addEventListener("keydown", (event) => {
    const undoes = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
    const isPending = isTyping(field) || field.ariaInvalid === "true";
    if (event.key === "Enter" && isTyping(field)) end(commit);
    if (!isPending || !(undoes || event.key === "Escape")) return;
    event.preventDefault();
    event.stopPropagation();
    end(restore);
  });
}
