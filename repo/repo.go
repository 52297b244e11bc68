// Package repo is Galley's Git repository: one goroutine turns writes into
// commits, makes each batch durable, and keeps branches, working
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
	"syscall"

	"github.com/gofrs/flock"

	"github.com/galley-cms/galley/repo/checkout"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// Options are optional settings of Open.
type Options struct {
	// Disk takes every write; nil is the real one.
	Disk disk.Disk
	// Log is nil for the default logger.
	Log *slog.Logger
}

// Follow says which branches and files a Repo keeps in memory.
type Follow struct {
	// Live is the main branch. It may have no commit yet.
	Live string
	// Folder holds further branches, such as "galley/".
	Folder string
	// Publish is called on the writer's goroutine with each new set of branches,
	// before any write in it is acknowledged. It returns the folders in which hand
	// edits matter; "" is the whole working tree.
	Publish func(Branches) (folders []string)
	// Watch makes hand edits and people's commits show without waiting for a write.
	Watch bool
	// Merge is for a save that came during a write. Without it, such a save is kept apart.
	Merge checkout.Merger
}

// Repo is an open repository. At most one process has it open.
type Repo struct {
	*storage
	owner  *flock.Flock
	writer *writer

	queueMu sync.RWMutex // guards sends on the writer's queue against its closing
	closed  bool
	stopped chan error // nil until Start
}

// Open opens a repository that [gitdir.Find] has given, and finishes any writes that a
// crash interrupted. Call Start to use it.
func Open(found *gitdir.Dir, options Options) (*Repo, error) {
	to := cmp.Or[disk.Disk](options.Disk, disk.OS{})
	if err := to.MkdirAll(found.Private(), 0o700); err != nil {
		return nil, err
	}
	r := &Repo{owner: flock.New(filepath.Join(found.Private(), "writer.lock"))}
	locked, err := r.owner.TryLock()
	if err != nil || !locked {
		return nil, cmp.Or(err, fmt.Errorf("another Galley process is writing to %s", found.Common))
	}
	r.storage, err = openStorage(found, to, cmp.Or(options.Log, slog.Default()))
	if err != nil {
		return nil, errors.Join(err, r.owner.Close())
	}
	r.writer = &writer{storage: r.storage, packer: odb.NewPacker(false), checkpoints: newCheckpointer(r.storage)}
	err = recovery{r.storage}.run()
	r.writer.broken = errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) // reads need no room
	if err != nil && !r.writer.broken {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// Start loads the branches, publishes them and starts the writer.
func (r *Repo) Start(follow Follow) error {
	if err := gitdir.CheckBranchName(follow.Live); err != nil {
		return err
	}
	t := &tracker{storage: r.storage, follow: follow, branches: Branches{follow.Live: r.library.Empty()}}
	t.watcher = newWatcher(r.dir.Dir, follow.Watch, r.log)
	if err := t.readBranches(); err != nil {
		return errors.Join(err, t.watcher.close())
	}
	t.keepSaves(true)
	r.writer.tracker, r.writer.queue, r.stopped = t, make(chan *write, queueLength), make(chan error, 1)
	go func() { r.stopped <- r.writer.run() }()
	return nil
}

// Err returns an error while the live branch is gone. Reads then get its last state, and writes are refused.
func (r *Repo) Err() error { return r.writer.tracker.err() }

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

// Disk takes all of the repository's writes.
func (r *Repo) Disk() disk.Disk { return r.scratch.Disk }

// Add stores the size bytes that content gives, durably and without holding
// them in memory, for a later write to name as [history.Edit.Stored].
func (r *Repo) Add(content io.Reader, size int64) (odb.Hash, error) {
	return r.store.Add(r.scratch, content, size)
}

// CopyIn copies a pack, its index or an LFS file from another repository's
// folder, durably. name is slash-separated, and relative to both.
func (r *Repo) CopyIn(from, name string) error {
	file, err := odb.OpenFile(filepath.Join(from, name))
	if err != nil {
		return err
	}
	defer file.Close()
	staged, err := r.scratch.StageStream(0o666, file.CopyTo)
	if err == nil {
		err = r.scratch.Keep(staged, filepath.Join(r.dir.Common, name), r.dir.Common)
	}
	return asStorageError(err)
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
		close(r.writer.queue)
		err = <-r.stopped
	}
	r.close()
	return errors.Join(err, r.owner.Close())
}
