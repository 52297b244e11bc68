package history

import (
	"errors"
	"strings"

	"github.com/galley-cms/galley/repo/filter"
	"github.com/galley-cms/galley/repo/odb"
)

const attributesFile = ".gitattributes"

type attributesKey struct {
	folder string
	blob   odb.Hash
}

// Rule returns how Git converts the file at path.
func (s *State) Rule(path string) filter.Rule {
	var files []filter.Attributes
	for end := 0; s.hadAttributes || s.hand != noHandEdits; {
		if r := s.Latest(path[:end] + attributesFile); r.Exists() {
			files = append(files, s.attributes(strings.TrimSuffix(path[:end], "/"), r))
		}
		slash := strings.IndexByte(path[end:], '/')
		if slash < 0 {
			break
		}
		end += slash + 1
	}
	return s.library.filters.RuleFor(path, files)
}

func (s *State) attributes(folder string, r *Revision) filter.Attributes {
	key := attributesKey{folder, r.Blob}
	if parsed, known := s.library.attributes.Load(key); known {
		return parsed.(filter.Attributes)
	}
	text, err := odb.ReadOpened(s.openStored(r))
	parsed := filter.Parse(folder, text)
	if err == nil {
		s.library.attributes.Store(key, parsed)
	}
	return parsed
}

// Read returns the content of a revision, which the caller must not change.
// For a file in Git LFS that is its bytes, and not the pointer.
func (s *State) Read(r *Revision) ([]byte, error) { return odb.ReadOpened(s.Open(r)) }

// Open is Read for a file that may be too large to hold in memory.
func (s *State) Open(r *Revision) (*odb.Blob, error) {
	blob, err := s.openStored(r)
	if err != nil || blob.Size > filter.MaxPointerBytes {
		return blob, err
	}
	data, err := blob.ReadAll()
	if err != nil || !s.isPointer(r.Path, data) {
		return odb.BlobOf(data), err
	}
	blob, err = s.library.filters.LFS.Open(data)
	if errors.Is(err, filter.ErrNotFetched) {
		err = &odb.PathError{Path: r.Path, Reason: err.Error()}
	}
	return blob, err
}

func (s *State) isPointer(path string, data []byte) bool {
	return filter.IsPointer(data) && s.Rule(path).LFS
}

// OpenForCheckout returns stored content as the working tree holds it at path.
func (s *State) OpenForCheckout(path string, h odb.Hash) (*odb.Blob, error) {
	const maxTextBytes = 32 << 20
	rule := s.Rule(path)
	blob, err := s.library.store.Open(h)
	if err != nil || blob.Size > maxTextBytes || (!rule.ChangesOnCheckout() && (!rule.ExpandLFS || blob.Size > filter.MaxPointerBytes)) {
		return blob, err
	}
	data, err := blob.ReadAll()
	if err == nil && rule.ExpandLFS && filter.IsPointer(data) {
		if expanded, err := s.library.filters.LFS.Open(data); !errors.Is(err, filter.ErrNotFetched) {
			return expanded, err
		}
	}
	return odb.BlobOf(rule.ToCheckout(data)), err
}

// ToGit returns the text of a file at path as Git would store it.
func (s *State) ToGit(path string, rule filter.Rule, data []byte) []byte {
	return rule.ToGit(data, func() (stored []byte) {
		if r := s.committed(path); r.Exists() {
			stored, _ = odb.ReadOpened(s.openStored(r)) // what cannot be read has no line ends to keep
		}
		return stored
	})
}

// converted returns an edit with its content as Git would store it. The bytes
// of an LFS file go to their store at once, where an unused copy does no harm.
func (s *State) converted(edit Edit) (Edit, error) {
	rule := s.Rule(edit.Path)
	switch {
	case rule.Foreign != "":
		return edit, &odb.PathError{Path: edit.Path, Reason: "Git converts it with " + rule.Foreign + ", which Galley does not run"}
	case !rule.LFS:
		edit.Data = s.ToGit(edit.Path, rule, edit.Data)
		return edit, nil
	}
	blob, err := odb.BlobOf(edit.Data), error(nil)
	if !edit.Stored.IsZero() {
		blob, err = s.library.store.Open(edit.Stored)
		if err != nil {
			return edit, err
		}
	}
	edit.Stored = odb.Hash{}
	edit.Data, err = s.library.toPointer(blob)
	return edit, err
}

// toPointer stores and closes blob, unless that is a pointer already.
func (l *Library) toPointer(blob *odb.Blob) ([]byte, error) {
	if blob.Size > filter.MaxPointerBytes {
		pointer, err := l.filters.LFS.Add(blob)
		return pointer, errors.Join(err, blob.Close())
	}
	data, err := blob.ReadAll()
	if err != nil || filter.IsPointer(data) {
		return data, err
	}
	return l.filters.LFS.Add(odb.BlobOf(data))
}
