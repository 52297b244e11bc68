// Says what went wrong, at the control that caused it.
import { Failure, signedOut } from "./api.js";
import { everyControl, pathOf } from "./baseline.js";
import { all, make, one, randomKey, toast } from "./dom.js";

/**
 * notify puts a notice at the top of a form.
 * @param {HTMLElement} form
 * @param {string} className
 * @param {string} text
 * @param {HTMLElement[]} offers
 */
export function notify(form, className, text, ...offers) {
  const notice = make("div", { className: `notice offer ${className}`, role: "alert", tabIndex: -1 }, make("span", {}, text), ...offers);
  const heading = one(form, ":scope > header, :scope > h2");
  if (heading) heading.after(notice);
  else form.prepend(notice);
  return notice;
}

/** @param {ParentNode} root */
export function clearComplaints(root) {
  for (const complaint of all(root, ".complaint")) complaint.remove();
  for (const box of all(root, "[aria-invalid]")) {
    box.removeAttribute("aria-invalid");
    box.removeAttribute("aria-describedby");
  }
}

/** @param {HTMLElement} control */
const boxOf = (control) => all(control, "input, select, textarea, .source, [data-choose], [data-add]").find((box) => box.checkVisibility());

/**
 * controlAt returns the control that a path leads to or into, if any.
 * @param {Map<string, HTMLElement>} controls @param {string} path
 */
function controlAt(controls, path) {
  for (const steps = path.split("."); steps.length; steps.pop()) {
    const control = controls.get(steps.join(".")) ?? controls.get(`data.${steps.join(".")}`);
    if (control?.dataset.label) return control;
  }
  return undefined;
}

/** @param {HTMLElement} control @param {string} text */
function mark(control, text) {
  const complaint = make("small", { className: "complaint", id: randomKey() }, text);
  control.append(complaint);
  control.closest("details")?.setAttribute("open", "");
  const box = boxOf(control);
  box?.setAttribute("aria-describedby", complaint.id);
  if (box?.matches("input, select, textarea")) box.ariaInvalid = "true";
}

/**
 * complain shows a failure: each issue at its control, and the rest at the top of the form.
 * A "failed" event lets a page add to the offers that go with it.
 * @param {HTMLElement} element a form, or a button that stands alone
 * @param {unknown} error
 */
export function complain(element, error) {
  if (!(error instanceof Failure)) reportError(error);
  const failure = error instanceof Failure ? error : new Failure({ message: "The page failed. What you typed is kept: load it again." });
  const offers = failure.code === signedOut ? [make("a", { href: "/admin/sign-in", target: "_blank", className: "button" }, "Sign in")] : [];
  document.dispatchEvent(new CustomEvent("failed", { detail: { failure, offers } }));
  if (!element.matches("form") || !element.checkVisibility()) return toast(failure.message, true, ...offers);

  const controls = new Map(everyControl(element).map((control) => [pathOf(control).join("."), control]));
  const issues = (failure.details?.issues ?? []).map(({ path, message }) => ({ control: controlAt(controls, path), message }));
  const placed = issues.filter(({ control }) => control);
  for (const { control, message } of placed) mark(control, message);
  const labels = new Set(placed.map(({ control }) => control.dataset.label));
  const sentences = new Set(issues.filter(({ control }) => !control).map(({ message }) => message));
  if (labels.size) sentences.add(`Correct ${new Intl.ListFormat("en").format(labels)}.`);
  const summary = issues.length ? ["Nothing was saved.", ...sentences].join(" ") : failure.message;
  const notice = notify(element, "complaint bad", summary, ...offers);
  ((placed.length && boxOf(placed[0].control)) || notice).focus();
}
