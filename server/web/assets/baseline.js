// How controls nest, and whether they have been touched. A control keeps its baseline in its own
// attributes: data-look is how it looked when it was last in step with the server, and data-value
// what that stood for. So a copy of its markup, as in a draft, knows what it was typed over.
import { all, one, randomKey } from "./dom.js";
import { parse } from "./json.js";

/** @param {HTMLElement} root */
export const everyControl = (root) => [root, ...all(root, "[data-kind]")].filter((element) => element.dataset.kind);

/** @param {HTMLElement} control */
export const boxesOf = (control) => /** @type {HTMLInputElement[]} */ (all(control, "input, select, textarea"));

/** @param {HTMLElement} control @returns {HTMLElement | undefined} */
export const parentOf = (control) => control.parentElement?.closest("[data-kind]");

/** @param {HTMLElement} control */
export const childrenOf = (control) => all(control, "[data-kind]").filter((child) => parentOf(child) === control);

/** presenceOf returns the box that says whether an optional group or list has a value, or null. @param {HTMLElement} control */
export const presenceOf = (control) => /** @type {HTMLInputElement} */ (one(control, ":scope > fieldset > legend [data-present]"));

/** @param {HTMLElement} control */
export const heldBy = (control) => parse(control.dataset.value);

/** @param {HTMLElement} control */
const isGroup = (control) => ["patch", "object", "list"].includes(control.dataset.kind);

/** pathOf names a control as the server does. @param {HTMLElement} control @returns {string[]} */
export function pathOf(control) {
  const parent = parentOf(control);
  if (!parent) return [];
  const name = parent.dataset.kind === "list" ? String(childrenOf(parent).indexOf(control)) : control.dataset.key;
  return [...pathOf(parent), name];
}

/** unitsOf returns the controls of a form whose values are sent whole. @param {HTMLElement} form @returns {HTMLElement[]} */
export function unitsOf(form) {
  return childrenOf(form).flatMap((control) => (control.dataset.kind === "patch" ? unitsOf(control) : [control]));
}

/** @param {HTMLElement} form */
export const unitsByPath = (form) => new Map(unitsOf(form).map((unit) => [JSON.stringify(pathOf(unit)), unit]));

/** @param {HTMLInputElement} box */
export const stateOf = (box) => (box.type === "checkbox" ? box.checked : box.value);

/** @param {HTMLElement} control */
export function lookOf(control) {
  if (!isGroup(control)) return JSON.stringify(boxesOf(control).map((box) => (box.validity.badInput ? null : stateOf(box))));
  const rows = control.dataset.kind === "list" ? childrenOf(control).map((row) => row.dataset.row) : [];
  return JSON.stringify([presenceOf(control)?.checked, rows]);
}

/** adopt takes the controls in root that have no baseline, as they are, for untouched. @param {HTMLElement} root */
export function adopt(root) {
  for (const control of everyControl(root).reverse()) {
    if (control.parentElement?.matches("li")) control.dataset.row ??= randomKey();
    control.dataset.look ??= lookOf(control);
  }
}

/** @param {HTMLElement} control @returns {boolean} */
export function isEdited(control) {
  if (lookOf(control) !== control.dataset.look) return true;
  return presenceOf(control)?.checked !== false && childrenOf(control).some(isEdited);
}
