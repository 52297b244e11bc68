// Package core is the CMS: an open site, what each caller sees of it, and
// the transaction in which tools change it. Its sub-packages hold one subject each.
package core

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// ErrNoSite means that no branch of a repository has Galley's settings.
var ErrNoSite = errors.New("this is not a Galley site yet; run `galley init`")

// Options are optional settings of Open.
type Options struct {
	// Branch replaces the live branch that the settings name.
	Branch string
	// State is the state directory; "" is the default, inside .git.
	State string
	// Watch makes hand edits and people's commits show at once.
	Watch bool
	Log   *slog.Logger
	// Disk and Now are for tests; nil is the real one.
	Disk disk.Disk
	Now  func() time.Time
}

// Site is an open site. Its methods are safe on any goroutine.
type Site struct {
	// Branch is the live branch.
	Branch string
	// StateDir holds what stays out of Git.
	StateDir string
	Log      *slog.Logger
	Now      func() time.Time
	// Ledger holds what the branches of changes cannot say.
	Ledger *ledger.Ledger

	repo      *repo.Repo
	rules     atomic.Pointer[Rules]
	signature atomic.Pointer[Signature]
	published atomic.Pointer[moment]
	kept      atomic.Pointer[keptStates]
	// fence is the import that keeps other writes out, or nil.
	fence atomic.Pointer[string]
	// working is the live branch as last published, and then after each write that
	// has been planned since. Only the writer uses it.
	working  []*snapshot.Snapshot
	views    changeViews
	keys     sealKeys
	parses   parseCache
	probe    diskProbe
	rebasing sync.WaitGroup

	followers []Follower
	// MediaBase returns what the Markdown of the entry at a path has before an address of the media library.
	// It is set when a site is put together, since it goes by the links that pages have.
	MediaBase func(v *View, entry string) string
}

// moment is all branches at one time, with the snapshot of the live one.
type moment struct {
	branches repo.Branches
	live     *snapshot.Snapshot
	// stranded holds the base of each change that waits for a rebase.
	stranded map[ledger.ID]odb.Hash
	// over is closed when a later moment is published.
	over chan struct{}
}

// Open opens the site that holds dir, unless a newer Galley has left its mark there.
func Open(dir string, options Options) (*Site, error) {
	found, err := gitdir.Find(dir)
	if err == nil {
		err = CheckFormats(found, options.State, options.Branch)
	}
	if err != nil {
		return nil, err
	}
	r, err := repo.Open(found, repo.Options{Disk: options.Disk, Log: options.Log})
	if err != nil {
		return nil, err
	}
	s := &Site{repo: r, StateDir: cmp.Or(options.State, r.Dir().Private()), Log: cmp.Or(options.Log, slog.Default()), Now: options.Now}
	s.parses.startReading(s)
	s.keys.byFile = map[string][]byte{}
	if s.Now == nil {
		s.Now = time.Now
	}
	s.SetRules(Rules{})
	s.SetSignature(Signature{})
	s.Branch, err = LiveBranch(r.Dir(), options.Branch)
	if err == nil {
		s.Ledger, err = ledger.Open(cmp.Or[disk.Disk](options.Disk, disk.OS{}), filepath.Join(s.StateDir, "changes"))
	}
	if err == nil {
		err = s.reserveNumbers()
	}
	if err == nil {
		err = r.Start(repo.Follow{Live: s.Branch, Folder: ChangesFolder, Publish: s.publish, Watch: options.Watch, Merge: mergeSave})
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	s.rebaseStranded()
	return s, nil
}

// LiveBranch returns the branch that the site's settings name, or override,
// once it has checked the settings there.
func LiveBranch(dir *gitdir.Dir, override string) (string, error) {
	if override != "" {
		_, err := settingsOn(dir, override)
		return override, err
	}
	all, err := dir.Branches("")
	if err != nil {
		return "", err
	}
	for _, branch := range append([]string{dir.Head().Branch}, slices.Sorted(maps.Keys(all))...) {
		settings, err := settingsOn(dir, branch)
		switch {
		case errors.Is(err, ErrNoSite):
		case err != nil, settings.Branch == branch:
			return branch, err
		case all[settings.Branch].IsZero():
			return "", fmt.Errorf("%s names the live branch %q, which this repository does not have; create it, or pass --branch %s", config.Path, settings.Branch, branch)
		default:
			return LiveBranch(dir, settings.Branch)
		}
	}
	return "", ErrNoSite
}

func settingsOn(dir *gitdir.Dir, branch string) (settings config.Config, err error) {
	text, err := repo.Peek(dir, branch, config.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return settings, fmt.Errorf("the branch %q has no %s: %w", branch, config.Path, ErrNoSite)
	} else if err != nil {
		return settings, err
	}
	if err := requireSettingsFormat(string(text)); err != nil {
		return settings, err
	}
	if err = codec.Unmarshal(config.Path, string(text), &settings); err == nil {
		err = settings.Check()
	}
	if err != nil {
		return settings, fmt.Errorf("on the branch %s, %s", branch, snapshot.ProblemIn(config.Path, err))
	}
	return settings, nil
}

// Close finishes the writes that are queued and lets go of the site.
func (s *Site) Close() error {
	defer s.rebasing.Wait()
	s.parses.close()
	return s.repo.Close()
}

// Live returns the live branch as of the last acknowledged write.
func (s *Site) Live() *snapshot.Snapshot { return s.published.Load().live }

// Moved returns a channel that is closed when any branch or hand edit next
// changes. Take it before reading, and no change is missed.
func (s *Site) Moved() <-chan struct{} { return s.published.Load().over }

// Add stores a large file ahead of the write that names it as [history.Edit.Stored].
func (s *Site) Add(file io.Reader, size int64) (odb.Hash, error) { return s.repo.Add(file, size) }

func (s *Site) publish(branches repo.Branches) []string {
	now := s.momentOf(branches)
	now.over, s.working = make(chan struct{}), slices.Delete(s.working, 0, slices.Index(s.working, now.live))
	s.noticeDisplaced(s.published.Load(), now.live.State)
	now.stranded = s.findStranded(s.published.Load(), now)
	was := s.published.Swap(now)
	if was != nil {
		close(was.over)
	}
	if was != nil && len(now.stranded) > 0 && !maps.Equal(was.branches, branches) {
		s.rebasing.Go(s.rebaseStranded)
	}
	s.views.keepOnly(branches)
	if was == nil {
		s.reportProblems(nil, now.live)
	} else if was.live != now.live {
		s.reportProblems(was.live, now.live)
	}
	return now.live.Folders
}

// momentOf is for the writer.
func (s *Site) momentOf(branches repo.Branches) *moment {
	return &moment{branches: branches, live: s.workingAt(branches[s.Branch])}
}

func (s *Site) workingAt(state *history.State) *snapshot.Snapshot {
	for _, known := range slices.Backward(s.working) {
		if known.State == state {
			return known
		}
	}
	if len(s.working) == 0 {
		s.working = append(s.working, s.parses.open(state))
	} else {
		const kept = 256 // two full batches; more gather only while saving fails
		next := s.working[len(s.working)-1].Advance(state)
		s.working = append(slices.Delete(s.working, 0, max(0, len(s.working)-kept)), next)
	}
	return s.working[len(s.working)-1]
}

// reportProblems logs the files that have become unreadable since was, which may be nil.
func (s *Site) reportProblems(was, now *snapshot.Snapshot) {
	report := func(p *snapshot.Problem) {
		s.Log.Warn("cannot read a file", "path", p.Path, "line", p.Line, "problem", p.Message)
	}
	for path, problem := range now.Broken {
		if was == nil || was.Broken[path] == nil || *was.Broken[path] != *problem {
			report(problem)
		}
	}
	for _, c := range now.Collections {
		for e := range now.Unreadable(c.Slug) {
			if was == nil || was.Entry(e.ID) == nil || was.Entry(e.ID).Problem == nil || *was.Entry(e.ID).Problem != *e.Problem {
				report(e.Problem)
			}
		}
	}
}

// Branches returns the live branch and those of changes, as of the last acknowledged write.
func (s *Site) Branches() repo.Branches { return s.published.Load().branches }

// Waiting counts the writes in the commit queue.
func (s *Site) Waiting() int { return s.repo.Waiting() }

// Dir says where the repository is and how it is configured.
func (s *Site) Dir() *gitdir.Dir { return s.repo.Dir() }

// Disk takes all of the site's writes.
func (s *Site) Disk() disk.Disk { return s.repo.Disk() }

// State is the state directory, for saving files that must outlast a power cut.
func (s *Site) State() disk.Private { return disk.NewPrivate(s.Disk(), s.StateDir) }
