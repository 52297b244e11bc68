package checkout

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gitindex"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/parallel"
	"github.com/galley-cms/galley/repo/sorted"
)

// Scan returns state with its hand edits brought up to date at and below the
// given paths; "" is the whole working tree. enter is called for each folder
// before it is read. The error names files that could not be read and were
// left as they were.
func (c *Checkout) Scan(state *history.State, paths []string, enter func(folder string)) (*history.State, error) {
	s := scan{survey: c.newSurvey(), state: state, enter: enter, found: map[string]history.HandEdit{}}
	edited := state.HandEdited()
	for _, at := range paths {
		at = c.gitName(at)
		info := s.file(at)
		if info != nil && !info.IsDir() && (s.state.Latest(at).Exists() || !s.tracks(at)) {
			continue
		}
		var listed []string
		if info != nil && info.IsDir() && path.Base(at) != ".git" {
			listed = sorted.Distinct(s.appendFiles(nil, at))
		}
		prefix := strings.TrimPrefix(at+"/", "/")
		for _, file := range s.doubtful(listed, prefix) {
			s.file(file)
		}
		from, _ := slices.BinarySearch(edited, prefix)
		for _, known := range edited[from:] {
			if !strings.HasPrefix(known, prefix) {
				break
			}
			s.file(known)
		}
	}
	return state.WithHandEdits(s.found), s.err
}

type scan struct {
	*survey
	state *history.State
	enter func(folder string)
	found map[string]history.HandEdit
	err   error
}

// doubtful returns the files, of those listed and those committed under a
// prefix, that the index does not vouch for. It looks on all cores.
func (s *scan) doubtful(listed []string, prefix string) (paths []string) {
	committed := make([]*history.Revision, 0, len(listed))
	for r := range s.state.Committed().Files(prefix) {
		for ; len(listed) > 0 && listed[0] <= r.Path; listed = listed[1:] {
			if listed[0] != r.Path {
				paths = append(paths, listed[0])
			}
		}
		committed = append(committed, r)
	}
	for i, clean := range parallel.Map(committed, func(r *history.Revision) bool {
		indexed := s.checkout.index.Get(r.Path)
		info, err := s.checkout.lstat(r.Path)
		return err == nil && info != nil && indexed.Hash == r.Blob && s.checkout.index.Vouches(indexed, gitindex.StampOf(info))
	}) {
		if !clean {
			paths = append(paths, committed[i].Path)
		}
	}
	return append(paths, listed...)
}

// file looks at one path, and returns what is there.
func (s *scan) file(at string) fs.FileInfo {
	info, err := s.checkout.lstat(at)
	if err == nil && at != "" {
		err = s.compare(at, info)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // one that is removed as we read it gives another event
		s.err = errors.Join(s.err, err)
	}
	return info
}

func (s *scan) compare(at string, info fs.FileInfo) error {
	seen, err := s.checkout.inspect(at, info, s.state, s.survey)
	if !seen.edit.File.Hash.IsZero() && s.linkAbove(at) != "" {
		seen.edit = history.HandEdit{} // it lies outside the working tree
	}
	if err == nil && !seen.edit.Same(s.state.HandEdit(at)) {
		s.found[at] = seen.edit
	}
	return err
}

// appendFiles adds the files below a folder.
func (s *scan) appendFiles(files []string, folder string) []string {
	if folder != "" && !s.tracks(folder) && s.skips(folder) {
		return files
	}
	s.enter(folder)
	entries, err := os.ReadDir(s.checkout.Locate(folder))
	if !errors.Is(err, fs.ErrNotExist) {
		s.err = errors.Join(s.err, err)
	}
	prefix := strings.TrimPrefix(folder+"/", "/")
	for _, entry := range entries {
		switch name := s.checkout.gitName(entry.Name()); {
		case name == ".git":
		case entry.IsDir():
			files = s.appendFiles(files, prefix+name)
		default:
			files = append(files, prefix+name)
		}
	}
	return files
}

func (s *scan) tracks(folder string) bool {
	for range s.state.Committed().Files(folder + "/") {
		return true
	}
	return false
}

// skips reports whether a folder is ignored, or is another repository.
func (s *scan) skips(folder string) bool {
	nested, _ := s.checkout.lstat(folder + "/.git") // an unreadable folder is reported when it is read
	return nested != nil || s.ignores(folder, true)
}

// Unindexed returns a working tree for scans only, which do without its index: they read each file that they come to.
func Unindexed(dir *gitdir.Dir) *Checkout {
	return &Checkout{dir: &gitdir.Writer{Dir: dir}, index: gitindex.Empty("")}
}
