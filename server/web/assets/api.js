// Requests to the server.
import { randomKey } from "./dom.js";

/** @typedef {{path: string, message: string}} Issue */

/** A Failure has words for people. Without a code, nobody knows whether the server acted. */
export class Failure extends Error {
  /** @param {{message: string, code?: string, details?: {issues?: Issue[], trashed?: boolean}}} facts */
  constructor({ message, code, details }) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

export const signedOut = "NOT_AUTHENTICATED";

function unreachable() {
  throw new Failure({ message: "The server cannot be reached. Nothing that you typed is lost: try again." });
}

/** @param {string} url @param {RequestInit} [options] */
async function send(url, options) {
  const response = /** @type {Response} */ (await fetch(url, options).catch(unreachable));
  if (response.status === 401 || new URL(response.url).pathname === "/admin/sign-in") {
    throw new Failure({ code: signedOut, message: "You are signed out. Nothing that you typed is lost: sign in, then try again." });
  }
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw new Failure(body?.error?.code ? body.error : { message: "The server did not answer as it should. Try again." });
}

/**
 * call runs a tool.
 * @param {string} tool
 * @param {object} input
 * @param {RequestInit} [options]
 * @returns {Promise<any>}
 */
export async function call(tool, input, options = {}) {
  const response = await send(`/admin/call/${tool}`, { method: "POST", body: JSON.stringify(input), ...options });
  return response.json().catch(unreachable);
}

/**
 * write is call for a tool that acts. Until the answer comes, asker holds the key by which recall can ask for it.
 * @param {HTMLElement} asker
 * @param {string} tool
 * @param {object} input
 */
export async function write(asker, tool, input) {
  const key = randomKey();
  asker.dataset.unanswered = key;
  asker.dispatchEvent(new Event("sending", { bubbles: true }));
  try {
    const result = await call(tool, input, { headers: { "Idempotency-Key": key } });
    delete asker.dataset.unanswered;
    return result;
  } catch (error) {
    if (error instanceof Failure && error.code) delete asker.dataset.unanswered;
    throw error;
  }
}

/**
 * recall gives the result of a write whose answer was lost, or null if there is none or it did not act.
 * @param {HTMLElement} asker
 * @param {string} tool
 */
export async function recall(asker, tool) {
  const key = asker.dataset.unanswered;
  return key ? call(`${tool}?recall`, {}, { headers: { "Idempotency-Key": key } }) : null;
}

/** upload adds a file to the library. @param {File} file */
export async function upload(file) {
  const body = new FormData();
  body.append("file", file);
  const response = await send("/admin/media", { method: "POST", body });
  return (await response.json()).data;
}

/** @param {string} url */
export async function fetchPage(url) {
  const response = await send(url);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}
