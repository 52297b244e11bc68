// Uploading files, and choosing one from the library.
import { fetchPage, upload } from "./api.js";
import { busy, leave } from "./busy.js";
import { button, closer, ending, make, modal, on, one, toast, toastNext } from "./dom.js";
import { outcome } from "./outcome.js";

/** @typedef {{id: string, src: string, alt: string}} Picked */

/** @param {boolean} multiple @returns {Promise<File[]>} */
function askForFiles(multiple) {
  return new Promise((resolve) => {
    const input = make("input", { type: "file", multiple });
    input.onchange = () => resolve([...input.files]);
    input.click();
  });
}

/**
 * pickFile shows the library.
 * @param {(file: File) => unknown} [take] gets a file of the person's own, which otherwise goes into the library
 * @returns {Promise<Picked | undefined>}
 */
export async function pickFile(take) {
  const shelf = make("div", { className: "shelf" });
  /** @type {Picked | undefined} */
  let picked;
  /** @param {Picked} [file] */
  function choose(file) {
    picked = file;
    shelf.closest("dialog").close();
  }
  /** @param {Error} error */
  const report = (error) => shelf.prepend(make("p", { className: "notice bad", role: "alert" }, error.message));
  /** @param {string} url */
  async function show(url) {
    shelf.replaceChildren((await fetchPage(url)).getElementById("library"));
    one(shelf, "[type=search]").focus();
  }
  async function add() {
    const [file] = await askForFiles(false);
    if (take) take(file);
    choose(take ? undefined : (await upload(file)).item);
  }
  shelf.onclick = (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (!link) return;
    event.preventDefault();
    const { id, file, alt } = link.dataset;
    if (file) choose({ id, src: file, alt });
    else show(link.href).catch(report);
  };
  shelf.onsubmit = (event) => {
    event.preventDefault();
    const query = new URLSearchParams(/** @type {any} */ (new FormData(one(shelf, "form"))));
    show(`/admin/media?${query}`).catch(report);
  };
  show("/admin/media").catch(report);
  const buttons = ending(button("Upload…", () => add().catch(report)), closer("Cancel"));
  await modal("Choose a file", make("h2", {}, "Choose a file"), shelf, buttons);
  return picked;
}

/** @param {File[]} files */
async function uploadAll(files) {
  const failures = [];
  for (const file of files) {
    toast(`Uploading ${file.name}…`);
    try {
      const result = await upload(file);
      toastNext(outcome(result.deduplicated ? `The library has that file already, as ${result.item.filename}.` : "Uploaded.", result));
    } catch (error) {
      failures.push(make("p", {}, `${file.name}: ${/** @type {Error} */ (error).message}`));
    }
  }
  if (failures.length) await modal("Not uploaded", make("h2", {}, "Not uploaded"), ...failures, ending(closer("Close")));
  leave(() => location.reload());
}

on("click", "[data-upload]", async (pressed) => {
  const files = await askForFiles(true);
  busy(pressed, () => uploadAll(files));
});

if (document.querySelector("[data-upload]")) {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    const files = [...event.dataTransfer.files];
    if (files.length) busy(one(document, "[data-upload]"), () => uploadAll(files));
  });
}
