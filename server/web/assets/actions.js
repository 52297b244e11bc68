// A button or a form with data-tool calls that tool with data-args, and a form with its controls
// too. Unsaved text on the page is saved first. The other attributes say what goes with it:
//   data-confirm  a question to ask first
//   data-guard    the argument that takes the version which the page shows
//   data-unsaved  "ignore" for an action that needs no saving first, such as deleting
//   data-done     what to say afterwards
//   data-then     where to go, with {paths} into the result; otherwise the page is loaded again
//   data-reveal   what to say of the secret in the result
// A form takes more arguments from two attributes:
//   data-scope    on an element around it: those that all forms in there share
//   data-subject  those that a script sets when it opens the form. They are kept with its draft
import { recall, write } from "./api.js";
import { busy, leave } from "./busy.js";
import { closer, confirmed, ending, make, modal, on, one, toast, toastNext } from "./dom.js";
import { dropDraft, scopeOf } from "./drafts.js";
import { parse } from "./json.js";
import { notify } from "./notices.js";
import { outcome } from "./outcome.js";
import { save, savePending } from "./save.js";
import { read, remember } from "./values.js";

export { busy, outcome };

/** @param {DOMStringMap} action */
function argumentsOf({ args, guard }) {
  return { ...parse(args), ...(guard && { [guard]: one(document, "form[data-version]").dataset.version }) };
}

/** addressOf fills in a data-then. @param {string} then @param {any} result */
export function addressOf(then, result) {
  const valueAt = (/** @type {string} */ path) => path.split(".").reduce((value, key) => value[key], result);
  return then.replace(/\{(.+?)\}/g, (_, path) => encodeURIComponent(valueAt(path)));
}

/** @param {string} text @param {string} secret */
function reveal(text, secret) {
  const copy = make("button", { type: "button", className: "small" }, "Copy");
  copy.dataset.copy = "";
  const snippet = make("div", { className: "snippet" }, make("pre", {}, secret), copy);
  return modal(text, make("p", {}, text), snippet, ending(closer("Done", "", "primary")));
}

/** @param {HTMLElement} element @param {DOMStringMap} action @param {any} result */
async function finish(element, action, result) {
  element.closest("dialog")?.close();
  if (action.reveal) {
    await reveal(action.reveal, result.secret);
    return leave(() => location.reload());
  }
  const text = outcome(action.done ?? "Done.", result);
  // A page that can bring itself up to date cancels this.
  const reloads = action.then || document.dispatchEvent(new CustomEvent("stale", { cancelable: true, detail: text }));
  if (!reloads) return;
  toastNext(text);
  // Back must not lead to a form that has been used, which would make a second of its thing.
  const isUsedUp = element.matches("form:not(dialog *)");
  leave(() => (action.then ? location[isUsedUp ? "replace" : "assign"](addressOf(action.then, result)) : location.reload()));
}

/** act calls a button's tool, once. @param {HTMLElement} button @param {DOMStringMap} action */
export async function act(button, action) {
  const earlier = await recall(button, action.tool);
  if (!earlier && action.unsaved !== "ignore" && !(await savePending())) return;
  await finish(button, action, earlier ?? (await write(button, action.tool, argumentsOf(action))));
}

/**
 * sendForm calls a form's tool, once.
 * @param {HTMLElement} form @param {DOMStringMap} action
 * @returns {Promise<any>} the result, or undefined if the person has been told why there is none
 */
export async function sendForm(form, action) {
  const values = read(form);
  if (!values) {
    form.closest("dialog")?.close();
    return toast("Nothing has changed.");
  }
  const given = { ...parse(scopeOf(form)), ...parse(form.dataset.args), ...parse(form.dataset.subject) };
  const input = { ...given, ...values, ...(action.args !== form.dataset.args && parse(action.args)) };
  const [sent, settle] = [JSON.stringify([action.tool, input]), remember(form)];
  let result = await recall(form, form.dataset.unanswered && JSON.parse(form.dataset.sent)[0]);
  if (result && sent !== form.dataset.sent) {
    const href = action.then ? addressOf(action.then, result) : location.href;
    const text = "Your earlier try did arrive, and is saved as it was then. What you have changed since is only here: copy it over.";
    notify(form, "complaint warn", text, make("a", { href, target: "_blank", className: "button" }, "Open what was saved")).focus();
    return undefined;
  }
  if (!result) {
    if (!(await savePending(form))) return form.closest("dialog")?.close();
    form.dataset.sent = sent;
    result = await write(form, action.tool, { ...input, ...argumentsOf({ guard: action.guard }) });
  }
  delete form.dataset.unanswered;
  settle();
  dropDraft(form);
  return result;
}

/** submit does what a form's button asks. @param {HTMLElement} form @param {HTMLButtonElement | null} submitter */
export async function submit(form, submitter) {
  if (form.dataset.save) {
    await save(form, submitter?.value === "publish");
    return;
  }
  const action = { ...form.dataset, ...submitter?.dataset };
  const result = await sendForm(form, action);
  if (result) await finish(form, action, result);
}

on("submit", "form[data-kind]", (form, event) => {
  if (event.defaultPrevented) return;
  event.preventDefault();
  if (form.dataset.save || form.dataset.tool) busy(form, () => submit(form, event.submitter), event.submitter ?? form);
});

// The second half of a double click asks for nothing, however soon the first was done.
on("click", "form[data-kind] button:not([type])", (_, event) => event.detail > 1 && event.preventDefault());

on("click", "button[data-tool]", async (button, event) => {
  if (button.type === "submit" && button.form?.dataset.kind) return; // the form sends it
  if (event.detail > 1) return;
  const { confirm } = button.dataset;
  if (confirm && !(await confirmed(confirm, button.textContent.trim()))) return;
  busy(button, () => act(button, button.dataset));
});

on("click", "[data-open]", (button) => {
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById(button.dataset.open));
  busy(button, async () => (await savePending()) && dialog.showModal());
});

on("click", "a[data-saves-first]", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  busy(link, async () => (await savePending()) && leave(() => location.assign(link.href)));
});

on("click", "[data-close]", (button) => button.closest("dialog").close());

on("click", "[data-copy]", async (button) => {
  const text = button.previousElementSibling;
  getSelection().selectAllChildren(text);
  if (!navigator.clipboard) return; // on plain HTTP, the selection must do
  await navigator.clipboard.writeText(text.textContent);
  button.textContent = "Copied";
});
