// Keeps what the console says of a write to what happened.

/**
 * outcome returns text, unless a write did less than that says.
 * @param {string} text @param {any} result
 */
export function outcome(text, result) {
  if (result.change && !result.change.state) return `Saved in ${result.change.id}, which waits for review. The site has not changed yet.`;
  const withheld = result.withheld ?? result.item?.withheld;
  return withheld ? `${text} The site does not show it yet: ${withheld}` : text;
}
