package search

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/program"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/sitewide/search/internal/index"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/parallel"
)

// cache is a folder with a file for each large segment of the live branch's libraries, written once.
// A file is checksummed and names its texts by their stamps, so whatever is in the folder costs time only.
type cache struct {
	disk disk.Disk
	dir  string
	// version is of the program, since any other may cut a text into other words.
	version string
	// leastBulk is that of the smallest segment that is worth a file.
	leastBulk int
}

func cacheOf(site *core.Site) cache {
	return cache{site.Disk(), filepath.Join(site.Dir().Private(), "search.cache"), program.Identity(), 64}
}

// prefixOf starts the names of the files of one index.
func prefixOf(who audience, locale string) string {
	digest := sha256.Sum256([]byte(locale))
	return fmt.Sprintf("%s-%x-", who, digest[:4])
}

func (c cache) names(prefix string) (names []string) {
	files, _ := os.ReadDir(c.dir) // there may be no folder yet
	for _, file := range files {
		if strings.HasPrefix(file.Name(), prefix) {
			names = append(names, file.Name())
		}
	}
	return names
}

// open returns nil if it fails. Any snapshot may have the file's segment, so the garbage collector closes it.
func (c cache) open(name string) *io.SectionReader {
	file, err := disk.Open(filepath.Join(c.dir, name))
	if err != nil {
		return nil
	}
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	return io.NewSectionReader(file, 0, info.Size())
}

// read returns the segments of one index that can be used.
func (c cache) read(who audience, locale string) []index.Segment {
	prefix := prefixOf(who, locale)
	return slices.Concat(parallel.MapLarge(c.names(prefix), func(name string) []index.Segment {
		file := c.open(name)
		if file == nil {
			return nil
		}
		segment, ok := index.ReadSegment(file, c.version)
		if !ok || prefix+segment.Name() != name {
			return nil
		}
		return []index.Segment{segment}
	})...)
}

// save replaces the files of a library's audience. Only the owner may read them, as they hold the words of drafts.
func (c cache) save(l library) (err error) {
	unsaved := map[string]index.Segment{}
	for _, x := range l.byLocale {
		for segment := range x.Segments(c.leastBulk) {
			unsaved[prefixOf(l.who, x.Locale)+segment.Name()] = segment
		}
	}
	for _, name := range c.names(string(l.who)) {
		if _, isInUse := unsaved[name]; !isInUse {
			err = errors.Join(err, disk.RemoveIfThere(c.disk, filepath.Join(c.dir, name)))
		}
		delete(unsaved, name)
	}
	for name, segment := range unsaved {
		encoded, ok := segment.Encode(c.version)
		if !ok {
			continue
		}
		path := filepath.Join(c.dir, name)
		failure := c.disk.MkdirAll(c.dir, 0o700)
		if failure == nil {
			failure = c.disk.WriteFile(path, encoded, 0o600)
		}
		if failure != nil {
			return errors.Join(err, failure, disk.RemoveIfThere(c.disk, path))
		}
		if file := c.open(name); file != nil {
			segment.Use(file)
		}
	}
	return err
}

// saveLibrary only logs a failure, which costs the next start some time.
func saveLibrary(site *core.Site, l library) {
	if err := cacheOf(site).save(l); err != nil {
		site.Log.Warn("could not save the search index", "error", err)
	}
}
