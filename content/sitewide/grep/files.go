package grep

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/sitefiles"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/parallel"
)

func (q Query) glob() string { return strings.Trim(strings.TrimPrefix(q.Path, "./"), "/") }

// hitsInFile searches one of the site's own files.
func (f *finder) hitsInFile(v *core.View, file string) []hit {
	source, isText, _ := core.Shown(v.State, file) // the checker reports a file that cannot be read
	if !isText {
		return nil
	}
	whole := *f
	whole.Skip = nil // which tells the parts of a page apart
	return whole.hitsInText(file, codec.Unparsed(source), "", withLF(source))
}

// tallyFiles counts the lines in the site's own files, which have no collection, locale or fields.
func (f *finder) tallyFiles(v *core.View) []tally {
	if f.Collection != "" || f.Locale != "" || f.Field != "" {
		return nil
	}
	files := slices.DeleteFunc(sitefiles.Readable(v), func(file string) bool { return !sitefiles.Selects(f.glob(), file) })
	return parallel.Map(files, func(file string) tally { return tally{path: file, lines: len(f.hitsInFile(v, file))} })
}

// unsearched says what the path names that is not searched, or returns "". Only an editor learns the names.
func (f *finder) unsearched(v *core.View, searched int) string {
	const reason = "Only pages and the files that " + config.Path + " lists under files are searched"
	if f.glob() == "" {
		return ""
	}
	var left []string
	if v.Caller.Has(access.Editor) {
		left = f.unsearchedFiles(v)
	}
	switch {
	case len(left) > 0:
		return fmt.Sprintf("%s. path also names %d other files, such as %s.", reason, len(left), strings.Join(left[:min(len(left), 3)], ", "))
	case searched == 0:
		return reason + ", and path names none that you may read."
	}
	return ""
}

func (f *finder) unsearchedFiles(v *core.View) (left []string) {
	for r := range v.State.Files(sitefiles.FixedStart(f.glob())) {
		isText := core.IsSource(v.Snapshot, r.Path) || path.Ext(r.Path) == ""
		if isText && sitefiles.Selects(f.glob(), r.Path) && config.OffLimits(r.Path) == "" && !sitefiles.MayRead(v, r.Path) &&
			slices.Contains([]core.Kind{"", core.DataKind, core.AssetKind, core.MenuKind, core.SettingsKind}, core.KindOf(v.Snapshot, r.Path)) {
			left = append(left, r.Path)
		}
	}
	return left
}

// filesWithMatches lists the site's own files that a replacement leaves alone although they match.
func (f *finder) filesWithMatches(v *core.View) (files []string) {
	for _, t := range f.tallyFiles(v) {
		if t.lines > 0 {
			files = append(files, t.path)
		}
	}
	return files
}
