// Brings a page up to date in place. Nothing that the server says replaces text that is not saved.
import { fetchPage } from "./api.js";
import { heldBy, isEdited, lookOf, unitsByPath } from "./baseline.js";
import { enliven } from "./controls.js";
import { all, one, showTimes } from "./dom.js";
import { isSame } from "./json.js";

/** @param {HTMLElement} old @param {HTMLElement} fresh */
function renew(old, fresh) {
  const isAlike = old.dataset.kind === fresh.dataset.kind && old.dataset.always === fresh.dataset.always;
  if (isAlike && isSame(heldBy(old), heldBy(fresh))) return;
  if (!isAlike || old.dataset.kind !== "markdown") {
    old.replaceWith(fresh);
    return enliven(fresh);
  }
  // An editor keeps its cursor and what it can undo.
  one(old, "textarea").value = one(fresh, "textarea").value;
  old.dataset.value = fresh.dataset.value ?? "null";
  old.dataset.look = lookOf(old);
}

/** refresh renews a form's untouched controls, and each part of the page that has data-fresh. @param {HTMLElement} form */
export async function refresh(form) {
  const page = await fetchPage(location.href);
  const fresh = page.getElementById(form.id);
  if (!fresh || fresh.dataset.args !== form.dataset.args) return;
  const units = unitsByPath(form);
  for (const [path, control] of unitsByPath(fresh)) {
    const old = units.get(path);
    if (old && !isEdited(old)) renew(old, control);
  }
  for (const region of all(page, "[data-fresh]")) {
    showTimes(region);
    document.getElementById(region.id)?.replaceWith(region);
  }
  if (fresh.dataset.version) form.dataset.version = fresh.dataset.version;
  document.title = page.title;
}
