// Choosing the items to merge, merging them, and dropping one.
import { call } from "./api.js";
import { leave } from "./busy.js";
import { act, attempt, change, head, send } from "./change-call.js";
import { itemOf, items, shown } from "./change-items.js";
import { confirmed, on, toast, toastNext } from "./dom.js";

const merge = /** @type {HTMLButtonElement} */ (document.getElementById("merge"));
/** It is there only while the build stops a merge. */
const overrule = /** @type {HTMLButtonElement | null} */ (document.getElementById("merge-anyway"));
const status = /** @type {HTMLElement} */ (document.getElementById("merging"));

/** @param {HTMLElement} item */
const boxOf = (item) => /** @type {HTMLInputElement | null} */ (item.querySelector(":scope > header > input"));

const chosen = () => items.filter((item) => boxOf(item)?.checked ?? true);

/** @param {HTMLElement[]} list */
const pathsOf = (list) => list.map((item) => item.dataset.path ?? "");

/** @param {string[]} paths */
function choose(paths) {
  const isChosen = new Set(paths);
  for (const item of items) /** @type {HTMLInputElement} */ (boxOf(item)).checked = isChosen.has(item.dataset.path ?? "");
  const count = chosen().length;
  merge.textContent = count === items.length ? "Merge" : `Merge ${count} of ${items.length}`;
  merge.disabled = count === 0 || (count === items.length && "blocked" in merge.dataset);
  if (!overrule) return;
  overrule.textContent = `${merge.textContent} anyway`;
  overrule.disabled = count === 0;
}

/**
 * partOf asks which items a choice comes to, since those that depend on each other go together.
 * @param {{only?: string[], except?: string[]}} choice
 * @returns {Promise<string[]>}
 */
async function partOf(choice) {
  try {
    return (await call("change_part", { change, ...choice })).items;
  } catch (error) {
    if (/** @type {{code?: string}} */ (error).code === "VALIDATION_ERROR") return []; // nothing is left
    throw error;
  }
}

/** Counts choices, so that a slow answer to one does not undo the next. */
let turn = 0;

/**
 * @param {HTMLElement[]} wanted
 * @param {boolean} isAdding Whether what they need comes along, rather than what needs the others staying behind.
 */
async function settleChoice(wanted, isAdding) {
  const own = ++turn;
  choose(pathsOf(wanted));
  if (wanted.length === 0 || wanted.length === items.length) return;
  merge.disabled = true;
  if (overrule) overrule.disabled = true;
  const isWanted = new Set(wanted);
  const choice = isAdding ? { only: pathsOf(wanted) } : { except: pathsOf(items.filter((item) => !isWanted.has(item))) };
  const paths = await partOf(choice).catch((/** @type {Error} */ error) => toast(error.message, true));
  if (own !== turn || !paths) return;
  choose(paths);
  const others = Math.abs(chosen().length - wanted.length);
  if (others > 0) toast(`${others === 1 ? "1 other item goes" : `${others} other items go`} with that, since they depend on each other.`);
}

/** @param {HTMLElement} item */
export const toggleChosen = (item) => boxOf(item)?.click();

on("change", "#items > .item > header > input", (box) => settleChoice(chosen(), /** @type {HTMLInputElement} */ (box).checked));
on("click", "#choose-shown", () => settleChoice(shown(), true));

/**
 * mergeChosen merges the items that are ticked.
 * @param {HTMLElement} button
 * @param {{anyway?: boolean}} options
 */
function mergeChosen(button, options) {
  return attempt(button, async () => {
    const part = chosen().length < items.length ? { only: pathsOf(chosen()) } : {};
    const what = part.only ? `${part.only.length} of ${items.length} items` : "the change";
    const waitsForBuild = !options.anyway && document.getElementById("build")?.dataset.state !== "unset";
    status.textContent = waitsForBuild ? `Building the site with ${what}, and then merging…` : `Merging ${what}…`;
    const result = await send(button, "change_merge", { head, ...part, ...options }).finally(() => status.replaceChildren());
    const isWhole = result.change.state === "merged";
    toastNext(result.notice ?? (isWhole ? "Merged." : `Merged ${result.items.length} of ${items.length}. The rest is still open.`));
    leave(() => location.assign(isWhole ? "/admin/review" : location.pathname));
  });
}

on("click", "#merge", (button) => mergeChosen(button, {}));

on("click", "#merge-anyway", async (button) => {
  const what = chosen().length < items.length ? `${chosen().length} of its ${items.length} items` : "it";
  const question = `This change has not passed its build. Merge ${what} anyway?`;
  if (await confirmed(question, "Merge anyway")) mergeChosen(button, { anyway: true });
});

on("click", "[data-drop]", async (button) => {
  const path = itemOf(button).dataset.path ?? "";
  const left = await partOf({ except: [path] }).catch((/** @type {Error} */ error) => toast(error.message, true));
  if (!left) return;
  const others = items.length - left.length - 1;
  const along = others > 0 ? `, with the ${others === 1 ? "item that depends" : `${others} items that depend`} on it` : "";
  if (await confirmed(`Take ${path} out of this change${along}?`, "Drop")) act(button, "change_drop", { head, paths: [path] }, "Dropped.");
});
