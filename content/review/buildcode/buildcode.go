// Package buildcode finds, in a change, code that building the site would run.
// It errs on the side of finding too much: the cost is that a person has a look.
package buildcode

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/sitefiles"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/generator"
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

// Added returns the code that branch has and the live site does not use already.
func Added(live *snapshot.Snapshot, branch *history.State) ([]Code, error) {
	c := comparison{live: live, branch: branch.Committed(), replaced: map[string]bool{}}
	edits, err := c.branch.ChangesSince(live.State)
	if err != nil {
		return nil, err
	}
	edits = slices.DeleteFunc(edits, func(d odb.Difference) bool { return d.New == live.State.Tree().File(d.Path) })
	for _, d := range edits {
		if err := c.noteReplaced(d); err != nil {
			return nil, err
		}
	}
	var found []Code
	for _, d := range edits {
		pieces, err := c.addedIn(d)
		if err != nil {
			return nil, err
		}
		for _, p := range pieces {
			found = append(found, p.in(d.Path))
		}
	}
	return found, nil
}

// comparison is a branch against the live site.
type comparison struct {
	live   *snapshot.Snapshot
	branch *history.State
	// replaced holds the keys of the code in the files that the branch has edited, moved or removed.
	replaced map[string]bool
}

func (c comparison) noteReplaced(d odb.Difference) error {
	if !odb.IsFile(d.Old.Mode) {
		return nil
	}
	if d.New.Hash.IsZero() && core.KindOf(c.live, d.Path) == core.AssetKind {
		c.replaced[assetKey(d.Path, d.Old)] = true
	}
	if !codec.HasBody(d.Path) && !c.mayHoldTags(d.Path) {
		return nil
	}
	text, err := c.branch.ReadBlob(d.Old.Hash)
	for _, p := range c.piecesIn(d.Path, string(text)) {
		c.replaced[p.key(d.Path)] = true
	}
	return err
}

// assetKey is the same for a file that has moved along with its page.
func assetKey(name string, file odb.File) string {
	return path.Base(name) + "\x00" + file.Mode.String() + file.Hash.String()
}

// maxPieces is how many pieces of one file are told apart.
const maxPieces = 50

func wholeFile(d odb.Difference) []piece {
	return []piece{{"source file", d.Path + " at " + d.New.Hash.String()}}
}

func (c comparison) addedIn(d odb.Difference) ([]piece, error) {
	isPage := codec.HasBody(d.Path) && !core.IsSiteFile(c.live, d.Path)
	isRemoved := d.New.Hash.IsZero()
	switch {
	case isRemoved && !generator.MatchesAny(c.live.Generator.Files.Settings, d.Path),
		c.replaced[assetKey(d.Path, d.New)] && !core.IsSiteFile(c.live, d.Path) && core.KindOf(c.live, d.Path) != core.ComponentKind:
		return nil, nil
	case !isRemoved && !odb.IsFile(d.New.Mode), d.New.Mode == filemode.Executable && d.Old.Mode != d.New.Mode:
		return wholeFile(d), nil
	case slices.Contains([]string{".draft", ".trash"}, path.Ext(d.Path)):
		return nil, nil
	}
	text, isWhole, err := "", true, error(nil)
	if !isRemoved {
		text, isWhole, err = core.Shown(c.branch, d.Path)
	}
	isActive := !isPage && sitefiles.IsActive(c.live.Generator, d.Path)
	switch {
	case err != nil, !isWhole && (isPage || isActive):
		return wholeFile(d), err
	case isActive:
		return c.addedInScript(d, text)
	}
	pieces := c.unknown(d.Path, c.piecesIn(d.Path, text))
	if len(pieces) > maxPieces {
		return wholeFile(d), nil
	}
	return pieces, nil
}

// addedInScript takes a script or a generator's settings as one piece, unless only the navigation in it has changed.
func (c comparison) addedInScript(d odb.Difference, after string) ([]piece, error) {
	var before []byte
	var err error
	if odb.IsFile(d.Old.Mode) {
		before, err = c.branch.ReadBlob(d.Old.Hash)
	}
	if err != nil || len(before)+len(after) == 0 || sitefiles.ChangesCode(c.live.Generator, d.Path, string(before), after) {
		return wholeFile(d), err
	}
	return nil, nil
}

func (c comparison) mayHoldTags(file string) bool {
	code := c.live.Generator.Code
	isText := core.IsSource(c.live, file)
	return isText && (code.AnyFrontMatter || code.DataTemplates && path.Ext(file) == ".json")
}

// piecesIn returns the code in a page, or in a file of data that the generator takes for a template.
func (c comparison) piecesIn(file, text string) []piece {
	code := c.live.Generator.Code
	switch {
	case codec.HasBody(file), code.AnyFrontMatter && strings.HasPrefix(text, "---"):
		return readingOf(c.live.Generator, file).pieces(file, text)
	case code.DataTemplates && strings.EqualFold(path.Ext(file), ".json"):
		return matches("template code", templateTag, text)
	}
	return nil
}

// unknown returns, once each, the pieces that the site does not run already.
func (c comparison) unknown(file string, pieces []piece) (added []piece) {
	seen := map[piece]bool{}
	for _, p := range pieces {
		if !seen[p] && !c.replaced[p.key(file)] && !isInUse(c.live, p.key(file)) && len(added) <= maxPieces && !p.isData() {
			added = append(added, p)
		}
		seen[p] = true
	}
	return added
}

// uses names the index of the pieces of code in live entries.
type uses struct{}

func isInUse(live *snapshot.Snapshot, key string) bool {
	for range snapshot.Holders(live, uses{}, "", func(e *snapshot.Entry) (keys []string) {
		if e.File != nil {
			for _, p := range readingOf(live.Generator, e.Path).pieces(e.Path, e.File.Source()) {
				keys = append(keys, strings.Clone(p.key(e.Path))) // or the index would keep the whole text in memory
			}
		}
		return keys
	}).With(key) {
		return true
	}
	return false
}
