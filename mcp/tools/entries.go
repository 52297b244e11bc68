package tools

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/sitewide/links"
	"github.com/galley-cms/galley/mcp"
)

const (
	collectionRoute = "/content/{collection}"
	entryRoute      = collectionRoute + "/{id}"
)

var (
	contentRead  = scope(access.ContentRead)
	contentWrite = scope(access.ContentWrite)
)

// Entries declares the tools of an entry's life.
func Entries(b *Builder) {
	read(b, mcp.Spec{
		Name: "content_list", Title: "List Content", Scopes: contentRead, Role: access.Subscriber, Routes: route("GET", collectionRoute),
		Description: "List the entries of a collection or of all, newest first, with the total. Pass brief: true unless you need their whole text. " +
			`For example, where: {"description": {"exists": false}}, withheld: false, fields: ["title"].`,
		EmDashNeedsArguments: true,
	}, entries.List)
	read(b, mcp.Spec{
		Name: "content_get", Title: "Get Content", Scopes: contentRead, Role: access.Subscriber, Routes: route("GET", entryRoute),
		Description: "Read an entry's values, with its pending draft if it has one, and its _rev. For its text, file_read is smaller.",
	}, getEntry)
	writePrepared(b, mcp.Spec{
		Name: "content_create", Title: "Create Content", Scopes: contentWrite, Role: access.Contributor, Routes: creates(collectionRoute),
		Description: "Create an entry from field values, as a draft unless status is published. schema_get_collection gives the fields. To write a page as text, use file_edit.",
	}, entries.PrepareCreate, create)
	writePrepared(b, mcp.Spec{
		Name: "content_update", Title: "Update Content", Scopes: contentWrite, Role: access.Contributor, Routes: route("PUT", entryRoute),
		Description: "Change fields or the slug of an entry; the rest stays as it is. A live entry gets a draft, which content_publish makes live. " +
			"For a new slug alone, content_move is one call and gives the new URL.",
	}, entries.PrepareUpdate, entries.Update)
	write(b, mcp.Spec{
		Name: "content_edit", Title: "Edit Text in Content", Scopes: contentWrite, AlsoScope: access.ContentRead, Role: access.Contributor, Routes: route("POST", entryRoute+"/edit"),
		Description: "Replace exact passages in an entry without sending the whole text. Otherwise like content_update; returns the diff.",
	}, entries.Edit)
	read(b, mcp.Spec{
		Name: "content_compare", Title: "Compare Live vs Draft", Scopes: contentRead, Role: access.Contributor, Routes: route("GET", entryRoute+"/compare"),
		Description: "Show an entry's live values beside those of its pending draft.",
	}, entries.Compare)
	write(b, mcp.Spec{
		Name: "content_publish", Title: "Publish Content", Idempotent: true, Scopes: contentWrite, Role: access.Author, Routes: route("POST", entryRoute+"/publish"),
		Description: "Make an entry's draft live, merged with whatever has changed live since it began.",
	}, entries.Publish)
	write(b, mcp.Spec{
		Name: "content_unpublish", Title: "Unpublish Content", Idempotent: true, Scopes: contentWrite, Role: access.Author, Routes: route("POST", entryRoute+"/unpublish"),
		Description: "Take an entry off the site and keep it as a draft.",
	}, entries.Unpublish)
	write(b, mcp.Spec{
		Name: "content_discard_draft", Title: "Discard Draft", Destructive: true, Scopes: contentWrite, Role: access.Author, Routes: route("POST", entryRoute+"/discard-draft"),
		Description: "Drop the pending draft of a live entry. It stays among the revisions.",
	}, entries.DiscardDraft)
	write(b, mcp.Spec{
		Name: "content_duplicate", Title: "Duplicate Content", Scopes: contentWrite, AlsoScope: access.ContentRead, Role: access.Contributor, Routes: creates(entryRoute + "/duplicate"),
		Description: "Copy an entry, with its pending edits, into a new draft of your own.",
	}, entries.Duplicate)
	read(b, mcp.Spec{
		Name: "content_translations", Title: "Get Content Translations", Scopes: contentRead, Role: access.Subscriber, Routes: route("GET", entryRoute+"/translations"),
		Description: "List the locales in which an entry exists.",
	}, entries.Translations)
	declareSchedule(b)
	declareTrash(b)
	declareRevisions(b)
}

type getInput struct {
	entries.GetInput `json:",embed"`
	Backlinks        bool `json:"backlinks,omitzero"`
}

type getResult struct {
	entries.GetResult `json:",embed"`
	links.Backlinks   `json:",embed"`
}

// getEntry adds the links to an entry, if they are asked for.
func getEntry(v *core.View, in getInput) (got getResult, err error) {
	got.GetResult, err = entries.Get(v, in.GetInput)
	if err == nil && in.Backlinks {
		got.Backlinks = links.To(v, v.Entry(got.Item.ID))
	}
	return got, err
}

func declareSchedule(b *Builder) {
	write(b, mcp.Spec{
		Name: "content_schedule", Title: "Schedule Content", Scopes: contentWrite, Role: access.Author, Routes: route("POST", entryRoute+"/schedule"),
		Description: "Publish an entry's draft at a later time.",
	}, entries.Schedule)
	write(b, mcp.Spec{
		Name: "content_unschedule", Title: "Cancel Scheduled Publication", Scopes: contentWrite, Role: access.Author, Routes: route("DELETE", entryRoute+"/schedule"),
		Description: "Clear an entry's scheduled time; its draft stays.",
	}, entries.Unschedule)
}

func declareTrash(b *Builder) {
	write(b, mcp.Spec{
		Name: "content_delete", Title: "Delete Content (Trash)", Destructive: true, Scopes: contentWrite, Role: access.Author, Routes: route("DELETE", entryRoute),
		Description: "Move an entry to the trash, from which content_restore brings it back.",
	}, entries.Delete)
	read(b, mcp.Spec{
		Name: "content_list_trashed", Title: "List Trashed Content", Scopes: contentRead, Role: access.Contributor, Routes: route("GET", collectionRoute+"/trash"),
		Description: "List trashed entries, last deleted first.",
	}, entries.ListTrashed)
	write(b, mcp.Spec{
		Name: "content_restore", Title: "Restore Content", Scopes: contentWrite, Role: access.Author, Routes: route("POST", entryRoute+"/restore"),
		Description: "Take an entry out of the trash, as a draft.",
	}, entries.Restore)
	write(b, mcp.Spec{
		Name: "content_permanent_delete", Title: "Permanently Delete Content", Destructive: true, Scopes: contentWrite, Role: access.Admin, Routes: route("DELETE", entryRoute+"/permanent"),
		Description: "Remove a trashed entry from every tool. Only Git history keeps it.",
	}, entries.DeletePermanently)
}

func declareRevisions(b *Builder) {
	read(b, mcp.Spec{
		Name: "revision_list", Title: "List Revisions", Scopes: contentRead, Role: access.Contributor, Routes: route("GET", entryRoute+"/revisions"),
		Description: "List an entry's commits, newest first, with its values after each. Includes those made with Git, across renames.",
	}, entries.ListRevisions)
	read(b, mcp.Spec{
		Name: "revision_diff", Title: "Compare Revisions", Scopes: contentRead, Role: access.Contributor, Routes: route("GET", "/revisions/{from}/diff"),
		Description: "Show what changed between two revisions of an entry.",
	}, entries.DiffRevisions)
	write(b, mcp.Spec{
		Name: "revision_restore", Title: "Restore Revision", Scopes: contentWrite, Role: access.Author, Routes: route("POST", "/revisions/{revisionId}/restore"),
		Description: "Make an earlier revision the entry's draft. Publish it to make it live.",
	}, entries.RestoreRevision)
}
