package changes

import (
	"context"
	"slices"
	"sync"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/review/compare"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/content/sitewide/check"
)

// analysis is all that is worked out from the two sides of a change. Each part is made when it is first asked for.
type analysis struct {
	before, after *snapshot.Snapshot
	comparison    func() (*compare.Comparison, error)
	// overview and needs are of all items, and need the comparison to have succeeded.
	overview func() *compare.Overview
	needs    func() compare.Needs
	findings func() []check.Finding
}

func (s *Service) newAnalysis(before, after *snapshot.Snapshot) *analysis {
	a := &analysis{before: before, after: after}
	a.comparison = sync.OnceValues(func() (*compare.Comparison, error) { return compare.Between(before, after) })
	a.overview = sync.OnceValue(func() *compare.Overview {
		c, _ := a.comparison()
		return c.Overview(func(*compare.Item) bool { return true })
	})
	a.needs = sync.OnceValue(func() compare.Needs {
		c, _ := a.comparison()
		return c.Needs()
	})
	a.findings = sync.OnceValue(func() []check.Finding { return s.Checker.Introduced(before, after) })
	return a
}

// analysisOf keeps the last analysis of each change, until either side moves.
func (s *Service) analysisOf(v *core.View) *analysis {
	if kept, found := s.analyses.Load(v.Change.ID); found {
		if a := kept.(*analysis); a.before == v.Main && a.after == v.Snapshot {
			return a
		}
	}
	a := s.newAnalysis(v.Main, v.Snapshot)
	s.analyses.Store(v.Change.ID, a)
	return a
}

// Contents is what a change does, or did, as far as one caller may know.
type Contents struct {
	// View has the site without the change as its Main. For a change that has ended it has no Branch.
	View *core.View
	// Items are first those that fit no group.
	Items  []Shown
	Groups []describe.Group

	analysis *analysis
}

// Shown is an item of a change. One that the caller may not know of has no name.
type Shown struct {
	compare.Item
	compare.Place
	// Withheld says that the caller may not read the values.
	Withheld bool
	// index is the item's in the comparison.
	index int
}

// Contents returns what an open change would do, or what one that has ended did.
func (s *Service) Contents(ctx context.Context, caller *access.Caller, target Target) (*Contents, error) {
	r, err := s.find(caller, target)
	if err != nil {
		return nil, err
	}
	v, err := s.viewOf(ctx, caller, r)
	if err != nil {
		return nil, err
	}
	return s.contentsOf(v, v.MayReadFile)
}

func (s *Service) viewOf(ctx context.Context, caller *access.Caller, r ledger.Record) (*core.View, error) {
	if s.Site.OpenBranch(r.ID) != nil {
		return s.Site.View(caller, string(r.ID))
	}
	if r.Ending == "" && s.Site.RequireWriter() == nil { // Git has only just ended it
		if err := s.settle(ctx, r.ID); err != nil {
			return nil, err
		}
		r, _ = s.Site.Ledger.Get(r.ID)
	}
	return s.pastView(ctx, caller, r)
}

func (s *Service) contentsOf(v *core.View, mayRead func(file string) bool) (*Contents, error) {
	a := s.analysisOf(v)
	comparison, err := a.comparison()
	if err != nil {
		return nil, err
	}
	isReadable := func(item *compare.Item) bool { return item.IsReadable(mayRead) }
	overview := a.overview
	if slices.ContainsFunc(comparison.Items, func(item compare.Item) bool { return !isReadable(&item) }) {
		overview = func() *compare.Overview { return comparison.Overview(isReadable) }
	}
	o := overview()
	var others, grouped []Shown
	for i, item := range comparison.Items {
		shown := Shown{Item: item, Place: o.Places[i], Withheld: !isReadable(&item), index: i}
		shown.Grouped = !shown.IsOther
		if shown.Withheld {
			shown.Title, shown.Note, shown.Fields, shown.Navigation = "", "", nil, nil
		}
		if !v.MayKnowOf(item.Path) {
			shown.Item = compare.Item{Item: describe.Item{Name: core.Withheld, Action: item.Action, Live: item.Live}}
		} else if item.FromPath != "" && !v.MayKnowOf(item.FromPath) {
			shown.From, shown.FromPath = core.Withheld, ""
		}
		if shown.IsOther {
			others = append(others, shown)
		} else {
			grouped = append(grouped, shown)
		}
	}
	return &Contents{View: v, Items: append(others, grouped...), Groups: o.Groups, analysis: a}, nil
}

// Diff returns the unified diff of what the caller may read.
func (c *Contents) Diff() (string, error) { return c.comparison().Diff(c.View.MayReadFile) }

func (c *Contents) comparison() *compare.Comparison {
	comparison, _ := c.analysis.comparison() // or there would be no Contents
	return comparison
}

// named returns the indexes in the comparison of the items that a person means by names, paths or folders.
func (c *Contents) named(names []string) (chosen []int, err error) {
	for _, name := range names {
		before := len(chosen)
		for _, item := range c.Items {
			if item.IsNamed(cleanPath(name)) {
				chosen = append(chosen, item.index)
			}
		}
		if len(chosen) == before {
			return nil, fault.New(fault.NotFound,
				"The change %s does not touch %q. Give a path as `galley change show` prints it.",
				c.View.Change.ID, name)
		}
	}
	return chosen, nil
}
