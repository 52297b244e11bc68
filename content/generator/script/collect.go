package script

import (
	"cmp"

	"github.com/tdewolff/parse/v2/js"
)

// collector notes a file's variables, imports, exports and calls.
type collector struct{ *Module }

func (c collector) Exit(js.INode) {}

func (c collector) Enter(node js.INode) js.IVisitor {
	switch n := node.(type) {
	case *js.VarDecl:
		for _, element := range n.List {
			if name, isName := element.Binding.(*js.Var); isName && element.Default != nil {
				c.bindings[declared(name)] = element.Default
			}
		}
	case *js.FuncDecl:
		if n.Name != nil {
			c.bindings[declared(n.Name)] = n
		}
	case *js.BinaryExpr:
		c.noteAssignment(n)
	case *js.CallExpr:
		c.calls = append(c.calls, n)
	case *js.ImportStmt:
		c.noteImport(n)
	case *js.ExportStmt:
		c.noteExport(n)
	}
	return c
}

// declared returns the variable that a use of a name stands for.
func declared(v *js.Var) *js.Var {
	for v.Link != nil {
		v = v.Link
	}
	return v
}

func (c collector) noteAssignment(n *js.BinaryExpr) {
	if n.Op != js.EqToken && n.Op != js.AddEqToken {
		return
	}
	switch target := n.X.(type) {
	case *js.Var:
		c.values[declared(target)] = &Computed{}
	case *js.DotExpr:
		if nameOf(target.X) == "module" && nameOf(target.Y) == "exports" {
			c.exports["default"] = n.Y
		} else if nameOf(target.X) == "exports" {
			c.exports[nameOf(target.Y)] = n.Y
		}
	}
}

func (c collector) noteImport(n *js.ImportStmt) {
	from := unquote(n.Module)
	c.imports[string(n.Default)] = imported{from, "default"}
	for _, alias := range n.List {
		c.imports[string(alias.Binding)] = imported{from, cmp.Or(string(alias.Name), string(alias.Binding))}
	}
}

func (c collector) noteExport(n *js.ExportStmt) {
	if n.Default {
		c.exports["default"] = n.Decl
	} else if declaration, is := n.Decl.(*js.VarDecl); is {
		for _, element := range declaration.List {
			if name, isName := element.Binding.(*js.Var); isName {
				c.exports[string(name.Data)] = name
			}
		}
	}
	for _, alias := range n.List {
		own := cmp.Or(string(alias.Name), string(alias.Binding))
		c.exports[string(alias.Binding)] = &js.Var{Data: []byte(own)}
		for variable := range c.bindings {
			if string(variable.Data) == own {
				c.exports[string(alias.Binding)] = variable
			}
		}
	}
}

// nameOf returns a name, or the last of several with dots between them.
func nameOf(expression js.IExpr) string {
	switch e := expression.(type) {
	case *js.Var:
		return string(e.Data)
	case *js.LiteralExpr:
		return string(e.Data)
	case js.LiteralExpr:
		return string(e.Data)
	case *js.DotExpr:
		return nameOf(e.Y)
	}
	return ""
}
