package storage

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/sorted"
	"github.com/galley-cms/galley/schema"
)

// Named is an item of ListBuckets.
type Named struct {
	Name string `json:"name"`
}

// ListBuckets lists those on which the caller holds a grant.
func ListBuckets(v *core.View, _ struct{}) (names []Named, _ error) {
	for _, name := range v.Config.BucketNames() {
		if v.Caller.MayAny("bucket", name) {
			names = append(names, Named{name})
		}
	}
	return names, nil
}

// In names a bucket.
type In struct {
	Bucket string `json:"bucket"`
}

// bucket indexes a folder. A placeholder has the name of its directory, with the final slash.
type bucket struct {
	name, folder string
	// files holds paths in the repository, by name.
	files sorted.Map[string]
	// folded holds each name, by its folded form, a NUL and itself.
	folded sorted.Map[string]
}

func (in In) open(s *snapshot.Snapshot) (*bucket, error) {
	if !slices.Contains(s.Config.BucketNames(), in.Bucket) {
		return nil, fault.New(fault.NoSuchBucket, "%.100s. list_buckets names the buckets; a person adds one in %s.", in.Bucket, config.Path)
	}
	type indexName struct{ folder string }
	folder := s.Config.Folders.Storage + "/" + in.Bucket
	return snapshot.Derive(s, indexName{folder}, func(from *snapshot.Snapshot, was *bucket) *bucket {
		paths := s.ChangedUnder(from, folder+"/")
		if in.Bucket == config.DefaultBucket {
			paths = append(paths, s.ChangedUnder(from, config.PublishedDir+"/")...)
		}
		b := &bucket{name: in.Bucket, folder: folder}
		if was != nil {
			*b = *was
		}
		placed := map[string]string{}
		for _, file := range paths {
			name := b.nameOf(file)
			if name != "" && s.State.Latest(file).Exists() {
				placed[name] = file
			} else if placed[name] == "" && b.files.Get(name) == file {
				placed[name] = ""
			}
		}
		b.place(placed)
		return b
	}), nil
}

// nameOf returns "" for a file that is no object. Dot files are a person's own, such as .gitattributes.
func (b *bucket) nameOf(file string) string {
	inside, isOwn := strings.CutPrefix(file, b.folder+"/")
	if !isOwn {
		return publishing.PublicName(file)
	}
	if strings.Contains("/"+inside, "/.") {
		return ""
	}
	if strings.HasSuffix("/"+inside, "/"+placeholder) {
		inside = strings.TrimSuffix(inside, placeholder)
	}
	if name := mapLevels(strings.TrimSuffix(inside, b.disguise()), unescapeLevel); !b.isInternal(name) {
		return name
	}
	return ""
}

func (b *bucket) pathOf(name string) string {
	if strings.HasSuffix(name, "/") {
		return b.folder + "/" + mapLevels(name, escapeLevel) + placeholder
	}
	return b.folder + "/" + mapLevels(name, escapeLevel) + b.disguise()
}

// disguise ends the files of a bucket under .galley. That is where an adopted
// site has them, and its generator may copy every file with an image's extension.
func (b *bucket) disguise() string {
	if snapshot.Inside(config.Dir, b.folder) {
		return ".object"
	}
	return ""
}

// place gives names their files; "" drops a name.
func (b *bucket) place(byName map[string]string) {
	files, folded := sorted.Edit(b.files, len(byName)), sorted.Edit(b.folded, len(byName))
	for name, file := range byName {
		files.Set(name, file)
		if key := schema.FoldName(name) + "\x00" + name; file == "" {
			folded.Delete(key)
		} else {
			folded.Set(key, name)
		}
	}
	b.files, b.folded = files.Done(), folded.Done()
}

// firstFolded returns a name whose key in folded starts with prefix, or "".
func (b *bucket) firstFolded(prefix string) string {
	for name := range b.folded.Values(prefix) {
		return name
	}
	return ""
}

// clash returns what stands in the way of a name that the bucket does not have:
// a file where it needs a directory or the reverse, or a level that differs
// only in case or Unicode form. Those are one file on macOS and Windows.
func (b *bucket) clash(name string) string {
	for end := range len(name) + 1 {
		isLast := end == len(name)
		if !isLast && name[end] != '/' || isLast && strings.HasSuffix(name, "/") {
			continue
		}
		folded := schema.FoldName(name[:end])
		if file := b.firstFolded(folded + "\x00"); file != "" {
			return file
		}
		if below := b.firstFolded(folded + "/"); below != "" && (isLast || !strings.HasPrefix(below, name[:end+1])) {
			return below
		}
	}
	return ""
}

func (b *bucket) isInternal(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return b.name == config.DefaultBucket && schema.FoldName(top)+"/" == publishing.PublicPrefix
}
