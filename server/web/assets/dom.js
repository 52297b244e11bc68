// What the console's scripts share: finding and making elements, and speaking to the person.

/** @param {ParentNode} root @param {string} selector @returns {any} the first match, or null */
export const one = (root, selector) => root.querySelector(selector);

/** @param {ParentNode} root @param {string} selector @returns {HTMLElement[]} */
export const all = (root, selector) => Array.from(root.querySelectorAll(selector));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * on listens for an event from any element that matches, now or later.
 * @param {string} type
 * @param {string} selector
 * @param {(element: any, event: any) => unknown} handle
 */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element) handle(element, event);
  });
}

/** announce says that a script has changed what a form holds. @param {Element} element */
export const announce = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

/** @param {number} milliseconds @param {() => unknown} action */
export function debounced(milliseconds, action) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

/** @param {string} name the id of a symbol in icons.svg */
export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", new URL(`icons.svg#${name}`, import.meta.url).href);
  svg.classList.add("icon");
  svg.ariaHidden = "true";
  svg.append(use);
  return svg;
}

export const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @param {string} label @param {(event: MouseEvent) => unknown} onclick */
export const button = (label, onclick, className = "") => make("button", { type: "button", onclick, className }, label);

const toasts = document.body.appendChild(make("div", { className: "toasts", role: "status" }));

/**
 * toast says something in passing. A failure stays until it is dismissed.
 * @param {string} text
 * @param {boolean} [failed]
 * @param {HTMLElement[]} offers
 */
export function toast(text, failed = false, ...offers) {
  const note = make("p", { className: failed ? "bad" : "" }, make("span", {}, text), ...offers);
  if (failed) note.append(button("Dismiss", () => note.remove(), "small"));
  else setTimeout(() => note.remove(), Math.max(5000, 80 * text.length));
  toasts.replaceChildren(note);
}

export const clearToasts = () => toasts.replaceChildren();

/** toastNext says something on the page that comes next. @param {string} text */
export const toastNext = (text, failed = false) => sessionStorage.setItem(failed ? "failure" : "toast", text);

for (const key of ["toast", "failure"]) {
  if (sessionStorage[key]) toast(sessionStorage[key], key === "failure");
  sessionStorage.removeItem(key);
}

/**
 * modal shows a dialog until it is closed.
 * @param {string} label
 * @param {(Node | string)[]} children
 * @returns {Promise<string>} the value that it was closed with
 */
export function modal(label, ...children) {
  const dialog = make("dialog", { ariaLabel: label }, make("div", { className: "stack" }, ...children));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

/** closer is a button that closes its dialog with a value. @param {string} label */
export function closer(label, value = "", className = "") {
  const made = button(label, () => made.closest("dialog").close(value), className);
  return made;
}

/** @param {HTMLElement[]} buttons */
export const ending = (...buttons) => make("div", { className: "row end" }, ...buttons);

/** @param {string} question @param {string} verb */
export async function confirmed(question, verb) {
  const answer = await modal(question, make("p", {}, question), ending(closer("Cancel"), closer(verb, "yes", "primary")));
  return answer === "yes";
}

/** @param {Date} date */
export const spelled = (date) => date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

const ago = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

/** showTimes puts times in the reader's zone, and recent ones as how long ago. @param {ParentNode} root */
export function showTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    const date = new Date(time.dateTime);
    const minutes = Math.round((Date.now() - date.getTime()) / 60000);
    time.title = spelled(date);
    if (minutes < 0 || minutes >= 24 * 60) time.textContent = time.title;
    else if (minutes >= 60) time.textContent = ago.format(-Math.floor(minutes / 60), "hour");
    else time.textContent = minutes ? ago.format(-minutes, "minute") : "just now";
  }
}
