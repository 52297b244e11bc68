package snapshot

import (
	"path"
	"sync/atomic"
	"time"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/wire"
)

// Parses are entries' files and records as an earlier run parsed them, which spares a start
// reading their texts. Each is checksummed and found by its blob, so a file of them that is
// damaged, or from another commit, costs time only. A nil Parses has none.
// Measured alone, they take a third off the processor time of a start with 100,000 entries.
type Parses struct {
	byBlob map[odb.Hash]wire.Reader
	missed atomic.Int64
}

// recordKind marks the parse of a record. That of an entry's file has the extension, which decides how it is read.
const recordKind = "record"

// ReadParses reads what EncodeParses returned. It finds none in a file from another version of the program.
func ReadParses(file []byte, version string) *Parses {
	const usualFrame = 150
	p := &Parses{byBlob: make(map[odb.Hash]wire.Reader, len(file)/usualFrame)}
	for r := range wire.Frames(file) {
		if string(r.Data()) == version {
			blob := r.Hash()
			p.byBlob[blob] = *r
		}
	}
	return p
}

// Missed counts the files that Open had to parse, and that need not be parsed again.
func (p *Parses) Missed() int { return int(p.missed.Load()) }

// isKept reports whether a file's text is its blob.
func isKept(state *history.State, r *history.Revision) bool {
	return r.Seq != history.Uncommitted && !state.Rule(r.Path).LFS
}

func (p *Parses) find(r *history.Revision, kind string) (_ wire.Reader, found bool) {
	if p == nil || !r.Exists() || r.Seq == history.Uncommitted {
		return wire.Reader{}, false
	}
	parse, found := p.byBlob[r.Blob]
	found = found && string(parse.Data()) == kind
	return parse, found
}

// noteParsed is for a file that was not found, and has been parsed without a problem.
func (p *Parses) noteParsed(state *history.State, r *history.Revision) {
	if p != nil && r.Exists() && isKept(state, r) {
		p.missed.Add(1)
	}
}

// document returns an entry's file, or nil.
func (p *Parses) document(state *history.State, r *history.Revision) *codec.Document {
	parse, found := p.find(r, path.Ext(r.Path))
	if !found {
		return nil
	}
	doc := codec.Recall(&parse, state.Loader(r))
	if doc.Syntax == "" && !isKept(state, r) { // what was taken for a body may now be a pointer to Git LFS
		return nil
	}
	return doc
}

// record returns a record, or nil.
func (p *Parses) record(r *history.Revision) *Record {
	parse, found := p.find(r, recordKind)
	if !found {
		return nil
	}
	record := &Record{Offline: parse.Int() == 1}
	texts, times, lists := record.parts()
	for _, text := range texts {
		*text = parse.Text()
	}
	for _, when := range times {
		if data := parse.Data(); len(data) > 0 && when.UnmarshalBinary(data) != nil {
			return nil
		}
	}
	for _, list := range lists {
		if items := wire.ReadList(&parse, parse.Text); len(items) > 0 {
			*list = items
		}
	}
	return record
}

// parts points to every field but Offline.
func (r *Record) parts() ([6]*string, [3]*time.Time, [3]*[]string) {
	return [...]*string{&r.Collection, &r.Path, &r.Slug, &r.Locale, &r.Group, &r.Owner},
		[...]*time.Time{&r.CreatedAt, &r.PublishedAt, &r.ScheduledAt},
		[...]*[]string{&r.Cleared, &r.FormerPaths, &r.FormerURLs}
}

func (r *Record) remember(w *wire.Writer) {
	w.Int(map[bool]int64{true: 1}[r.Offline])
	texts, times, lists := r.parts()
	for _, text := range texts {
		w.Text(*text)
	}
	for _, when := range times {
		data, err := when.MarshalBinary()
		switch {
		case err != nil: // as for a zone of -00:01. This is no time either, so the record will be parsed
			w.Text("?")
		case when.IsZero():
			w.Data(nil)
		default:
			w.Data(data)
		}
	}
	for _, list := range lists {
		wire.WriteList(w, *list, w.Text)
	}
}

// EncodeParses returns a file for ReadParses in the given version of the program.
func (s *Snapshot) EncodeParses(version string) []byte {
	var w wire.Writer
	add := func(r *history.Revision, kind string, remember func(*wire.Writer)) {
		if !isKept(s.State, r) {
			return
		}
		w.Frame(func() {
			w.Text(version) // so that each frame stands alone
			w.Hash(r.Blob)
			w.Text(kind)
			remember(&w)
		})
	}
	for c := range s.claims.Values("") {
		if c.record != nil && c.problem == nil {
			add(c.revisions.record, recordKind, c.record.remember)
		}
	}
	for e := range s.Entries() {
		if e.File != nil {
			add(e.revisions.file, path.Ext(e.Path), e.File.Remember)
		}
	}
	return w.Bytes
}
