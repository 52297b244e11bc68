package oauth

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
)

// habitualScopes are sent by clients to every server, and ask for nothing here.
var habitualScopes = []string{"offline_access", "openid", "profile", "email"}

// parseScopes leaves out unknown scopes, unless that would turn a request for
// little into one for the default.
func parseScopes(text string) (scopes []access.Scope, err error) {
	names := slices.DeleteFunc(strings.Fields(text), func(name string) bool { return slices.Contains(habitualScopes, name) })
	for _, name := range names {
		if scope, err := access.ParseScope(name); err == nil && !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	if len(scopes) == 0 && len(names) > 0 {
		return nil, refuse(invalidScope, "None of the scopes that the app asks for is known here.")
	}
	return scopes, nil
}

// askedScopes returns those that a client asks for and has registered. Naming none asks for all.
func askedScopes(text string, client *accounts.Client) ([]access.Scope, error) {
	asked, err := parseScopes(text)
	registered := client.Scopes
	if len(registered) == 0 {
		registered = access.AllScopes()
	}
	if err != nil || len(asked) == 0 {
		return registered, err
	}
	asked = accounts.Within(asked, registered)
	if len(asked) == 0 {
		return nil, refuse(invalidScope, "The app asks only for scopes that it did not register.")
	}
	return asked, nil
}

// isSweeping reports whether a scope is given only on purpose, as with tokens.
func isSweeping(scope access.Scope) bool {
	return len(accounts.Within([]access.Scope{scope}, access.Admin.DefaultScopes())) == 0
}

func describeScope(scope access.Scope) string {
	return cmp.Or(scopeMeanings[scope], "Use the tools of one plugin")
}

var scopeMeanings = map[access.Scope]string{
	access.ContentRead:      "Read entries",
	access.ContentWrite:     "Write entries, terms and menus",
	access.MediaRead:        "See media",
	access.MediaWrite:       "Upload and change media",
	access.SchemaRead:       "Read the schema",
	access.SchemaWrite:      "Change the schema",
	access.TaxonomiesManage: "Manage taxonomies",
	access.MenusManage:      "Manage menus",
	access.SettingsRead:     "Read settings",
	access.SettingsManage:   "Change settings",
	access.TransferExport:   "Export the whole site",
	access.TransferAnalyze:  "Analyse a site package",
	access.TransferExecute:  "Import a site package",
	access.PluginTools:      "Use plugins' tools",
	access.AdminScope:       "Everything, even what is unticked here",

	access.Scope(access.ComponentsRead):     "See components",
	access.Scope(access.ComponentsRegister): "Add components",
	access.Scope(access.ComponentsModify):   "Change components",
	access.Scope(access.ComponentsCode):     "Write components' code",
	access.Scope(access.PagesRead):          "Read pages",
	access.Scope(access.PagesContentEdit):   "Edit pages' content",
	access.Scope(access.PagesStructureEdit): "Edit pages' structure",
	access.Scope(access.PagesPublish):       "Publish pages",
	access.Scope(access.PagesDelete):        "Delete pages",
	access.Scope(access.DocumentsRead):      "Read documents",
	access.Scope(access.DocumentsWrite):     "Write documents",
	access.Scope(access.DocumentsDelete):    "Delete documents",
	access.Scope(access.BucketRead):         "Read stored files",
	access.Scope(access.BucketWrite):        "Store files",
	access.Scope(access.BucketDelete):       "Delete stored files",
}
