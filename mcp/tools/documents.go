package tools

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/compose/documents"
	"github.com/galley-cms/galley/content/compose/storage"
)

// Documents declares the tools of plain records.
func Documents(b *Builder) {
	const (
		all, one = "/collections/{collection}/documents", "/collections/{collection}/documents/{id}"
		look     = access.DocumentsRead
	)
	read(b, genoa("list_collections", "List Document Collections", route("GET", "/collections"),
		"List your collections of documents: records that are not published."), documents.ListCollections)
	read(b, genoa("get_collection", "Get Document Collection", route("GET", "/collections/{collection}"),
		"Read the JSON Schema of its documents.", look), documents.GetCollection)
	read(b, genoa("list_documents", "List Documents", route("GET", all),
		"List documents by id. Pass next as pageToken.", look), documents.List)
	read(b, genoa("get_document", "Get Document", route("GET", one),
		"Read the fields that you may see.", look), documents.Get)
	write(b, genoa("create_document", "Create Document", creates(all),
		"Create a document that fits the schema.", look, access.DocumentsWrite), documents.Create)
	write(b, genoa("update_document", "Update Document", route("PATCH", one),
		"Set top-level fields; the rest stay.", look, access.DocumentsWrite), documents.Update)
	write(b, destructive(genoa("delete_document", "Delete Document", route("DELETE", one),
		"Delete a document, if it exists.", look, access.DocumentsDelete)), documents.Delete)
}

// Storage declares the tools of buckets.
func Storage(b *Builder, urls *storage.URLs) {
	const objects, object, directory = "/buckets/{bucket}/objects", "/buckets/{bucket}/objects/{name}", "/buckets/{bucket}/directories"
	read(b, genoa("list_buckets", "List Buckets", route("GET", "/buckets"),
		"List your buckets of private files."), storage.ListBuckets)
	read(b, genoa("list_directory", "List Directory", route("GET", objects),
		"List one level. A path ends in /.", access.BucketRead), storage.List)
	read(b, genoa("get_object", "Get Object URL", route("GET", object),
		"Get a download URL, valid for an hour.", access.BucketRead), urls.Sign)
	writePrepared(b, destructive(genoa("upload_object", "Upload Object", route("PUT", object),
		"Store up to 4 MiB.", access.BucketWrite)), storage.Decode, storage.Store)
	write(b, destructive(genoa("move_object", "Move Object", route("POST", object+"/move"),
		"Rename an object.", access.BucketWrite)), storage.Move)
	write(b, destructive(genoa("delete_object", "Delete Object", route("DELETE", object),
		"Delete an object.", access.BucketDelete)), storage.Delete)
	write(b, genoa("create_directory", "Create Directory", creates(directory),
		"Create a directory, as in a/b/.", access.BucketWrite), storage.CreateDirectory)
	write(b, destructive(genoa("move_directory", "Move Directory", route("POST", directory+"/move"),
		"Move all under a directory.", access.BucketWrite)), storage.MoveDirectory)
	write(b, destructive(genoa("delete_directory", "Delete Directory", route("DELETE", directory),
		"Delete all under a directory.", access.BucketDelete)), storage.DeleteDirectory)
}
