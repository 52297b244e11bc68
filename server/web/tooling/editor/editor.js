// CodeMirror, set up for prose in Markdown. It edits the source, so it changes only what is typed.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { markdownKeymap, markdownLanguage, pasteURLAsLink } from "@codemirror/lang-markdown";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, Prec, Transaction } from "@codemirror/state";
import { dropCursor, EditorView, keymap } from "@codemirror/view";
import { code, markLines, wrap } from "./formatting.js";
import { look } from "./look.js";

/**
 * @typedef {object} Place A part of the text that is followed through edits, until it is filled or dropped.
 * @property {(textFor: (selected: string) => string) => void} fill leaves the cursor after the text, or in an image's empty alt text
 * @property {() => void} drop
 *
 * @typedef {object} Options
 * @property {string} text
 * @property {string} label
 * @property {boolean} readOnly
 * @property {() => void} changed
 * @property {(files: File[], place: Place) => void} dropped is called for files that are pasted too
 * @property {() => void} link
 */

export class Editor {
  /** @type {Set<{from: number, to: number}>} */
  #places = new Set();
  #view;

  /** @param {HTMLElement} host @param {Options} options */
  constructor(host, options) {
    // In a shadow root CodeMirror needs no inline style sheet, which the pages' policy forbids.
    const root = host.attachShadow({ mode: "open", delegatesFocus: true });
    this.#view = new EditorView({ root, parent: root, doc: options.text, extensions: this.#extensions(options) });
  }

  /** @param {Options} options */
  #extensions({ label, readOnly, changed, dropped, link }) {
    /** @param {string} key @param {() => unknown} action */
    const bind = (key, action) => ({ key, preventDefault: true, run: () => {
      if (!readOnly) action();
      return true;
    } });
    /** @param {DataTransfer} data @param {number} [at] */
    const take = (data, at) => {
      // Text that is copied from a word processor comes with a picture of itself.
      const isText = data.types.includes("text/plain") && data.types.includes("text/html");
      if (readOnly || !data.files.length || (isText && at === undefined)) return false;
      dropped([...data.files], this.place(at));
      return true;
    };
    const own = [bind("Mod-b", () => this.wrap("**")), bind("Mod-i", () => this.wrap("_")), bind("Mod-e", () => this.code()), bind("Mod-k", link)];
    return [
      markdownLanguage, look, history(), search({ top: true }), dropCursor(), pasteURLAsLink, EditorView.lineWrapping,
      Prec.high(keymap.of([...own, ...markdownKeymap])),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorState.readOnly.of(readOnly),
      EditorView.contentAttributes.of({ "aria-label": label, spellcheck: "true", autocorrect: "on", autocapitalize: "sentences", tabindex: "0" }),
      EditorView.domEventHandlers({
        paste: (event) => take(event.clipboardData),
        drop: (event, view) => take(event.dataTransfer, view.posAtCoords({ x: event.clientX, y: event.clientY }, false)),
      }),
      EditorView.updateListener.of(({ docChanged, changes }) => {
        if (!docChanged) return;
        for (const place of this.#places) {
          place.to = changes.mapPos(place.to, -1);
          place.from = Math.min(changes.mapPos(place.from, 1), place.to);
        }
        changed();
      }),
    ];
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  focus() {
    this.#view.focus();
  }

  /** setText changes no more than it must, so that the cursor stays. It is not the person's to undo. @param {string} text */
  setText(text) {
    const old = this.text;
    const most = Math.min(old.length, text.length);
    let [start, end] = [0, 0];
    while (start < most && old[start] === text[start]) start++;
    while (start + end < most && old.at(-1 - end) === text.at(-1 - end)) end++;
    const changes = { from: start, to: old.length - end, insert: text.slice(start, text.length - end) };
    this.#view.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
  }

  /** place marks a position, or else what is selected. @param {number} [at] @returns {Place} */
  place(at) {
    const { main } = this.#view.state.selection;
    const range = { from: at ?? main.from, to: at ?? main.to };
    const drop = () => this.#places.delete(range);
    this.#places.add(range);
    return {
      drop,
      fill: (textFor) => {
        drop();
        const { state } = this.#view;
        const insert = textFor(state.sliceDoc(range.from, range.to));
        const changes = state.changes({ ...range, insert });
        const undescribed = insert.indexOf("![](");
        const anchor = undescribed < 0 ? changes.mapPos(range.to, 1) : range.from + undescribed + "![".length;
        const isThere = state.selection.main.to === range.to;
        this.#view.dispatch({ changes, selection: isThere ? { anchor } : undefined, userEvent: "input" });
        if (isThere) this.focus();
      },
    };
  }

  /** @param {import("@codemirror/state").TransactionSpec} change */
  #apply(change) {
    this.#view.dispatch({ ...change, scrollIntoView: true, userEvent: "input" });
    this.focus();
  }

  /** @param {string} mark */
  wrap(mark) {
    this.#apply(wrap(this.#view.state, mark));
  }

  code() {
    this.#apply(code(this.#view.state));
  }

  /** @param {import("./formatting.js").LineKind} kind */
  markLines(kind) {
    this.#apply(markLines(this.#view.state, kind));
  }
}
