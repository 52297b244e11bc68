// Reads what controls hold. One that nobody touched gives back the value that it was made from.
import { Failure } from "./api.js";
import { boxesOf, childrenOf, everyControl, heldBy, isEdited, lookOf, parentOf, pathOf, presenceOf, unitsOf } from "./baseline.js";
import { parse } from "./json.js";
import { Mistyped, typedIn } from "./typed.js";

/** A Reading gathers what is wrong with the controls that it reads. Undefined is no value. */
class Reading {
  /** @type {import("./api.js").Issue[]} */
  issues = [];

  /**
   * @param {HTMLElement} control
   * @param {boolean} [inNew] whether it is part of something that the server does not have, and so must be complete
   * @returns {any}
   */
  value(control, inNew = false) {
    const { kind, required, always } = control.dataset;
    if (kind === "patch") return this.patch(control);
    const held = heldBy(control);
    const isNew = inNew || always !== undefined || control.dataset.new !== undefined;
    const isRow = parentOf(control)?.dataset.kind === "list";
    const isTouched = isEdited(control);
    const isSkipped = held === undefined && required === undefined && !isRow && !control.matches("form");
    if (!isTouched && (!isNew || isSkipped)) return held;
    if (presenceOf(control)?.checked === false) return undefined;
    if (kind === "object") return this.object(control, held, isNew || held === undefined);
    if (kind === "list") return childrenOf(control).map((row) => this.value(row, isNew));
    return this.leaf(control, isTouched ? undefined : held);
  }

  /** @param {HTMLElement} control */
  patch(control) {
    const members = childrenOf(control).filter(isDue).map((child) => [child.dataset.key, this.value(child) ?? null]);
    return members.length ? Object.fromEntries(members) : undefined;
  }

  /** @param {HTMLElement} control @param {object | undefined} held @param {boolean} isNew */
  object(control, held, isNew) {
    const members = new Map(Object.entries(held ?? {}));
    for (const child of childrenOf(control)) {
      const value = this.value(child, isNew);
      if (value !== undefined) members.set(child.dataset.key, value);
      else if (isEdited(child)) members.delete(child.dataset.key);
    }
    return Object.fromEntries(members);
  }

  /** @param {HTMLElement} control @param {unknown} untouched */
  leaf(control, untouched) {
    try {
      const typed = untouched ?? typedIn(control, boxesOf(control));
      const isBlank = typed === undefined || (typeof typed === "string" && !typed.trim());
      if (isBlank && control.dataset.required !== undefined) throw new Mistyped("Fill this in.");
      return typed === undefined ? parse(control.dataset.empty) : typed;
    } catch (error) {
      if (!(error instanceof Mistyped)) throw error;
      this.issues.push({ path: pathOf(control).join("."), message: error.message });
      return undefined;
    }
  }

  /** @template T @param {T} result @returns {T} */
  checked(result) {
    if (!this.issues.length) return result;
    throw new Failure({ code: "VALIDATION_ERROR", message: this.issues[0].message, details: { issues: this.issues } });
  }
}

/** @param {HTMLElement} control */
const isDue = (control) => isEdited(control) || control.matches("[data-always], :has([data-always])");

/** read returns a control's value. It throws a Failure that names each control which is not valid. @param {HTMLElement} control */
export function read(control) {
  const reading = new Reading();
  return reading.checked(reading.value(control, control.matches("form")));
}

/** peek is read that leaves out what is not valid. @param {HTMLElement} control */
export const peek = (control) => new Reading().value(control);

/** editsOf returns each value of a form that was touched, beside the one that it was typed over. @param {HTMLElement} form */
export function editsOf(form) {
  const reading = new Reading();
  const edits = unitsOf(form).filter(isDue).map((unit) => {
    const value = reading.value(unit);
    return { path: pathOf(unit), base: heldBy(unit), value, remove: value === undefined };
  });
  return reading.checked(edits);
}

/** remember notes what a form holds now. Call what it returns once the server has that. @param {HTMLElement} form */
export function remember(form) {
  const states = everyControl(form).map((control) => ({ control, look: lookOf(control), json: JSON.stringify(peek(control)) }));
  return () => {
    for (const { control, look, json } of states) {
      control.dataset.look = look;
      delete control.dataset.new;
      delete control.dataset.always;
      if (json === undefined) delete control.dataset.value;
      else control.dataset.value = json;
    }
  };
}
