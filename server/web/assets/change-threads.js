// Opens the forms that comment on a change, an item or some selected words, and that correct them.
import { itemOf, setCurrent } from "./change-items.js";
import { all, announce, on, one } from "./dom.js";
import { clearComplaints } from "./notices.js";

/** @typedef {{path?: string, field?: string, prefix?: string, quote?: string, isCorrectable?: boolean}} Place */

/** What a marked value shows besides its new text. */
const NOT_TEXT = "del, summary, .muted";
const PREFIX_LENGTH = 80;

const bar = /** @type {HTMLElement} */ (document.getElementById("selection"));

/** @type {Place} The words that are selected. */
let selected = {};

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

/** placeOf returns what a button is about. @param {HTMLElement} button @returns {Place} */
const placeOf = (button) => (bar.contains(button) ? selected : { path: itemOf(button)?.dataset.path });

/** showSubject says what a form is about. @param {HTMLElement} form */
function showSubject(form) {
  const { path, quote } = JSON.parse(form.dataset.subject);
  one(form, "[data-about]").textContent = path ?? "On the whole change";
  for (const passage of all(form, "blockquote")) Object.assign(passage, { textContent: quote ?? "", hidden: !quote });
}

/**
 * @param {string} id
 * @param {Place} subject
 * @returns {HTMLElement} The form of the dialog, which is now open.
 */
function openFor(id, subject) {
  const form = one(document, `#${id} form`);
  form.dataset.subject = JSON.stringify(subject);
  showSubject(form);
  clearComplaints(form);
  form.closest("dialog").showModal();
  announce(form);
  return form;
}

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

  all(document, "form[data-subject]").forEach(showSubject); // those whose drafts are back

  on("click", "[data-comment], [data-quote]", (button) => {
    const { path, quote, prefix } = placeOf(button);
    openFor("commenting", { path, quote, prefix: prefix && [...prefix].slice(-PREFIX_LENGTH).join("") });
  });

  on("click", "[data-correct]", (button) => {
    const { path, field, prefix, quote = "" } = placeOf(button);
    const form = openFor("correcting", { path, field, prefix });
    const [find, replace] = ["find", "replace"].map((key) => one(form, `[data-key=${key}] textarea`));
    [find.value, replace.value, find.readOnly] = [quote, quote, Boolean(quote)];
    (quote ? replace : find).focus();
    replace.select();
  });
}
