package core

import (
	"errors"
	"mime"
	"path"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
)

// This is the one rule by which diffs, conflicts, findings, events and reports
// show a file: as the tools that read its kind would.

// readers holds the scope and the role that read each kind that has no permission of its own.
var readers = map[Kind]struct {
	scope access.Scope
	role  access.Role
}{
	EntryKind: {access.ContentRead, access.Contributor}, // a file may be a draft
	AssetKind: {access.ContentRead, access.Contributor},
	MediaKind: {access.MediaRead, access.Subscriber},
	MenuKind:  {access.ContentRead, access.Subscriber}, TaxonomyKind: {access.ContentRead, access.Subscriber}, BylineKind: {access.ContentRead, access.Subscriber},
	SettingsKind: {access.SettingsRead, access.Editor}, DataKind: {access.SettingsRead, access.Editor},
	SchemaKind: {access.SchemaRead, access.Editor},
}

// Visibility is how much of a file a caller may be shown.
type Visibility struct {
	// Named lets them know that it exists.
	Named bool
	// Fields are those that they may read, if it is named.
	Fields access.Fields
}

// VisibilityOf applies the rule. What is not content is for admins with the admin scope.
func (v *View) VisibilityOf(file string) Visibility {
	kind, caller, whole := KindOf(v.Snapshot, file), v.Caller, Visibility{true, access.Fields{access.Every}}
	if permission, resource := permissionFor(v.Config.Folders, kind, file); permission != "" {
		return Visibility{caller.May(permission, resource), caller.Fields(permission, resource)}
	}
	switch reader, isContent := readers[kind]; {
	case caller.HasScope(access.AdminScope) && caller.Has(access.Admin), kind == PublicationKind:
		return whole
	case kind != SettingsKind && caller.HasScope(access.ContentRead) && caller.Has(access.Editor) && IsSiteFile(v.Snapshot, file):
		return whole
	case !isContent || !caller.HasScope(reader.scope) || !caller.Has(reader.role):
		return Visibility{}
	case kind == AssetKind && !strings.HasPrefix(mime.TypeByExtension(path.Ext(file)), "image/"): // it may be a template or a script
		return Visibility{Named: true}
	}
	return whole
}

// permissionFor returns the permission that reads a file, and on what; "" if its kind has none.
func permissionFor(folders config.Folders, kind Kind, file string) (access.Permission, string) {
	resourceIn := func(folder string) string {
		resource, _, _ := strings.Cut(file[len(folder)+1:], "/")
		return resource
	}
	switch {
	case kind == DocumentKind:
		return access.DocumentsRead, resourceIn(folders.Documents)
	case kind == ObjectKind:
		return access.BucketRead, resourceIn(folders.Storage)
	case kind == PageKind:
		return access.PagesRead, ""
	case kind != ComponentKind:
		return "", ""
	case path.Ext(file) == ".ts", snapshot.Inside(config.PublishedDir, file):
		return access.ComponentsCode, ""
	}
	return access.ComponentsRead, ""
}

// MayKnowOf reports whether a file may be named to the caller.
func (v *View) MayKnowOf(file string) bool { return v.VisibilityOf(file).Named }

// MayReadFile reports whether the caller may be shown all the text of a file.
func (v *View) MayReadFile(file string) bool { return v.VisibilityOf(file).Fields.All() }

// ReadsEntries reports whether the caller may read what is published.
func (v *View) ReadsEntries() bool {
	return v.Caller.HasScope(access.ContentRead) && v.Caller.Has(access.Subscriber)
}

// ShownProblem keeps a parser's message, which may quote the file, from a caller who may not read all of it.
func (v *View) ShownProblem(p *snapshot.Problem) *snapshot.Problem {
	if p == nil {
		return nil
	}
	visible := v.VisibilityOf(p.Path)
	if visible.Fields.All() {
		return p
	}
	shown := &snapshot.Problem{Path: Withheld, Line: p.Line, Message: "the file does not parse"}
	if visible.Named {
		shown.Path = p.Path
	}
	return shown
}

// ShownError is ShownProblem for the fault that a problem has caused. Any other error stays as it is.
func (v *View) ShownError(err error) error {
	if failure, is := errors.AsType[*fault.Error](err); is {
		if p, isProblem := failure.Details.(*snapshot.Problem); isProblem && !v.MayReadFile(p.Path) {
			return v.ShownProblem(p).Fault()
		}
	}
	return err
}
