// Package statefile keeps a value as a JSON file in a private folder, such as the state directory.
package statefile

import (
	"errors"
	"io/fs"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/repo/disk"
)

// Load reads a file into a value. If there is no such file, it leaves the value as it is.
func Load(dir disk.Private, name string, into any) error {
	text, err := os.ReadFile(dir.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// Save replaces a file in one step, so that it outlasts a power cut.
func Save(dir disk.Private, name string, from any) error {
	text, err := json.Marshal(from, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return dir.Save(name, text)
}
