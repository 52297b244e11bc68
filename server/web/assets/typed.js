// Turns what was typed into a control's boxes into a value.
import { heldBy } from "./baseline.js";
import { parse } from "./json.js";

/** Mistyped says, in words for the person, why a control has no value. */
export class Mistyped extends Error {}

/**
 * @param {HTMLElement} control
 * @param {HTMLInputElement[]} boxes
 * @returns {unknown} undefined if the control is empty
 */
export function typedIn(control, boxes) {
  const [box, second] = boxes;
  const text = box?.value ?? "";
  const held = heldBy(control);
  if (boxes.some((each) => each.validity.badInput)) throw new Mistyped("This date is not complete. Finish it, or clear all of it.");
  switch (control.dataset.kind) {
    case "boolean":
      return box.checked;
    case "choices":
      return listOf(inHeldOrder(boxes.filter((tick) => tick.checked).map((tick) => tick.value), held ?? []));
    case "picks":
      return listOf(boxes.map((chosen) => chosen.value));
    case "words":
      return listOf(text.split(",").map((word) => word.trim()).filter(Boolean));
    case "date":
      return dateOf(text, second);
    case "number":
      return text.trim() ? numberOf(text) : undefined;
    case "json":
    case "flag":
      return text.trim() ? jsonOf(text) : undefined;
    case "instant":
      return text ? new Date(text).toISOString() : undefined;
    case "media":
      return fileOf(text.trim(), second.value, held);
    default:
      return withLineEndsOf(held, text) || undefined;
  }
}

/** @param {string[]} items */
const listOf = (items) => (items.length ? items : undefined);

/** @param {string[]} ticked @param {string[]} held */
const inHeldOrder = (ticked, held) => [...new Set([...held.filter((item) => ticked.includes(item)), ...ticked])];

/** @param {string} day @param {HTMLInputElement} time */
function dateOf(day, time) {
  if (!time.value) return day || undefined;
  if (!day) throw new Mistyped("Give the day too, or clear the time.");
  return `${day}T${time.value.padEnd(8, ":00")}${time.dataset.zone}`;
}

/** @param {string} text */
function numberOf(text) {
  if (!/^\s*-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?\s*$/.test(text)) throw new Mistyped("This must be a number, such as 12 or 0.5.");
  return parse(text);
}

/** @param {string} text */
function jsonOf(text) {
  try {
    return parse(text);
  } catch {
    throw new Mistyped("This must be valid JSON.");
  }
}

/**
 * fileOf keeps what else the value said only while it names the same file.
 * @param {string} src @param {string} alt @param {any} held
 */
function fileOf(src, alt, held) {
  if (src) return { ...(held?.src === src ? held : {}), src, alt: alt || undefined };
  if (alt && alt !== held?.alt) throw new Mistyped("Choose the file that this describes.");
  return undefined;
}

/**
 * withLineEndsOf undoes a text box's turning of every line end into LF. A line that the old
 * text has gets its own end back, and a new one that of the old text's first line.
 * @param {unknown} old @param {string} text
 */
function withLineEndsOf(old, text) {
  if (typeof old !== "string" || !old.includes("\r")) return text;
  /** @type {Map<string, string[]>} */
  const ends = new Map();
  for (const [, line, end] of old.matchAll(/([^\r\n]*)(\r\n?|\n|$)/g)) {
    if (!ends.has(line)) ends.set(line, []);
    ends.get(line).push(end);
  }
  const [usual] = old.match(/\r\n?|\n/);
  const lines = text.split("\n");
  const last = lines.pop();
  return lines.map((line) => line + (ends.get(line)?.shift() || usual)).join("") + last;
}
