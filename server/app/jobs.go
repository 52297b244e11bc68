package app

import "github.com/galley-cms/galley/mcp/tools"

func (a *App) addJobs() error {
	tools.Jobs(a.tools)
	return nil
}
