// Goes on to this page under the browser's own host name. server/signin/move.go says why.
// It is no module, so that it runs before the page is shown.
{
  const key = "galley.ownHost";
  const { from, to } = /** @type {HTMLScriptElement} */ (document.currentScript).dataset;
  const page = new URL(to);
  if (location.hostname.replace(/^\[|\]$/g, "") === from) {
    try {
      page.hostname = localStorage.getItem(key) ?? page.hostname;
      localStorage.setItem(key, page.hostname);
    } catch {
      // Storage is turned off, so the name lasts for one visit.
    }
    page.port = location.port;
    page.hash = location.hash;
    location.replace(page);
  }
}
