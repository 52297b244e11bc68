package sweep

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/rig"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/server/sitetest/tour"
)

// way is one way to call a tool.
type way struct {
	name string
	// served is set if a server runs meanwhile.
	served bool
	// asOwner is set if calls are the owner's, and not the agent's.
	asOwner bool
	call    func(*rig.Site, *mcp.Tool, tour.M) (rig.Reply, error)
}

var (
	byMCP = way{"mcp", true, false, func(s *rig.Site, tool *mcp.Tool, arguments tour.M) (rig.Reply, error) {
		return s.MCP(tool.Name, arguments)
	}}
	byCommand      = way{"cli", true, true, callCommand}
	byCommandAlone = way{"cli-alone", false, true, callCommand}
	ways           = []way{byMCP, {"rest", true, false, (*rig.Site).REST}, byCommand, byCommandAlone}
)

func callCommand(s *rig.Site, tool *mcp.Tool, arguments tour.M) (rig.Reply, error) {
	return s.Call(tool.Name, arguments)
}

// prepare starts or stops a site's server.
func (w way) prepare(site *rig.Site) error {
	if !w.served {
		return site.Stop()
	}
	_, err := site.Start()
	return err
}

// door is a site for the tour, which adds up the time of the calls.
type door struct {
	way
	site *rig.Site
	took time.Duration
}

func (d *door) Call(tool *mcp.Tool, arguments tour.M) ([]byte, error) {
	if err := d.prepare(d.site); err != nil {
		return nil, err
	}
	reply, err := d.call(d.site, tool, arguments)
	d.took += reply.Took
	return reply.Body, err
}

func (d *door) Send(method, path string, body io.Reader) ([]byte, error) {
	token := d.site.Token
	_, err := d.site.Start()
	if err == nil && d.asOwner { // only its sender can use an upload
		token, err = d.site.OwnerToken()
	}
	if err != nil {
		return nil, err
	}
	reply, err := d.site.API(token, method, path, body)
	return reply.Body, err
}

func (s *sweep) begin(through *door) (*tour.Visit, error) {
	s.visits++
	return tour.Begin(through, s.visits)
}

func (s *sweep) timeTools() error {
	for _, w := range ways {
		var own []tour.Chapter
		for _, chapter := range s.chapters {
			switch {
			case !slices.ContainsFunc(chapter.All(), func(step tour.Step) bool { return s.wants(w.name, step.Name()) }):
			case !chapter.Imports:
				own = append(own, chapter)
			default:
				if err := s.timeImport(w, chapter); err != nil {
					return err
				}
			}
		}
		if err := s.timeChapters(w, own); err != nil {
			return err
		}
	}
	return nil
}

func (s *sweep) timeChapters(w way, chapters []tour.Chapter) error {
	for round := 1; round <= s.Rounds && len(chapters) > 0; round++ {
		s.site.Say("tools by %s, round %d", w.name, round)
		through := &door{way: w, site: s.site}
		visit, err := s.begin(through)
		for i := 0; i < len(chapters) && err == nil; i++ {
			err = s.timeSteps(visit, through, chapters[i].All())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *sweep) timeSteps(visit *tour.Visit, through *door, steps []tour.Step) error {
	for _, step := range steps {
		through.took = 0
		if err := visit.Take(step); err != nil {
			return err
		}
		s.record(through.name, step.Name(), through.took)
	}
	return nil
}

func (s *sweep) timeImport(w way, chapter tour.Chapter) error {
	s.site.Say("import by %s", w.name)
	return s.intoEmpty(func(target *rig.Site) error {
		through := &door{way: w, site: target}
		return s.timeSteps(tour.BeginImport(through, s.archive), through, chapter.All())
	})
}

// intoEmpty gives use an empty site, once s.archive is there to import.
func (s *sweep) intoEmpty(use func(target *rig.Site) error) error {
	if s.archive == "" {
		if _, err := s.exportPackage(); err != nil {
			return err
		}
	}
	target, err := s.site.Empty()
	if err != nil {
		return err
	}
	return errors.Join(use(target), target.Discard())
}

func (s *sweep) exportPackage() (rig.Reply, error) {
	if s.archive == "" {
		folder, err := s.site.Blank()
		if err != nil {
			return rig.Reply{}, err
		}
		s.archive = filepath.Join(folder.Dir, "site.galley")
	}
	reply, err := s.site.Galley("site", "export", s.archive)
	return rig.Checked(reply, err, "Exported")
}

// stage takes the tour's steps for some chapters without timing them, and leaves what they make on the site.
func (s *sweep) stage(chapters ...string) (*tour.Visit, error) {
	visit, err := s.begin(&door{way: byMCP, site: s.site})
	for _, chapter := range s.chapters {
		for i := 0; i < len(chapter.Steps) && err == nil && slices.Contains(chapters, chapter.Name); i++ {
			err = visit.Take(chapter.Steps[i])
		}
	}
	return visit, err
}
