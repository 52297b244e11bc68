// Choosing an entry, a term or the like by searching for it.
import { call } from "./api.js";
import { boxesOf } from "./baseline.js";
import { all, announce, closer, debounced, ending, make, modal, on, one } from "./dom.js";

/** @typedef {{value: string, label: string, detail?: string}} Choice */

/**
 * choose shows a search box and what it finds.
 * @param {string} title
 * @param {(query: string) => Promise<Choice[]>} find
 * @returns {Promise<Choice | undefined>}
 */
export async function choose(title, find, placeholder = "Search") {
  const box = make("input", { type: "search", ariaLabel: "Search", placeholder, autocomplete: "off" });
  const list = make("div", { className: "choices" });
  const status = make("small", { role: "status" });
  /** @type {Choice | undefined} */
  let chosen;

  /** @param {Choice} choice */
  function offer(choice) {
    const option = closer("");
    option.append(make("span", {}, choice.label), " ", make("small", {}, choice.detail ?? ""));
    option.addEventListener("click", () => {
      chosen = choice;
    });
    return option;
  }
  async function search() {
    const query = box.value;
    try {
      const choices = await find(query);
      if (query !== box.value) return;
      const hadFocus = list.contains(document.activeElement);
      list.replaceChildren(...choices.map(offer));
      status.textContent = choices.length ? "" : "Nothing matches.";
      if (hadFocus) (one(list, "button") ?? box).focus();
    } catch (error) {
      list.replaceChildren();
      status.textContent = /** @type {Error} */ (error).message;
    }
  }
  /** @param {KeyboardEvent} event */
  async function navigate(event) {
    const stops = [box, ...all(list, "button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(/** @type {HTMLElement} */ (event.target)) + step]?.focus();
    } else if (event.key === "Enter" && event.target === box && !event.isComposing) {
      event.preventDefault();
      await search();
      one(list, "button")?.click();
    }
  }
  box.oninput = debounced(120, search);
  box.onkeydown = list.onkeydown = navigate;
  search();
  await modal(title, make("h2", {}, title), box, list, status, ending(closer("Cancel")));
  return chosen;
}

/** @param {{source: string, within?: string, locale?: string}} request */
export const among = (request) => (/** @type {string} */ query) => call("console_choices", { ...request, query });

on("click", "[data-choose]", async (button) => {
  const control = button.closest("[data-kind]");
  const { kind, label, source, within } = control.dataset;
  const placeholder = { menuLinks: "Search, or type an address", names: "Search, or type a new one" }[/** @type {string} */ (source)];
  const choice = await choose(label, among({ source, within, locale: button.form.dataset.locale }), placeholder);
  if (!choice || boxesOf(control).some((box) => box.value === choice.value)) return;
  const chip = document.importNode(one(control, "template").content.firstElementChild, true);
  one(chip, "input").value = choice.value;
  one(chip, "span").textContent = choice.label;
  one(chip, "button").ariaLabel = `Remove ${choice.label}`;
  for (const old of all(control, kind === "pick" ? ".chip, .warning" : ".warning")) old.remove();
  button.before(chip);
  // A menu's item is usually called what it leads to.
  const name = source === "menuLinks" && one(control.parentElement, "[data-key=label] input");
  if (name && !name.value) name.value = choice.label;
  announce(control);
});

on("click", "[data-unpick]", (button) => {
  const control = button.closest("[data-kind]");
  button.closest(".chip").remove();
  one(control, "[data-choose]").focus();
  announce(control);
});

on("click", "[data-filter]", async (button) => {
  const taxonomy = button.dataset.filter;
  const choice = await choose(button.textContent, among({ source: "terms", within: taxonomy }));
  if (!choice) return;
  button.form.append(make("input", { type: "hidden", name: "term", value: `${taxonomy}:${choice.value}` }));
  button.form.requestSubmit();
});
