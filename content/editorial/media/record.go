package media

import (
	"path"
	"time"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media/picture"
	"github.com/galley-cms/galley/repo/history"
)

const recordsDir = core.MediaRecordsDir + "/"

// record is what Galley keeps about a file that its bytes cannot say, or not
// cheaply. A file has one only if it was uploaded or described.
type record struct {
	Path      string    `json:"path"`
	Owner     string    `json:"owner,omitzero"`
	CreatedAt time.Time `json:"createdAt,omitzero"`
	Alt       string    `json:"alt,omitzero"`
	Caption   string    `json:"caption,omitzero"`
	// Width and Height were given by a caller, and count over what was measured.
	Width  int      `json:"width,omitzero"`
	Height int      `json:"height,omitzero"`
	FocalX *float64 `json:"focalX,omitzero"`
	FocalY *float64 `json:"focalY,omitzero"`

	Measured measurements `json:"measured,omitzero"`
}

// measurements are facts about one version of a file.
type measurements struct {
	// Blob is Git's name for that version, by which a replaced file is noticed unread.
	Blob                string `json:"blob"`
	Size                int64  `json:"size"`
	ContentHash         string `json:"contentHash,omitzero"`
	Width               int    `json:"width,omitzero"`
	Height              int    `json:"height,omitzero"`
	picture.Placeholder `json:",embed"`
}

func recordPath(id string) string { return recordsDir + id[max(0, len(id)-2):] + "/" + id + ".yaml" }

// recordID returns the id that a path is the record of, or "".
func recordID(file string) string {
	name := path.Base(file)
	if id := name[:len(name)-len(path.Ext(name))]; recordPath(id) == file {
		return id
	}
	return ""
}

// claim is a record, and the file that it speaks of.
type claim struct {
	id string
	// record is the last version that could be read, and problem what ails the newest.
	record  record
	problem *snapshot.Problem
	seq     int
	// path is where the file was last seen, and holds whether it is still there.
	path  string
	holds bool
}

// readClaim returns nil if the id has no record.
func readClaim(state *history.State, id string) *claim {
	r := state.Latest(recordPath(id))
	if !r.Exists() {
		return nil
	}
	c := &claim{id: id}
	for c.problem = snapshot.Decode(state, r, &c.record); c.problem != nil && r.Before.Exists(); {
		r, c.record = r.Before, record{}
		if snapshot.Decode(state, r, &c.record) == nil {
			break
		}
	}
	file := state.Follow(c.record.Path, r.Seq)
	for file != nil && file.MovedTo != "" { // a record merged from a branch may be older than its place in history
		file = state.Follow(file.MovedTo, file.Seq)
	}
	c.path, c.holds, c.seq = c.record.Path, file.Exists(), r.Seq
	if file != nil {
		c.path = file.Path
	}
	return c
}
