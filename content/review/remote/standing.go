package remote

import "github.com/galley-cms/galley/content/core"

// StandingTool names the local tool that returns a Standing.
const StandingTool = "status"

// Standing is what `galley status` and the console tell of a site.
type Standing struct {
	Branch      string `json:"branch"`
	Head        string `json:"head"`
	core.Rules  `json:",embed"`
	Signed      bool `json:"signed"`
	OpenChanges int  `json:"openChanges"`
	// Displaced is what people and tools have done over each other in the repository.
	Displaced []core.Displaced `json:"displaced"`
	// Remote is an address, and Sync nil unless a server keeps the site in step with it.
	Remote string  `json:"remote"`
	Sync   *Status `json:"sync"`
}
