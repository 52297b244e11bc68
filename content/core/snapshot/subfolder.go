package snapshot

import (
	"slices"

	"github.com/galley-cms/galley/repo/history"
)

// DataFile is one of Galley's own YAML files in a folder of them.
type DataFile[T any] struct {
	// Name is the path below the folder.
	Name     string
	Revision *history.Revision
	// Value is the last version that could be read, or nil if none could.
	Value   *T
	Problem *Problem
}

// dataFolder names what is built from one folder, among derived values.
type dataFolder[T, V any] struct{ dir string }

type builtFolder[T, V any] struct {
	files map[*history.Revision]DataFile[T]
	value V
}

// FromFolder returns what build makes of the files below dir that wanted picks
// by name. It is built again when one of them or the Schema changes, and only
// the changed files are decoded again.
func FromFolder[T, V any](s *Snapshot, dir string, wanted func(name string) bool, build func([]DataFile[T]) V) V {
	return Derive(s, dataFolder[T, V]{dir}, func(from *Snapshot, was *builtFolder[T, V]) *builtFolder[T, V] {
		prefix := dir + "/"
		counts := func(path string) bool { return wanted(path[len(prefix):]) }
		if from == nil {
			was = &builtFolder[T, V]{}
		} else if from.Schema == s.Schema && !slices.ContainsFunc(s.ChangedUnder(from, prefix), counts) {
			return was
		}
		now := &builtFolder[T, V]{files: make(map[*history.Revision]DataFile[T], len(was.files))}
		var files []DataFile[T]
		for r := range s.State.Files(prefix) {
			if !counts(r.Path) {
				continue
			}
			file, known := was.files[r]
			if !known {
				file = DataFile[T]{Name: r.Path[len(prefix):], Revision: r}
				file.Value, file.Problem = LastGood(s.State, r, func(*T) error { return nil })
			}
			now.files[r], files = file, append(files, file)
		}
		now.value = build(files)
		return now
	}).value
}
