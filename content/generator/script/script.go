// Package script reads settings that are written in JavaScript or TypeScript.
// It never runs them: what only running could tell is a [Computed] value.
//
// Other values are those of package value: nil, bool, string, Number, []any and Object.
package script

import (
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/galley-cms/galley/schema/value"
)

// Computed is a value that only running the script would give.
type Computed struct {
	// Callee and Arguments are set for a call. Callee is the last name before the parentheses.
	Callee    string
	Arguments []any
	// Source is set for a function, and Result if that ends in its only return.
	Source string
	Result any
}

// Spread is the key under which an object holds a spread whose members are not known.
const Spread = "..."

// IsComputed reports whether a value is one that only running would give.
func IsComputed(v any) bool {
	_, is := v.(*Computed)
	return is
}

// Reader returns the text of a file, or "" if there is none.
type Reader func(file string) string

// Module is one file.
type Module struct {
	file   string
	loader *loader
	// Broken is set if the file does not parse.
	Broken bool

	bindings map[*js.Var]js.IExpr
	values   map[*js.Var]any
	exports  map[string]js.IExpr
	imports  map[string]imported
	calls    []*js.CallExpr
}

// imported is a name in another file.
type imported struct{ from, name string }

type loader struct {
	read    Reader
	modules map[string]*Module
	// budget is how many more values may be made, so that no script can take long to read.
	budget int
}

// Load reads a file, and later those beside it that it imports. The Module is for one goroutine.
func Load(read Reader, file string) *Module {
	const budget = 1 << 20
	return (&loader{read: read, modules: map[string]*Module{}, budget: budget}).load(file)
}

func (l *loader) load(file string) *Module {
	if m := l.modules[file]; m != nil {
		return m
	}
	m := &Module{
		file: file, loader: l, bindings: map[*js.Var]js.IExpr{}, values: map[*js.Var]any{},
		exports: map[string]js.IExpr{}, imports: map[string]imported{},
	}
	l.modules[file] = m
	text := l.read(file)
	if path.Ext(file) == ".json" {
		text = "export default " + text
	}
	plain := api.Transform(text, api.TransformOptions{Loader: api.LoaderTS, Charset: api.CharsetUTF8})
	tree, err := js.Parse(parse.NewInputBytes(plain.Code), js.Options{})
	m.Broken = err != nil || len(plain.Errors) > 0
	if !m.Broken {
		js.Walk(collector{m}, tree)
	}
	return m
}

// Export returns what the file exports under a name, or nil. What module.exports is given counts as "default".
func (m *Module) Export(name string) any {
	if m.Broken {
		return &Computed{}
	}
	if m.exports[name] == nil {
		return nil
	}
	return m.evaluate(m.exports[name])
}

// Settings returns the default export, or what that returns if it is a function.
// If it is no object, all of its members count as computed.
func (m *Module) Settings() value.Object {
	v := m.Export("default")
	if function, is := v.(*Computed); is && function.Source != "" {
		v = function.Result
	}
	object, isObject := v.(value.Object)
	if !isObject && v != nil {
		return value.Object{{Key: Spread, Value: &Computed{}}}
	}
	return object
}

// Calls returns the arguments of each call of a function or method with that name.
func (m *Module) Calls(name string) (calls [][]any) {
	for _, call := range m.calls {
		if nameOf(call.X) == name {
			calls = append(calls, m.arguments(call))
		}
	}
	return calls
}

// follow returns an export of another file. Packages are not followed.
func (m *Module) follow(to imported) any {
	if !strings.HasPrefix(to.from, ".") {
		return &Computed{}
	}
	base := path.Join(path.Dir(m.file), to.from)
	stem := strings.TrimSuffix(base, ".js") // as TypeScript names its own files
	files := []string{base, stem + ".ts", base + ".js", base + ".mts", base + ".mjs", base + "/index.ts", base + "/index.js"}
	for _, file := range files {
		if m.loader.read(file) == "" {
			continue
		}
		if v := m.loader.load(file).Export(to.name); v != nil {
			return v
		}
		break
	}
	return &Computed{}
}
