// Runs the page's actions one after another, and each only once at a time.
import { clearToasts } from "./dom.js";
import { clearComplaints, complain } from "./notices.js";

let queue = Promise.resolve();
let leaving = false;

/**
 * busy runs an action in its turn, unless the last from the same button is still under way, and shows any failure.
 * @param {HTMLElement} element the form or button that the action is of
 * @param {() => unknown} action
 * @param {HTMLElement} [pressed] the button, if element is a form
 */
export function busy(element, action, pressed = element) {
  if (pressed.ariaBusy) return queue;
  pressed.ariaBusy = "true";
  queue = queue.then(async () => {
    try {
      if (leaving) return;
      clearToasts();
      clearComplaints(element);
      await action();
    } catch (error) {
      complain(element, error);
    } finally {
      if (!leaving) pressed.ariaBusy = null;
    }
  });
  return queue;
}

/** leave goes to another page, or loads this one again. No action runs after it. @param {() => void} go */
export function leave(go) {
  leaving = true;
  go();
}

export const isLeaving = () => leaving;
