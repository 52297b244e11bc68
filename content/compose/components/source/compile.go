package source

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// MaxBodyBytes is the size limit of a body.
const MaxBodyBytes = 256 << 10

// Module is all that a compiled component depends on.
type Module struct {
	Signature Signature
	Body      string
	// Origins are those that bridge.fetch may reach.
	Origins []string
}

// Digest is the same for modules that are the same, whatever their line ends.
func (m Module) Digest() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, m.text(), m.Origins, m.Signature.Diagnostics)))
}

// Stamp is the last line of the compiled code. It tells which source that came from.
func (m Module) Stamp() string { return "// source " + m.Digest() + "\n" }

func (m Module) text() string {
	return m.Signature.Text + "\n" + strings.ReplaceAll(m.Body, "\r\n", "\n") + "\n}"
}

// headLines is how many lines come before the body.
func (m Module) headLines() int { return strings.Count(m.Signature.Text, "\n") + 1 }

// bridgeSource holds the allowed origins at run time too, where a URL may be computed.
const bridgeSource = `
function __genoaBridge(net) {
  const origins = [%s];
  return {
    async fetch(url, init) {
      const target = new URL(url);
      if (!origins.includes(target.origin)) throw new Error("bridge.fetch may not reach " + target.origin);
      return net(target.href, init);
    }
  };
}
`

// Compile returns an ES2020 module, and the findings with the fatal ones first.
// If there is one of those, there is no code.
func Compile(m Module) (code string, findings []Diagnostic) {
	if len(m.Signature.Diagnostics) > 0 {
		return "", m.Signature.Diagnostics
	}
	if len(m.Body) > MaxBodyBytes {
		return "", []Diagnostic{failure(fmt.Sprintf("The body has %d bytes, and the limit is %d; split the component", len(m.Body), MaxBodyBytes))}
	}
	findings = m.analyse()
	slices.SortStableFunc(findings, func(a, b Diagnostic) int {
		return cmp.Or(strings.Compare(a.Severity, b.Severity), a.Line-b.Line, a.Column-b.Column)
	})
	if len(findings) > 0 && findings[0].Severity == Fatal {
		return "", findings
	}
	origins := make([]string, len(m.Origins))
	for i, origin := range m.Origins {
		origins[i] = strconv.Quote(origin)
	}
	result := esbuild.Transform(m.text()+fmt.Sprintf(bridgeSource, strings.Join(origins, ", ")), esbuild.TransformOptions{
		Loader: esbuild.LoaderTS, Target: esbuild.ES2020, Charset: esbuild.CharsetUTF8, LegalComments: esbuild.LegalCommentsNone,
	})
	if len(result.Errors) > 0 {
		return "", []Diagnostic{m.explain(result.Errors[0])}
	}
	return string(result.Code) + m.Stamp(), findings
}

func failure(message string) Diagnostic {
	return Diagnostic{Type: languageRule, Severity: Fatal, Rule: "compilation-failed", Message: message}
}

// importStatement is a syntax error inside a function, but has a rule of its own.
var importStatement = regexp.MustCompile(`^\s*import\s*(type\b)?[\s\w$*{"']`)

func (m Module) explain(e esbuild.Message) Diagnostic {
	d := failure(e.Text)
	if e.Location == nil {
		return d
	}
	if parts := importStatement.FindStringSubmatch(e.Location.LineText); parts != nil && parts[1] == "" {
		d = Diagnostic{Type: securityRule, Severity: Fatal, Rule: "SAST-04", Message: "A component cannot import anything; take what it needs from its parameters"}
	}
	before := e.Location.LineText[:min(e.Location.Column, len(e.Location.LineText))]
	return m.placed(d, e.Location.Line, len(utf16.Encode([]rune(before)))+1)
}

// placed gives a finding its place in the body, from that in the module.
func (m Module) placed(d Diagnostic, line, column int) Diagnostic {
	if line > m.headLines() {
		d.Line, d.Column = min(line-m.headLines(), strings.Count(m.Body, "\n")+1), column
	}
	return d
}
