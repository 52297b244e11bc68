package config

import (
	"fmt"
	"slices"

	"github.com/galley-cms/galley/schema"
)

// ToolGroup is a set of tools that a site offers to agents, or leaves out, as one.
type ToolGroup string

// The groups.
const (
	ContentTools     ToolGroup = "content"
	FileTools        ToolGroup = "files"
	ChangeTools      ToolGroup = "changes"
	MediaTools       ToolGroup = "media"
	RevisionTools    ToolGroup = "revisions"
	ScheduleTools    ToolGroup = "schedule"
	TranslationTools ToolGroup = "translations"
	TaxonomyTools    ToolGroup = "taxonomies"
	MenuTools        ToolGroup = "menus"
	BylineTools      ToolGroup = "bylines"
	SettingsTools    ToolGroup = "settings"
	SchemaTools      ToolGroup = "schema"
	PageTools        ToolGroup = "pages"
	DocumentTools    ToolGroup = "documents"
	StorageTools     ToolGroup = "storage"
	TransferTools    ToolGroup = "transfer"
)

// ToolGroups are all groups, in the order in which they are documented.
var ToolGroups = []ToolGroup{
	ContentTools, FileTools, ChangeTools, MediaTools, RevisionTools, ScheduleTools, TranslationTools, TaxonomyTools,
	MenuTools, BylineTools, SettingsTools, SchemaTools, PageTools, DocumentTools, StorageTools, TransferTools,
}

// Offers reports whether the site lists a group's tools. It lists all unless Tools says otherwise.
func (c Config) Offers(group ToolGroup) bool {
	return len(c.Tools) == 0 || slices.Contains(c.Tools, group)
}

// AdoptedTools returns the groups that an existing site has a use for from the start.
func (c Config) AdoptedTools() []ToolGroup {
	groups := []ToolGroup{ContentTools, FileTools, ChangeTools, MediaTools, RevisionTools, ScheduleTools}
	if len(c.Locales.Others) > 0 {
		groups = append(groups, TranslationTools)
	}
	return groups
}

func (c Config) checkTools() error {
	for _, group := range c.Tools {
		if !slices.Contains(ToolGroups, group) {
			return fmt.Errorf("tools: there is no group %q; use any of %s", group, schema.Join(ToolGroups, ", "))
		}
	}
	return nil
}
