// A button or a form with data-tool calls that tool with data-args, and a form
// with its controls too. The other attributes say what goes with it:
//   data-confirm  a question to ask first
//   data-done     what to say afterwards
//   data-then     where to go, with {paths} into the result; otherwise the page is loaded again
//   data-reveal   what to say of the secret in the result
//   data-seen     what a form's values are typed over, so that it overwrites nobody unasked
import { call } from "./api.js";
import { closer, confirmed, ending, make, modal, on, toast, toastNext } from "./dom.js";
import { joined, pathOf, read, remember } from "./values.js";

// busy runs an action unless the last one from the same element is still under way.
export async function busy(element, action) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  for (const complaint of element.querySelectorAll(".complaint")) complaint.remove();
  try {
    await action();
  } catch (error) {
    complain(element, error);
  } finally {
    element.ariaBusy = null;
  }
}

// complain puts each issue at its control, and the rest at the top of the form.
function complain(element, error) {
  const message = error.code === "ENTRY_LOCKED" ? `${error.details.userName} is editing this entry, so nothing was changed.` : error.message;
  if (!element.matches("form")) return toast(message, true);
  const controls = new Map([...element.querySelectorAll("[data-kind]")].map((control) => [pathOf(control).join("."), control]));
  const issues = (error.details?.issues ?? []).map((issue) => [controls.get(`data.${issue.path}`) ?? controls.get(issue.path), issue.message]);
  const placed = issues.filter(([control]) => control);
  for (const [control, text] of placed) control.append(make("small", { className: "complaint" }, text));
  const summary = placed.length && placed.length === issues.length ? "Nothing was saved. Correct what is marked." : message;
  const notice = make("p", { className: "complaint notice bad", role: "alert", tabIndex: -1 }, summary);
  element.querySelector("header, h2").after(notice);
  (placed[0]?.[0].querySelector("input, select, textarea") ?? notice).focus();
}

// outcome says, of a write that did not go live, where it went instead.
export const outcome = (text, result) => (result.change && !result.change.state ? `Saved in ${result.change.id}, which waits for review. The site has not changed yet.` : text);

async function finish({ then, done = "Done.", reveal }, result) {
  document.querySelector("dialog[open]")?.close();
  if (reveal) {
    const copy = make("button", { type: "button", className: "small" }, "Copy");
    copy.dataset.copy = "";
    await modal(reveal, make("p", {}, reveal), make("div", { className: "snippet" }, make("pre", {}, result.secret), copy), ending(closer("Done", "", "primary")));
    return location.reload();
  }
  const text = outcome(done, result);
  // A page that can bring itself up to date cancels this.
  if (!then && !document.dispatchEvent(new Event("stale", { cancelable: true }))) return toast(text);
  toastNext(text);
  if (!then) return location.reload();
  location.assign(then.replace(/\{(.+?)\}/g, (_, path) => encodeURIComponent(path.split(".").reduce((value, key) => value[key], result))));
}

on("click", "button[data-tool]", async (button) => {
  const { tool, args = "{}", confirm } = button.dataset;
  if (confirm && !(await confirmed(confirm, button.textContent.trim()))) return;
  busy(button, async () => finish(button.dataset, await call(tool, args)));
});

// saveOver lets the next save overrule a clash, which the person has then been told of.
async function saveOver(form, values) {
  const { tool, args = "{}", seen } = form.dataset;
  try {
    return await call("console_save_form", `{"tool":"${tool}","target":${args},"changes":${values},"seen":${seen}}`);
  } catch (error) {
    form.dataset.seen = error.details?.seen ?? seen;
    throw error;
  }
}

on("submit", "form[data-tool]", (form, event) => {
  event.preventDefault();
  busy(form, async () => {
    const values = read(form);
    if (!values && form.dataset.kind === "patch") {
      form.closest("dialog")?.close();
      return toast("Nothing has changed.");
    }
    const settle = remember(form);
    const result = await (form.dataset.seen ? saveOver(form, values) : call(form.dataset.tool, joined(form.dataset.args, event.submitter?.dataset.args, values)));
    settle();
    await finish({ ...form.dataset, ...event.submitter?.dataset }, result);
  });
});

on("click", "[data-open]", (button) => document.getElementById(button.dataset.open).showModal());
on("click", "[data-close]", (button) => button.closest("dialog").close());

on("click", "[data-copy]", async (button) => {
  const text = button.previousElementSibling;
  getSelection().selectAllChildren(text);
  if (!navigator.clipboard) return; // on plain HTTP, the selection must do
  await navigator.clipboard.writeText(text.textContent);
  button.textContent = "Copied";
});
