package console

import "github.com/galley-cms/galley/content/review/remote"

func showSync(v *request) error {
	state, err := call[remote.Standing](v.client, remote.StandingTool, none{})
	if err != nil {
		return err
	}
	return v.render("sync", "Sync", state)
}
