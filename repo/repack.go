package repo

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"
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
	running sync.Mutex
	cancel  context.CancelFunc // of the last repack
}

// startIfDue leaves out the packs that a checkpoint is yet to replace.
func (r *repacker) startIfDue(passing []string) {
	if !r.running.TryLock() {
		return
	}
	names := r.store.PacksToMerge(passing)
	if len(names) == 0 {
		r.running.Unlock()
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	r.cancel = cancel
	go func() {
		defer r.running.Unlock()
		if err := r.repack(ctx, names); ctx.Err() == nil {
			r.warn("merge packs; run `git gc` now and then", err)
		}
	}()
}

// repack has Git write the objects of the named packs as one, since it finds
// deltas between trees that were written far apart.
func (r *repacker) repack(ctx context.Context, names []string) (err error) {
	var merged strings.Builder
	git := gitcommand.New(ctx, "pack-objects", "--stdin-packs", "--delta-base-offset",
		"--threads=1", "--window=4", "--quiet", filepath.Join(r.store.PackDir(), "pack"))
	git.Env = append(git.Env, "GIT_DIR="+r.dir.Own)
	git.Stdin, git.Stdout = strings.NewReader(strings.Join(names, ".pack\n")+".pack\n"), &merged
	if err := git.Start(); err != nil {
		return err
	}
	if len(names) < manyPacks {
		gitcommand.Yield(git.Process)
	}
	if err := git.Wait(); err != nil {
		return git.Explain(err)
	}
	if err := r.scratch.Sync(r.store.PackDir()); err != nil {
		return err
	}
	for _, name := range names {
		if !strings.Contains(merged.String(), strings.TrimPrefix(name, "pack-")) {
			err = errors.Join(err, r.store.RemovePack(r.scratch, name))
		}
	}
	return errors.Join(err, r.store.Rescan())
}

func (r *repacker) stop() {
	if !r.running.TryLock() {
		defer time.AfterFunc(repackGrace, r.cancel).Stop()
		r.running.Lock() // for good
	}
}
