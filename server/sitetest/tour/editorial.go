package tour

var editorialChapters = []Chapter{
	{Name: "schema", Steps: []Step{
		call("schema_create_collection", `"slug": "$mark", "label": "Stops"`).keeps("slug=slug"),
		call("schema_update_collection", `"label": "Halts"`).shows("item.label", "Halts"),
		call("schema_list_collections", "").shows("items", "$mark"),
		call("schema_create_field", `"slug": "$mark", "label": "Mark", "type": "string"`).keeps("fieldSlug=slug"),
		call("schema_update_field", `"label": "Sign"`).shows("item.label", "Sign"),
		call("schema_get_collection", `"slug": "$collection"`).shows("fields", "$mark"),
		call("schema_create_block_type", `"label": "Quote", "fields": [{"slug": "words", "label": "Words", "type": "text"}]`).keeps("expectedFingerprint=item.versions.0.fingerprint"),
		call("schema_update_block_type", `"breaking": true, "fields": [{"slug": "year", "label": "Year", "type": "integer", "required": true}]`).shows("item.versions.1", "year"),
		call("schema_activate_block_type_version", `"version": 2`).shows("item.currentVersion", "2"),
		call("schema_get_block_type", "").shows("item.slug", "$mark"),
		call("schema_list_block_types", "").shows("items", "$mark"),
	}, Clearing: []Step{
		call("schema_delete_field", "").shows("deleted", ""),
		call("schema_delete_collection", "").shows("deleted", ""),
	}},
	{Name: "bylines", Steps: []Step{
		call("byline_create", `"slug": "$mark", "displayName": "The service"`).keeps("id=id"),
		call("byline_update", `"bio": "$mark"`).shows("bio", "$mark"),
		call("byline_get", "").shows("slug", "$mark"),
		call("byline_list", `"search": "$mark"`).shows("items", "$id"),
		call("byline_translations", "").shows("items", "$id"),
	}, Clearing: []Step{
		call("byline_delete", "").shows("deleted", ""),
	}},
	{Name: "terms", Steps: []Step{
		call("taxonomy_create", `"name": "$mark", "label": "Regions", "collections": ["$collection"]`).keeps("name=taxonomy.name taxonomy=taxonomy.name"),
		call("taxonomy_update", `"label": "Areas"`).shows("taxonomy.label", "Areas"),
		call("taxonomy_get", "").shows("taxonomy.label", "Areas"),
		call("taxonomy_list", "").shows("taxonomies", "$mark"),
		call("taxonomy_create_term", `"label": "North"`).keeps("term=term.id termSlug=term.slug"),
		readEntry,
		call("content_update", `"taxonomies": {"$mark": ["$termSlug"]}, "status": "published"`).as("terms").shows("item.taxonomies", "$termSlug"),
		call("taxonomy_update_term", `"slug": "far-north"`).keeps("termSlug=term.slug"),
		call("content_list", `"term": "$mark:$termSlug"`).as("by term").shows("items", "$id"),
		call("taxonomy_list_terms", "").shows("items", "far-north"),
		call("taxonomy_term_translations", `"id": "$term", "taxonomy": "$mark"`).shows("translations", "$term"),
	}, Clearing: []Step{
		call("taxonomy_delete_term", "").shows("deleted", ""),
		call("taxonomy_delete", "").shows("deleted", ""),
	}},
	{Name: "menus", Steps: []Step{
		call("menu_create", `"name": "$mark", "label": "Footer"`).keeps("name=name menu=id"),
		call("menu_update", `"label": "Header"`).shows("label", "Header"),
		call("menu_set_items", `"items": [{"label": "Entry", "type": "post", "referenceCollection": "$collection", "referenceId": "$id"}]`).shows("itemCount", "1"),
		call("menu_get", "").shows("items", "Entry"),
		call("menu_list", "").shows("", "$mark"),
		call("menu_translations", `"id": "$menu"`).shows("translations", "$menu"),
	}, Clearing: []Step{
		call("menu_delete", "").shows("deleted", ""),
	}},
	{Name: "media", Steps: []Step{
		call("media_create", "").after(sendPicture).shows("item.width", "320"),
		call("media_upload", `"filename": "$mark.png", "contentType": "image/png", "base64": "$picture"`).after(drawPicture).keeps("id=item.id"),
		call("media_update", `"alt": "Noise"`).shows("item.alt", "Noise"),
		call("media_get", "").shows("item.filename", "$mark"),
		call("media_list", "").shows("items.0.id", ""),
		call("media_usage_repair", `"scope": "all"`).shows("status", ""),
	}, Clearing: []Step{
		call("media_delete", "").shows("deleted", "true"),
	}},
}
