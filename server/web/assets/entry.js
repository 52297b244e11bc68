// What an entry's editor adds to a form: its lock, a date that is still to come, and a way back from the trash.
import { act, addressOf, sendForm, submit } from "./actions.js";
import { call } from "./api.js";
import { boxesOf, isEdited } from "./baseline.js";
import { busy, leave } from "./busy.js";
import { announce, button, closer, ending, make, modal, one, spelled, toast, toastNext } from "./dom.js";
import { parse } from "./json.js";
import { holdLock } from "./lock.js";
import { outcome } from "./outcome.js";
import { refresh } from "./refresh.js";
import { save } from "./save.js";
import { peek, read } from "./values.js";

/**
 * dateControl is a line of text if the date has a spelling that the date boxes would lose, such as milliseconds.
 * @param {HTMLElement} form @returns {HTMLElement | null}
 */
function dateControl(form) {
  const key = CSS.escape(form.dataset.date ?? "");
  return one(form, `[data-key=data] > :is([data-kind=date], [data-kind=line])[data-key="${key}"]`);
}

/** momentOf reads a date without a zone as UTC. @param {HTMLElement | null} control */
function momentOf(control) {
  const text = (control && peek(control)) ?? "";
  return new Date(/T[\d:.]+$/.test(text) ? `${text}Z` : text);
}

/** @param {HTMLElement} control */
function setToNow(control) {
  const [day, time] = boxesOf(control);
  const offset = -Date.parse(`1970-01-01T00:00:00${time?.dataset.zone || "Z"}`);
  const local = new Date(Date.now() + offset).toISOString();
  if (time) [day.value, time.value] = [local.slice(0, 10), local.slice(11, 16)];
  else day.value = local;
  announce(day);
}

/** @param {HTMLElement} form @param {HTMLElement} pressed @param {Date} at */
async function schedule(form, pressed, at) {
  const scheduledAt = at.toISOString();
  if (form.dataset.save) {
    const args = JSON.stringify({ ...parse(form.dataset.args), scheduledAt });
    return act(pressed, { tool: "content_schedule", args, guard: "_rev", done: "Scheduled." });
  }
  const made = await sendForm(form, form.dataset);
  if (!made) return;
  await call("content_schedule", { collection: made.item.type, id: made.item.id, _rev: made._rev, scheduledAt }).then(
    (result) => toastNext(outcome("Scheduled.", result)),
    (error) => toastNext(`Saved as a draft, but not scheduled. ${error.message}`, true),
  );
  leave(() => location.replace(addressOf(form.dataset.then, made)));
}

/** @param {HTMLElement} form @param {HTMLButtonElement} pressed @param {Date} at */
async function publishLater(form, pressed, at) {
  read(form); // so that what is wrong is said before anything is asked
  const choice = await modal(
    "A later date",
    make("h2", {}, "Its date is still to come"),
    make("p", {}, `This is dated ${spelled(at)}. Many sites leave a page out until they are built after its date.`),
    make("div", { className: "stack tight" }, closer("Schedule it for then", "schedule", "primary"), closer("Date it now, and publish", "now")),
    ending(closer("Publish with that date", "publish", "quiet"), closer("Cancel")),
  );
  if (choice === "schedule") return schedule(form, pressed, at);
  if (choice === "now") setToNow(dateControl(form));
  if (choice) await submit(form, pressed);
}

/** @param {HTMLElement} form */
function startSaving(form) {
  const target = parse(form.dataset.args);
  const checkLock = holdLock(target, one(form, "#notices"), () => isEdited(form), () => refresh(form));
  async function restore() {
    const restored = await call("content_restore", target);
    form.dataset.version = restored._rev;
    await refresh(form);
    await save(form);
  }
  document.addEventListener("failed", (event) => {
    const { failure, offers } = /** @type {CustomEvent} */ (event).detail;
    if (failure.code === "ENTRY_LOCKED") checkLock();
    if (failure.details?.trashed) offers.push(button("Restore it as a draft, and save", () => busy(form, restore)));
  });
  document.addEventListener("stale", (event) => {
    event.preventDefault();
    const text = /** @type {CustomEvent} */ (event).detail;
    busy(form, () => refresh(form).then(() => toast(text), () => toast(`${text} Load the page again to see it.`)));
  });
}

/** @param {HTMLFormElement} form */
export function startEntry(form) {
  if (form.dataset.save) startSaving(form);
  form.addEventListener("submit", (event) => {
    const pressed = /** @type {HTMLButtonElement} */ (event.submitter);
    const at = momentOf(dateControl(form));
    const isLater = at.getTime() > Date.now();
    if (pressed?.value !== "publish" || !isLater) return;
    event.preventDefault();
    busy(form, () => publishLater(form, pressed, at), pressed);
  });
}
