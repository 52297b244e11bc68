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
		Description: "Find invalid files, dead references and missing media.",
	}, checker.Report)
}
