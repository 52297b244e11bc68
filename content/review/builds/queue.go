package builds

import (
	"context"
	"slices"
	"time"
)

// job is a build that is due.
type job struct {
	subject  Subject
	request  request
	settings *Settings
	// afresh runs the command even if its output for these files is at hand.
	afresh bool
	// pinned keeps a newer subject from replacing this one.
	pinned bool
	// cancel is set once the job runs.
	cancel context.CancelFunc
	// done is closed when record is set. That stays nil if the job was given up.
	done   chan struct{}
	record *record
}

// failureLasts is how long a failure stops merges before they try the build again.
const failureLasts = 10 * time.Minute

// find returns the result for a subject, or else the job that will give it. Both are nil if no command is set.
func (s *Service) find(subject Subject, willWait bool) (*record, *job) {
	settings := s.Settings()
	if settings == nil {
		return nil, nil
	}
	j := &job{subject: subject, request: subject.request(settings), settings: settings, done: make(chan struct{})}
	j.pinned = subject.ForMerge && willWait
	if r, known := s.lookUp(j, willWait); r != nil || known != nil {
		return r, known
	}
	// Code is looked for here, so that nobody waits in the queue to learn of it.
	code, err := subject.held(subject.View.Main, subject.View.Branch)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil || len(code) > 0 {
		r := s.newRecord(j, heldFor(code, err))
		s.results.put(r)
		s.announce(r.Slot)
		return r, nil
	}
	j = s.enqueue(j)
	s.work(willWait)
	return nil, j
}

// lookUp returns the result or the job that there is already for what j asks.
func (s *Service) lookUp(j *job, willWait bool) (*record, *job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if j.subject.ForMerge && !willWait {
		if r := s.results.newest(j.subject.slot(), j.request.sameEdits); r != nil && r.Result.State == Passed {
			return r, nil
		}
	}
	if known := s.queued(j); known != nil && known.request == j.request {
		known.pinned = known.pinned || j.pinned
		s.work(willWait)
		return nil, known
	}
	r := s.results.answering(j.subject.slot(), j.request)
	if r != nil && r.Result.State == Failed && willWait {
		j.afresh = s.site.Now().Sub(r.BuiltAt) > failureLasts || (r.delivered && !j.subject.ForMerge)
	}
	if j.afresh {
		return nil, nil
	}
	return r, nil
}

// queued returns the job that will answer j, or nil.
func (s *Service) queued(j *job) *job {
	for _, other := range s.queue {
		if other.subject.slot().Change != j.subject.slot().Change || other.settings != s.settings {
			continue
		}
		isUnderWay := other.cancel != nil && other.subject.slot() == j.subject.slot() && other.request.sameEdits(j.request)
		if other.request == j.request || (isUnderWay && !j.pinned) {
			return other
		}
	}
	return nil
}

// enqueue returns the job that will answer j. A waiting one for the same thing is given the newer subject.
func (s *Service) enqueue(j *job) *job {
	if known := s.queued(j); known != nil {
		known.pinned = known.pinned || j.pinned
		return known
	}
	for _, other := range s.queue {
		if other.cancel == nil && !other.pinned && other.subject.slot() == j.subject.slot() {
			other.subject, other.request, other.settings = j.subject, j.request, j.settings
			return other
		}
	}
	s.queue = append(s.queue, j)
	return j
}

// work starts the goroutine that empties the queue, if that is called for and it is not running.
func (s *Service) work(isAwaited bool) {
	if s.isWorking || s.closing.Err() != nil || (!isAwaited && !s.options.Background) {
		return
	}
	s.isWorking = true
	s.workers.Go(func() {
		for s.runNext() {
			s.Tidy()
		}
	})
}

// runNext reports whether there was a job.
func (s *Service) runNext() bool {
	ctx, cancel := context.WithCancel(s.closing)
	defer cancel()
	s.building.Lock()
	defer s.building.Unlock()
	s.mu.Lock()
	s.isWorking = len(s.queue) > 0 && ctx.Err() == nil
	if !s.isWorking {
		s.mu.Unlock()
		return false
	}
	j := s.queue[0]
	j.cancel = cancel
	isCurrent := j.settings == s.settings
	s.mu.Unlock()

	var r *record
	if isCurrent && s.isWanted(j.subject.slot()) {
		r = s.newRecord(j, s.builder.build(ctx, j))
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if r != nil && ctx.Err() == nil {
		j.record = r
		s.results.put(r)
		s.announce(r.Slot)
	}
	s.queue = slices.Delete(s.queue, 0, 1)
	close(j.done)
	return true
}

func (s *Service) newRecord(j *job, o outcome) *record {
	o.Result.Commit = j.subject.commit()
	return &record{Slot: j.subject.slot(), Request: j.request, BuiltAt: s.site.Now(), outcome: o}
}

// isWanted reports whether what a slot is for still exists.
func (s *Service) isWanted(at slot) bool {
	if at.Change != "" {
		return s.site.OpenBranch(at.Change) != nil
	}
	e := s.site.Live().Entry(at.Draft)
	return e != nil && e.Trashed == nil && (e.Draft != nil || e.Live() == nil)
}
