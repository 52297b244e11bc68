// Package buildcode finds, in a change, code that building the site would run.
// It errs on the side of finding too much: the cost is that a person has a look.
package buildcode

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// Code is one piece of code.
type Code struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
	// Excerpt is its start, on one line.
	Excerpt string `json:"excerpt"`
	// Digest stands for all of it.
	Digest string `json:"-"`
}

// piece is code as it is written.
type piece struct{ kind, text string }

func (p piece) in(file string) Code {
	const maxExcerpt = 120
	sum := sha256.Sum256([]byte(p.kind + "\x00" + p.text))
	return Code{Path: file, Kind: p.kind, Excerpt: inert.Line(p.text, maxExcerpt), Digest: hex.EncodeToString(sum[:16])}
}

// passive are the extensions of files that no build runs.
var passive = strings.Fields(`.draft .trash .yaml .yml .json .toml .csv .tsv .txt .xml .svg .vtt .ics
	.png .jpg .jpeg .gif .webp .avif .heic .ico .bmp .tif .tiff .pdf .zip .gz .docx .xlsx .pptx .odt .epub
	.mp3 .m4a .wav .ogg .flac .mp4 .mov .webm .woff .woff2 .ttf .otf`)

// Added returns the code that branch has and the live site does not use already.
func Added(live *snapshot.Snapshot, branch *history.State) ([]Code, error) {
	branch = branch.Committed()
	edits, err := branch.ChangesSince(live.State)
	if err != nil {
		return nil, err
	}
	var found []Code
	for _, d := range edits {
		if d.New.Hash.IsZero() || d.New == live.State.Tree().File(d.Path) {
			continue
		}
		pieces, err := piecesOfFile(live, branch, d)
		if err != nil {
			return nil, err
		}
		seen := map[piece]bool{}
		pieces = slices.DeleteFunc(pieces, func(p piece) (isKnown bool) {
			isKnown, seen[p] = seen[p] || isInUse(live, p), true
			return isKnown
		})
		if len(pieces) > maxPieces {
			pieces = wholeFile(d)
		}
		for _, p := range pieces {
			found = append(found, p.in(d.Path))
		}
	}
	return found, nil
}

// maxPieces is how many pieces of one file are told apart.
const maxPieces = 50

func wholeFile(d odb.Difference) []piece {
	return []piece{{"source file", d.Path + " at " + d.New.Hash.String()}}
}

func piecesOfFile(live *snapshot.Snapshot, branch *history.State, d odb.Difference) ([]piece, error) {
	whole := wholeFile(d)
	extension := strings.ToLower(path.Ext(d.Path))
	isPage := codec.HasBody(d.Path)
	switch {
	case !odb.IsFile(d.New.Mode), d.New.Mode == filemode.Executable && d.Old.Mode != d.New.Mode:
		return whole, nil
	case !isPage && !slices.Contains(passive, extension) && path.Base(d.Path) != ".gitkeep":
		return whole, nil
	case extension == ".draft" || extension == ".trash":
		return nil, nil
	}
	text, isWhole, err := core.Shown(branch, branch.Latest(d.Path))
	switch {
	case isPage && !isWhole:
		return whole, err
	case isPage, strings.HasPrefix(text, "---") && live.Config.Generator == "jekyll": // which renders any file that has front matter
		return piecesOf(live.Config.Generator, d.Path, text), err
	case live.Config.Generator == "eleventy" && extension == ".json": // whose data files may hold templates
		return matches("template code", templateTag, text), err
	}
	return nil, err
}

var (
	scriptMatter    = regexp.MustCompile(`(?is)\A\x{feff}?\s*---[ \t]*(?:js|javascript|node|coffee|coffeescript|cson)\b.*?(?:\n---|\z)`)
	templateTag     = regexp.MustCompile(`(?s)\{\{.*?(?:\}\}|\z)|\{%.*?(?:%\}|\z)|<%.*?(?:%>|\z)|\btemplateEngineOverride\b[^\n]*`)
	inlineShortcode = regexp.MustCompile(`(?s)\{\{[<%]\s*[^\s/]*\.inline\b.*\.inline\s*[>%]\}\}`)
)

// piecesOf returns the code in a page, as a generator would see it.
func piecesOf(generator, file, text string) []piece {
	pieces := matches("script front matter", scriptMatter, text)
	switch generator {
	case "hugo": // other shortcodes only call the site's own templates
		pieces = append(pieces, matches("template code", inlineShortcode, text)...)
	case "zola", "astro", "docusaurus":
	default:
		pieces = append(pieces, matches("template code", templateTag, text)...)
	}
	if strings.EqualFold(path.Ext(file), ".mdx") || generator == "docusaurus" {
		if doc, err := codec.Parse(file, text); err == nil && doc.Syntax == codec.YAML {
			text = doc.Body()
		}
		pieces = append(pieces, mdxPieces(text)...)
	}
	return pieces
}

func matches(kind string, pattern *regexp.Regexp, text string) (pieces []piece) {
	for _, match := range pattern.FindAllString(text, -1) {
		pieces = append(pieces, piece{kind, match})
	}
	return pieces
}

// uses names the index of the pieces of code in live entries.
type uses struct{}

func isInUse(live *snapshot.Snapshot, p piece) bool {
	for range snapshot.Holders(live, uses{}, "", func(e *snapshot.Entry) (texts []string) {
		if e.File != nil {
			for _, p := range piecesOf(live.Config.Generator, e.Path, e.File.Source()) {
				texts = append(texts, strings.Clone(p.text)) // or the index would keep the whole text in memory
			}
		}
		return texts
	}).With(p.text) {
		return true
	}
	return false
}
