package mcp

import (
	"context"
	"strings"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"
)

const (
	guideURI  = "galley://guide"
	guideType = "text/markdown"
	// maxQuoted is how much of the guide every conversation pays for.
	maxQuoted = 8 << 10
)

func (c *Catalogue) guide() string {
	if c.Guide == nil {
		return ""
	}
	return c.Guide()
}

// withGuide names the resource ahead of the text, since some clients cut instructions at 2,048 characters.
func withGuide(instructions, guide string) string {
	if guide == "" {
		return instructions
	}
	if len(guide) > maxQuoted {
		guide = strings.ToValidUTF8(guide[:maxQuoted], "") + "\n\n(It goes on: read " + guideURI + " before you write.)"
	}
	return instructions + "\n\nFollow this site's own guide, which is also the resource " + guideURI + ":\n\n" + guide
}

// offerGuide offers no resources without a guide: an empty list makes clients show an empty menu.
func offerGuide(server *mcpserver.MCPServer, guide string) {
	if guide == "" {
		return
	}
	resource := mcpgo.NewResource(guideURI, "guide", mcpgo.WithMIMEType(guideType),
		mcpgo.WithResourceDescription("This site's rules for those who write for it."))
	server.AddResource(resource, func(context.Context, mcpgo.ReadResourceRequest) ([]mcpgo.ResourceContents, error) {
		return []mcpgo.ResourceContents{mcpgo.TextResourceContents{URI: guideURI, MIMEType: guideType, Text: guide}}, nil
	})
}
