package documents

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema/value"
)

// pageRows is the size of a new page. One is split when it has twice as many.
const pageRows = 256

// row is a parsed document.
type row struct {
	id      string
	fields  value.Object
	problem *snapshot.Problem
}

// page is a run of rows in id order, never empty and never changed. Snapshots
// share the pages that an edit did not touch, and so their columns.
type page struct {
	rows    []*row
	broken  []*snapshot.Problem
	columns sync.Map // *column by field, made when a filter first needs it
}

// table is a collection's documents.
type table []*page

type tableName struct{ folder string }

func tableOf(s *snapshot.Snapshot, folder string) table {
	return snapshot.Derive(s, tableName{folder}, func(from *snapshot.Snapshot, was table) table {
		paths := slices.DeleteFunc(s.ChangedUnder(from, folder+"/"), func(file string) bool { return snapshot.YAMLStem(folder, file) == "" })
		parsed := snapshot.ParseEach(s, paths, func(state *history.State, r *history.Revision) *row {
			document, problem := parse(state, r)
			if problem != nil {
				return &row{problem: problem}
			}
			return &row{fields: document.Fields}
		})
		changes := make(map[string]*row, len(paths))
		for i, r := range parsed {
			id := snapshot.YAMLStem(folder, paths[i])
			changes[id] = r
			if r != nil {
				r.id = id
			}
		}
		return was.with(changes)
	})
}

// pageOf returns the place of the page that holds id, or would.
func (t table) pageOf(id string) int {
	return max(0, sort.Search(len(t), func(i int) bool { return t[i].rows[0].id > id })-1)
}

// with returns the table with rows replaced by id; nil removes one.
func (t table) with(changes map[string]*row) (next table) {
	if len(changes) == 0 {
		return t
	}
	added := map[int][]*row{} // has every page that changes
	for id, r := range changes {
		i := t.pageOf(id)
		rows := added[i]
		if r != nil {
			rows = append(rows, r)
		}
		added[i] = rows
	}
	if len(t) == 0 {
		return paginate(added[0])
	}
	for i, p := range t {
		rows, touched := added[i]
		if !touched {
			next = append(next, p)
			continue
		}
		for _, r := range p.rows {
			if _, replaced := changes[r.id]; !replaced {
				rows = append(rows, r)
			}
		}
		next = append(next, paginate(rows)...)
	}
	return next
}

func paginate(rows []*row) (pages table) {
	slices.SortFunc(rows, func(a, b *row) int { return strings.Compare(a.id, b.id) })
	size := pageRows
	if len(rows) < 2*pageRows {
		size = 2 * pageRows
	}
	for run := range slices.Chunk(rows, size) {
		p := &page{rows: run}
		for _, r := range run {
			if r.problem != nil {
				p.broken = append(p.broken, r.problem)
			}
		}
		pages = append(pages, p)
	}
	return pages
}
