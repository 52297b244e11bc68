// What the toolbar does to the source. Each gives a change, and undoes itself when it is used again.
import { EditorSelection } from "@codemirror/state";

/** @typedef {import("@codemirror/state").EditorState} EditorState */

/** wrap puts marks round the selection, or round the word at the cursor. @param {EditorState} state @param {string} mark */
export function wrap(state, mark) {
  return state.changeByRange((range) => {
    const span = (range.empty && state.wordAt(range.head)) || range;
    const text = state.sliceDoc(span.from, span.to);
    // A mark beside a space is no mark.
    const from = span.from + text.length - text.trimStart().length;
    const to = Math.max(from, span.from + text.trimEnd().length);
    const size = mark.length;
    if (state.sliceDoc(Math.max(0, from - size), from) === mark && state.sliceDoc(to, to + size) === mark) {
      return { changes: [{ from: from - size, to: from }, { from: to, to: to + size }], range: EditorSelection.range(from - size, to - size) };
    }
    return { changes: [{ from, insert: mark }, { from: to, insert: mark }], range: EditorSelection.range(from + size, to + size) };
  });
}

/** code is wrap for a part of one line, and fences whole lines. @param {EditorState} state */
export function code(state) {
  const { from, to } = state.selection.main;
  const [first, last] = [state.doc.lineAt(from), state.doc.lineAt(to)];
  if (first.number === last.number) return wrap(state, "`");
  return { changes: [{ from: first.from, insert: "```\n" }, { from: last.to, insert: "\n```" }] };
}

const lineKinds = {
  heading: { pattern: /^#{1,6} +/, mark: () => "## " },
  bullets: { pattern: /^[-*+] +/, mark: () => "- " },
  numbers: { pattern: /^\d+[.)] +/, mark: (/** @type {number} */ index) => `${index + 1}. ` },
  quote: { pattern: /^> ?/, mark: () => "> " },
};

/** @typedef {keyof typeof lineKinds} LineKind */

/** markLines starts each selected line with a mark, unless all have it. @param {EditorState} state @param {LineKind} kind */
export function markLines(state, kind) {
  const { pattern, mark } = lineKinds[kind];
  const { from, to } = state.selection.main;
  const [first, last] = [state.doc.lineAt(from).number, state.doc.lineAt(Math.max(from, to - 1)).number];
  const selected = Array.from({ length: last - first + 1 }, (_, i) => state.doc.line(first + i));
  const lines = selected.filter((line) => line.length || first === last || kind === "quote");
  const isMarked = lines.every((line) => pattern.test(line.text));
  const changes = state.changes(lines.map((line, i) => {
    const had = line.text.match(pattern)?.[0] ?? "";
    return { from: line.from, to: line.from + had.length, insert: isMarked ? "" : mark(i) };
  }));
  return { changes, selection: state.selection.map(changes, 1) };
}
