package guide_test

import (
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/galley-cms/galley/content/sitewide/guide"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestTheGuideIsOfferedAsItIsNow(t *testing.T) {
	s := sitetest.New(t)
	long := strings.Repeat("Write plainly.\n", 2000) + "The end."
	for _, test := range []struct{ saved, whole string }{{"\ufeff# Rules\r\nBe brief.\r\n", "# Rules\nBe brief."}, {long, long}} {
		s.Commit("Set the rules", guide.Path, test.saved)
		s.Settle()
		c := s.Admin().MCP
		if told := c.InitializeResult().Instructions; !strings.Contains(told, test.whole[:17]) || !strings.Contains(told, "galley://guide") || len(told) > 10_000 {
			t.Errorf("instructions: %s", told)
		}
		read, err := c.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "galley://guide"})
		if err != nil || read.Contents[0].Text != test.whole || c.InitializeResult().Capabilities.Resources == nil {
			t.Errorf("resource: %v, %v", read, err)
		}
	}
}
