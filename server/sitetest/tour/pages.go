package tour

const inBucket = `"bucket": "default", `

var pageChapters = []Chapter{
	{Name: "pages", Steps: []Step{
		call("create_component", `"name": "Box $n", "type": "dynamic"`).keeps("uid=uid component=uid"),
		call("update_component", `"name": "Box $n", "attributes": [{"type": "string", "schema": {"title": "Who"}}, {"type": "components", "schema": {"title": "Inner"}}]`),
		call("get_component", "").keeps("who=attributes.0.uid slot=attributes.1.uid"),
		call("get_component_source", "").shows("signature", "Who"),
		call("save_component_source", `"body": "return dom.text(Who);\n"`).shows("signature", "Who"),
		call("publish_component", "").shows("publicationId", ""),
		call("list_components", "").shows("", "$uid"),
		call("create_page", `"name": "$mark"`).shows("version", ""),
		call("get_page", `"name": "$mark"`).keeps("name=name page=name parent=root"),
		call("add_node", "").keeps("first=node"),
		call("add_node", "").keeps("node=node"),
		call("set_values", `"values": {"$who": "world"}`).shows("version", ""),
		call("move_node", `"parent": "$first"`).shows("version", ""),
		call("set_preview_url", `"url": "/$mark"`).shows("version", ""),
		call("build_page", "").shows("built", ""),
		call("remove_node", "").shows("version", ""),
		call("list_pages", "").shows("", "$mark"),
	}, Clearing: []Step{
		call("delete_page", "").shows("deleted", ""),
		call("delete_component", "").shows("deleted", ""),
	}},
	{Name: "documents", Steps: []Step{
		call("list_collections", "").shows("", "tour_stops"),
		call("get_collection", `"collection": "tour_stops"`).keeps("collection=name"),
		call("create_document", `"data": {"place": "Mill"}`).keeps("id=id"),
		call("update_document", `"data": {"place": "$mark"}`).shows("id", "$id"),
		call("get_document", "").shows("data.place", "$mark"),
		call("list_documents", `"where": [{"field": "place", "operator": "==", "value": "$mark"}]`).shows("documents", "$id"),
	}, Clearing: []Step{
		call("delete_document", ""),
	}},
	{Name: "storage", Steps: []Step{
		call("list_buckets", "").shows("", "default"),
		call("create_directory", inBucket+`"path": "$mark/"`),
		call("upload_object", inBucket+`"name": "$mark.txt", "content": "$body"`).shows("name", "$mark"),
		call("get_object", inBucket+`"name": "$mark.txt"`).shows("url", "$mark"),
		call("move_object", inBucket+`"name": "$mark.txt", "destination": "$mark/note.txt"`),
		call("move_directory", inBucket+`"path": "$mark/", "destination": "$mark-moved/"`),
		call("list_directory", inBucket+`"path": "$mark-moved/"`).shows("files", "note.txt"),
	}, Clearing: []Step{
		call("delete_object", inBucket+`"name": "$mark-moved/note.txt"`),
		call("delete_directory", inBucket+`"path": "$mark-moved/"`),
	}},
}
