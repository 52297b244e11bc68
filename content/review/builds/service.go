package builds

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/galley-cms/galley/content/base/statefile"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/builds/sandbox"
)

// Options are optional settings of Open.
type Options struct {
	// Folder holds the builds of all sites. "" is galley/builds in the user's cache folder.
	Folder string
	// Background lets a build run that nobody waits for, which is of use only in a process that stays.
	Background bool
	// Secrets are files outside the state directory that no build may read.
	Secrets []string
	// PreviewURL returns where the preview with a token is served, without a final slash, or "".
	PreviewURL func(token string) string
	// Finished is called with each change that has a new result.
	Finished func(ledger.ID)
}

// Service builds one site, one version at a time. Its methods are safe on any goroutine.
type Service struct {
	site    *core.Site
	options Options
	// builder is for whoever holds building.
	builder  *builder
	building sync.Mutex

	// allowedDrafts holds the revision of each entry whose code a person has allowed, by its id.
	allowedDrafts sync.Map

	closing context.Context
	close   context.CancelFunc
	workers sync.WaitGroup

	mu       sync.Mutex
	settings *Settings
	results  *results
	// queue starts with the job that is running, if isWorking.
	queue     []*job
	isWorking bool
}

// Open returns the builds of a site. It writes nothing until there is a command.
func Open(site *core.Site, options Options) (*Service, error) {
	settings, err := readSettings(site.State())
	if err != nil {
		return nil, err
	}
	s := &Service{site: site, options: options, settings: settings}
	s.closing, s.close = context.WithCancel(context.Background())
	s.builder = newBuilder(site, options)
	s.results = &results{dir: s.builder.folder}
	return s, nil
}

// Close ends the build that is running.
func (s *Service) Close() error {
	s.mu.Lock()
	s.close()
	s.mu.Unlock()
	s.workers.Wait()
	return nil
}

// Settings returns nil if no command is set. The caller must not change them.
func (s *Service) Settings() *Settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.settings
}

// Setup is how a site is built.
type Setup struct {
	// Settings is nil if no command is set. Suggested is the usual one for the site's generator, if that is known.
	Settings  *Settings `json:"settings"`
	Suggested *Settings `json:"suggested,omitzero"`
	// Folder is where builds run, and Confined whether this system keeps them from other files.
	Folder   string `json:"folder"`
	Confined bool   `json:"confined"`
	// PortsClosed is set if a build cannot connect to the services of this machine.
	PortsClosed bool `json:"portsClosed"`
	// LiveFailure is set if the last build found that the live branch, as it still is, fails.
	LiveFailure string `json:"liveFailure,omitzero"`
}

// Setup describes the service to the site's owner.
func (s *Service) Setup() Setup {
	return Setup{
		Settings: s.Settings(), Suggested: Suggest(s.site.Live().Generator), Folder: s.builder.folder,
		Confined: sandbox.Confines(), PortsClosed: sandbox.ClosesPorts(), LiveFailure: s.liveFailure(),
	}
}

func (s *Service) liveFailure() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := s.results.all()
	if len(all) == 0 || all[0].Request.Live != s.site.Live().State.Head().String() {
		return ""
	}
	return all[0].LiveFailure
}

// Set saves how the site is built. Results under other settings no longer count.
func (s *Service) Set(settings Settings) error {
	if err := settings.normalize(); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := statefile.Save(s.site.State(), settingsFile, settings); err != nil {
		return err
	}
	s.change(&settings)
	return nil
}

// Remove forgets the command, and deletes all that builds have made.
func (s *Service) Remove() error {
	s.mu.Lock()
	err := os.Remove(s.site.State().Path(settingsFile))
	if err == nil || errors.Is(err, os.ErrNotExist) {
		err = nil
		s.change(nil)
	}
	s.mu.Unlock()
	if err != nil {
		return err
	}
	s.building.Lock()
	defer s.building.Unlock()
	return s.builder.removeAll()
}

// change gives up all that was done or asked for under the last settings.
func (s *Service) change(settings *Settings) {
	s.settings = settings
	for _, r := range s.results.all() {
		s.results.drop(r)
		s.announce(r.Slot)
	}
	s.queue = slices.DeleteFunc(s.queue, func(j *job) bool {
		if j.cancel != nil {
			j.cancel()
			return false
		}
		close(j.done)
		return true
	})
}

func (s *Service) announce(at slot) {
	if s.options.Finished != nil && at.Change != "" && at.Draft == "" {
		s.options.Finished(at.Change)
	}
}

// StateOf returns how the last build of a change's head went, or "" if there has been none. It starts nothing.
func (s *Service) StateOf(id ledger.ID, head string) State {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.settings == nil {
		return Unset
	}
	last := s.results.newest(slot{Change: id}, func(r request) bool { return r.Head == head })
	isOfHead := func(j *job) bool { return j.subject.slot().Change == id && j.request.Head == head }
	switch {
	case last != nil && last.Result.State != Held:
		return last.Result.State
	case slices.ContainsFunc(s.queue, isOfHead):
		return Running
	case last != nil:
		return Held
	}
	return ""
}

// Start returns the result so far without waiting, and queues the build if there has been none.
func (s *Service) Start(subject Subject) Result {
	r, j := s.find(subject, false)
	if j == nil {
		return s.shown(subject, r)
	}
	s.mu.Lock()
	last := s.results.newest(subject.slot(), j.request.sameEdits)
	isOutdated := last != nil && last.Request != j.request
	s.mu.Unlock()
	if !isOutdated {
		return Result{State: Running, Commit: subject.commit()}
	}
	// Or a busy site would hardly ever have a result to show.
	result := s.shown(subject, last)
	result.Notice = joined("The live branch has moved since this build, and the next is under way.", result.Notice)
	return result
}

// Wait is Start that waits for the build. The result is still running if ctx ends first.
// A failure is given once; asking again builds again, since the cause may have been outside the repository.
func (s *Service) Wait(ctx context.Context, subject Subject) Result {
	for {
		r, j := s.find(subject, true)
		if j != nil {
			select {
			case <-j.done:
				r = j.record
			case <-ctx.Done():
			case <-s.closing.Done():
			}
		}
		if j == nil || r != nil {
			s.noteDelivered(subject, r)
			return s.shown(subject, r)
		}
		if ctx.Err() != nil || s.closing.Err() != nil || !s.isWanted(subject.slot()) {
			return Result{State: Running, Commit: subject.commit()}
		}
	}
}

func (s *Service) noteDelivered(subject Subject, r *record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r != nil && !subject.ForMerge {
		r.delivered = true
	}
}
