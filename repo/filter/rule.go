// Package filter converts between what Git stores and what a working tree
// holds, as .gitattributes and core.autocrlf ask: line ends, and Git LFS.
package filter

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitattributes"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/gitdir"
)

// Attributes are the lines of one attributes file.
type Attributes []gitattributes.MatchAttribute

// Parse reads the attributes file of a folder, "" for the top. Like Git, it
// passes over a line that it cannot read.
func Parse(folder string, file []byte) Attributes {
	var domain []string
	if folder != "" {
		domain = strings.Split(folder, "/")
	}
	var lines Attributes
	for line := range strings.Lines(strings.TrimPrefix(string(file), "\ufeff")) {
		if parsed, err := gitattributes.ParseAttributesLine(line, domain, false); err == nil && parsed.Pattern != nil {
			lines = append(lines, parsed)
		}
	}
	return lines
}

// Settings are what a repository says about conversion outside its tree.
type Settings struct {
	LFS LFS

	autocrlf, crlf bool
	lfsInstalled   bool
	user, local    Attributes // the weakest and the strongest
	config         gitdir.Config
}

// Load reads the settings of a repository. scratch is for adding to its LFS store, and may be nil.
func Load(dir *gitdir.Dir, scratch *disk.Scratch) *Settings {
	read := func(path string) Attributes {
		text, _ := os.ReadFile(path) // most repositories have no such file
		return Parse("", text)
	}
	c, lfs := dir.Config, LFS{filepath.Join(dir.Common, StoreFolder), scratch}
	s := &Settings{
		LFS: lfs, config: c, autocrlf: c.Bool("core.autocrlf", false), lfsInstalled: c["filter.lfs.clean"]+c["filter.lfs.process"] != "",
		user: read(c.UserFile("core.attributesfile", "attributes")), local: read(filepath.Join(dir.Common, "info", "attributes")),
	}
	s.crlf = c["core.eol"] == "crlf" || (c["core.eol"] != "lf" && runtime.GOOS == "windows")
	if s.autocrlf {
		s.crlf = c["core.autocrlf"] != "input"
	}
	return s
}

type textMode int

const (
	notText textMode = iota
	maybeText
	alwaysText
)

// Rule is how one file is converted. The zero Rule converts nothing.
type Rule struct {
	// LFS means that Git stores a pointer, and the LFS store the bytes.
	LFS bool
	// ExpandLFS means that the working tree holds those bytes, as it does where
	// Git LFS is installed.
	ExpandLFS bool
	// Foreign names a conversion that only Git can make, such as an encrypting filter.
	Foreign string

	text textMode
	crlf bool // in the working tree
}

// RuleFor returns the rule of a path, given the attributes files on the way to it, top first.
func (s *Settings) RuleFor(path string, files []Attributes) Rule {
	values := map[string]string{}
	if len(s.user)+len(files)+len(s.local) > 0 {
		parts := strings.Split(path, "/")
		for _, file := range append(append([]Attributes{s.user}, files...), s.local) {
			file.apply(parts, values)
		}
	}
	rule := Rule{crlf: values["eol"] == "crlf" || (s.crlf && values["eol"] != "lf"), LFS: values["filter"] == "lfs"}
	switch name := values["filter"]; {
	case rule.LFS:
		return Rule{LFS: true, ExpandLFS: s.lfsInstalled}
	case s.config["filter."+name+".clean"]+s.config["filter."+name+".process"] != "":
		rule.Foreign = "the filter " + name
	case values["working-tree-encoding"] != "":
		rule.Foreign = "working-tree-encoding"
	}
	switch text := values["text"]; {
	case text == "false":
	case text == "true", text == "" && values["eol"] != "":
		rule.text = alwaysText
	case text == "auto", s.autocrlf:
		rule.text = maybeText
	}
	return rule
}

func (a Attributes) apply(path []string, values map[string]string) {
	for _, line := range a {
		if !line.Pattern.Match(path) {
			continue
		}
		for _, attribute := range line.Attributes {
			switch name := attribute.Name(); {
			case name == "binary" && attribute.IsSet():
				values["text"] = "false"
			case attribute.IsSet():
				values[name] = "true"
			case attribute.IsUnset():
				values[name] = "false"
			default:
				values[name] = attribute.Value()
			}
		}
	}
}
