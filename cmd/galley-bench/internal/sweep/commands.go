package sweep

import (
	"errors"
	"fmt"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/rig"
	"github.com/galley-cms/galley/content/base/config"
)

type command struct {
	way  way
	name string
	run  func() (rig.Reply, error)
	once bool
}

func (s *sweep) timeCommands() error {
	for _, c := range []command{
		{way: byCommand, name: "galley change merge", run: func() (rig.Reply, error) { return s.merge(byCommand) }},
		{way: byCommand, name: "galley site export", run: s.exportPackage},
		{way: byCommand, name: "git clone", run: s.clone},
		{way: byCommandAlone, name: "galley change merge", run: func() (rig.Reply, error) { return s.merge(byCommandAlone) }},
		{way: byCommandAlone, name: "galley site export", run: s.exportPackage},
		{way: byCommandAlone, name: "galley site import", run: s.importPackage, once: true},
		{way: byCommandAlone, name: "galley serve", run: s.serve},
		{way: byCommandAlone, name: "galley init", run: s.adopt},
		{way: byCommandAlone, name: "galley check", run: func() (rig.Reply, error) { return s.reporting(`"findings"`, "check") }},
		{way: byCommandAlone, name: "galley export", run: func() (rig.Reply, error) { return s.export(false) }},
		{way: byCommandAlone, name: "galley export (nothing changed)", run: func() (rig.Reply, error) { return s.export(true) }},
	} {
		for round := 1; s.wants(c.way.name, c.name) && round <= s.Rounds && (round == 1 || !c.once); round++ {
			s.site.Say("%s, round %d", c.name, round)
			if err := c.way.prepare(s.site); err != nil {
				return err
			}
			reply, err := c.run()
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			s.record(c.way.name, c.name, reply.Took)
		}
	}
	return nil
}

// reporting runs a command that fails if the site has faults, which is a good reply too.
func (s *sweep) reporting(text string, args ...string) (rig.Reply, error) {
	reply, err := s.site.Galley(append(args, "--json")...)
	if len(reply.Body) > 0 {
		err = nil
	}
	return rig.Checked(reply, err, text)
}

func (s *sweep) merge(w way) (rig.Reply, error) {
	visit, err := s.stage("review", "site") // the second moves the live branch on
	if err == nil {
		err = w.prepare(s.site)
	}
	if err != nil {
		return rig.Reply{}, err
	}
	reply, err := s.site.Galley("change", "merge", visit.Known("review", "change"))
	return rig.Checked(reply, err, "Merged")
}

func (s *sweep) serve() (rig.Reply, error) {
	took, err := s.site.Start()
	return rig.Reply{Took: took}, err
}

func (s *sweep) importPackage() (reply rig.Reply, err error) {
	err = s.intoEmpty(func(target *rig.Site) (err error) {
		reply, err = target.Galley("site", "import", s.archive, "--yes", "--json")
		return err
	})
	return rig.Checked(reply, err, "receiptDigest")
}

// inBlank gives use an empty folder for the time of the call.
func (s *sweep) inBlank(use func(blank *rig.Site) (rig.Reply, error)) (rig.Reply, error) {
	blank, err := s.site.Blank()
	if err != nil {
		return rig.Reply{}, err
	}
	reply, err := use(blank)
	return reply, errors.Join(err, blank.Discard())
}

// clone leaves the checkout out, which is all Git's work.
func (s *sweep) clone() (rig.Reply, error) {
	return s.inBlank(func(clone *rig.Site) (rig.Reply, error) {
		reply, err := clone.Git("-c", "http.extraHeader=Authorization: Bearer "+s.site.Token, "clone", "--quiet", "--bare", s.site.URL()+"/site.git", ".")
		if err != nil {
			return reply, err
		}
		want, wantErr := s.site.Head()
		got, err := clone.Head()
		return rig.Checked(rig.Reply{Body: []byte(got), Took: reply.Took}, errors.Join(err, wantErr), want)
	})
}

// adopt runs init on the site as it would be without Galley.
func (s *sweep) adopt() (rig.Reply, error) {
	return s.inBlank(func(plain *rig.Site) (rig.Reply, error) {
		err := plain.Clone(s.site.Dir)
		if err == nil {
			err = plain.GitAll([]string{"rm", "--quiet", "-r", config.Dir}, []string{"commit", "--quiet", "--message", "Leave Galley"})
		}
		if err != nil {
			return rig.Reply{}, err
		}
		reply, err := plain.Galley("init")
		return rig.Checked(reply, err, "Adopted the site")
	})
}

func (s *sweep) export(again bool) (rig.Reply, error) {
	return s.inBlank(func(to *rig.Site) (rig.Reply, error) {
		reply, err := s.reporting(`"unchanged": 0,`, "export", to.Dir)
		if err != nil || !again {
			return reply, err
		}
		return s.reporting(`"written": 0,`, "export", to.Dir)
	})
}
