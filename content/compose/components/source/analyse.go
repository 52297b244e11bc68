package source

import (
	"fmt"
	"reflect"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	esbuild "github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"
)

// freePrefix marks a name that nothing in the module declares.
const freePrefix = "__genoaFree_"

// analysis is a module's syntax tree, and what the rules have found in it.
type analysis struct {
	Module
	code       string
	lineStarts []int
	places     *sourcemap.Consumer
	parameters []string
	findings   []Diagnostic
}

// analyse applies the rules. esbuild has no syntax tree to offer, so its output
// is parsed again. It does resolve scopes: it marks the free uses of the names
// that the rules watch, and renames any variable that shadows another.
func (m Module) analyse() []Diagnostic {
	marks := map[string]string{}
	for _, name := range slices.Concat(evaluators, timers, globals, network, buffers, []string{"require"}) {
		marks[name] = freePrefix + name
	}
	result := esbuild.Transform(m.text(), esbuild.TransformOptions{
		Loader: esbuild.LoaderTS, Target: esbuild.ES2022, Define: marks, Sourcemap: esbuild.SourceMapExternal, Sourcefile: "component.ts",
		Supported: map[string]bool{"dynamic-import": false, "import-meta": false, "for-await": false},
	})
	if len(result.Errors) > 0 {
		return []Diagnostic{m.explain(result.Errors[0])}
	}
	// The parser knows no modules. Spaces keep the columns.
	const head = "function component("
	a := &analysis{Module: m, code: strings.Replace(string(result.Code), exported+head, strings.Repeat(" ", len(exported))+head, 1)}
	program, err := parser.ParseFile(nil, "", a.code, 0, parser.WithDisableSourceMaps)
	if err == nil {
		a.places, err = sourcemap.Parse("", result.Map)
	}
	if err != nil {
		return []Diagnostic{failure(fmt.Sprintf("The body uses syntax that the rules cannot be checked on (%v); write it more plainly", err))}
	}
	last, _ := program.Body[len(program.Body)-1].(*ast.FunctionDeclaration)
	if last == nil || last.Function.Name.Name != "component" {
		return []Diagnostic{failure("The body closes its function and goes on outside it; remove the stray }")}
	}
	a.run(last.Function)
	return a.findings
}

func (a *analysis) run(component *ast.FunctionLiteral) {
	offset := 0
	for line := range strings.Lines(a.code) {
		a.lineStarts, offset = append(a.lineStarts, offset), offset+len(line)
	}
	for _, binding := range component.ParameterList.List {
		a.parameters = append(a.parameters, nameOf(binding.Target))
	}
	a.checkRecursion("component", component, component.Body)
	walk(component.Body, func(n ast.Node) bool {
		a.checkNames(n)
		a.checkCalls(n)
		a.checkPrototypes(n)
		a.checkLoops(n)
		a.checkFunctions(n)
		a.checkMutation(n)
		return len(a.findings) < maxFindings || !slices.ContainsFunc(a.findings, func(d Diagnostic) bool { return d.Severity == Fatal })
	})
}

// maxFindings bounds the warnings, and ends the search once something is fatal.
const maxFindings = 100

func (a *analysis) report(at ast.Node, rule, format string, args ...any) {
	d := Diagnostic{Type: securityRule, Severity: Fatal, Rule: rule, Message: fmt.Sprintf(format, args...)}
	if rule == allocationRule {
		d.Severity = warning
		if len(a.findings) >= maxFindings {
			return
		}
	}
	offset := min(max(int(at.Idx0())-1, 0), len(a.code)-1)
	line := sort.SearchInts(a.lineStarts, offset+1)
	column := len(utf16.Encode([]rune(a.code[a.lineStarts[line-1]:offset])))
	if _, _, line, column, found := a.places.Source(line, column); found {
		d = a.placed(d, line, column+1)
	}
	a.findings = append(a.findings, d)
}

// walk calls visit for n and, while it returns true, for all that n holds. The
// name after a dot is not visited, as it is no use of a variable.
func walk(n ast.Node, visit func(ast.Node) bool) { walkValue(reflect.ValueOf(n), visit) }

func walkValue(v reflect.Value, visit func(ast.Node) bool) {
	switch v.Kind() {
	case reflect.Interface:
		walkValue(v.Elem(), visit)
	case reflect.Pointer:
		if n, isNode := v.Interface().(ast.Node); !v.IsNil() && (!isNode || visit(n)) {
			walkValue(v.Elem(), visit)
		}
	case reflect.Slice:
		if v.Type() == reflect.TypeFor[[]*ast.VariableDeclaration]() { // repeats what the body has
			return
		}
		for i := range v.Len() {
			walkValue(v.Index(i), visit)
		}
	case reflect.Struct:
		if short, is := v.Addr().Interface().(*ast.PropertyShort); is {
			visit(&short.Name)
		}
		for i := range v.NumField() {
			walkValue(v.Field(i), visit)
		}
	}
}

// contains reports whether found holds for anything in n that enter lets the search reach.
func contains(n ast.Node, found, enter func(ast.Node) bool) (seen bool) {
	walk(n, func(n ast.Node) bool {
		seen = seen || found(n)
		return !seen && enter(n)
	})
	return seen
}

// bare looks through ?. and through (0, f).
func bare(n ast.Node) ast.Node {
	switch n := n.(type) {
	case *ast.OptionalChain:
		return bare(n.Expression)
	case *ast.Optional:
		return bare(n.Expression)
	case *ast.SequenceExpression:
		return bare(n.Sequence[len(n.Sequence)-1])
	}
	return n
}

// nameOf returns the name of a variable, or "".
func nameOf(n ast.Node) string {
	if identifier, is := bare(n).(*ast.Identifier); is {
		return identifier.Name.String()
	}
	return ""
}

// freeName is nameOf for the watched names that nothing declares.
func freeName(n ast.Node) string {
	if name, isFree := strings.CutPrefix(nameOf(n), freePrefix); isFree {
		return name
	}
	return ""
}

// literalText returns the value of a string that has nothing computed in it.
func literalText(n ast.Node) (text string, isLiteral bool) {
	switch n := bare(n).(type) {
	case *ast.StringLiteral:
		return n.Value.String(), true
	case *ast.TemplateLiteral:
		return n.Elements[0].Parsed.String(), n.Tag == nil && len(n.Expressions) == 0
	}
	return "", false
}

// member splits a.b or a["b"]; name is "" if it is computed, and object nil for anything else.
func member(n ast.Node) (object ast.Node, name string) {
	switch n := bare(n).(type) {
	case *ast.DotExpression:
		return n.Left, n.Identifier.Name.String()
	case *ast.BracketExpression:
		if text, isLiteral := literalText(n.Member); isLiteral {
			name = text
		}
		return n.Left, name
	}
	return nil, ""
}
