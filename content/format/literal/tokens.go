package literal

import (
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/galley-cms/galley/content/format/codec"
)

// Limits of a script.
const (
	MaxScriptBytes = 256 << 10
	// maxDepth is how deeply its brackets may nest.
	maxDepth = 200
)

// compile returns a script as plain JavaScript, without types and comments, and in one layout.
func compile(file, source string) (string, error) {
	if len(source) > MaxScriptBytes {
		return "", &codec.SyntaxError{Line: 1, Reason: fmt.Sprintf("a script may have up to %d bytes", MaxScriptBytes)}
	}
	if nesting(source) > 10*maxDepth { // the compiler's stack has no bound of its own
		return "", &codec.SyntaxError{Line: 1, Reason: "brackets are nested too deeply"}
	}
	options := api.TransformOptions{
		Loader: api.LoaderJSX, Charset: api.CharsetUTF8, MinifyWhitespace: true, LegalComments: api.LegalCommentsNone,
		TsconfigRaw: `{"compilerOptions": {"verbatimModuleSyntax": true}}`, // or an unused import would go unseen
	}
	switch strings.ToLower(path.Ext(file)) {
	case ".ts", ".mts", ".cts":
		options.Loader = api.LoaderTS
	case ".tsx":
		options.Loader = api.LoaderTSX
	}
	result := api.Transform(source, options)
	if len(result.Errors) == 0 {
		return string(result.Code), nil
	}
	failure := &codec.SyntaxError{Line: 1, Reason: result.Errors[0].Text}
	if at := result.Errors[0].Location; at != nil {
		failure.Line = at.Line
	}
	return "", failure
}

func nesting(source string) (deepest int) {
	depth := 0
	for _, c := range []byte(source) {
		switch c {
		case '(', '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ')', ']', '}':
			depth = max(0, depth-1)
		}
	}
	return deepest
}

// token is a word or a sign, or a pair of brackets with all that is between them.
type token struct {
	kind js.TokenType
	// text is the opening bracket alone, for a pair.
	text       string
	start, end int
	inner      []token
}

func (t token) is(texts ...string) bool { return slices.Contains(texts, t.text) }

func (t token) isName() bool { return js.IsIdentifier(t.kind) }

// endsValue reports whether a slash after the token divides, and a bracket indexes.
func (t token) endsValue() bool {
	switch t.kind {
	case js.StringToken, js.RegExpToken, js.TemplateToken, js.TemplateStartToken, js.PrivateIdentifierToken:
		return true
	}
	return t.isName() || js.IsNumeric(t.kind) || t.is("(", "[", "{", "this", "true", "false", "null", "++", "--")
}

type scanner struct {
	file  *File
	lexer *js.Lexer
	input *parse.Input
}

func (f *File) tokens() ([]token, error) {
	input := parse.NewInputString(f.text)
	return scanner{f, js.NewLexer(input), input}.group(0)
}

// group reads up to a closing bracket, or at depth 0 to the end.
func (s scanner) group(depth int) (tokens []token, err error) {
	for {
		t := s.next(tokens)
		switch t.kind {
		case js.WhitespaceToken, js.LineTerminatorToken, js.CommentToken, js.CommentLineTerminatorToken:
			continue
		case js.ErrorToken:
			if depth == 0 && errors.Is(s.lexer.Err(), io.EOF) {
				return tokens, nil
			}
			return nil, s.failure("the script cannot be read from here on")
		case js.CloseBraceToken, js.CloseBracketToken, js.CloseParenToken, js.TemplateEndToken:
			if depth == 0 {
				return nil, s.failure("a bracket closes that was not opened")
			}
			return tokens, nil
		case js.OpenBraceToken, js.OpenBracketToken, js.OpenParenToken, js.TemplateStartToken:
			if depth == maxDepth {
				return nil, s.failure("brackets are nested too deeply")
			}
			t.inner, err = s.group(depth + 1)
			if err != nil {
				return nil, err
			}
			t.end = s.input.Offset()
		}
		tokens = append(tokens, t)
	}
}

func (s scanner) next(before []token) token {
	start := s.input.Offset()
	kind, _ := s.lexer.Next()
	if (kind == js.DivToken || kind == js.DivEqToken) && (len(before) == 0 || !before[len(before)-1].endsValue()) {
		kind, _ = s.lexer.RegExp()
	}
	end := min(s.input.Offset(), len(s.file.text))
	return token{kind: kind, text: s.file.text[min(start, end):end], start: start, end: end}
}

func (s scanner) failure(reason string) error {
	read := s.file.text[:min(s.input.Offset(), len(s.file.text))]
	return &codec.SyntaxError{Line: 1 + strings.Count(read, "\n"), Reason: reason}
}
