package source

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// endlessBody returns the body of a loop whose condition is always true, or nil.
func endlessBody(n ast.Node) ast.Node {
	var test ast.Expression
	var body ast.Node
	switch n := n.(type) {
	case *ast.WhileStatement:
		test, body = n.Test, n.Body
	case *ast.DoWhileStatement:
		test, body = n.Test, n.Body
	case *ast.ForStatement:
		test, body = n.Test, n.Body
	}
	switch test := test.(type) {
	case nil:
		return body
	case *ast.BooleanLiteral:
		if test.Value {
			return body
		}
	case *ast.NumberLiteral:
		if test.Literal != "0" {
			return body
		}
	}
	return nil
}

func (a *analysis) checkLoops(n ast.Node) {
	body := endlessBody(n)
	if body == nil {
		return
	}
	inner := map[string]bool{} // labels inside the loop, a break to which stays in it
	leaves := contains(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.LabelledStatement:
			inner[nameOf(n.Label)] = true
		case *ast.BranchStatement:
			return n.Token == token.BREAK && n.Label != nil && !inner[nameOf(n.Label)]
		case *ast.ReturnStatement:
			return true
		}
		return false
	}, func(n ast.Node) bool { return functionBody(n) == nil })
	breaks := contains(body, func(n ast.Node) bool {
		branch, is := n.(*ast.BranchStatement)
		return is && branch.Token == token.BREAK && branch.Label == nil
	}, func(n ast.Node) bool { return !takesBreak(n) })
	if !leaves && !breaks {
		a.report(n, "SAST-08", "This loop never ends; give it a condition, a break or a return")
	}
}

func takesBreak(n ast.Node) bool {
	switch n.(type) {
	case *ast.WhileStatement, *ast.DoWhileStatement, *ast.ForStatement, *ast.ForInStatement, *ast.ForOfStatement, *ast.SwitchStatement:
		return true
	}
	return false
}

func functionBody(n ast.Node) ast.Node {
	switch n := n.(type) {
	case *ast.FunctionLiteral:
		return n.Body
	case *ast.ArrowFunctionLiteral:
		return n.Body
	}
	return nil
}

func (a *analysis) checkFunctions(n ast.Node) {
	switch n := n.(type) {
	case *ast.FunctionLiteral:
		if n.Name != nil {
			a.checkRecursion(nameOf(n.Name), n, n.Body)
		}
	case *ast.Binding:
		a.checkRecursion(nameOf(n.Target), n.Target, functionBody(n.Initializer))
	case *ast.AssignExpression:
		a.checkRecursion(nameOf(n.Left), n, functionBody(n.Right))
	}
}

func (a *analysis) checkRecursion(name string, at, body ast.Node) {
	if name == "" || body == nil {
		return
	}
	anywhere := func(ast.Node) bool { return true }
	callsItself := contains(body, func(n ast.Node) bool {
		callee, _ := callOf(n)
		return nameOf(callee) == name
	}, anywhere)
	if callsItself && !contains(body, isChoice, anywhere) {
		a.report(at, "SAST-09", "%s calls itself and never stops; give it a base case with if, ?: or switch", name)
	}
}

func isChoice(n ast.Node) bool {
	switch n.(type) {
	case *ast.IfStatement, *ast.ConditionalExpression, *ast.SwitchStatement:
		return true
	}
	return false
}
