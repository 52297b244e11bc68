// The list of a change's items: opening them, filtering them, and keeping one's place.
import { call, fetchPage } from "./api.js";
import { attempt, change, head } from "./change-call.js";
import { on, showTimes, toast } from "./dom.js";
import { startForms } from "./forms.js";

/** How many of the items after an opened one are fetched with it, so that stepping does not wait. */
const AHEAD = 9;

export const items = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#items > .item"))];
export const shown = () => items.filter((item) => !item.hidden);
export const current = () => items.find((item) => item.classList.contains("current"));

/** @param {Element} inside */
export const itemOf = (inside) => /** @type {HTMLElement} */ (inside.closest(".item"));

/** @param {HTMLElement} item */
export const isRead = (item) => item.querySelector("[data-read]")?.ariaPressed === "true";

/** @param {HTMLElement} item */
const bodyOf = (item) => /** @type {HTMLElement | null} */ (item.querySelector(":scope > .body"));

/** @param {HTMLElement} item */
const toggleOf = (item) => /** @type {HTMLElement} */ (item.querySelector("[data-toggle]"));

/** @param {HTMLElement} item */
async function fetchBodies(item) {
  const list = shown();
  const wanted = list.slice(list.indexOf(item), list.indexOf(item) + 1 + AHEAD).filter((other) => !bodyOf(other));
  const query = new URLSearchParams([["head", head], ...wanted.map((other) => ["item", other.dataset.key ?? ""])]);
  const page = await fetchPage(`${location.pathname}?${query}`).catch(() => /** @type {Document | undefined} */ (undefined));
  for (const other of wanted) {
    const body = /** @type {HTMLElement | null | undefined} */ (page?.getElementById(other.id)?.querySelector(":scope > .body"));
    if (!body || bodyOf(other)) continue;
    body.hidden = true;
    showTimes(body);
    other.append(body);
    startForms(body);
  }
}

/**
 * @param {HTMLElement} item
 * @param {boolean} open
 */
export async function toggle(item, open = toggleOf(item).ariaExpanded !== "true") {
  if (open && !bodyOf(item)) await fetchBodies(item);
  const body = bodyOf(item);
  if (open && !body) return toast("This item cannot be shown. The change may have moved on: load the page again.", true);
  toggleOf(item).ariaExpanded = String(open);
  if (body) body.hidden = !open;
}

/** @param {HTMLElement} item */
export function setCurrent(item) {
  current()?.classList.remove("current");
  item.classList.add("current");
  sessionStorage.setItem(`place in ${change}`, item.dataset.key ?? "");
}

/** @param {HTMLElement} item */
async function goTo(item) {
  if (item.hidden) filter("", "");
  setCurrent(item);
  await toggle(item, true);
  if (item !== current()) return;
  toggleOf(item).focus({ preventScroll: true });
  item.scrollIntoView({ block: "start" });
}

/**
 * step goes to the nearest shown item in a direction that is wanted.
 * @param {1 | -1} direction
 * @param {(item: HTMLElement) => boolean} isWanted
 */
export function step(direction, isWanted = () => true) {
  const inOrder = direction > 0 ? items : [...items].reverse();
  const from = current();
  const next = inOrder.slice(from ? inOrder.indexOf(from) + 1 : 0).find((item) => !item.hidden && isWanted(item));
  if (next) goTo(next);
  else toast(direction > 0 ? "There are no more." : "This is the first.");
}

/** openFromAddress goes to the item that the address names or, after a reload, back to the one that was being read. */
export function openFromAddress() {
  const isReload = /** @type {PerformanceNavigationTiming} */ (performance.getEntriesByType("navigation")[0])?.type === "reload";
  const place = isReload && sessionStorage.getItem(`place in ${change}`);
  const item = items.find((item) => item.dataset.key === place) ?? items.find((item) => `#${item.id}` === location.hash);
  if (item) goTo(item);
  else sessionStorage.removeItem(`place in ${change}`);
  showProgress();
}

function showProgress() {
  const progress = document.getElementById("progress");
  if (!progress || items.length === 0) return;
  const fresh = items.filter(filters.new).length;
  progress.textContent = `${items.filter(isRead).length} of ${items.length} read${fresh ? ` · ${fresh} new since you last looked` : ""}`;
}

/**
 * @param {HTMLElement[]} marked
 * @param {boolean} read
 */
export async function setRead(marked, read) {
  /** @param {HTMLElement[]} list @param {boolean} isPressed */
  const press = (list, isPressed) => {
    for (const item of list) item.querySelector("[data-read]")?.setAttribute("aria-pressed", String(isPressed));
    showProgress();
  };
  const changing = marked.filter((item) => item.querySelector("[data-read]") && isRead(item) !== read);
  if (changing.length === 0) return;
  press(changing, read);
  if (read) for (const item of changing) toggle(item, false);
  await call("change_mark", { change, items: changing.map((item) => item.dataset.digest), read }).catch((/** @type {Error} */ error) => {
    press(changing, !read);
    toast(error.message, true);
  });
}

/** @type {Record<string, (item: HTMLElement) => boolean>} */
const filters = {
  "": () => true,
  unread: (item) => !isRead(item),
  new: (item) => "new" in item.dataset && !isRead(item),
  other: (item) => "other" in item.dataset,
  threads: (item) => "threads" in item.dataset,
  live: (item) => "live" in item.dataset,
  hidden: (item) => !("live" in item.dataset),
};

const find = /** @type {HTMLInputElement} */ (document.getElementById("find"));
const show = /** @type {HTMLSelectElement} */ (document.getElementById("show"));

function filter(kind = show.value, words = find.value) {
  [show.value, find.value] = [kind, words];
  const fits = filters[kind] ?? ((item) => (item.dataset.groups ?? "").split(" ").includes(kind.replace("group-", "")));
  for (const item of items) {
    const names = `${toggleOf(item).textContent} ${item.dataset.path}`.toLowerCase();
    item.hidden = !fits(item) || !names.includes(words.trim().toLowerCase());
  }
  /** @type {HTMLElement} */ (document.getElementById("none-shown")).hidden = shown().length > 0;
}

on("input", "#find, #show", () => filter());
on("click", "[data-show]", (button) => {
  if (!show) return;
  filter(button.dataset.show, "");
  show.scrollIntoView({ block: "start" });
});
on("click", "a[href^='#item-']", (link, event) => {
  event.preventDefault();
  const item = items.find((item) => `#${item.id}` === link.getAttribute("href"));
  if (item) goTo(item);
});
on("pointerdown", "#items > .item", setCurrent);
on("focusin", "#items > .item", setCurrent);
on("click", "#items [data-toggle]", (button) => toggle(itemOf(button)));
on("click", "#items [data-read]", (button) => setRead([itemOf(button)], !isRead(itemOf(button))));
on("click", "#mark-shown", (button) => attempt(button, () => setRead(shown(), true)));
