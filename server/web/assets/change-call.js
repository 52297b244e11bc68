// Calls about the change that the page shows.
import { call } from "./api.js";
import { toast, toastNext } from "./dom.js";

/** The change's id, and the commit that the page shows. */
export const { change = "", head = "" } = /** @type {HTMLElement} */ (document.getElementById("change")).dataset;

/**
 * attempt runs an action unless the element's last one is under way, and says why it failed.
 * @param {Element} element
 * @param {() => Promise<unknown>} action
 */
export async function attempt(element, action) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  element.querySelector(".complaint")?.remove();
  try {
    await action();
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    const heading = element.closest("dialog")?.querySelector("h2");
    if (heading) heading.after(Object.assign(document.createElement("p"), { className: "complaint notice bad", role: "alert", textContent: message }));
    else toast(message, true);
  } finally {
    element.ariaBusy = null;
  }
}

/**
 * act calls a tool on the change, and then loads the page again.
 * @param {Element} element
 * @param {string} tool
 * @param {object} input
 * @param {string} done
 */
export function act(element, tool, input, done) {
  return attempt(element, async () => {
    await call(tool, { change, ...input });
    if (element instanceof HTMLFormElement) element.reset();
    toastNext(done);
    location.reload();
    await new Promise(() => {}); // the element stays busy until the page has gone
  });
}
