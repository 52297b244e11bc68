package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/repo/internal/gitcommand"
)

// repackGrace is how long stopping waits for a repack, so that a site used only
// through short commands gets them too.
const repackGrace = 3 * time.Second

// manyPacks have gathered only if writes leave a repack no processor time. The next one then takes its share.
const manyPacks = 64

// repacker merges small packs in the background once many have gathered.
// Every checkpoint leaves one, and each slows Git down a little.
type repacker struct {
	*storage
	done   chan struct{} // closed when the last repack has ended
	cancel context.CancelFunc
}

// startIfDue leaves out the packs that a checkpoint is yet to replace.
func (r *repacker) startIfDue(passing []string) {
	if r.done != nil {
		select {
		case <-r.done:
		default:
			return
		}
	}
	names := r.store.PacksToMerge(func(name string) bool { return slices.Contains(passing, name) })
	if len(names) == 0 {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	r.done, r.cancel = done, cancel
	go func() {
		defer close(done)
		defer cancel()
		err := r.repack(ctx, names)
		if ctx.Err() == nil {
			r.warn("merge packs; run `git gc` now and then", err)
		}
	}()
}

// repack has Git write the objects of the named packs as one, since it finds
// deltas between trees that were written far apart.
func (r *repacker) repack(ctx context.Context, names []string) error {
	git := gitcommand.New(ctx, "--git-dir", r.dir.Own, "pack-objects", "--stdin-packs", "--delta-base-offset",
		"--threads=1", "--window=4", "--quiet", filepath.Join(r.store.PackDir(), "pack"))
	git.Stdin = strings.NewReader(strings.Join(names, ".pack\n") + ".pack\n")
	out, err := gitcommand.Output(git, func(git *os.Process) {
		if len(names) < manyPacks {
			gitcommand.Yield(git)
		}
	})
	if err != nil {
		return fmt.Errorf("git pack-objects: %w", err)
	}
	if err := r.scratch.Sync(r.store.PackDir()); err != nil {
		return err
	}
	for _, name := range names {
		if !strings.Contains(out, strings.TrimPrefix(name, "pack-")) {
			err = errors.Join(err, r.store.RemovePack(r.scratch, name))
		}
	}
	return errors.Join(err, r.store.Rescan())
}

func (r *repacker) stop() {
	if r.done == nil {
		return
	}
	select {
	case <-r.done:
	case <-time.After(repackGrace):
		r.cancel()
		<-r.done
	}
}
