// The editor of a Markdown text: its toolbar, its preview, and getting images and links into it.
// The control's own text box stays the one that forms read.
import { call } from "./api.js";
import { busy } from "./busy.js";
import { announce, button, clearToasts, debounced, icon, make, one, toast } from "./dom.js";
import { parse } from "./json.js";
import { pickFile } from "./media.js";
import { among, choose } from "./picker.js";

/** @typedef {import("../tooling/editor/editor.js").Editor} Editor */

/** The bundle is large, so only a page that has a text loads it. @returns {Promise<typeof import("../tooling/editor/editor.js")>} */
const loadBundle = () => import(new URL("editor.bundle.js", import.meta.url).href);

/** @param {string} text */
const asLabel = (text) => text.replace(/[\\[\]<{`]/g, "\\$&").replace(/\s+/g, " ");

/** asTarget leaves a generator's own tag as it is. @param {string} address */
const asTarget = (address) => (address.startsWith("{") ? address : address.replace(/[ ()]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`));

/** @param {File} file @returns {Promise<string>} */
function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*?base64,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** A Writing is one text with its editor. */
class Writing {
  /** @type {Editor} */
  editor;
  preview = make("div", { className: "prose", role: "group", tabIndex: 0, hidden: true });
  /** What each target that was put into an unsaved entry names. @type {Map<string, string>} */
  named = new Map();
  /** The slug's folder when those were last spelled. @type {string | undefined} */
  folder;

  /** @param {HTMLElement} control */
  constructor(control) {
    this.control = control;
    /** @type {HTMLTextAreaElement} */
    this.box = one(control, "textarea");
    this.preview.ariaLabel = `Preview of ${control.dataset.label}`;
  }

  async start() {
    const { Editor } = await loadBundle();
    const source = make("div", { className: "source" });
    const frame = make("div", { className: "writing" }, this.toolbar(), make("div", { className: "panes" }, source, this.preview));
    frame.dataset.live = "";
    const hadFocus = document.activeElement === this.box;
    const renderSoon = debounced(400, () => this.render());
    this.box.closest("label").after(frame);
    this.editor = new Editor(source, {
      text: this.box.value,
      label: this.control.dataset.label,
      readOnly: this.box.matches(":disabled"),
      changed: () => {
        announce(this.box);
        renderSoon();
      },
      dropped: (files, place) => this.addFiles(files, place),
      link: () => this.addLink(),
    });
    // The box answers for the editor. Copying a long text into it at each key would make typing lag.
    Object.defineProperty(this.box, "value", { get: () => this.editor.text, set: (text) => this.editor.setText(text) });
    this.box.closest("label").onclick = () => this.editor.focus();
    if (hadFocus) this.editor.focus();
    this.slugBox?.addEventListener("input", () => this.followSlug());
  }

  toolbar() {
    /** @param {string} sign @param {string} name @param {() => unknown} run */
    const tool = (sign, name, run, key = "") =>
      make("button", { type: "button", className: "quiet small", onclick: run, ariaLabel: name, title: key ? `${name} (Ctrl+${key})` : name }, icon(sign));
    const toggle = button("Preview", () => {
      this.preview.hidden = !this.preview.hidden;
      toggle.ariaPressed = String(!this.preview.hidden);
      this.render();
    }, "quiet small");
    toggle.ariaPressed = "false";
    return make(
      "div",
      { className: "toolbar", role: "group", ariaLabel: `Formatting of ${this.control.dataset.label}` },
      tool("bold", "Bold", () => this.editor.wrap("**"), "B"),
      tool("italic", "Italic", () => this.editor.wrap("_"), "I"),
      tool("heading", "Heading", () => this.editor.markLines("heading")),
      tool("list", "Bulleted list", () => this.editor.markLines("bullets")),
      tool("numbers", "Numbered list", () => this.editor.markLines("numbers")),
      tool("quote", "Quotation", () => this.editor.markLines("quote")),
      tool("code", "Code", () => this.editor.code(), "E"),
      tool("connect", "Link", () => this.addLink(), "K"),
      tool("media", "Image", () => this.addImage()),
      toggle,
    );
  }

  async render() {
    if (this.preview.hidden) return;
    const markdown = this.box.value;
    try {
      const { html } = await call("console_preview", { markdown, entry: this.box.form.dataset.id, ...this.unsaved });
      if (markdown === this.box.value) this.preview.innerHTML = html; // the server has sanitised it
    } catch (error) {
      this.preview.textContent = /** @type {Error} */ (error).message;
    }
  }

  /** slugBox is that of an entry which has no file yet. @returns {HTMLInputElement | null} */
  get slugBox() {
    return this.box.form.querySelector("#entry:not([data-id]) aside [data-key=slug] input");
  }

  /** unsaved says where the file of such an entry will be. */
  get unsaved() {
    return this.slugBox && { ...parse(this.box.form.dataset.args), slug: this.slugBox.value };
  }

  /** targetOf returns how this text names an entry or a file of the library. @param {string} to */
  async targetOf(to) {
    const { id: from, collection } = this.box.form.dataset;
    const target = asTarget((await call("console_link_to", { from, collection, ...this.unsaved, to })).target);
    if (this.slugBox) this.named.set(target, to);
    return target;
  }

  /** followSlug spells those targets again once the slug names another folder. A save waits for it. */
  followSlug() {
    const folder = this.slugBox.value.replace(/[^/]*$/, "");
    if (folder === this.folder) return;
    this.folder = folder;
    busy(make("span"), async () => {
      const respelled = new Map();
      for (const [target, to] of [...this.named]) respelled.set(target, await this.targetOf(to));
      this.editor.setText(this.editor.text.replace(/(?<=\]\()[^()#\s]+/g, (target) => respelled.get(target) ?? target));
    });
  }

  async addLink() {
    const place = this.editor.place();
    const entries = among({ source: "entries", locale: this.box.form.dataset.locale });
    const isAddress = (/** @type {string} */ text) => /^([/#]|\.\.?\/|[a-z]+:)\S*$/.test(text);
    const find = async (/** @type {string} */ query) => (isAddress(query) ? [{ value: query, label: query, detail: "This address" }] : entries(query));
    const choice = await choose("Link to", find, "Search for a page, or type an address");
    if (!choice) return place.drop();
    busy(this.control, async () => {
      const target = isAddress(choice.value) ? asTarget(choice.value) : await this.targetOf(choice.value);
      place.fill((selected) => `[${selected || asLabel(choice.label)}](${target})`);
    });
  }

  async addImage() {
    const place = this.editor.place();
    const file = await pickFile((own) => this.addFiles([own], this.editor.place()));
    if (!file) return place.drop();
    busy(this.control, async () => {
      const target = await this.targetOf(file.id);
      const isImage = /\.(avif|gif|jpe?g|png|svg|webp)$/i.test(file.src);
      place.fill((selected) => (isImage ? `![${selected || asLabel(file.alt)}](${target})` : `[${selected || asLabel(file.alt || file.src)}](${target})`));
    });
  }

  /**
   * addFiles uploads to where the site keeps such files. A save that is asked for meanwhile waits for it.
   * @param {File[]} files @param {import("../tooling/editor/editor.js").Place} place
   */
  addFiles(files, place) {
    busy(make("span"), async () => {
      /** @type {string[]} */
      const pieces = [];
      try {
        for (const file of files) {
          toast(`Uploading ${file.name}…`);
          const input = { filename: file.name, base64: await base64Of(file), entry: this.box.form.dataset.id };
          const { markdown, item } = await call("media_upload", input);
          pieces.push(this.slugBox ? `${markdown.replace(/\([^()]*\)$/, "")}(${await this.targetOf(item.id)})` : markdown);
        }
        clearToasts();
      } finally {
        place.fill((selected) => selected + pieces.join("\n\n"));
      }
    });
  }
}

/** startWriting gives a control its editor. If that cannot be loaded, the plain text box stays. @param {HTMLElement} control */
export function startWriting(control) {
  new Writing(control).start().catch(reportError);
}
