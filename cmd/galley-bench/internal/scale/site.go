package scale

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/rig"
	"github.com/galley-cms/galley/cmd/galley-bench/internal/synth"
	"github.com/galley-cms/galley/server/sitetest"
	"github.com/galley-cms/galley/server/sitetest/tour"
)

// site is a generated site, which is called over MCP.
type site struct {
	*rig.Site
	synth.Spec
}

// reply holds what the measurements read of any result.
type reply struct {
	took time.Duration
	Item struct {
		Path string `json:"path"`
		Data struct {
			Title string `json:"title"`
		} `json:"data"`
	} `json:"item"`
	Rev   string `json:"_rev"`
	Total int    `json:"total"`
	Items []struct {
		Commit string `json:"commit"`
	} `json:"items"`
}

// call requires a text in the result.
func (s *site) call(tool string, arguments tour.M, text string) (reply, error) {
	result, err := s.MCP(tool, arguments)
	return decode(result, err, text)
}

func decode(result rig.Reply, err error, text string) (r reply, _ error) {
	if _, err := rig.Checked(result, err, text); err != nil {
		return r, err
	}
	r.took = result.Took
	return r, json.Unmarshal(result.Body, &r)
}

// inNotes returns arguments for the collection, given as name, value, name, value.
func inNotes(more ...any) tour.M {
	return sitetest.With(tour.M{"collection": synth.Collection, "markdown": true}, more...)
}

func slugIn(n int) string { return `"` + synth.Slug(n) + `"` }

func (s *site) get(n int) (reply, error) {
	return s.call("content_get", inNotes("id", synth.Slug(n)), slugIn(n))
}

// count learns the size of a site that was generated earlier.
func (s *site) count() error {
	result, err := s.Call("content_list", inNotes("limit", 1))
	listed, err := decode(result, err, `"total"`)
	s.Entries = listed.Total
	return err
}

// retitle reads an entry, and times the update that gives it a new title.
func (s *site) retitle(n int, random *rand.Rand, more ...any) (reply, error) {
	before, err := s.get(n)
	if err != nil {
		return before, err
	}
	title := fmt.Sprintf("%s %d", synth.Word(random.IntN(commonWords)), random.Uint32())
	return s.call("content_update", inNotes(append(more, "id", synth.Slug(n), "_rev", before.Rev, "data", tour.M{"title": title})...), title)
}

func (s *site) random(stream int) *rand.Rand { return rand.New(rand.NewPCG(s.Seed, uint64(stream))) }
