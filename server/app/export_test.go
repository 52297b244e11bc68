package app

import "github.com/galley-cms/galley/server"

// Routes returns all that is served beside the catalogue.
func (a *App) Routes() []server.Route { return a.routes }
