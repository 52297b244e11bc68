// The script of every page of the console.
import "./actions.js";
import "./picker.js";
import "./rows.js";
import { isEdited } from "./baseline.js";
import { isLeaving } from "./busy.js";
import { on, one, showTimes, toast } from "./dom.js";
import { keepDraft } from "./drafts.js";
import { formsIn, startForms } from "./forms.js";

const shown = () => formsIn(document).filter((form) => form.checkVisibility());
const unsaved = () => shown().filter(isEdited);

if (!JSON.rawJSON) toast("This browser is too old for the console, which cannot save in it. Use one from 2025 or later.", true);
document.body.dataset.ready = "";
showTimes(document);
startForms(document);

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
    // A reply is sent only from its own box.
    const form = target.closest("form[data-kind]") ?? shown().find((each) => !each.closest(".thread"));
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
