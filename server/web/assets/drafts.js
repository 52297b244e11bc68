// Keeps unsaved text in the browser, for the next time that its form is shown. A draft is the
// markup of each control that was touched, with its baseline: saving it later merges as usual.
import { boxesOf, heldBy, isEdited, stateOf, unitsByPath } from "./baseline.js";
import { leave } from "./busy.js";
import { all, button, confirmed, make, on, spelled } from "./dom.js";
import { isSame } from "./json.js";
import { clearComplaints, notify } from "./notices.js";
import { peek } from "./values.js";

/**
 * @typedef {{path: string, markup: string, states: (string | boolean)[]}} Unit
 * @typedef {{at: number, units: Unit[], unanswered?: string, sent?: string, subject?: string}} Draft
 */

const prefix = `draft ${document.body.dataset.person} `;
const lifetime = 30 * 24 * 60 * 60 * 1000;

const ownKeys = () => Object.keys(localStorage).filter((key) => key.startsWith(prefix));

/** scopeOf returns the arguments, as JSON, that a form has from where it stands. @param {HTMLElement} form */
export const scopeOf = (form) => form.closest("[data-scope]")?.getAttribute("data-scope");

/** @param {HTMLElement} form */
function keyOf(form) {
  const { save, tool, args } = form.dataset;
  return prefix + JSON.stringify([save ?? tool, args, form.id, scopeOf(form)]);
}

/** @param {string} key @returns {Draft | null} */
const stored = (key) => JSON.parse(localStorage.getItem(key));

/** @param {string} path @param {HTMLElement} control @returns {Unit} */
function unitOf(path, control) {
  const copy = /** @type {HTMLElement} */ (control.cloneNode(true));
  clearComplaints(copy);
  for (const added of all(copy, "[data-live]")) added.remove();
  for (const box of all(copy, "textarea")) box.textContent = "";
  for (const resized of all(copy, "[style]")) resized.removeAttribute("style"); // the page's policy would refuse it
  // Half a date cannot be put back, and must not come back as an emptied one.
  const states = boxesOf(control).map((box) => (box.validity.badInput ? box.defaultValue : stateOf(box)));
  return { path, markup: copy.outerHTML, states };
}

/** @param {Unit} unit */
function controlOf({ markup, states }) {
  const control = /** @type {HTMLElement} */ (make("div", { innerHTML: markup }).firstElementChild);
  for (const [i, box] of boxesOf(control).entries()) {
    const state = states[i];
    if (typeof state === "boolean") box.checked = state;
    else box.value = state;
  }
  return control;
}

/** keepDraft stores what a form has that is not saved, or forgets its draft if there is nothing. @param {HTMLElement} form */
export function keepDraft(form) {
  const edited = [...unitsByPath(form)].filter(([, control]) => isEdited(control));
  form.classList.toggle("edited", edited.length > 0);
  if (!edited.length) return dropDraft(form);
  const { tool, unanswered, sent, subject } = form.dataset;
  const units = edited.map(([path, control]) => unitOf(path, control));
  /** @type {Draft} */
  const draft = { at: Date.now(), units, subject, ...(tool && { unanswered, sent }) };
  try {
    localStorage.setItem(keyOf(form), JSON.stringify(draft));
  } catch {
    localStorage.removeItem(keyOf(form)); // an older one would pass for the latest
    if (!form.querySelector(".unkept")) notify(form, "unkept warn", "The browser has no room to keep this text. Save before you leave.");
  }
}

/** @param {HTMLElement} form */
export function dropDraft(form) {
  localStorage.removeItem(keyOf(form));
  for (const notice of all(form, ".restored, .unkept")) notice.remove();
}

/** restoreDraft puts back what was typed into a form and never saved. @param {HTMLElement} form */
export function restoreDraft(form) {
  const draft = stored(keyOf(form));
  if (!draft) return;
  const units = unitsByPath(form);
  for (const unit of draft.units) {
    const [shown, typed] = [units.get(unit.path), controlOf(unit)];
    const value = peek(typed);
    const isSaved = shown && value !== undefined && isSame(value, heldBy(shown));
    if (!isSaved) shown?.replaceWith(typed);
    typed.closest("details")?.setAttribute("open", "");
  }
  if (!isEdited(form)) return dropDraft(form);
  if (draft.unanswered) Object.assign(form.dataset, { unanswered: draft.unanswered, sent: draft.sent });
  if (draft.subject) form.dataset.subject = draft.subject;
  form.classList.add("edited");
  const discard = button("Discard it", () => leave(() => {
    dropDraft(form);
    form.remove();
    location.reload();
  }));
  notify(form, "restored warn", `What you typed on ${spelled(new Date(draft.at))} is back. It is not saved yet.`, discard);
  form.closest("dialog")?.showModal();
}

for (const key of ownKeys()) {
  if (Date.now() - stored(key).at > lifetime) localStorage.removeItem(key);
}

// Whoever signs out leaves no text behind in the browser.
on("submit", ".self form", async (form, event) => {
  if (!ownKeys().length) return;
  event.preventDefault();
  if (!(await confirmed("This browser holds text that you have not saved. Signing out discards it.", "Sign out"))) return;
  for (const edited of all(document, "form.edited")) edited.remove();
  for (const key of ownKeys()) localStorage.removeItem(key);
  leave(() => form.submit());
});
