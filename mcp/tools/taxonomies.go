package tools

import (
	"slices"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/editorial/taxonomies"
	"github.com/galley-cms/galley/mcp"
)

const (
	taxonomiesRoute = "/taxonomies"
	taxonomyRoute   = taxonomiesRoute + "/{name}"
	termsRoute      = taxonomiesRoute + "/{taxonomy}/terms"
	termRoute       = termsRoute + "/{termSlug}"
)

var taxonomiesManage = scope(access.TaxonomiesManage)

// Taxonomies declares the tools for taxonomies and their terms.
func Taxonomies(b *Builder) {
	read(b, mcp.Spec{
		Name: "taxonomy_list", Title: "List Taxonomies", Scopes: contentRead, Role: access.Subscriber, Routes: route("GET", taxonomiesRoute),
		Description: "List the ways to classify entries, such as tags.",
	}, taxonomies.List)
	read(b, mcp.Spec{
		Name: "taxonomy_get", Title: "Get Taxonomy Definition", Scopes: contentRead, Role: access.Subscriber, Routes: route("GET", taxonomyRoute),
		Description: "Read a taxonomy's settings.",
	}, taxonomies.Get)
	write(b, mcp.Spec{
		Name: "taxonomy_create", Title: "Create Taxonomy Definition", Scopes: taxonomiesManage, Role: access.Editor, Routes: creates(taxonomiesRoute),
		Description: "Define a taxonomy, or its labels in another locale.",
	}, taxonomies.Create)
	write(b, mcp.Spec{
		Name: "taxonomy_update", Title: "Update Taxonomy Definition", Scopes: taxonomiesManage, Role: access.Editor, Routes: route("PUT", taxonomyRoute),
		Description: "Change a taxonomy's labels or settings.",
	}, taxonomies.Update)
	write(b, mcp.Spec{
		Name: "taxonomy_delete", Title: "Delete Taxonomy Definition", Destructive: true, Scopes: taxonomiesManage, Role: access.Editor, Routes: route("DELETE", taxonomyRoute),
		Description: "Delete a taxonomy and its terms, also from entries.",
	}, taxonomies.Delete)
	declareTerms(b)
}

func declareTerms(b *Builder) {
	read(b, mcp.Spec{
		Name: "taxonomy_list_terms", Title: "List Taxonomy Terms", Scopes: contentRead, Role: access.Subscriber, Routes: route("GET", termsRoute),
		Description: "List a taxonomy's terms, oldest first.",
	}, taxonomies.ListTerms)
	read(b, mcp.Spec{
		Name: "taxonomy_term_translations", Title: "List Term Translations", Scopes: contentRead, Role: access.Subscriber, Routes: route("GET", termsRoute+"/{id}/translations"),
		Description: "Read a term in all its locales.",
	}, taxonomies.TermTranslations)
	write(b, mcp.Spec{
		Name: "taxonomy_create_term", Title: "Create Taxonomy Term", Scopes: taxonomiesManage, Role: access.Editor,
		Routes:      slices.Concat(creates(termsRoute), creates(termsRoute+"/{translationOf}/translations")),
		Description: "Add a term that entries can be given.",
	}, taxonomies.CreateTerm)
	write(b, mcp.Spec{
		Name: "taxonomy_update_term", Title: "Update Taxonomy Term", Scopes: taxonomiesManage, Role: access.Editor, Routes: route("PUT", termRoute),
		Description: "Change a term. Entries follow a new slug.",
	}, taxonomies.UpdateTerm)
	write(b, mcp.Spec{
		Name: "taxonomy_delete_term", Title: "Delete Taxonomy Term", Destructive: true, Scopes: taxonomiesManage, Role: access.Editor, Routes: route("DELETE", termRoute),
		Description: "Delete a term without children, also from entries.",
	}, taxonomies.DeleteTerm)
}
