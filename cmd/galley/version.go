package main

import (
	"io"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
)

// build says which Galley this is. Go takes the version from the module or from Git's tags.
type build struct {
	Version string `json:"version"`
	// Commit is known only to a build from a clone.
	Commit      string `json:"commit,omitzero"`
	Go          string `json:"go"`
	Platform    string `json:"platform"`
	SiteFormat  int    `json:"siteFormat"`
	StateFormat int    `json:"stateFormat"`
}

func thisBuild() build {
	b := build{Version: "devel", Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH, SiteFormat: config.Format, StateFormat: core.StateFormat}
	info, known := debug.ReadBuildInfo()
	if !known {
		return b
	}
	if info.Main.Version != "(devel)" && info.Main.Version != "" {
		b.Version = info.Main.Version
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			b.Commit = setting.Value
		}
	}
	return b
}

func version() string { return thisBuild().Version }

func versionCommand(g *globals) *cobra.Command {
	return g.withJSON(&cobra.Command{
		Use: "version", Short: "Print the version, and the formats that it reads", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return show(g, cmd, thisBuild(), func(to io.Writer, b build) error {
				return printf(to, "galley %s (%s, %s; site format %d, state format %d)\n",
					b.Version, b.Go, b.Platform, b.SiteFormat, b.StateFormat)
			})
		},
	})
}
