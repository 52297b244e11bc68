// Package index is a full-text index that never changes: an update returns a
// new one that shares nearly all of the old. Results depend only on the
// documents in it, and not on the updates that led there.
package index

import (
	"runtime"

	"github.com/galley-cms/galley/repo/parallel"
)

// File is a text that may have to be loaded.
type File interface {
	Source() string
	Size() int
}

// Document is something to index.
type Document struct {
	ID, Collection string
	Stamp          Stamp
	// Source is the file that the texts come from. The index keeps it, and not them.
	Source File
	Read   Reader
}

// Reader returns the plain texts of a file. It may be called on another goroutine, and again later.
type Reader func(File) (title string, others []string)

// Index holds documents of one locale. Without parts it is empty.
type Index struct {
	Locale string
	parts  []part
}

// Update returns the index without the documents that have the ids in remove, and with those in add.
func (x Index) Update(remove []string, add []Document) Index {
	parts := x.build(add)
	for _, p := range x.parts {
		parts = append(parts, p.without(remove))
	}
	x.parts = compact(x.Locale, parts)
	return x
}

// build makes segments on all cores if there are many documents.
func (x Index) build(documents []Document) []part {
	const worthACore = 2048
	total, cores := 0, runtime.GOMAXPROCS(0)
	for _, d := range documents {
		total += bulk(d.Source)
	}
	var batches [][]Document
	share := min(max(total/cores+1, worthACore), maxBulk)
	for start, size, i := 0, 0, 0; i < len(documents); i++ {
		size += bulk(documents[i].Source)
		if size >= share || i+1 == len(documents) {
			batches, start, size = append(batches, documents[start:i+1]), i+1, 0
		}
	}
	return parallel.MapLarge(batches, func(batch []Document) part {
		b := newBuilder(x.Locale, len(batch))
		for _, d := range batch {
			b.add(d)
		}
		return b.finish()
	})
}
