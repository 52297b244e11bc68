// Package source checks and compiles the TypeScript of dynamic components. It
// never runs any. The rules catch mistakes and plain abuse; they are no sandbox.
package source

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Diagnostic is one finding. Line and Column count from 1 within the body.
type Diagnostic struct {
	Type     string `json:"type" enum:"language-rule,security-rule"`
	Severity string `json:"severity" enum:"fatal,warning"`
	Rule     string `json:"rule"`
	Message  string `json:"message"`
	Line     int    `json:"line,omitzero"`
	Column   int    `json:"column,omitzero"`
}

// The types and severities of a Diagnostic.
const (
	languageRule = "language-rule"
	securityRule = "security-rule"
	Fatal        = "fatal"
	warning      = "warning"
)

func (d Diagnostic) String() string {
	if d.Line == 0 {
		return d.Rule + ": " + d.Message
	}
	return fmt.Sprintf("%s: %s (line %d, column %d)", d.Rule, d.Message, d.Line, d.Column)
}

// Parameter is an attribute as code sees it.
type Parameter struct {
	Title string
	// Type is in TypeScript.
	Type string
}

// Signature is the head of a component's function. It has nothing to do with keys.
type Signature struct {
	Text        string       `json:"text"`
	Diagnostics []Diagnostic `json:"diagnostics"`
}

const (
	exported        = "export default "
	fixedParameters = `  __genoaNet: (url: string, init?: unknown) => Promise<unknown>,
  bridge: { fetch: (url: string, init?: unknown) => Promise<unknown> } = __genoaBridge(__genoaNet),
  dom: { element: (tag: string) => Element, text: (value: string) => Text, fragment: () => DocumentFragment },
  passthrough: Record<string, unknown> = {}
) {`
)

var (
	fixedNames    = []string{"__genoaNet", "__genoaBridge", "bridge", "dom", "passthrough"}
	reservedWords = strings.Fields(`arguments await break case catch class const continue debugger default delete do else enum eval
		export extends false finally for function if implements import in instanceof interface let new null package private
		protected public return static super switch this throw true try typeof var void while with yield`)
)

// SignatureOf returns the head for a component's attributes, in their order.
func SignatureOf(parameters []Parameter) Signature {
	s := Signature{Text: exported + "function component (\n"}
	refuse := func(rule, format string, args ...any) {
		s.Diagnostics = append(s.Diagnostics, Diagnostic{Type: languageRule, Severity: Fatal, Rule: rule, Message: fmt.Sprintf(format, args...)})
	}
	titles := map[string]string{}
	for _, p := range parameters {
		name := parameterName(p.Title)
		switch other, taken := titles[name]; {
		case name == "":
			refuse("unnameable-attribute", "The title %q gives no parameter name; put a letter or digit in it", p.Title)
		case taken:
			refuse("colliding-attribute-names", "The titles %q and %q both give the parameter %s; rename one", other, p.Title, name)
		case slices.Contains(fixedNames, name):
			refuse("reserved-parameter-name", "The title %q gives the parameter %s, which every component has; rename it", p.Title, name)
		default:
			titles[name] = p.Title
			s.Text += "  " + name + ": " + p.Type + ",\n"
		}
	}
	s.Text += fixedParameters
	return s
}

func parameterName(title string) string {
	var name []rune
	afterGap := false
	for _, r := range title {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '$' {
			afterGap = true
			continue
		}
		if afterGap && len(name) > 0 {
			r = unicode.ToUpper(r)
		}
		name, afterGap = append(name, r), false
	}
	switch {
	case len(name) > 0 && unicode.IsDigit(name[0]):
		return "_" + string(name)
	case slices.Contains(reservedWords, string(name)):
		return string(name) + "_"
	}
	return string(name)
}
