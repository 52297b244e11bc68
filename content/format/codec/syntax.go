package codec

import (
	"path"
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/jsonfile"
	"github.com/galley-cms/galley/content/format/codec/internal/tomlfile"
	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/content/format/codec/internal/yamlfile"
	"github.com/galley-cms/galley/schema/value"
)

// Syntax is the language in which a file's fields are written.
type Syntax string

// The syntaxes of data files and of front matter.
const (
	YAML Syntax = "yaml"
	TOML Syntax = "toml"
	JSON Syntax = "json"
)

// HasBody reports whether the extension of path is that of a page: text that
// may start with front matter.
func HasBody(path string) bool {
	switch extension(path) {
	case "md", "markdown", "mdx", "mdown", "mkd", "mdoc", "html":
		return true
	default:
		return false
	}
}

// dataSyntax returns the syntax of a file that is all fields, and "" for any other.
func dataSyntax(path string) Syntax { return syntaxNamed(extension(path)) }

func syntaxNamed(name string) Syntax {
	switch Syntax(name) { // and never name itself, which may be part of a large text
	case YAML, "yml":
		return YAML
	case TOML:
		return TOML
	case JSON:
		return JSON
	default:
		return ""
	}
}

func extension(file string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(file), ".")) }

func (s Syntax) read(text string) (tree.File, error) {
	switch s {
	case TOML:
		return tomlfile.Read(text)
	case JSON:
		return jsonfile.Read(text)
	default:
		return yamlfile.Read(text)
	}
}

func (s Syntax) edit(text string, want value.Object, dates map[string]bool) (string, error) {
	switch s {
	case TOML:
		return tomlfile.Edit(text, want, dates)
	case JSON:
		return jsonfile.Edit(text, want)
	default:
		return yamlfile.Edit(text, want, dates)
	}
}

// fence is the line that goes above and below new front matter.
func (s Syntax) fence(eol string) string {
	switch s {
	case TOML:
		return "+++" + eol
	case JSON:
		return ""
	default:
		return "---" + eol
	}
}

// DataExtensions are those of the files that hold fields and no body.
var DataExtensions = []string{".yaml", ".yml", ".toml", ".json"}
