package generator

import (
	"fmt"

	"github.com/galley-cms/galley/content/base/config"
)

// Exposure is a setting by which a generator would publish Galley's private files.
type Exposure struct {
	Path string `json:"path"`
	// Setting is as the file has it.
	Setting string `json:"setting"`
	// Unsure is set if only running the generator would tell.
	Unsure bool `json:"unsure,omitzero"`
	// Remedy completes "To keep them out, ...".
	Remedy string `json:"remedy"`
	// Mended is the file with this remedy and those before it; "" if only a person can make it.
	Mended string `json:"-"`
}

func (e Exposure) String() string {
	return fmt.Sprintf("%s the drafts, trash or documents in %s. To keep them out, %s.", e.Effect(), config.Dir, e.Remedy)
}

// Effect starts a sentence, which goes on with what is published.
func (e Exposure) Effect() string {
	if e.Unsure {
		return e.Setting + " could publish"
	}
	return e.Setting + " would publish"
}

// PrivateFiles stand for all that Galley will write in its folder and no site may show.
var PrivateFiles = []string{
	"entries/AB/a.yaml", "drafts/AB/a.draft", "drafts/files/a.draft", "trash/AB/a.trash", "documents/a/a.yaml",
	"storage/default/a.object", "components/a.ts", "pages/a.yaml", "published/pending/pages/a.json",
}
