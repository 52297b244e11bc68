package history

import (
	"bytes"
	"hash/fnv"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/repo/odb"
)

const (
	// minSimilarity is the share of two files that must be the same, as in Git.
	minSimilarity = 0.5
	// maxPairs bounds the comparison of every removed file with every added one.
	maxPairs = 40_000
	// maxComparedBytes is the size past which a file is followed only if it is unchanged.
	maxComparedBytes = 2 << 20
)

var emptyBlob = odb.BlobHash(nil)

// describe turns the differences of two trees into changes of ordinary files.
func describe(differences []odb.Difference, open func(odb.Hash) (*odb.Blob, error)) ([]change, error) {
	blobOf := func(f odb.File) (h odb.Hash) {
		if odb.IsFile(f.Mode) {
			h = f.Hash
		}
		return h
	}
	changes := make([]change, 0, len(differences))
	m := matcher{open: open, lines: map[odb.Hash]lineSizes{}}
	for _, d := range differences {
		was, now := blobOf(d.Old), blobOf(d.New)
		if was == now {
			continue
		}
		changes = append(changes, change{path: d.Path, blob: now}) // within its capacity, so pointers into it hold
		if now.IsZero() && was != emptyBlob {
			m.removed = append(m.removed, &change{path: d.Path, blob: was})
		} else if was.IsZero() {
			m.added = append(m.added, &changes[len(changes)-1])
		}
	}
	return changes, m.findRenames()
}

// Renames returns the new path of each file that has another in a later State, whatever history lies between them.
// A file that cannot be read is not taken for one.
func Renames(from, to *State) map[string]string {
	var differences []odb.Difference
	openers := map[odb.Hash]func() (*odb.Blob, error){}
	for _, at := range Changed(from, to) {
		differences = append(differences, odb.Difference{Path: at, Old: from.Visible(at), New: to.Visible(at)})
		for _, s := range []*State{from, to} {
			openers[s.Visible(at).Hash] = func() (*odb.Blob, error) { return s.openStored(s.Latest(at)) }
		}
	}
	changes, _ := describe(differences, func(h odb.Hash) (*odb.Blob, error) { return openers[h]() })
	renames := map[string]string{}
	for _, c := range changes {
		if c.from != "" {
			renames[c.from] = c.path
		}
	}
	return renames
}

// matcher pairs the files that a commit removed with those that it added.
type matcher struct {
	removed, added []*change
	open           func(odb.Hash) (*odb.Blob, error)
	lines          map[odb.Hash]lineSizes
}

// findRenames takes the surest signs first. Files with different content pair
// only if they have the same extension or the same name before it.
func (m *matcher) findRenames() error {
	for _, group := range []func(*change) string{
		func(c *change) string { return c.blob.String() + path.Base(c.path) },
		func(c *change) string { return c.blob.String() },
		func(c *change) string { return path.Base(path.Dir(c.path)) + "/" + path.Base(c.path) },
		func(c *change) string { return strings.TrimSuffix(path.Base(c.path), path.Ext(c.path)) },
		func(c *change) string { return path.Ext(c.path) },
	} {
		if len(m.removed) == 0 || len(m.added) == 0 {
			break
		}
		if err := m.pairWithin(group); err != nil {
			return err
		}
	}
	return nil
}

func (m *matcher) pairWithin(group func(*change) string) error {
	removed, added := map[string][]*change{}, map[string]int{}
	for _, c := range m.removed {
		removed[group(c)] = append(removed[group(c)], c)
	}
	for _, c := range m.added {
		added[group(c)]++
	}
	taken := map[*change]bool{}
	for _, c := range m.added {
		candidates := removed[group(c)]
		if len(candidates)*added[group(c)] > maxPairs {
			continue
		}
		var best *change
		var bestScore float64
		for _, candidate := range candidates {
			score, err := m.similarity(candidate.blob, c.blob)
			if err != nil {
				return err
			}
			if !taken[candidate] && score >= minSimilarity && score > bestScore {
				best, bestScore = candidate, score
			}
		}
		if best != nil {
			c.from, taken[best] = best.path, true
		}
	}
	m.removed = slices.DeleteFunc(m.removed, func(c *change) bool { return taken[c] })
	m.added = slices.DeleteFunc(m.added, func(c *change) bool { return c.from != "" })
	return nil
}

// lineSizes says how many bytes of a file are in each distinct line.
type lineSizes struct {
	byLine map[uint64]int
	total  int
}

func (m *matcher) similarity(a, b odb.Hash) (float64, error) {
	if a == b {
		return 1, nil
	}
	x, err := m.measure(a)
	if err != nil {
		return 0, err
	}
	y, err := m.measure(b)
	shared := 0
	for line, size := range x.byLine {
		shared += min(size, y.byLine[line])
	}
	return float64(shared) / float64(max(x.total, y.total, 1)), err
}

func (m *matcher) measure(blob odb.Hash) (lineSizes, error) {
	if sizes, known := m.lines[blob]; known {
		return sizes, nil
	}
	opened, err := m.open(blob)
	if err != nil {
		return lineSizes{}, err
	}
	data, err := opened.ReadUpTo(maxComparedBytes)
	sizes, digest := lineSizes{byLine: map[uint64]int{}}, fnv.New64a()
	for line := range bytes.Lines(data) {
		line = bytes.TrimRight(line, "\r\n")
		digest.Reset()
		digest.Write(line)
		sizes.byLine[digest.Sum64()] += len(line) + 1
		sizes.total += len(line) + 1
	}
	m.lines[blob] = sizes
	return sizes, err
}
