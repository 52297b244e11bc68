package media

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/schema"
)

// nameFor makes a caller's file name safe in a URL and on every file system,
// and gives it an extension of its format, which is all that a web host goes by.
func nameFor(filename string, f *format) string {
	stem := filename[strings.LastIndexAny(filename, `/\`)+1:]
	extension := strings.ToLower(path.Ext(stem))
	if typeOfName(stem) != unknownType {
		stem = stem[:len(stem)-len(path.Ext(stem))]
	}
	if !slices.Contains(f.extensions, extension) {
		extension = f.extensions[0]
	}
	if !strings.ContainsFunc(stem, func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number) }) {
		stem = "untitled"
	}
	// Some hosts run a file that has .php anywhere in its name, so only one dot stays.
	return schema.Slugify(strings.NewReplacer(".", " ", "@", " ").Replace(stem)) + extension
}

// freeKey returns name, or else the first of name-1, name-2 and so on that
// differs by more than case and Unicode form from every file and folder in the
// snapshots, and is not reserved.
func freeKey(name string, reserved map[string]bool, snapshots ...*snapshot.Snapshot) string {
	extension := path.Ext(name)
	for n, key := 1, name; ; n++ {
		taken := slices.ContainsFunc(snapshots, func(s *snapshot.Snapshot) bool {
			file := indexOf(s).pathOf(key)
			folded := byFolded + schema.FoldName(file)
			return !s.State.Visible(file).Hash.IsZero() || firstIn(s, folded+separator) != nil || firstIn(s, folded+"/") != nil
		})
		if !taken && !reserved[key] {
			return key
		}
		key = strings.TrimSuffix(name, extension) + "-" + strconv.Itoa(n) + extension
	}
}
