package checkout

import (
	"os"
	"path"

	"golang.org/x/text/unicode/norm"
)

// gitName spells a name from the file system as Git would: macOS may give letters and accents apart.
func (c *Checkout) gitName(name string) string {
	if c.dir.Config.Bool("core.precomposeunicode", false) {
		return norm.NFC.String(name)
	}
	return name
}

// isAlias reports whether the file that a path opens has its name in another
// case, as the old and new name of a file have where case is ignored.
func (r *survey) isAlias(at string) bool {
	if at == "." || !r.checkout.dir.Config.Bool("core.ignorecase", false) {
		return false
	}
	folder := path.Dir(at)
	if !r.listed[folder+"/"] {
		entries, err := os.ReadDir(r.checkout.Locate(folder))
		if err != nil {
			return false
		}
		r.listed[folder+"/"] = true
		for _, entry := range entries {
			r.listed[path.Join(folder, r.checkout.gitName(entry.Name()))] = true
		}
	}
	return !r.listed[at] || r.isAlias(folder)
}
