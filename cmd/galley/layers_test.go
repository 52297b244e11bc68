package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/galley-cms/galley/"

// buildsOn says what a folder may import besides its own top-level folder.
// Tests are free to use anything.
var buildsOn = map[string][]string{
	"content": {"repo", "schema"},
	"mcp":     {"content"},
	"server":  {"mcp", "content"},
	"cmd":     {"server", "mcp", "content", "schema", "repo", "fixtures"},

	"mcp/shape":           {"schema"},                                   // arguments hold users' own data, and have the same issues
	"server/console":      {"schema"},                                   // forms are drawn from field types
	"server/githttp":      {"repo/excerpt", "repo/history", "repo/odb"}, // it serves the repository itself
	"server/login":        {"repo/disk"},                                // it saves a token durably
	"server/webhooks":     {"repo/disk"},                                // it saves its queue durably
	"server/console/once": {"repo/disk"},                                // it saves answers durably
}

// floors ranks the folders of content. One may import only from itself and from lower floors.
var floors = map[string]int{
	"format": 0, "base": 1, "generator": 2, "core": 3, "accounts": 3, "editorial": 4, "sitewide": 5, "compose": 6,
	"delivery": 7, "review": 7, "setup": 7, "transfer": 7,
}

// standsOn reports whether one package of content may import another. A folder without a floor may not.
func standsOn(importer, imported string) bool {
	upper, lower := strings.Split(importer, "/")[1], strings.Split(imported, "/")[1]
	upperFloor, knowsUpper := floors[upper]
	lowerFloor, knowsLower := floors[lower]
	return knowsUpper && knowsLower && (upper == lower || upperFloor > lowerFloor)
}

// confined says which folder alone may import a library.
var confined = map[string]string{
	"gopkg.in/yaml.v3":             "content/format/codec",
	"github.com/pelletier/go-toml": "content/format/codec",
}

// doIO are the ways to a file, a socket or a process, which schema does without.
var doIO = []string{"os", "io/fs", "io/ioutil", "path/filepath", "net", "syscall", "log", "golang.org/x/sys"}

// within returns a test for the folders that are, or lie above, a name.
func within(name string) func(folder string) bool {
	return func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }
}

func mayImport(importer, imported string) bool {
	ours, isOurs := strings.CutPrefix(imported, module)
	if isOurs && strings.HasPrefix(importer, "content/") && strings.HasPrefix(ours, "content/") {
		return standsOn(importer, ours)
	}
	if isOurs {
		layer, _, _ := strings.Cut(importer, "/")
		allowed := []string{layer}
		for folder := importer; folder != "."; folder = path.Dir(folder) {
			allowed = append(allowed, buildsOn[folder]...)
		}
		return slices.ContainsFunc(allowed, within(ours))
	}
	for library, folder := range confined {
		if within(imported)(library) {
			return within(importer)(folder)
		}
	}
	return !within(importer)("schema") || imported == "net/url" || !slices.ContainsFunc(doIO, within(imported))
}

func TestImportRules(t *testing.T) {
	for _, c := range []struct {
		importer, imported string
		want               bool
	}{
		{"repo/odb", module + "repo/disk", true},
		{"repo", module + "schema", false},
		{"content/editorial/media", module + "mcp", false},
		{"content/editorial/entries", module + "content/core", true},
		{"content/editorial/entries", module + "content/editorial/media", true},
		{"content/core", module + "content/editorial/entries", false},
		{"content/review/changes", module + "content/delivery/export", false},
		{"content/unranked", module + "content/format/codec", false},
		{"mcp/shape", module + "schema/value", true},
		{"mcp/shape", module + "repo", false},
		{"mcp/tools", module + "schema/value", false},
		{"server/console/form", module + "schema", true},
		{"server/app", module + "repo/gitdir", false},
		{"content/format/codec/internal/yamlfile", "gopkg.in/yaml.v3", true},
		{"content/base/config", "github.com/pelletier/go-toml/v2", false},
		{"schema", "net/url", true},
		{"schema", "net/http", false},
		{"schema/value", "os", false},
	} {
		if got := mayImport(c.importer, c.imported); got != c.want {
			t.Errorf("%s may import %s: got %t", c.importer, c.imported, got)
		}
	}
}

func TestLayersImportOnlyWhatIsBelowThem(t *testing.T) {
	const root = "../.."
	files := 0
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		// A package whose name ends in "test" serves tests.
		if err == nil && entry.IsDir() && (entry.Name() == "node_modules" || strings.HasSuffix(entry.Name(), "test")) {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		files++
		importer := path.Dir(strings.TrimPrefix(filepath.ToSlash(name), root+"/"))
		for _, imported := range file.Imports {
			if !mayImport(importer, strings.Trim(imported.Path.Value, `"`)) {
				t.Errorf("%s imports %s", name, imported.Path.Value)
			}
		}
		return nil
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files: %v", files, err)
	}
}
