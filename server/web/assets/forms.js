// Puts forms to work.
import { adopt } from "./baseline.js";
import { enliven } from "./controls.js";
import { all, debounced } from "./dom.js";
import { dropDraft, keepDraft, restoreDraft } from "./drafts.js";
import { startEntry } from "./entry.js";

/** @param {ParentNode} root */
export const formsIn = (root) => /** @type {HTMLFormElement[]} */ (all(root, "form[data-kind]"));

/** startForms must be called once for any part that is put on the page. @param {ParentNode} root */
export function startForms(root) {
  for (const form of formsIn(root)) {
    form.noValidate = true; // values.js knows which controls count, and says what is wrong in the page's words
    adopt(form);
    if (form.dataset.save || form.dataset.tool) restoreDraft(form);
    enliven(form);
    form.addEventListener("input", debounced(300, () => form.checkVisibility() && keepDraft(form)));
    form.closest("dialog")?.addEventListener("close", () => dropDraft(form));
    if (form.id === "entry") startEntry(form);
  }
}
