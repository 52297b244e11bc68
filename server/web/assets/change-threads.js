// Commenting on a change, an item or some selected words, answering, and correcting.
import { act, head } from "./change-call.js";
import { itemOf, setCurrent } from "./change-items.js";
import { on } from "./dom.js";

/** @typedef {{path?: string, field?: string, prefix?: string, quote?: string, isCorrectable?: boolean}} Place */

/** What a marked value shows besides its new text. */
const NOT_TEXT = "del, summary, .muted";
const PREFIX_LENGTH = 80;

const bar = /** @type {HTMLElement} */ (document.getElementById("selection"));

/** @type {Place} The words that are selected. */
let selected = {};
/** @type {Place} What the open dialog is about. */
let subject = {};

/**
 * @param {Range} range
 * @returns {string} The part of the new text that a range covers.
 */
function newTextIn(range) {
  const copy = range.cloneContents();
  for (const other of copy.querySelectorAll(NOT_TEXT)) other.remove();
  return copy.textContent ?? "";
}

function noteSelection() {
  const selection = getSelection();
  const range = selection?.rangeCount && !selection.isCollapsed ? selection.getRangeAt(0).cloneRange() : undefined;
  const field = /** @type {HTMLElement | null | undefined} */ (range?.startContainer.parentElement?.closest("[data-field]"));
  bar.hidden = true;
  if (!range || !field) return;
  if (!field.contains(range.endContainer)) range.setEnd(field, field.childNodes.length); // as after a triple click
  const before = new Range();
  before.setStart(field, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const common = range.commonAncestorContainer;
  const isRemoved = Boolean((common instanceof Element ? common : common.parentElement)?.closest("del"));
  const text = isRemoved ? range.toString() : newTextIn(range);
  if (!text.trim()) return;
  const prefix = isRemoved ? "" : newTextIn(before) + text.slice(0, text.length - text.trimStart().length);
  const { path } = itemOf(field).dataset;
  setCurrent(itemOf(field));
  selected = { path, field: field.dataset.field, prefix, quote: text.trim(), isCorrectable: !isRemoved && "verbatim" in field.dataset };
  bar.querySelector("[data-correct]")?.toggleAttribute("hidden", !selected.isCorrectable);
  bar.hidden = false;
  const box = range.getBoundingClientRect();
  bar.style.left = `${Math.max(8, Math.min(box.left, innerWidth - bar.offsetWidth - 24)) + scrollX}px`;
  bar.style.top = `${box.bottom + scrollY + 6}px`;
}

/**
 * @param {string} id
 * @param {HTMLElement} button
 * @returns {HTMLFormElement} The form of the dialog, opened for what the button is about.
 */
function openFor(id, button) {
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById(id));
  subject = bar.contains(button) ? selected : { path: /** @type {HTMLElement | null} */ (button.closest(".item"))?.dataset.path };
  /** @type {HTMLElement} */ (dialog.querySelector("[data-about]")).textContent = subject.path ?? "On the whole change";
  dialog.querySelector(".complaint")?.remove();
  dialog.showModal();
  return /** @type {HTMLFormElement} */ (dialog.querySelector("form"));
}

/**
 * @param {Element} form
 * @param {string} name
 */
const boxOf = (form, name) => /** @type {HTMLTextAreaElement} */ (form.querySelector(`[name=${name}]`));

/** markPassages underlines the words that open threads are about. */
export function markPassages() {
  const ranges = [];
  for (const thread of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".item [data-passage]"))) {
    const { passage = "", prefix = "" } = thread.dataset;
    const fields = [...(thread.closest(".item")?.querySelectorAll("[data-field]") ?? [])];
    const range = fields.map((field) => rangeOf(field, prefix, passage)).find(Boolean);
    if (range) ranges.push(range);
  }
  if (globalThis.Highlight) CSS.highlights.set("commented", new Highlight(...ranges));
}

/**
 * @param {Element} field
 * @param {string} prefix
 * @param {string} passage
 * @returns {Range | undefined} Where the new text of a field has the passage.
 */
function rangeOf(field, prefix, passage) {
  const walker = document.createTreeWalker(field, NodeFilter.SHOW_TEXT);
  /** @type {{node: Node, start: number}[]} */
  const pieces = [];
  let text = "";
  while (walker.nextNode()) {
    if (walker.currentNode.parentElement?.closest(NOT_TEXT)) continue;
    pieces.push({ node: walker.currentNode, start: text.length });
    text += walker.currentNode.textContent;
  }
  const at = text.indexOf(prefix + passage);
  const [start, end] = [at + prefix.length, at + prefix.length + passage.length];
  const [first, last] = [pieces.findLast((piece) => piece.start <= start), pieces.findLast((piece) => piece.start < end)];
  if (at < 0 || !first || !last) return undefined;
  const range = new Range();
  range.setStart(first.node, start - first.start);
  range.setEnd(last.node, end - last.start);
  return range;
}

export function startThreads() {
  document.body.append(bar);
  document.addEventListener("selectionchange", noteSelection);
  bar.addEventListener("mousedown", (event) => event.preventDefault()); // or the click would end the selection

  on("click", "[data-comment], [data-quote]", (button) => {
    const quote = /** @type {HTMLElement} */ (openFor("commenting", button).querySelector("blockquote"));
    [quote.textContent, quote.hidden] = [subject.quote ?? "", !subject.quote];
  });
  on("submit", "#commenting form", (form, event) => {
    event.preventDefault();
    const prefix = subject.prefix && [...subject.prefix].slice(-PREFIX_LENGTH).join("");
    act(form, "change_comment", { body: boxOf(form, "body").value, path: subject.path, quote: subject.quote, prefix }, "Commented.");
  });

  on("click", "[data-correct]", (button) => {
    const form = openFor("correcting", button);
    const [find, replace] = [boxOf(form, "find"), boxOf(form, "replace")];
    [find.value, replace.value, find.readOnly] = [subject.quote ?? "", subject.quote ?? "", Boolean(subject.quote)];
    (subject.quote ? replace : find).focus();
    replace.select();
  });
  on("submit", "#correcting form", (form, event) => {
    event.preventDefault();
    const { path, field, prefix } = subject;
    act(form, "change_correct", { head, path, field, prefix, find: boxOf(form, "find").value, replace: boxOf(form, "replace").value }, "Corrected.");
  });

  on("submit", "form[data-reply]", (form, event) => {
    event.preventDefault();
    const wish = /** @type {HTMLButtonElement | null} */ (/** @type {SubmitEvent} */ (event).submitter)?.value;
    const input = { replyTo: form.dataset.reply, body: boxOf(form, "body").value, resolve: wish ? wish === "resolve" : undefined };
    act(form, "change_comment", input, wish === "resolve" ? "Resolved." : "Commented.");
  });

  addEventListener("beforeunload", (event) => {
    const boxes = /** @type {NodeListOf<HTMLTextAreaElement>} */ (document.querySelectorAll("form[data-reply] textarea, #commenting[open] textarea"));
    if ([...boxes].some((box) => box.value.trim())) event.preventDefault();
  });
}
