package app

import (
	"context"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/review/doctor"
	"github.com/galley-cms/galley/mcp"
)

// DoctorTool names the local tool that returns a doctor.Report on a running server. Any other process gives an empty one.
const DoctorTool = "doctor"

func (a *App) addDoctor() error {
	examine := func(ctx context.Context, _ *access.Caller, _ struct{}) (doctor.Report, error) {
		if a.URL() == "" {
			return doctor.Report{}, nil
		}
		return a.Examine(ctx, a.options.Review, a.Accounts.PublicURL()), nil
	}
	a.Local = append(a.Local, mcp.Declare(mcp.Spec{Name: DoctorTool, ReadOnly: true}, examine))
	return nil
}

// Examine tries the site with a server's options.
func (a *App) Examine(ctx context.Context, options ReviewOptions, publicURL string) doctor.Report {
	setup := doctor.Setup{
		IsServed: a.URL() != "", PublicURL: strings.TrimSuffix(publicURL, "/"),
		Syncs: options.Sync || options.Remote.Follow != "", Remote: options.Remote,
		WebhookPath: WebhookPath, HasWebhookSecret: options.WebhookSecret != "",
		Builds: a.Builds().Setup(),
	}
	if syncer := a.Syncer(); syncer != nil {
		setup.RefusedDelivery, setup.Troubles = syncer.RefusedDelivery(), syncer.Troubles()
	}
	return doctor.Examine(ctx, a.Site, setup)
}
