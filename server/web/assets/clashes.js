// Shows what two people changed in different ways, and takes the choice for each.
import { unitsByPath } from "./baseline.js";
import { all, make } from "./dom.js";
import { notify } from "./notices.js";

/** @typedef {{id: string, path: string[], mine: string, theirs: string, isPassage: boolean, choice?: string}} Clash */

/** @param {Clash} clash @param {string} value @param {string} label @param {string} [text] */
function option(clash, value, label, text) {
  const radio = make("input", { type: "radio", name: clash.id, value, checked: clash.choice === value });
  const shown = text === undefined ? [] : [make("pre", {}, text.replace(/\n$/, "") || "(nothing)")];
  return make("label", {}, radio, make("span", {}, label, ...shown));
}

/** @param {Clash} clash @param {string} label */
function card(clash, label) {
  const options = [option(clash, "mine", "Keep mine", clash.mine), option(clash, "theirs", "Keep theirs", clash.theirs)];
  if (clash.isPassage) options.push(option(clash, "both", "Keep both, mine first"));
  const legend = make("legend", {}, clash.isPassage ? `${label}: you both changed this passage` : `${label}: you both changed this`);
  return make("fieldset", { className: "clash" }, legend, ...options);
}

/** @param {HTMLElement} form @param {Clash[]} clashes */
export function showClashes(form, clashes) {
  const units = unitsByPath(form);
  const cards = clashes.map((clash) => card(clash, units.get(JSON.stringify(clash.path)).dataset.label));
  const text = "Not saved: someone else changed the same thing meanwhile. Choose what to keep. All other edits, yours and theirs, stay.";
  const notice = notify(form, "clashes warn", text, ...cards, make("button", { className: "primary" }, "Save with these choices"));
  notice.focus();
}

/** choicesIn returns what the person has chosen, by the ids of the clashes. @param {HTMLElement} form */
export function choicesIn(form) {
  const chosen = /** @type {HTMLInputElement[]} */ (all(form, ".clash input:checked"));
  return Object.fromEntries(chosen.map(({ name, value }) => [name, value]));
}

/** @param {HTMLElement} form */
export const clearClashes = (form) => form.querySelector(".clashes")?.remove();
