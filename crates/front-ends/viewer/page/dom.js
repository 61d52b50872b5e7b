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
