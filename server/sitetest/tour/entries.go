package tour

// appendMark adds a line to the body of the visit's entry.
const appendMark = `"data": {"$bodyField": "$body\n$mark\n"}, "markdown": true`

var readEntry = call("content_get", `"markdown": true`).shows("item.data", "$word")

var entryChapters = []Chapter{
	{Name: "reading", Steps: []Step{
		readEntry,
		call("content_get", `"backlinks": true`).as("backlinks").shows("item.id", "$id"),
		call("content_list", `"collection": "$collection", "limit": 20, "markdown": true`).shows("items.0.type", "$collection"),
		call("content_list", `"collection": "$collection", "limit": 20, "orderBy": "title"`).as("by title").shows("items.0.type", "$collection"),
		call("content_list", `"collection": "$collection", "limit": 20, "where": {"$bodyField": {"contains": "$word"}}`).as("body contains").shows("items.0.type", "$collection"),
		call("search", `"query": "$word"`).shows("items.0.score", ""),
		call("content_translations", "").shows("translations", "$id"),
		call("content_translation_status", `"locale": "`+otherLocale+`"`).shows("items.0", "missing"),
		call("content_check", "").shows("errors", ""),
		call("content_grep", `"pattern": "$word"`).shows("items.0.path", ""),
		call("content_grep", `"pattern": "$word", "ignoreCase": true, "word": true, "skip": ["code"]`).as("words outside code").shows("total", ""),
		call("content_grep", `"pattern": "\\b(\\w{14,}|\\d{4}\\W\\d\\d)\\b", "regex": true`).as("no literal text").shows("total", ""),
	}},
	{Name: "content", Steps: []Step{
		readEntry,
		call("content_update", appendMark).shows("item.data", "$mark"),
		call("content_compare", "").shows("hasChanges", ""),
		call("content_edit", `"field": "$bodyField", "edits": [{"find": "$mark", "replace": "$mark edited"}]`).shows("diff", "+$mark edited"),
		call("content_publish", `"markdown": true`).shows("item.data", "$mark edited"),
		call("content_replace", `"pattern": "$mark edited", "replacement": "$mark replaced", "status": "published", "expect": 1`).shows("count", "1"),
		call("revision_list", "").keeps("to=items.0.id from=items.1.id revisionId=items.1.id"),
		call("revision_diff", `"to": "$to"`).shows("diff", "+$mark replaced"),
		call("revision_restore", `"markdown": true`).shows("item.data", "$mark edited"),
		call("content_discard_draft", "").shows("item.id", "$id"),
	}},
	{Name: "life", Steps: []Step{
		call("content_create", `"slug": "$mark-live", "status": "published"`).as("published").keeps("live=item.id").shows("item.status", "published"),
		call("content_create", `"slug": "$mark"`).keeps("id=item.id").shows("item.status", "draft"),
		call("content_schedule", `"scheduledAt": "2100-01-01T00:00:00Z"`).shows("item.scheduledAt", "2100"),
		call("content_unschedule", "").shows("item.status", "draft"),
		call("content_publish", "").as("new entry").keeps("path=item.path").shows("item.status", "published"),
		call("content_set", `"entries": [{"path": "$path", "data": {"$bodyField": "$body\n$mark set\n"}}], "status": "published"`).shows("entries", "1"),
		call("file_edit", `"path": "$path", "edits": [{"find": "$mark set", "replace": "$mark as text"}], "status": "published"`).shows("path", "$path"),
		call("file_read", `"paths": ["$path"]`).shows("files.0.text", "$mark as text"),
		call("content_move", `"from": "$path", "to": "$newPath"`).after(choosePath).shows("moved", "$newPath"),
		readEntry,
		call("content_unpublish", "").shows("item.status", "draft"),
		call("content_duplicate", "").keeps("copy=item.id"),
		call("content_delete", "").shows("deleted", "true"),
		call("content_list_trashed", "").shows("items", "$id"),
		call("content_restore", "").shows("restored", "true"),
	}, Clearing: []Step{
		call("batch", `"calls": [{"tool": "content_delete", "arguments": {"collection": "$collection", "id": "$id"}},
			{"tool": "content_delete", "arguments": {"collection": "$collection", "id": "$copy"}},
			{"tool": "content_delete", "arguments": {"collection": "$collection", "id": "$live"}}]`).shows("results.2.deleted", "true"),
		call("content_permanent_delete", "").shows("deleted", "true"),
	}},
	{Name: "review", Steps: []Step{
		call("change_start", `"title": "Add $mark"`).keeps("change=change.id"),
		call("content_create", `"change": "$change", "slug": "$mark-proposed"`).as("in a change").shows("change.id", "$change"),
		call("settings_update", `"tagline": "$mark, meanwhile"`).shows("tagline", "$mark"),
		call("content_list", `"collection": "$collection", "change": "$change", "limit": 20`).as("in a change").shows("items", "$mark-proposed"),
		call("change_sync", `"change": "$change"`).shows("change.id", "$change"),
		call("change_build", `"change": "$change"`).shows("state", "unset"),
		call("change_submit", `"change": "$change"`).shows("change.id", "$change"),
		call("change_get", `"change": "$change"`).shows("diff", "$mark-proposed"),
		call("change_comment", `"change": "$change", "body": "Ready, $mark"`).shows("thread.comments", "Ready, $mark"),
		call("change_list", "").shows("items", "$change"),
	}, Clearing: []Step{
		call("change_close", `"change": "$change"`).shows("change.state", "closed"),
	}},
}
