package source

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/galley-cms/galley/content/base/config"
)

// allocationRule is the one that only warns.
const allocationRule = "SAST-10"

var (
	evaluators = []string{"eval", "Function"}
	timers     = []string{"setTimeout", "setInterval"}
	globals    = []string{"globalThis", "window", "self", "global", "process", "localStorage", "document"}
	network    = []string{"fetch", "XMLHttpRequest", "WebSocket"}
	buffers    = strings.Fields(`Array ArrayBuffer SharedArrayBuffer Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array
		Int32Array Uint32Array Float16Array Float32Array Float64Array BigInt64Array BigUint64Array`)
	// mutators change the array that they are called on, and definers their first argument.
	mutators = strings.Fields("push pop shift unshift splice sort reverse fill copyWithin")
	definers = strings.Fields("assign defineProperty defineProperties set deleteProperty")
)

func (a *analysis) checkNames(n ast.Node) {
	if _, isName := n.(*ast.Identifier); !isName {
		return
	}
	switch name, free := nameOf(n), freeName(n); {
	case slices.Contains(evaluators, free):
		a.report(n, "SAST-01", "%s runs text as code; write the code itself", free)
	case slices.Contains(globals, free), name == "arguments":
		a.report(n, "SAST-02", "%s is outside the component; use dom, passthrough and the other parameters", strings.TrimPrefix(name, freePrefix))
	case slices.Contains(network, free), name == "__genoaNet":
		a.report(n, "SAST-05", "%s reaches any address; use bridge.fetch", strings.TrimPrefix(name, freePrefix))
	case free == "require", strings.HasPrefix(name, "__toESM"): // what esbuild makes of import()
		a.report(n, "SAST-06", "import() and require() load other code; put what is needed in the body")
	}
}

func (a *analysis) checkCalls(n ast.Node) {
	callee, arguments := callOf(n)
	if len(arguments) == 0 {
		return
	}
	first := arguments[0]
	object, method := member(callee)
	switch {
	case slices.Contains(timers, freeName(callee)) && isText(first):
		a.report(n, "SAST-01", "%s runs a string as code; pass a function", freeName(callee))
	case nameOf(object) == "bridge" && method == "fetch":
		if url, isLiteral := literalText(first); isLiteral && !slices.Contains(a.Origins, config.Origin(url)) {
			a.report(n, "SAST-05", "%.100q is not on the site's list; a person adds its origin to components.fetchOrigins in %s", url, config.Path)
		}
	case slices.Contains(buffers, freeName(callee)) && !isConstantSize(first) && (len(arguments) == 1 || freeName(callee) != "Array"),
		freeName(object) == "Array" && method == "from" && hasComputedLength(first):
		a.report(n, allocationRule, "The size of this array or buffer is computed; make sure that it is bounded")
	}
}

func callOf(n ast.Node) (callee ast.Node, arguments []ast.Expression) {
	switch n := n.(type) {
	case *ast.CallExpression:
		return n.Callee, n.ArgumentList
	case *ast.NewExpression:
		return n.Callee, n.ArgumentList
	}
	return nil, nil
}

func isText(n ast.Node) bool {
	switch n := bare(n).(type) {
	case *ast.StringLiteral, *ast.TemplateLiteral:
		return true
	case *ast.BinaryExpression:
		return n.Operator == token.PLUS && (isText(n.Left) || isText(n.Right))
	}
	return false
}

func isConstantSize(n ast.Node) bool {
	switch n.(type) {
	case *ast.NumberLiteral, *ast.ArrayLiteral:
		return true
	}
	return false
}

func hasComputedLength(n ast.Node) bool {
	object, isObject := n.(*ast.ObjectLiteral)
	return isObject && slices.ContainsFunc(object.Value, func(p ast.Property) bool {
		keyed, _ := p.(*ast.PropertyKeyed)
		return keyOf(p) == "length" && (keyed == nil || !isConstantSize(keyed.Value))
	})
}

// keyOf returns the name of a property in an object or a pattern, or "".
func keyOf(n ast.Node) (key string) {
	switch n := n.(type) {
	case *ast.PropertyShort:
		key = n.Name.Name.String()
	case *ast.PropertyKeyed:
		key, _ = literalText(n.Key)
	}
	return key
}

func (a *analysis) checkPrototypes(n ast.Node) {
	reaches := func(name string) bool {
		return name == "__proto__" || name == "constructor" || name == "setPrototypeOf"
	}
	found := ""
	switch n := n.(type) {
	case *ast.DotExpression, *ast.BracketExpression:
		_, found = member(n)
	case *ast.ObjectPattern:
		for _, p := range n.Properties {
			if reaches(keyOf(p)) {
				found = keyOf(p)
			}
		}
	case ast.Property:
		if keyOf(n) == "__proto__" {
			found = "__proto__"
		}
	}
	for _, target := range changedBy(n) {
		if _, name := member(target); name == "prototype" {
			a.report(n, "SAST-03", "This changes a prototype, which other code shares; use a class or a plain object")
		}
	}
	if reaches(found) {
		a.report(n, "SAST-03", "%s reaches prototypes, which other code shares; use a class or a plain object", found)
	}
}

func (a *analysis) checkMutation(n ast.Node) {
	for _, target := range changedBy(n) {
		for inner, _ := member(target); inner != nil; inner, _ = member(target) {
			target = inner
		}
		if name := nameOf(target); slices.Contains(a.parameters, name) {
			a.report(n, "SAST-11", "This changes the parameter %s, which is the page's; change a copy", name)
		}
	}
}

// changedBy returns the objects that n itself writes into.
func changedBy(n ast.Node) []ast.Node {
	switch n := n.(type) {
	case *ast.AssignExpression:
		return holdersOf(n.Left)
	case *ast.ForIntoExpression:
		return holdersOf(n.Expression)
	case *ast.UnaryExpression:
		if n.Operator == token.DELETE || n.Operator == token.INCREMENT || n.Operator == token.DECREMENT {
			return holdersOf(n.Operand)
		}
	case *ast.CallExpression:
		object, method := member(n.Callee)
		if slices.Contains(mutators, method) {
			return []ast.Node{object}
		}
		if name := nameOf(object); (name == "Object" || name == "Reflect") && slices.Contains(definers, method) && len(n.ArgumentList) > 0 {
			return []ast.Node{n.ArgumentList[0]}
		}
	}
	return nil
}

// holdersOf returns the objects whose members an assignment to target sets.
func holdersOf(target ast.Node) (holders []ast.Node) {
	switch target := target.(type) {
	case *ast.ArrayPattern:
		for _, element := range target.Elements {
			holders = append(holders, holdersOf(element)...)
		}
		return append(holders, holdersOf(target.Rest)...)
	case *ast.ObjectPattern:
		for _, p := range target.Properties {
			holders = append(holders, holdersOf(p)...)
		}
		return append(holders, holdersOf(target.Rest)...)
	case *ast.PropertyKeyed:
		return holdersOf(target.Value)
	case *ast.AssignExpression: // a default in a pattern
		return holdersOf(target.Left)
	}
	if object, _ := member(target); object != nil {
		return []ast.Node{object}
	}
	return nil
}
