// Adding, removing and moving the rows of a list: by button, by key and by dragging.
import { enliven } from "./controls.js";
import { all, announce, on, one } from "./dom.js";

/** @param {Element} row */
const nests = (row) => row?.firstElementChild?.matches("[data-nests]");

/** listIn returns the list of the rows that stand under a row. @param {Element} row @returns {HTMLElement} */
const listIn = (row) => one(row, "ol");

/** @type {Record<string, (row: HTMLElement) => void>} */
const moves = {
  up: (row) => row.previousElementSibling?.before(row),
  down: (row) => row.nextElementSibling?.after(row),
  in: (row) => nests(row.previousElementSibling) && listIn(row.previousElementSibling).append(row),
  out: (row) => nests(row) && row.parentElement.closest("li")?.after(row),
};

/** @param {HTMLElement} row @param {string} direction */
function move(row, direction) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  moves[direction](row);
  focused.focus();
  announce(row);
}

on("click", "[data-move]", (button) => move(button.closest("li"), button.dataset.move));

/** @type {Record<string, string>} */
const directions = { ArrowUp: "up", ArrowDown: "down", ArrowRight: "in", ArrowLeft: "out" };

on("keydown", "li:has(> [data-nests])", (row, event) => {
  if (!event.altKey || !event.shiftKey || !directions[event.key]) return;
  event.preventDefault();
  move(row, directions[event.key]);
});

on("click", "[data-add]", (button) => {
  const row = document.importNode(button.nextElementSibling.content.firstElementChild, true);
  row.firstElementChild.dataset.new = "";
  listIn(button.closest("fieldset")).append(row);
  enliven(row);
  all(row, "input, select, textarea, [data-choose]").find((box) => box.checkVisibility())?.focus();
  announce(row);
});

on("click", "[data-remove]", (button) => {
  const [row, list] = [button.closest("li"), button.closest("ol")];
  if (nests(row)) row.after(...listIn(row).children); // which were not asked to go
  row.remove();
  one(list.closest("[data-kind=list]:has([data-add])") ?? list, "[data-add]")?.focus();
  announce(list);
});

/** @type {{row: HTMLElement, x: number} | undefined} */
let dragged;

// indent is how far to the right a row is dragged to put it under another, in pixels.
const indent = 40;

/** placeAt returns where a drop would put the dragged row, if anywhere. @param {DragEvent} event */
function placeAt(event) {
  if (!dragged) return undefined;
  const isPlace = (/** @type {Element} */ row) => (nests(dragged.row) ? nests(row) : row.parentElement === dragged.row.parentElement);
  let row = /** @type {Element} */ (event.target).closest("li");
  while (row && !isPlace(row)) row = row.parentElement.closest("li");
  if (!row) return undefined;
  const isInward = nests(row) && event.clientX - dragged.x > indent;
  if (row === dragged.row && isInward && row.previousElementSibling) return { row: row.previousElementSibling, side: "in" };
  if (dragged.row.contains(row)) return undefined;
  const { top, height } = row.getBoundingClientRect();
  const side = event.clientY < top + height / 2 ? "before" : "after";
  return { row, side: isInward ? "in" : side };
}

function clearMarks() {
  for (const row of all(document, "[data-landing]")) delete row.dataset.landing;
}

on("dragstart", ".grip", (grip, event) => {
  dragged = { row: grip.closest("li"), x: event.clientX };
  const { left, top } = dragged.row.getBoundingClientRect();
  event.dataTransfer.effectAllowed = "move";
  event.dataTransfer.setData("application/x-row", "row");
  event.dataTransfer.setDragImage(dragged.row, event.clientX - left, event.clientY - top);
});

on("dragover", "[data-kind=list]", (_, event) => {
  const place = placeAt(event);
  clearMarks();
  if (!place) return;
  event.preventDefault();
  place.row.setAttribute("data-landing", place.side);
});

on("drop", "[data-kind=list]", (_, event) => {
  const place = placeAt(event);
  if (!place) return;
  event.preventDefault();
  if (place.side === "in") listIn(place.row).append(dragged.row);
  else place.row.insertAdjacentElement(place.side === "before" ? "beforebegin" : "afterend", dragged.row);
  clearMarks();
  announce(dragged.row);
});

addEventListener("dragend", () => {
  dragged = undefined;
  clearMarks();
});
