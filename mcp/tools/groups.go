package tools

import (
	"path"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
)

// groups gives patterns for the names of each group's tools. The first that matches counts.
var groups = []struct {
	group config.ToolGroup
	names string
}{
	{config.ScheduleTools, "content_schedule content_unschedule"},
	{config.TranslationTools, "content_translation*"},
	{config.ContentTools, "whoami batch search content_* schema_list_collections schema_get_collection"},
	{config.FileTools, "file_* menu_list"},
	{config.ChangeTools, "change_*"},
	{config.TransferTools, "site_* media_create media_usage_repair"},
	{config.MediaTools, "media_*"},
	{config.RevisionTools, "revision_*"},
	{config.TaxonomyTools, "taxonomy_*"},
	{config.MenuTools, "menu_*"},
	{config.BylineTools, "byline_*"},
	{config.SettingsTools, "settings_*"},
	{config.SchemaTools, "schema_*"},
	{config.PageTools, "*_component* *_page *_pages *_node set_values set_preview_url"},
	{config.DocumentTools, "*_document* list_collections get_collection"},
	{config.StorageTools, "*_object *_directory list_buckets"},
}

// GroupOf returns the group of one of Galley's own tools, or "".
func GroupOf(tool string) config.ToolGroup {
	for _, g := range groups {
		for pattern := range strings.FieldsSeq(g.names) {
			matches, _ := path.Match(pattern, tool) // the patterns are well formed
			if matches {
				return g.group
			}
		}
	}
	return ""
}

// offers reports whether a site lists a tool. menu_list also shows the navigation in the site's own files.
func offers(settings config.Config, tool string) bool {
	return settings.Offers(GroupOf(tool)) || tool == "menu_list" && settings.Offers(config.MenuTools)
}
