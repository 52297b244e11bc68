// Saves a form that edits something which exists. data-save names the kind of thing, data-args
// which one, and data-version the version that is shown, if it has versions.
import { recall, write } from "./api.js";
import { isEdited } from "./baseline.js";
import { leave } from "./busy.js";
import { choicesIn, clearClashes, showClashes } from "./clashes.js";
import { all, toast, toastNext } from "./dom.js";
import { keepDraft } from "./drafts.js";
import { parse } from "./json.js";
import { clearComplaints, complain, notify } from "./notices.js";
import { outcome } from "./outcome.js";
import { refresh } from "./refresh.js";
import { editsOf, remember } from "./values.js";

const tool = "console_save";

/** For each form, what to do if its last save turns out to have arrived. @type {WeakMap<HTMLElement, (result: any) => string>} */
const arrivals = new WeakMap();

/** @param {HTMLElement} form @param {boolean} publish @param {any} result */
function account(form, publish, result) {
  if (!result.changed) return result.overtaken ? "Nothing of yours was left to save." : "Nothing has changed.";
  const isPublished = publish && !result.overtaken;
  return outcome(isPublished ? "Published." : (form.dataset.done ?? "Saved."), result);
}

/**
 * send writes a form's edits, after it has learnt what became of any whose answer was lost.
 * @param {HTMLElement} form @param {boolean} publish
 * @returns {Promise<{result: any, text: string}>}
 */
async function send(form, publish) {
  const earlier = await recall(form, tool);
  const hasArrived = earlier && !earlier.clashes;
  const told = hasArrived ? arrivals.get(form)(earlier) : "Nothing has changed.";
  delete form.dataset.unanswered;

  const edits = editsOf(form);
  if (!edits.length && !publish) return { result: hasArrived ? earlier : { version: form.dataset.version }, text: told };
  const settle = remember(form);
  arrivals.set(form, (result) => {
    settle();
    if (result.version && !result.overtaken) form.dataset.version = result.version;
    return account(form, publish, result);
  });
  const { save: subject, args = "{}", version } = form.dataset;
  const result = await write(form, tool, { subject, target: parse(args), version, edits, publish, choices: choicesIn(form) });
  if (result.clashes) return { result, text: "" };
  const text = arrivals.get(form)(result);
  return { result, text: hasArrived && !result.changed ? told : text };
}

/**
 * save saves a form and says what happened.
 * @param {HTMLElement} form
 * @returns {Promise<boolean>} whether the site now has just what the person saw
 */
export async function save(form, publish = false) {
  const { result, text } = await send(form, publish);
  clearClashes(form);
  if (result.clashes) {
    showClashes(form, result.clashes);
    return false;
  }
  keepDraft(form);
  if (form.closest("dialog")) {
    toastNext(text);
    leave(() => location.reload());
    return false;
  }
  const isShown = await refresh(form).then(() => true, () => false);
  if (!result.overtaken) {
    toast(text);
    return result.version === form.dataset.version;
  }
  const meanwhile = isShown ? "the page now shows the result" : "load the page again to see the result";
  const advice = publish ? " It is not published: read it, then publish." : "";
  notify(form, "complaint warn", `${text} Someone else had changed this meanwhile: ${meanwhile}.${advice}`).focus();
  return false;
}

/**
 * savePending comes before any other action, which goes ahead only if it gives true.
 * @param {HTMLElement} [except]
 */
export async function savePending(except) {
  for (const form of all(document, "form[data-save]:not(dialog *)")) {
    if (form === except || !(isEdited(form) || form.dataset.unanswered)) continue;
    clearComplaints(form);
    const isSaved = await save(form).catch((error) => complain(form, error));
    if (!isSaved) return false;
  }
  return true;
}
