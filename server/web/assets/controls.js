// What controls do beyond taking text.
import { adopt, boxesOf, everyControl } from "./baseline.js";
import { announce, debounced, on, one } from "./dom.js";
import { startWriting } from "./markdown.js";
import { pickFile } from "./media.js";

/** enliven must be called once for any control that is put on the page. @param {HTMLElement} root */
export function enliven(root) {
  adopt(root);
  for (const control of everyControl(root)) {
    if (control.dataset.kind === "markdown") startWriting(control);
    if (control.dataset.kind === "media") showThumbnail(control);
  }
}

/** @param {HTMLElement} control */
function showThumbnail(control) {
  const [image, box] = [one(control, "img"), one(control, "input")];
  function show() {
    image.hidden = true;
    if (box.value) image.src = `/admin/thumbnail?${new URLSearchParams({ src: box.value, entry: box.form.dataset.id ?? "" })}`;
  }
  image.onload = () => {
    image.hidden = !box.value;
  };
  box.addEventListener("input", debounced(200, show));
  show();
}

on("click", "[data-pick]", async (button) => {
  const file = await pickFile();
  const [name, description] = boxesOf(button.closest("[data-kind]"));
  if (!file || file.src === name.value) return;
  name.value = file.src;
  if (description) description.value = "";
  announce(name);
});

on("click", "[data-clear]", (button) => {
  for (const box of boxesOf(button.closest("[data-kind]"))) box.value = "";
  announce(button);
});
