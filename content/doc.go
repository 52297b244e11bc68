// Package content holds no code. Its folders are the CMS, in floors: each imports only from the floors beneath it.
//
//	7  delivery, review, setup, transfer   export and events; changes, builds and forges; init; moving a site in and out
//	6  compose                             components, page trees, their signatures, documents and buckets
//	5  sitewide                            search, grep and replace, links, moves, translations and check
//	4  editorial                           entries, collections, terms, bylines, menus, settings, media, locks and schedule
//	3  core, accounts                      Site, View and Tx over snapshots; principals and their secrets
//	2  generator                           all that Galley knows of each static site generator
//	1  base                                errors, rights and the settings file
//	0  format                              text in, text out: front matter, Markdown and rich text
package content
