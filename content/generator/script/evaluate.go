package script

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"github.com/galley-cms/galley/schema/value"
)

// wrappers are functions that hand their argument back, with nothing changed that matters here.
var wrappers = []string{"defineConfig", "defineConfigWithTheme", "defineCollection", "withMermaid", "withPwa"}

func (m *Module) afford(values int) bool {
	m.loader.budget -= values
	return m.loader.budget >= 0
}

func (m *Module) evaluate(expression js.IExpr) any {
	if !m.afford(1) {
		return &Computed{}
	}
	switch e := expression.(type) {
	case *js.LiteralExpr:
		return literal(e)
	case *js.TemplateExpr:
		if e.Tag == nil && len(e.List) == 0 {
			return unquote(e.Tail)
		}
	case *js.GroupExpr:
		return m.evaluate(e.X)
	case *js.Var:
		return m.variable(declared(e))
	case *js.ArrayExpr:
		return m.array(e)
	case *js.ObjectExpr:
		return m.object(e)
	case *js.DotExpr:
		if object, isObject := m.evaluate(e.X).(value.Object); isObject {
			if member, has := object.Get(nameOf(e.Y)); has {
				return member
			}
		}
	case *js.CallExpr:
		return m.call(e)
	case *js.ArrowFunc:
		return m.function(&e.Body)
	case *js.FuncDecl:
		return m.function(&e.Body)
	case *js.MethodDecl:
		return m.function(&e.Body)
	}
	return &Computed{}
}

func literal(e *js.LiteralExpr) any {
	switch e.TokenType {
	case js.StringToken:
		return unquote(e.Data)
	case js.TrueToken, js.FalseToken:
		return e.TokenType == js.TrueToken
	case js.NullToken:
		return nil
	case js.IntegerToken, js.DecimalToken:
		return value.Number(e.Data)
	default:
		return &Computed{}
	}
}

// unquote reads a string as esbuild writes one.
func unquote(quoted []byte) string {
	if len(quoted) < 2 {
		return ""
	}
	var text strings.Builder
	for rest := string(quoted[1 : len(quoted)-1]); rest != ""; {
		r, _, tail, err := strconv.UnquoteChar(rest, 0)
		if err != nil && len(rest) > 1 { // an escape that stands for its own character
			r, tail = rune(rest[1]), rest[2:]
		}
		text.WriteRune(r)
		rest = tail
	}
	return text.String()
}

func (m *Module) variable(v *js.Var) any {
	if known, has := m.values[v]; has {
		return known
	}
	m.values[v] = &Computed{} // which is also the value of one that rests on itself
	if expression := m.bindings[v]; expression != nil {
		m.values[v] = m.evaluate(expression)
	} else if from, isImported := m.imports[string(v.Data)]; isImported {
		m.values[v] = m.follow(from)
	}
	return m.values[v]
}

func (m *Module) array(e *js.ArrayExpr) any {
	items := []any{}
	for _, element := range e.List {
		item := m.evaluate(element.Value)
		more, isList := item.([]any)
		if !element.Spread || !isList {
			more = []any{item}
		}
		if !m.afford(len(more)) {
			return &Computed{}
		}
		items = append(items, more...)
	}
	return items
}

func (m *Module) object(e *js.ObjectExpr) any {
	object, places := value.Object{}, map[string]int{}
	for _, property := range e.List {
		members := m.members(property)
		if !m.afford(len(members)) {
			return &Computed{}
		}
		for _, member := range members {
			if at, has := places[member.Key]; has {
				object[at] = member
			} else {
				places[member.Key], object = len(object), append(object, member)
			}
		}
	}
	return object
}

// members returns what one property adds to its object.
func (m *Module) members(property js.Property) value.Object {
	v, name := m.evaluate(property.Value), property.Name
	if method, is := property.Value.(*js.MethodDecl); is {
		name = &method.Name.PropertyName
	}
	if spread, isObject := v.(value.Object); property.Spread && isObject {
		return spread
	}
	if name == nil || name.Computed != nil {
		return value.Object{{Key: Spread, Value: &Computed{}}}
	}
	key := string(name.Literal.Data)
	if name.Literal.TokenType == js.StringToken {
		key = unquote(name.Literal.Data)
	}
	return value.Object{{Key: key, Value: v}}
}

func (m *Module) arguments(call *js.CallExpr) (values []any) {
	for _, argument := range call.Args.List {
		values = append(values, m.evaluate(argument.Value))
	}
	return values
}

func (m *Module) call(e *js.CallExpr) any {
	call := &Computed{Callee: nameOf(e.X), Arguments: m.arguments(e)}
	if len(call.Arguments) != 1 {
		return call
	}
	file, isText := call.Arguments[0].(string)
	method, isMethod := e.X.(*js.DotExpr)
	switch {
	case slices.Contains(wrappers, call.Callee):
		return call.Arguments[0]
	case isMethod && nameOf(method.X) == "require" && call.Callee == "resolve":
		return call.Arguments[0]
	case call.Callee == "require" && isText:
		return m.follow(imported{file, "default"})
	}
	return call
}

func (m *Module) function(body *js.BlockStmt) any {
	var source strings.Builder
	body.JS(&source)
	function := &Computed{Source: source.String()}
	var returns returnCounter
	js.Walk(&returns, body)
	if returns == 0 {
		return function
	}
	function.Result = &Computed{}
	last, endsInReturn := body.List[len(body.List)-1].(*js.ReturnStmt)
	if m.afford(len(function.Source)/100) && returns == 1 && endsInReturn {
		function.Result = m.evaluate(last.Value)
	}
	return function
}

// returnCounter counts the return statements of one function.
type returnCounter int

func (c *returnCounter) Exit(js.INode) {}

func (c *returnCounter) Enter(node js.INode) js.IVisitor {
	switch node.(type) {
	case *js.ReturnStmt:
		*c++
	case *js.ArrowFunc, *js.FuncDecl, *js.MethodDecl:
		return nil
	}
	return c
}
