package tools

import (
	"context"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/mcp"
)

// Names of the tools of [BuildSettings].
const (
	SetBuild    = "build_set"
	ShowBuild   = "build_show"
	RemoveBuild = "build_remove"
)

// BuildSettings returns the tools that choose what the server runs. They are for the command line alone.
func BuildSettings(service *builds.Service) []*mcp.Tool {
	return []*mcp.Tool{
		mcp.Declare(mcp.Spec{Name: SetBuild}, func(_ context.Context, _ *access.Caller, in builds.Settings) (builds.Setup, error) {
			err := service.Set(in)
			return service.Setup(), err
		}),
		mcp.Declare(mcp.Spec{Name: ShowBuild, ReadOnly: true}, func(context.Context, *access.Caller, struct{}) (builds.Setup, error) {
			return service.Setup(), nil
		}),
		mcp.Declare(mcp.Spec{Name: RemoveBuild}, func(context.Context, *access.Caller, struct{}) (struct{}, error) {
			return struct{}{}, service.Remove()
		}),
	}
}
