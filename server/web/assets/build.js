// Choosing the page to see before and after, and showing a build once it has ended.
import { fetchPage } from "./api.js";
import { on } from "./dom.js";

const pause = 1500;

/**
 * @param {string} selector
 * @param {string} attribute
 * @param {string} address It is "" where there is no such page.
 */
function point(selector, attribute, address = "") {
  const element = /** @type {HTMLElement} */ (document.querySelector(`#build ${selector}`));
  // A new frame, since a new address in the old one would be a step of the browser's history.
  const fresh = /** @type {HTMLElement} */ (element.cloneNode(true));
  fresh.hidden = address === "";
  if (address) fresh.setAttribute(attribute, address);
  else fresh.removeAttribute(attribute);
  element.replaceWith(fresh);
}

on("click", ".built-pages button", (/** @type {HTMLElement} */ chosen) => {
  for (const button of document.querySelectorAll(".built-pages button")) button.ariaPressed = String(button === chosen);
  point("[data-side=before] iframe", "src", chosen.dataset.before);
  point("[data-side=after] iframe", "src", chosen.dataset.after);
  point("[data-side=after] a", "href", chosen.dataset.whole);
});

let isTouched = false;
for (const type of ["pointerdown", "keydown", "wheel"]) addEventListener(type, () => (isTouched = true), { once: true, passive: true });

// follow loads the page again when the build has ended. Once the person is at work on it, only the build's part is replaced.
async function follow() {
  const shown = document.getElementById("build");
  if (shown?.dataset.state !== "running") return;
  const page = document.hidden ? undefined : await fetchPage(`${location.pathname}?build`).catch(() => /** @type {Document | undefined} */ (undefined));
  const now = page?.getElementById("build");
  if (!now || now.dataset.state === "running") setTimeout(follow, pause);
  else if (isTouched) shown.replaceWith(now);
  else location.reload();
}

setTimeout(follow, pause);
