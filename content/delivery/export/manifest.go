package export

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// manifestName lists the files that exports have written to a folder, one
// record to a line. A record is added before its file is put in place, so that
// an export that was cut short still knows its own files.
const manifestName = ".galley-export"

type record struct {
	Name string `json:"name"`
	// SHA256 is that of the file, and Inputs that of what it was made from.
	SHA256 string `json:"sha256"`
	Inputs string `json:"inputs"`
}

func (r record) line() []byte {
	text, _ := json.Marshal(r, jsontext.AllowInvalidUTF8(true)) // strings always encode
	return append(text, '\n')
}

// manifest holds, by name, the versions that a file may be at.
type manifest map[string][]record

func readManifest(root *os.Root) (manifest, error) {
	text, err := root.ReadFile(manifestName)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	m := manifest{}
	for line := range bytes.Lines(text) {
		var r record
		if json.Unmarshal(line, &r) == nil && fs.ValidPath(r.Name) { // a crash may tear a line
			m[r.Name] = append(m[r.Name], r)
		}
	}
	return m, nil
}

func (m manifest) encode() (text []byte) {
	var all []record
	for _, versions := range m {
		all = append(all, versions...)
	}
	slices.SortStableFunc(all, func(a, b record) int { return strings.Compare(a.Name, b.Name) })
	for _, r := range all {
		text = append(text, r.line()...)
	}
	return text
}
