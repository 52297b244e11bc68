// Calls about the change that the page shows.
import { recall, write } from "./api.js";
import { busy, leave } from "./busy.js";
import { toastNext } from "./dom.js";

/** The change's id, and the commit that the page shows. */
export const { change = "", head = "" } = /** @type {HTMLElement} */ (document.getElementById("change")).dataset;

/**
 * attempt runs an action unless the element's last one is under way, and says why it failed.
 * @param {HTMLElement} element
 * @param {() => Promise<unknown>} action
 */
export const attempt = (element, action) => busy(element, action);

/**
 * send calls a tool on the change, unless the element's last call turns out to have acted.
 * @param {HTMLElement} element
 * @param {string} tool
 * @param {object} input
 */
export const send = async (element, tool, input) => (await recall(element, tool)) ?? write(element, tool, { change, ...input });

/**
 * act calls a tool on the change, and then loads the page again.
 * @param {HTMLElement} element
 * @param {string} tool
 * @param {object} input
 * @param {string} done
 */
export function act(element, tool, input, done) {
  return attempt(element, async () => {
    await send(element, tool, input);
    if (element instanceof HTMLFormElement) element.reset();
    toastNext(done);
    leave(() => location.reload());
  });
}
