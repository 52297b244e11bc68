// Keeps what the console says of a write to what happened.

/** @param {{broken?: {path: string}[], brokenTotal?: number}} [references] */
function brokenLinks({ broken = [], brokenTotal = broken.length } = {}) {
  if (!broken.length) return "";
  const files = [...new Set(broken.map(({ path }) => path))];
  const named = files.length > 3 ? [...files.slice(0, 3), "others"] : files;
  return `${brokenTotal === 1 ? "A link needs" : `${brokenTotal} links need`} mending now, in ${new Intl.ListFormat("en").format(named)}.`;
}

/**
 * outcome returns text, unless a write did less than that says, and adds what else it led to.
 * @param {string} text @param {any} result
 */
export function outcome(text, result) {
  const waits = result.change?.id && !result.change.state;
  const withheld = !waits && (result.withheld ?? result.item?.withheld);
  return [
    waits ? `Saved in ${result.change.id}, which waits for review. The site has not changed yet.` : text,
    withheld && `The site does not show it yet: ${withheld}`,
    brokenLinks(result.references),
  ].filter(Boolean).join(" ");
}
