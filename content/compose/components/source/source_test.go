package source_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/compose/components/source"
)

func compile(body string) (string, []source.Diagnostic) {
	parameters := []source.Parameter{{"title", "string"}, {"count", "number"}, {"cards", "readonly Node[]"}}
	return source.Compile(source.Module{Signature: source.SignatureOf(parameters), Body: body, Origins: []string{"https://api.example.org"}})
}

func TestEachRuleAndItsNearMiss(t *testing.T) {
	for _, c := range []struct{ rule, trips, passes string }{
		{"SAST-01", `eval("1")`, `const o = {eval(s: string) {}}; o.eval("1")`},
		{"SAST-01", `(0, eval)(title)`, `// eval("1")`},
		{"SAST-01", `ev\u0061l(title)`, `dom.text("eval(1)")`},
		{"SAST-01", `new Function("return 1")`, `const f: Function = () => 1; f()`},
		{"SAST-01", `setTimeout("go()", 1)`, `setTimeout(() => 1, 1)`},
		{"SAST-01", "setInterval(`go(${count})` + title)", `const setInterval = (s: string) => s; setInterval("a")`},
		{"SAST-02", `return globalThis`, `return passthrough.globalThis`},
		{"SAST-02", `dom.text({window}.window.name)`, `const window = {name: "a"}; dom.text(window.name)`},
		{"SAST-02", `{ const document = 1 } document.write("a")`, `[1].map(document => document + 1)`},
		{"SAST-02", `process.env.A`, `const o = {process: 1, global: 2}; o.process`},
		{"SAST-02", `global.a = 1`, `type global = string`},
		{"SAST-02", `localStorage?.clear()`, `passthrough?.localStorage`},
		{"SAST-02", `for (let a = arguments; count; ) {}`, `const o = {arguments: 1}; o.arguments`},
		{"SAST-03", `({}).__proto__`, `dom.text("__proto__")`},
		{"SAST-03", `const o = {__proto__: null}`, `const o = {proto: null}`},
		{"SAST-03", `title["constructor"]`, `class A { constructor() {} }`},
		{"SAST-03", `const {constructor: c} = title`, `const o = {constructor: 1}`},
		{"SAST-03", `Object.setPrototypeOf({}, null)`, `Object.create(null)`},
		{"SAST-03", `Object.defineProperty(Array.prototype, "a", {})`, `Object.defineProperty({}, "a", {})`},
		{"SAST-03", `String.prototype.a = 1`, `Array.prototype.slice.call(cards)`},
		{"SAST-04", `import a from "a"`, `let a: import("a").A; const important = 1`},
		{"SAST-05", `fetch("https://api.example.org/")`, `bridge.fetch("https://api.example.org/a")`},
		{"SAST-05", `bridge.fetch("https://api.example.org.example.net/")`, `bridge.fetch(title)`},
		{"SAST-05", `new XMLHttpRequest()`, `let a: XMLHttpRequest`},
		{"SAST-05", `new WebSocket(title)`, `class WebSocket {}; new WebSocket()`},
		{"SAST-05", `__genoaNet(title)`, `const {fetch} = bridge; fetch(title)`},
		{"SAST-06", `import("a")`, `const o = {import(s: string) {}}; o.import("a")`},
		{"SAST-06", `import(title)`, `dom.text("import(a)")`},
		{"SAST-06", `require("a")`, `const require = (s: string) => s; require("a")`},
		{"SAST-08", `while (true) {}`, `while (true) { if (count) break }`},
		{"SAST-08", `for (;;) { const f = () => { return 1 } }`, `for (;;) { return dom.fragment() }`},
		{"SAST-08", `do { for (const c of cards) break } while (true)`, `a: while (true) { for (const c of cards) break a }`},
		{"SAST-09", `function f(n: number) { return f(n - 1) }`, `function f(n: number) { return n ? f(n - 1) : 0 }`},
		{"SAST-09", `const f = () => f()`, `const f = () => { const f = () => 1; return f() }`},
		{"SAST-10", `new Array(count)`, `new Array(3); new Array(count, count)`},
		{"SAST-10", `new Uint8Array(count * 2)`, `new Uint8Array([1, count])`},
		{"SAST-10", `Array.from({length: count})`, `Array.from({length: 3}); Array.from(cards)`},
		{"SAST-11", `cards.sort()`, `cards.slice().sort()`},
		{"SAST-11", `cards[0] = dom.fragment()`, `const copy = [...cards]; copy[0] = dom.fragment()`},
		{"SAST-11", `(passthrough as any).a.b++`, `[[1]].map(cards => cards.push(1))`},
		{"SAST-11", `[passthrough.a] = [1]`, `const [a] = cards; dom.element("p").id = title`},
		{"SAST-11", `Object.assign(passthrough, {a: 1})`, `Object.assign({}, passthrough)`},
		{"compilation-failed", `return (`, `const n: string = 1`},
		{"compilation-failed", `} console.log(1); function other() {`, "dom.text(`} ${title} {`)"},
		{"compilation-failed", `} console.log(1); function component() {`, `class A { #a = 1; static b = 2n }; async function f(x) { for await (const y of x) y.a ??= /(?<a>b)/u }; enum E { A }`},
	} {
		code, findings := compile(c.trips)
		if len(findings) == 0 || findings[0].Rule != c.rule || (code != "") != (c.rule == "SAST-10") {
			t.Errorf("%s: want %s, got %v", c.trips, c.rule, findings)
		}
		if code, findings := compile(c.passes); len(findings) > 0 || code == "" {
			t.Errorf("%s: %v", c.passes, findings)
		}
	}
}

func TestFindingsArePlacedInTheBody(t *testing.T) {
	for body, want := range map[string]string{
		"type A = string\r\n\r\nconst é: A = 'é' + window.name": "(line 3, column 20)",
		"new Array(count)\n\t cards.push(1)":                    "(line 2, column 3)",
		"const a = 1\nconst é = ;":                              "(line 2, column 11)",
		"\n  import('a')":                                       "(line 2, column 3)",
	} {
		if _, findings := compile(body); len(findings) == 0 || !strings.HasSuffix(findings[0].String(), want) {
			t.Errorf("%q: got %v, want %s", body, findings, want)
		}
	}
}

func TestParameterNames(t *testing.T) {
	for titles, want := range map[string]string{
		"Heading text": "  HeadingText: string,", " call-to action!": "  callToAction: string,", "2 cols": "  _2Cols: string,",
		"class": "  class_: string,", "größe $": "  größe$: string,",
		"?!": "unnameable-attribute", "a b|a-b": "colliding-attribute-names", "dom": "reserved-parameter-name",
	} {
		var parameters []source.Parameter
		for title := range strings.SplitSeq(titles, "|") {
			parameters = append(parameters, source.Parameter{Title: title, Type: "string"})
		}
		signature := source.SignatureOf(parameters)
		code, _ := source.Compile(source.Module{Signature: signature})
		if got := fmt.Sprint(signature); !strings.Contains(got, want) || (code == "") != (len(signature.Diagnostics) > 0) {
			t.Errorf("%q: %s", titles, got)
		}
	}
}
