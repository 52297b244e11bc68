package console

import (
	"cmp"
	"maps"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/accounts/audit"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/server/console/form"
	"github.com/galley-cms/galley/server/console/lookup"
)

// deeds say what an event's actor did to its target.
var deeds = map[string]string{
	"session.start": "signed in", "session.end": "signed out",
	"user.add": "invited", "user.link": "made a sign-in link for", "user.password": "set the password of",
	"user.role": "changed the role of", "user.email": "changed the e-mail address of",
	"user.show_email": "chose whether commits show the address of", "user.disable": "disabled", "user.enable": "enabled",
	"token.create": "made a token for", "token.revoke": "revoked a token of",
	"app.connect": "connected the app", "app.disconnect": "disconnected the app",
	"plugin.add": "added the plugin", "plugin.enable": "enabled the plugin", "plugin.disable": "disabled the plugin",
	"plugin.remove": "removed the plugin", "plugin.call": "called the plugin's tool",
	"transfer.ask": "asked to export or import the site", "transfer.approve": "approved a request to export or import",
	"transfer.deny": "denied a request to export or import", "transfer.export": "exported the site", "transfer.import": "imported a site",
}

// eventKinds are by the start of an event's action.
var eventKinds = []form.Option{
	{Value: "session", Label: "Sign-ins"}, {Value: "user", Label: "People"}, {Value: "token", Label: "Tokens"},
	{Value: "app", Label: "Apps"}, {Value: "plugin", Label: "Plugins"}, {Value: "transfer", Label: "Transfers"},
}

type auditLog struct {
	*request
	Kinds  []form.Option
	Events []auditRow
	Next   string
}

type auditRow struct {
	audit.Event
	Who, Deed, Whom string
}

func showAudit(v *request) error {
	if err := v.Person.RequireRole(access.Admin, "read the audit log"); err != nil {
		return err
	}
	log, query, names := auditLog{request: v, Kinds: eventKinds}, lookup.Parse(v.Query("q")), v.shownNames()
	before, _ := strconv.ParseUint(v.Query("cursor"), 10, 64) // anything else starts at the newest
	for more := true; more; more = before > 0 && log.Next == "" {
		events, next, err := v.Sessions.Accounts.Audit.Page(before, audit.MaxPage)
		if err != nil {
			return err
		}
		for _, event := range events {
			row := rowOf(event, names)
			if !strings.HasPrefix(event.Action, v.Query("kind")) || query.Rank(row.Who+" "+row.Deed+" "+row.Whom) == lookup.NoMatch {
				continue
			}
			if len(log.Events) == perPage {
				log.Next = strconv.FormatUint(event.ID+1, 10)
				break
			}
			log.Events = append(log.Events, row)
		}
		before = next
	}
	return v.render("audit", "Audit log", log)
}

func rowOf(event audit.Event, names map[string]string) auditRow {
	named := func(name string) string { return cmp.Or(names[strings.ToLower(name)], name) }
	kind, verb, _ := strings.Cut(event.Action, ".")
	deed := cmp.Or(deeds[event.Action], "· "+schema.Humanize(kind)+": "+strings.ReplaceAll(verb, "_", " "))
	row := auditRow{Event: event, Who: named(event.Actor), Deed: deed, Whom: named(event.Target)}
	if kind == "transfer" { // whose target is an id
		row.Details, row.Whom = map[string]string{"id": event.Target}, ""
		maps.Copy(row.Details, event.Details)
	}
	if kind == "session" && row.Whom == row.Who {
		row.Whom = ""
	}
	return row
}

// shownNames gives what people are called, by their names in lower case.
func (v *request) shownNames() map[string]string {
	names := map[string]string{}
	for _, person := range v.Sessions.Accounts.ListPeople() {
		names[strings.ToLower(person.Name)] = person.ShownName()
	}
	return names
}
