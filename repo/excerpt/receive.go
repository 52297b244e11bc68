package excerpt

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/filter"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/internal/gitcommand"
	"github.com/galley-cms/galley/repo/odb"
)

// Quarantine is the folder of a repository that holds a bundle from elsewhere,
// and can borrow nothing from any other.
type Quarantine string

// Refusal says what is wrong with a bundle.
type Refusal struct {
	Reason string
	// TooLarge is set if it is sound but past a limit.
	TooLarge bool
}

func (r *Refusal) Error() string { return r.Reason }

// Limits bound what a bundle may unfold into.
type Limits struct {
	// Bytes counts every file version unpacked, Changes the files that commits change, and Files those of the last.
	Bytes, Changes, Files int64
}

// harmless are the slips of old Git versions, which real histories have.
const harmless = "zeroPaddedFilemode=ignore,badTimezone=ignore,missingSpaceBeforeDate=ignore,missingSpaceBeforeEmail=ignore,badEmail=ignore,missingEmail=ignore"

// Receive replaces what q holds with a bundle, which must have all the history
// of head. Any fault in the bundle is a [*Refusal].
func (q Quarantine) Receive(ctx context.Context, bundle io.Reader, head odb.Hash, limits Limits) error {
	b := bare(q)
	if err := errors.Join(os.RemoveAll(string(q)), b.create("main", "refs/heads/main", head.String()+"\n")); err != nil {
		return err
	}
	pack, err := skipHeader(bundle)
	if err != nil {
		return err
	}
	index := b.command(ctx, "index-pack", "--stdin", "--strict="+harmless)
	index.Stdin = pack
	if err = index.Run(); err == nil {
		err = b.measure(ctx, limits)
	}
	if failure, is := errors.AsType[*gitcommand.Error](err); is && failure.Refused {
		return &Refusal{Reason: fmt.Sprintf("Git refuses its history (%.400s)", failure.Complaint)}
	}
	return err
}

func skipHeader(bundle io.Reader) (pack io.Reader, _ error) {
	lines := bufio.NewReader(bundle)
	if first, _ := lines.ReadSlice('\n'); string(first) != "# v2 git bundle\n" {
		return nil, &Refusal{Reason: "it is not a Git bundle of version 2"}
	}
	for {
		switch line, err := lines.ReadSlice('\n'); {
		case err != nil:
			return nil, &Refusal{Reason: "it is cut off"}
		case line[0] == '-':
			return nil, &Refusal{Reason: "it leaves out the start of its history"}
		case line[0] == '\n':
			return lines, nil
		}
	}
}

// measure has Git walk what a small pack could blow up to, so that it can be stopped halfway.
func (b bare) measure(ctx context.Context, limits Limits) error {
	var bytes, changes int64
	sizes := b.command(ctx, "cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objecttype) %(objectsize)")
	err := sizes.Each('\n', func(object string) error {
		size, isBlob := strings.CutPrefix(object, "blob ")
		if n, _ := strconv.ParseInt(size, 10, 64); isBlob {
			bytes += n
		}
		return within(bytes, limits.Bytes, "bytes once it is unpacked")
	})
	if err != nil {
		return err
	}
	if err := b.checkFiles(ctx, limits.Files); err != nil {
		return err
	}
	log := b.command(ctx, "log", "--format=", "--name-only", "--no-renames", "--diff-merges=first-parent", "HEAD", "--")
	return log.Each('\n', func(string) error {
		changes++
		return within(changes, limits.Changes, "changes of files in its history")
	})
}

func within(count, limit int64, what string) error {
	if count <= limit {
		return nil
	}
	return &Refusal{Reason: fmt.Sprintf("it has more than %d %s", limit, what), TooLarge: true}
}

// checkFiles looks at all that a checkout of the last commit would write.
func (b bare) checkFiles(ctx context.Context, limit int64) error {
	var files int64
	return b.command(ctx, "ls-tree", "-r", "-z", "HEAD^{commit}").Each(0, func(entry string) error {
		about, path, _ := strings.Cut(entry, "\t")
		if mode, _ := filemode.New(about[:strings.IndexByte(about, ' ')]); mode == filemode.Symlink {
			return &Refusal{Reason: fmt.Sprintf("%.200q is a symbolic link", path)}
		}
		if unsafe, is := errors.AsType[*odb.PathError](history.CheckPath(path)); is {
			return &Refusal{Reason: fmt.Sprintf("%.200q is no safe path: %s", path, unsafe.Reason)}
		}
		files++
		return within(files, limit, "files")
	})
}

// AddLarge links a file of the same disk, whose SHA-256 is id, into the LFS store.
func (q Quarantine) AddLarge(id, file string) error {
	to := bare(q).path(filter.StoreFolder + "/" + filter.StoredAs(id))
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return os.Link(file, to)
}

// Read lends use the State of a commit.
func (q Quarantine) Read(head odb.Hash, use func(*history.State) error) error {
	dir := &gitdir.Dir{Own: string(q), Common: string(q)}
	store := odb.Open(bare(q).path("objects"))
	defer store.Close()
	library := history.NewLibrary(store, filter.Load(dir, nil), history.Identity{}, dir.Shallow)
	library.LoadCache(q.Cache())
	state, err := library.Empty().At(head)
	if err != nil {
		return &Refusal{Reason: "its history cannot be read (" + err.Error() + ")"}
	}
	if err := library.SaveCache(disk.OS{}); err != nil {
		return err
	}
	return use(state)
}

// Cache is the file in which Read leaves what it has worked out of the history.
func (q Quarantine) Cache() string { return bare(q).path("history.cache") }

// Files lists what another repository needs of q, in the order to copy it: an
// index comes after its pack. The names are relative to both.
func (q Quarantine) Files() (names []string) {
	for _, pattern := range []string{filter.StoreFolder + "/*/*/*", "objects/pack/*.pack", "objects/pack/*.idx"} {
		found, _ := fs.Glob(os.DirFS(string(q)), pattern) // the patterns are well formed
		names = append(names, found...)
	}
	return names
}
