package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/generator/adopt"
	"github.com/galley-cms/galley/content/generator/hugo"
	"github.com/galley-cms/galley/repo/history"
)

// settling works out the first commit of a site.
type settling struct {
	state  *history.State
	folder string
	edits  []history.Edit
	// later make a second commit.
	later  []history.Edit
	report Report
	Options
}

// plan fills in edits and returns the commit's subject.
func (s *settling) plan() (string, error) {
	var files []string
	for r := range s.state.Files("") { // a site's content may lie outside its folder
		files = append(files, r.Path)
	}
	slices.Sort(files)
	if s.state.Head().IsZero() {
		if err := s.addUntracked(files); err != nil {
			return "", err
		}
	}
	switch {
	case s.state.Latest(config.Path).Exists() && s.state.Head().IsZero(): // a copy of a site, without its .git
		return "Add the site", nil
	case s.state.Latest(config.Path).Exists():
		return "", errors.New(config.Path + " is there but not committed; commit or remove it")
	case len(files) > 0:
		return "Adopt the site into Galley", s.adopt(files)
	}
	return "Start a Galley site", s.start(s.Starter)
}

// addUntracked takes the files of a folder that was no repository into its
// first commit, but for those that hardly anyone means to commit.
func (s *settling) addUntracked(files []string) error {
	for _, file := range files {
		if folder, _, isPackage := strings.Cut("/"+file, "/node_modules/"); isPackage {
			s.skip(strings.TrimPrefix(folder+"/node_modules/", "/"), "installed packages are not committed")
			continue
		}
		if name := path.Base(file); name == ".env" || strings.HasPrefix(name, ".env.") || path.Ext(name) == ".pem" || path.Ext(name) == ".key" {
			s.skip(file, "it may hold secrets, so it is not committed")
			continue
		}
		text, err := s.read(file)
		if err != nil {
			return err
		}
		s.edits = append(s.edits, history.Edit{Path: file, Data: history.BytesOf(text), Mode: s.state.Visible(file).Mode})
	}
	return nil
}

func (s *settling) skip(file, reason string) {
	if skipped := (adopt.Skip{Path: file, Reason: reason}); !slices.Contains(s.report.Skipped, skipped) {
		s.report.Skipped = append(s.report.Skipped, skipped)
	}
}

func (s *settling) adopt(files []string) error {
	plan, err := adopt.Survey(s.counted(s.read), files, s.folder)
	if err != nil {
		return err
	}
	if plan.ServedAsIs && !s.AllowPublic {
		return errors.New("with .nojekyll and index.html at its top, this repository is served as it is, and so the drafts, trash and documents in " +
			config.Dir + " would be; serve the site from a folder such as docs, or pass --allow-public")
	}
	s.report.describe(plan)
	for _, ignore := range plan.Ignores {
		if err := s.extend(ignore); err != nil {
			return err
		}
	}
	for _, exposure := range plan.Exposures {
		if err := s.mend(exposure); err != nil {
			return err
		}
	}
	for _, c := range plan.Collections {
		if err := putYAML(s, config.CollectionPath(c.Slug), &c); err != nil {
			return err
		}
	}
	plan.Config.Branch, plan.Config.Tools = s.report.Branch, plan.Config.AdoptedTools()
	return putYAML(s, config.Path, &plan.Config)
}

// mend fails where only a person can keep private files out of the built site.
func (s *settling) mend(exposure generator.Exposure) error {
	if exposure.Mended == "" || s.isHandEdited(exposure.Path) {
		return fmt.Errorf("in %s, %s Commit that, then run galley init again", exposure.Path, exposure)
	}
	return s.replace(exposure.Path, exposure.Mended)
}

func (s *settling) isHandEdited(file string) bool {
	return !s.state.Head().IsZero() && !s.state.HandEdit(file).IsZero()
}

// replace writes one of the site's own files. One that was never committed goes
// in as it is first, since the checkout refuses to write over what Git does not have.
func (s *settling) replace(file, text string) error {
	if s.state.Head().IsZero() && s.state.Latest(file).Exists() {
		s.later = append(slices.DeleteFunc(s.later, func(edit history.Edit) bool { return edit.Path == file }), history.Edit{Path: file, Data: []byte(text)})
		return nil
	}
	s.edits = slices.DeleteFunc(s.edits, func(edit history.Edit) bool { return edit.Path == file })
	return s.Put(file, text)
}

// extend adds lines to a list of patterns, unless that would commit a person's own edit of it.
func (s *settling) extend(ignore adopt.Ignore) error {
	text, err := s.read(ignore.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if s.isHandEdited(ignore.Path) {
		s.report.Ignores = slices.DeleteFunc(slices.Clone(s.report.Ignores), func(other adopt.Ignore) bool { return other.Path == ignore.Path })
		s.report.Notes = append(s.report.Notes, "Add "+strings.Join(ignore.Lines, " and ")+" to "+ignore.Path+", which has changes of yours: "+ignore.Reason+".")
		return nil
	}
	kept, lineEnd := text, "\n"
	if strings.Contains(kept, "\r\n") {
		lineEnd = "\r\n"
	}
	if kept != "" && !strings.HasSuffix(kept, "\n") {
		kept += lineEnd
	}
	return s.replace(ignore.Path, kept+strings.Join(ignore.Lines, lineEnd)+lineEnd)
}

func (s *settling) start(starter fs.FS) error {
	settings := config.Default(s.report.Branch)
	if starter == nil {
		return putYAML(s, config.Path, &settings)
	}
	settings.Generator = hugo.Generator.Name
	err := fs.WalkDir(starter, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(starter, file)
		s.edits = append(s.edits, history.Edit{Path: file, Data: data})
		return err
	})
	if err = errors.Join(err, putYAML(s, config.Path, &settings)); err != nil {
		return err
	}
	if s.Keys != nil {
		if err := s.build(s.Keys, time.Now()); err != nil {
			return err
		}
	}
	return s.describeStarter()
}

func (s *settling) describeStarter() error {
	site, err := s.sofar()
	if err != nil {
		return err
	}
	s.report.Site = site.Generator
	for _, c := range site.Collections {
		described := Collection{Slug: c.Slug, Path: c.Path}
		for e := range site.In(c.Slug) {
			described.Entries++
			described.Example = generator.Escaped(site.Generator.Address(site.Page(e)).URL)
		}
		s.report.Collections = append(s.report.Collections, described)
	}
	return nil
}

// putYAML adds one of Galley's own files, unless the folder has it.
func putYAML[T any](s *settling, file string, from *T) error {
	text, err := codec.Marshal(file, "", from)
	if !s.state.Latest(file).Exists() {
		s.edits = append(s.edits, history.Edit{Path: file, Data: []byte(text)})
	}
	return err
}

// read returns a file of the site, committed or not.
func (s *settling) read(file string) (string, error) {
	r := s.state.Latest(file)
	if !r.Exists() {
		return "", fs.ErrNotExist
	}
	return s.state.Text(r)
}
