package tour

import (
	"context"
	"errors"
	"reflect"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/mcp"
)

// canned gives one answer to every call.
type canned struct {
	Site
	reply string
	err   error
	got   M
}

func (c *canned) Call(_ *mcp.Tool, arguments M) ([]byte, error) {
	c.got = arguments
	return []byte(c.reply), c.err
}

func TestAToolWithoutAStepIsCalledAndMustSucceed(t *testing.T) {
	type input struct {
		Collection string `json:"collection"`
		Count      int    `json:"count"`
	}
	tool := mcp.Declare(mcp.Spec{Name: "newcomer"}, func(context.Context, *access.Caller, input) (struct{}, error) { return struct{}{}, nil })
	chapters, site := Chapters([]*mcp.Tool{tool}), &canned{reply: `{"name": "moss"}`}
	step := chapters[len(chapters)-1].Steps[0]
	visit := &Visit{site: site, known: map[string]M{}, common: M{"collection": "walks"}}
	if err := visit.Take(step.shows("name", "moss")); err != nil || !reflect.DeepEqual(site.got, M{"collection": "walks", "count": 1}) {
		t.Errorf("called with %v: %v", site.got, err)
	}
	for _, wrong := range []Step{step.shows("name", "fern"), step.shows("id", ""), step.keeps("id=id")} {
		if visit.Take(wrong) == nil {
			t.Errorf("%s passes for %v %v", site.reply, wrong.shown, wrong.kept)
		}
	}
	if site.err = errors.New("refused"); !errors.Is(visit.Take(step), site.err) {
		t.Error("a refusal passes")
	}
}
