// JSON in which a number keeps the digits that it was written with.

/**
 * parse gives each number as an object that JSON.stringify writes back unchanged.
 * @param {string | undefined} text
 * @returns {any} undefined if there is no text
 */
export function parse(text) {
  if (text === undefined) return undefined;
  return JSON.parse(text, (_, value, context) => (typeof value === "number" ? JSON.rawJSON(context.source) : value));
}

/** @param {unknown} a @param {unknown} b */
export const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);
