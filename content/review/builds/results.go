package builds

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
)

// outcome is all that a build has found out.
type outcome struct {
	// Result is whole, and has no preview's address.
	Result Result `json:"result"`
	// Before and After are the keys of the two outputs; "" for one that could not be built.
	Before string `json:"before,omitzero"`
	After  string `json:"after,omitzero"`
	// LiveFailure says why the live branch could not be built, if it could not.
	LiveFailure string `json:"liveFailure,omitzero"`
	// Sources holds the source of each page in the result, by URL, where it is known.
	Sources map[string]string `json:"sources,omitempty"`
}

// record is a kept outcome. Only delivered ever changes.
type record struct {
	Slot    slot      `json:"slot"`
	Request request   `json:"request"`
	BuiltAt time.Time `json:"builtAt"`
	outcome `json:",embed"`

	// delivered is set once a caller who waited has been given it.
	delivered bool
}

// results are the last record of each slot. The files are a cache: one that cannot be written or read costs a build.
type results struct {
	dir    string
	bySlot map[slot]*record
}

func (rs *results) file(at slot) string {
	return filepath.Join(rs.dir, "results", digestOf(at)+".json")
}

func (rs *results) loaded() map[slot]*record {
	if rs.bySlot != nil {
		return rs.bySlot
	}
	rs.bySlot = map[slot]*record{}
	entries, _ := os.ReadDir(filepath.Join(rs.dir, "results"))
	for _, entry := range entries {
		if r := load[record](filepath.Join(rs.dir, "results", entry.Name())); r != nil {
			r.delivered, rs.bySlot[r.Slot] = true, r
		}
	}
	return rs.bySlot
}

func (rs *results) at(at slot) *record { return rs.loaded()[at] }

// all returns the newest first.
func (rs *results) all() []*record {
	return slices.SortedFunc(maps.Values(rs.loaded()), func(a, b *record) int { return b.BuiltAt.Compare(a.BuiltAt) })
}

// newest returns the last record of a fitting request, whether or not it was made for a merge.
func (rs *results) newest(at slot, fits func(request) bool) (found *record) {
	for _, at.Merge = range []bool{false, true} {
		if r := rs.at(at); r != nil && fits(r.Request) && (found == nil || r.BuiltAt.After(found.BuiltAt)) {
			found = r
		}
	}
	return found
}

func (rs *results) answering(at slot, wanted request) *record {
	return rs.newest(at, func(r request) bool { return r == wanted })
}

func (rs *results) put(r *record) {
	rs.loaded()[r.Slot] = r
	save(rs.file(r.Slot), r)
}

func (rs *results) drop(r *record) {
	delete(rs.loaded(), r.Slot)
	_ = os.Remove(rs.file(r.Slot))
}

// load returns nil unless a cached file is whole.
func load[T any](file string) *T {
	value := new(T)
	data, err := os.ReadFile(file)
	if err != nil || json.Unmarshal(data, value) != nil {
		return nil
	}
	return value
}

// save writes a cached file, if it can.
func save[T any](file string, value *T) {
	data, err := json.Marshal(value)
	if err == nil && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = os.WriteFile(file, data, 0o600)
	}
}
