// Package repo is Galley's Git repository: one goroutine turns writes into
// commits, makes each batch durable with one sync, and keeps branches, working
// tree and index in step with what people do in Git meanwhile. It knows nothing
// of content.
package repo

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/user"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"github.com/galley-cms/galley/repo/checkout"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/filter"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/journal"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/textcache"
)

// Options are optional settings of Open.
type Options struct {
	// Disk takes every write; nil is the real one.
	Disk disk.Disk
	// Log is nil for the default logger.
	Log *slog.Logger
}

// Repo is an open repository. At most one process has it open.
type Repo struct {
	dir     *gitdir.Writer
	scratch *disk.Scratch
	store   *odb.Store
	library *history.Library
	texts   *textcache.Cache // nil until open has got that far
	log     *slog.Logger
	owner   *flock.Flock

	queueMu sync.RWMutex // guards sends on queue against its closing
	queue   chan *write
	closed  bool
	stopped chan error // nil until Start

	writer
}

// Open opens the repository that holds dir, and finishes any writes that a
// crash interrupted. Call Start to use it.
func Open(dir string, options Options) (*Repo, error) {
	found, err := gitdir.Find(dir)
	if err != nil {
		return nil, err
	}
	to := options.Disk
	if to == nil {
		to = disk.OS{}
	}
	if err := to.MkdirAll(found.Private(), 0o700); err != nil {
		return nil, err
	}
	r := &Repo{log: cmp.Or(options.Log, slog.Default()), owner: flock.New(filepath.Join(found.Private(), "writer.lock"))}
	if locked, err := r.owner.TryLock(); err != nil || !locked {
		return nil, cmp.Or(err, fmt.Errorf("another Galley process is writing to %s", found.Common))
	}
	r.store = odb.Open(filepath.Join(found.Common, "objects"))
	r.store.HoldIn(filepath.Join(found.Private(), "held"))
	if err := r.open(found, to); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func (r *Repo) open(found *gitdir.Dir, to disk.Disk) (err error) {
	r.scratch, err = disk.NewScratch(to, filepath.Join(found.Private(), "tmp"))
	if err != nil {
		return err
	}
	r.dir, err = gitdir.NewWriter(found, r.scratch)
	if err != nil {
		return err
	}
	lfs := filter.LFS{Dir: filepath.Join(found.Common, filter.StoreFolder), Scratch: r.scratch}
	r.library = history.NewLibrary(r.store, filter.Load(found, lfs), Person(found), found.Shallow)
	var loading sync.WaitGroup
	loading.Go(func() { r.library.LoadCache(filepath.Join(found.Private(), "history.1.cache")) })
	r.texts = textcache.Open(r.scratch, filepath.Join(found.Private(), "texts.1.cache"))
	r.library.UseTexts(r.texts)
	r.journal, r.packer = journal.Open(to, found.Private()), odb.NewPacker(false)
	if found.Work != "" {
		r.checkout, err = checkout.Open(r.dir, r.scratch)
	}
	loading.Wait()
	if err != nil {
		return err
	}
	return r.replay()
}

// Person is the Git identity of whoever uses the checkout.
func Person(dir *gitdir.Dir) history.Identity {
	id := history.Identity{
		Name:  cmp.Or(os.Getenv("GIT_AUTHOR_NAME"), dir.Config["author.name"], dir.Config["user.name"]),
		Email: cmp.Or(os.Getenv("GIT_AUTHOR_EMAIL"), dir.Config["author.email"], dir.Config["user.email"], "owner@noreply.invalid"),
	}
	if id.Name == "" {
		id.Name = "owner"
		if account, err := user.Current(); err == nil {
			id.Name = account.Username
		}
	}
	return id
}

// Dir says where the repository is and how it is configured.
func (r *Repo) Dir() *gitdir.Dir { return r.dir.Dir }

// Add stores the size bytes that content gives, durably and without holding
// them in memory, for a later write to name as [history.Edit.Stored].
func (r *Repo) Add(content io.Reader, size int64) (odb.Hash, error) {
	return r.store.Add(r.scratch, content, size)
}

// Close runs the writes that are queued, flushes Git's own files so that the
// journal is empty, and lets go of the repository.
func (r *Repo) Close() (err error) {
	r.queueMu.Lock()
	wasClosed := r.closed
	r.closed = true
	r.queueMu.Unlock()
	if wasClosed {
		return nil
	}
	if r.stopped != nil {
		close(r.queue)
		err = <-r.stopped
	}
	r.store.Close()
	if r.texts != nil {
		r.texts.Close()
	}
	return errors.Join(err, r.owner.Close())
}
