package app_test

import (
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/mcptest"
	"github.com/galley-cms/galley/server/sitetest"
	"github.com/galley-cms/galley/server/sitetest/tour"
)

// leastArguments are the fewest that fit a tool's schema and fill a route's path.
func leastArguments(tool *mcp.Tool, route mcp.Route) sitetest.M {
	return mcptest.Sample(tool.Input.FullSchema(), route.Parameters()...).(sitetest.M)
}

func callRoute(c *sitetest.Client, route mcp.Route, arguments sitetest.M) (int, sitetest.JSON) {
	path, body := tour.Request(route, arguments)
	return c.REST(route.Method, path, body)
}
