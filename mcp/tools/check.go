package tools

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/mcp"
)

// Check declares the tool that reports what `galley check` does.
func Check(b *Builder, checker *check.Checker) {
	read(b, mcp.Spec{
		Name: "content_check", Title: "Check Site", Scopes: contentRead, Role: access.Contributor, Routes: route("GET", "/check"),
		Description: "Find dead links and anchors, in pages and in the navigation, invalid files and missing media. Gives each one's path and line.",
	}, checker.Report)
}
