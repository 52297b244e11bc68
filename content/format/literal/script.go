package literal

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// A script is read as its top-level statements, each with the object and array
// literals in it. Whatever else it holds stays as it is written, as Code.

// exportedName is the Key of the statement that gives a script's default export.
const exportedName = "default"

func (f *File) readScript() error {
	tokens, err := f.tokens()
	if err != nil {
		return err
	}
	f.Root, f.uses = &Node{Kind: Code, Value: f.text, end: len(f.text)}, map[string]int{}
	f.countUses(tokens)
	start := 0
	for i := range tokens {
		if i+1 == len(tokens) || endsStatement(tokens[i], tokens[i+1]) {
			f.Root.adopt(f.statement(tokens[start : i+1]))
			start = i + 1
		}
	}
	return nil
}

func endsStatement(last, next token) bool {
	isOpen := last.is("=", "export", "default", "async", "as", ".", "declare", "=>")
	return last.is(";") || !isOpen && next.is("const", "let", "var", "function", "import", "export", "class", "module")
}

func (f *File) countUses(tokens []token) {
	for i, t := range tokens {
		isKey := i+1 < len(tokens) && tokens[i+1].is(":") && (i == 0 || tokens[i-1].is(","))
		if t.isName() && !isKey && (i == 0 || !tokens[i-1].is(".", "?.")) {
			f.uses[t.text]++
		}
		f.countUses(t.inner)
	}
}

func (f *File) statement(tokens []token) *Node {
	n := f.code(tokens)
	if last := len(tokens) - 1; tokens[last].is(";") {
		tokens = tokens[:last]
	}
	n.refers, n.exported = "", len(tokens) > 0 && tokens[0].is("export", "module")
	var value []token
	n.Key, value = declaration(tokens)
	value = withoutType(value)
	if len(value) == 1 {
		at := slices.IndexFunc(n.Items, func(item *Node) bool { return item.start == value[0].start })
		if at >= 0 {
			n.result = n.Items[at]
		}
	}
	if n.Key == exportedName {
		n.refers = nameIn(value)
	}
	return n
}

// declaration returns the name that a statement declares, and the expression which that stands for or returns.
func declaration(tokens []token) (name string, value []token) {
	starts := func(words ...string) bool {
		return len(tokens) > len(words) && slices.EqualFunc(tokens[:len(words)], words, func(t token, word string) bool { return t.is(word) })
	}
	switch {
	case starts("export", "default"):
		return exportedName, tokens[2:]
	case starts("module", ".", "exports", "="):
		return exportedName, tokens[4:]
	case starts("export"):
		return declaration(tokens[1:])
	case starts("function"):
		return tokens[1].text, returned(tokens[len(tokens)-1:])
	case starts("const"), starts("let"), starts("var"):
		value = after(tokens, "=")
		if body := after(value, "=>"); body != nil && value[0].is("(") {
			value = returned(body)
		}
		return tokens[1].text, value
	}
	return "", nil
}

// after returns what follows the first token with that text, or nil.
func after(tokens []token, text string) []token {
	if at := slices.IndexFunc(tokens, func(t token) bool { return t.is(text) }); at >= 0 {
		return tokens[at+1:]
	}
	return nil
}

// returned gives the expression that is all of a function's body.
func returned(body []token) []token {
	switch {
	case len(body) != 1, body[0].is("["):
		return body
	case body[0].is("("):
		return body[0].inner
	case len(body[0].inner) > 1 && body[0].inner[0].is("return"):
		return slices.DeleteFunc(slices.Clone(body[0].inner[1:]), func(t token) bool { return t.is(";") })
	}
	return nil
}

func withoutType(tokens []token) []token {
	if len(tokens) > 2 && tokens[1].is("as", "satisfies") {
		return tokens[:1]
	}
	return tokens
}

// nameIn returns the name that an expression consists of, spreads or calls without arguments, or "".
func nameIn(tokens []token) string {
	if len(tokens) > 0 && tokens[0].is("...") {
		tokens = tokens[1:]
	}
	isCall := len(tokens) == 2 && tokens[1].is("(") && len(tokens[1].inner) == 0
	if (len(tokens) == 1 || isCall) && tokens[0].isName() {
		return tokens[0].text
	}
	return ""
}

func (f *File) spanning(kind Kind, tokens []token) *Node {
	start, end := tokens[0].start, tokens[len(tokens)-1].end
	return &Node{Kind: kind, Value: f.text[start:end], lead: start, start: start, end: end, tail: end}
}

func (f *File) code(tokens []token) *Node {
	n := f.spanning(Code, tokens)
	n.refers = nameIn(tokens)
	f.findLiterals(n, tokens, true)
	return n
}

// findLiterals gives n the outermost literals among tokens, which may start an expression.
func (f *File) findLiterals(n *Node, tokens []token, startsExpression bool) {
	for i, t := range tokens {
		isLiteral := t.is("[", "{") && startsExpression
		if i > 0 {
			last := tokens[i-1]
			isLiteral = t.is("[") && !last.endsValue() || t.is("{") && last.is("=", ",", ":", "?", "...", "||", "&&", "??", "return", "default")
		}
		if isLiteral {
			n.adopt(f.collection(t))
		} else {
			f.findLiterals(n, t.inner, !t.is("{"))
		}
	}
}

func (f *File) value(tokens []token) (n *Node) {
	plain := withoutType(tokens)
	switch first := plain[0]; {
	case len(plain) == 2 && first.is("-") && js.IsNumeric(plain[1].kind):
		n = f.spanning(Scalar, plain)
	case len(plain) > 1:
		n = f.code(plain)
	case first.is("[", "{"):
		n = f.collection(first)
	case first.kind == js.StringToken, first.kind == js.TemplateToken:
		n = f.spanning(Text, plain)
		n.Value = unquote(first.text)
	case first.is("true", "false", "null"), js.IsNumeric(first.kind):
		n = f.spanning(Scalar, plain)
	default:
		n = f.code(plain)
	}
	n.tail = tokens[len(tokens)-1].end
	return n
}

var escapes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, "\\`", "`", `\/`, `/`)

// unquote leaves other escapes as they are written. No address needs them.
func unquote(quoted string) string { return escapes.Replace(quoted[1 : len(quoted)-1]) }

func (f *File) collection(pair token) *Node {
	n := f.spanning(List, []token{pair})
	n.bracketed = true
	read := f.value
	if pair.is("{") {
		n.Kind, read = Map, f.member
	}
	for rest := pair.inner; len(rest) > 0; {
		length := slices.IndexFunc(rest, func(t token) bool { return t.is(",") })
		switch {
		case length < 0:
			length = len(rest)
			n.adopt(read(rest))
		case length == 0: // a hole
			n.adopt(f.code(rest[:1]))
		default:
			n.adopt(read(rest[:length]))
		}
		rest = rest[min(length+1, len(rest)):]
	}
	return n
}

func (f *File) member(tokens []token) *Node {
	key := tokens[0].text
	if tokens[0].kind == js.StringToken {
		key = unquote(key)
	}
	isNamed := !tokens[0].is("[", "(", "{") && key != "__proto__"
	if len(tokens) > 2 && tokens[1].is(":") && isNamed {
		n := f.value(tokens[2:])
		n.Key, n.lead = key, tokens[0].start
		return n
	}
	n := f.code(tokens)
	if len(tokens) == 1 && isNamed {
		n.Key = key
	}
	return n
}
