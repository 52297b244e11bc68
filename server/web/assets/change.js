// The script of a change's page.
import { act } from "./change-call.js";
import { markPassages, startThreads } from "./change-threads.js";
import { current, isRead, items, openFromAddress, setRead, shown, step, toggle } from "./change-items.js";
import { toggleChosen } from "./change-merge.js";
import { on } from "./dom.js";

startThreads();
markPassages();
openFromAddress();

on("submit", "#conflicts", (form, event) => {
  event.preventDefault();
  const choices = [...new FormData(/** @type {HTMLFormElement} */ (form))];
  /** @param {string} side */
  const kept = (side) => choices.filter(([, keep]) => keep === side).map(([conflict]) => conflict);
  act(form, "change_sync", { keepChange: kept("keepChange"), keepLive: kept("keepLive") }, "Settled.");
});

/** @type {Record<string, (item: HTMLElement | undefined) => unknown>} */
const keys = {
  j: () => step(1),
  k: () => step(-1),
  n: () => step(1, (item) => !isRead(item)),
  o: (item) => item && toggle(item),
  x: (item) => item && toggleChosen(item),
  c: (item) => {
    const buttons = [document.querySelector("#selection:not([hidden]) [data-quote]"), (item ?? document).querySelector("[data-comment]")];
    /** @type {HTMLElement | undefined} */ (buttons.find(Boolean))?.click();
  },
  r: (item) => {
    if (item) setRead([item], true);
    if (item !== shown().at(-1)) step(1);
  },
};

addEventListener("keydown", (event) => {
  const isTyping = /** @type {Element} */ (event.target).closest("input:not([type=checkbox]), textarea, select, dialog");
  const action = keys[event.key];
  if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey || items.length === 0) return;
  event.preventDefault();
  action(current());
});
