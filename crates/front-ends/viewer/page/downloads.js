// The menu of files.

import * as api from "./api.js";
import { find, make } from "./dom.js";

/** What can be downloaded of the view. */
const VIEW_FILES = ["view.png", "view.tif", "view-heightmap.png", "view.glb"];

/**
 * @param {string[]} files Of the whole world.
 * @param {(() => api.Frame) | null} inView If there are files of that too.
 */
export function showDownloads(files, inView) {
  const menu = find("downloads", HTMLElement);
  const views = inView ? VIEW_FILES : [];
  if (menu.textContent === [...files, ...views].join("")) return;
  /** @type {(name: string) => HTMLAnchorElement} */
  const link = (name) => {
    const onclick = () => {
      if (inView && views.includes(name)) anchor.href = api.address("view", { name, ...inView() });
      menu.hidePopover();
    };
    const href = api.address("download", { name });
    const anchor = make("a", { href, download: name.split(/[/\\]/).at(-1), onclick }, name);
    return anchor;
  };
  menu.replaceChildren(...[...files, ...views].map(link));
}
