// How the editor looks. Its colours and fonts are the console's own variables, so it follows light and dark.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const mono = { fontFamily: "var(--mono)", fontSize: "0.85em" };

const markdown = HighlightStyle.define([
  { tag: tags.heading1, fontSize: "1.5em", fontWeight: "700" },
  { tag: tags.heading2, fontSize: "1.3em", fontWeight: "700" },
  { tag: tags.heading3, fontSize: "1.12em", fontWeight: "700" },
  { tag: [tags.heading, tags.strong], fontWeight: "700" },
  { tag: [tags.emphasis, tags.quote], fontStyle: "italic" },
  { tag: tags.strikethrough, textDecoration: "line-through" },
  { tag: tags.link, color: "var(--accent)" },
  { tag: tags.monospace, ...mono },
  { tag: [tags.url, tags.labelName, tags.comment], ...mono, color: "var(--muted)" },
  { tag: [tags.processingInstruction, tags.contentSeparator], color: "var(--muted)" },
]);

const field = { border: "1px solid var(--edge)", borderRadius: "6px", background: "var(--surface)", color: "inherit", fontSize: "0.8125rem" };

const theme = EditorView.theme({
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { maxHeight: "75vh", font: "1.0625rem/1.6 var(--serif)" },
  ".cm-content": { minHeight: "var(--least, 6rem)", padding: "0.75rem 0", caretColor: "var(--ink) !important" },
  ".cm-line": { padding: "0 1rem" },
  ".cm-dropCursor": { borderColor: "var(--ink)" },
  ".cm-panels": { zIndex: "1", borderColor: "var(--line)", background: "var(--side)", color: "inherit" },
  ".cm-textfield, .cm-button": field,
  ".cm-panel.cm-search [name=close]": { color: "inherit" },
  ".cm-searchMatch": { background: "var(--warn-wash)" },
  ".cm-searchMatch-selected": { outline: "1px solid var(--warn)" },
});

export const look = [syntaxHighlighting(markdown), theme];
