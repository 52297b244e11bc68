// The script of every page of the console.
import "./actions.js";
import "./picker.js";
import "./rows.js";
import { adopt, isEdited } from "./baseline.js";
import { isLeaving } from "./busy.js";
import { enliven } from "./controls.js";
import { all, debounced, on, one, showTimes, toast } from "./dom.js";
import { dropDraft, keepDraft, restoreDraft } from "./drafts.js";
import { startEntry } from "./entry.js";

const forms = () => /** @type {HTMLFormElement[]} */ (all(document, "form[data-kind]"));
const unsaved = () => forms().filter((form) => form.checkVisibility() && isEdited(form));

/** @param {HTMLFormElement} form */
function start(form) {
  form.noValidate = true; // values.js knows which controls count, and says what is wrong in the page's words
  adopt(form);
  if (form.dataset.save || form.dataset.tool) restoreDraft(form);
  enliven(form);
  form.addEventListener("input", debounced(300, () => form.checkVisibility() && keepDraft(form)));
  form.closest("dialog")?.addEventListener("close", () => dropDraft(form));
  if (form.id === "entry") startEntry(form);
}

if (!JSON.rawJSON) toast("This browser is too old for the console, which cannot save in it. Use one from 2025 or later.", true);
document.body.dataset.ready = "";
showTimes(document);
forms().forEach(start);

on("sending", "form[data-kind]", keepDraft);
addEventListener("pagehide", () => unsaved().forEach(keepDraft));
document.addEventListener("visibilitychange", () => document.hidden && unsaved().forEach(keepDraft));

// A page that Back brings out of the browser's memory shows the site as it was.
addEventListener("pageshow", (event) => event.persisted && location.reload());

addEventListener("beforeunload", (event) => {
  if (!isLeaving() && unsaved().length) event.preventDefault();
});

addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
    const form = target.closest("form[data-kind]") ?? forms().find((each) => each.checkVisibility());
    const save = form && one(form, "button:not([type])");
    if (!save) return;
    event.preventDefault();
    save.form.requestSubmit(save);
  } else if (event.key === "/" && !target.closest("input, textarea, select, dialog, .source")) {
    event.preventDefault();
    const box = one(document, "[type=search]");
    if (box) box.focus();
    else location.assign("/admin/search");
  }
});
