package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/mcp/shape"
)

var referenceIntroduction = strings.ReplaceAll(`# Tools

This page is generated from the catalogue by ~go test ./server/app -run Generated -update~.

Call a tool over MCP, with ~galley call NAME JSON~, by ~POST /api/tools/NAME~, or on its own routes below ~/api~.
A route takes arguments from its path, query string and JSON body. ~/api/openapi.json~ has the full schemas of results.

A token needs the scope, and at least the role, that a tool lists; some calls ask for more, such as owning the entry.
Arguments in **bold** are required. Two are not repeated below: ~change~ names the change to read or write, and
~message~ gives a write's commit message.

`, "~", "`")

// sharedArguments are those that the introduction explains, unless a tool describes its own.
var sharedArguments = []string{"change", "message"}

// Reference returns a Markdown page that documents every tool.
func (c *Catalogue) Reference() string {
	var page strings.Builder
	page.WriteString(referenceIntroduction + "| Group | Tools |\n|---|---|\n")
	names, groups := c.groups()
	for _, name := range names {
		var links []string
		for _, t := range groups[name] {
			links = append(links, fmt.Sprintf("[%s](#%[1]s)", t.Name))
		}
		fmt.Fprintf(&page, "| %s | %s |\n", name, strings.Join(links, ", "))
	}
	for _, name := range names {
		fmt.Fprintf(&page, "\n## %s tools\n", name)
		for _, t := range groups[name] {
			t.document(&page)
		}
	}
	return page.String()
}

// groups sorts the tools by subject. Those that are alone in theirs come last, together.
func (c *Catalogue) groups() (names []string, groups map[string][]*Tool) {
	const others = "Other"
	groups, sizes := map[string][]*Tool{}, map[string]int{}
	for _, t := range c.tools {
		sizes[t.subject()]++
	}
	for _, t := range c.tools {
		name := others
		if subject := t.subject(); sizes[subject] > 1 {
			name = strings.ToUpper(subject[:1]) + subject[1:]
		}
		if groups[name] == nil && name != others {
			names = append(names, name)
		}
		groups[name] = append(groups[name], t)
	}
	if groups[others] != nil {
		names = append(names, others)
	}
	return names, groups
}

// subject is the first word of a tool's name or, as GenoaCMS's start with a verb, of its route.
func (t *Tool) subject() string {
	name := t.Name
	if t.Family == GenoaCMS && len(t.Routes) > 0 {
		name = t.Routes[0].Path
	}
	return strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '/' })[0]
}

func (t *Tool) effect() string {
	switch {
	case t.ReadOnly:
		return "Reads"
	case t.Destructive:
		return "Writes, destructively"
	default:
		return "Writes"
	}
}

// needs spells out the scopes, and the lowest built-in role that has all the tool asks for.
func (t *Tool) needs() (scopes string, role access.Role) {
	role = cmp.Or(t.Role, access.Subscriber)
	for _, p := range t.Permissions {
		if !role.Covers(p.LowestRole()) {
			role = p.LowestRole()
		}
	}
	also := slices.DeleteFunc([]access.Scope{t.AlsoScope}, func(s access.Scope) bool { return s == "" })
	both := slices.DeleteFunc([]string{codeList(t.Scopes, " or "), codeList(also, ""), codeList(t.Permissions, " and ")}, func(list string) bool { return list == "" })
	return cmp.Or(strings.Join(both, ", and "), "any"), role
}

func (t *Tool) document(page *strings.Builder) {
	scopes, role := t.needs()
	fmt.Fprintf(page, "\n### %s\n\n%s\n\n%s. Scope: %s. Role: %s.", t.Name, t.Description, t.effect(), scopes, role)
	for _, route := range t.Routes {
		fmt.Fprintf(page, " `%s %s`%s.", route.Method, route.Path, route.peculiarities())
	}
	var keys []string
	for _, p := range t.Output().Schema().Properties {
		keys = append(keys, p.Name)
	}
	if keys != nil {
		fmt.Fprintf(page, "\nReturns %s.", codeList(keys, ", "))
	}
	page.WriteString("\n")
	input := t.Input.FullSchema()
	input.Properties = slices.DeleteFunc(input.Properties, func(p shape.Property) bool {
		return slices.Contains(sharedArguments, p.Name) && p.Schema.Description == "" && !slices.Contains(input.Required, p.Name)
	})
	if len(input.Properties) > 0 {
		page.WriteString("\n| Argument | Type | |\n|---|---|---|\n")
		documentArguments(page, "", input)
	}
}

func (r Route) peculiarities() string {
	var notes []string
	for alias, name := range r.Aliases {
		notes = append(notes, fmt.Sprintf("`%s` for `%s`", alias, name))
	}
	for name, text := range r.Fixed {
		notes = append(notes, fmt.Sprintf("`%s=%s`", name, text))
	}
	slices.Sort(notes)
	if notes == nil {
		return ""
	}
	return " (with " + strings.Join(notes, " and ") + ")"
}

// documentArguments writes a row for each member of s, at any depth.
func documentArguments(page *strings.Builder, path string, s *shape.Schema) {
	switch {
	case s.AnyOf != nil:
		documentArguments(page, path, s.AnyOf[0])
	case s.Items != nil:
		documentArguments(page, path+"[]", s.Items)
	case s.AdditionalProperties != nil:
		documentArguments(page, path+".*", s.AdditionalProperties)
	}
	for _, p := range s.Properties {
		name, emphasis := strings.TrimPrefix(path+"."+p.Name, "."), ""
		if slices.Contains(s.Required, p.Name) {
			emphasis = "**"
		}
		fmt.Fprintf(page, "| %s`%s`%[1]s | %[3]s | %s |\n", emphasis, name, cell(typeInWords(p.Schema)), cell(p.Schema.Description))
		documentArguments(page, name, p.Schema)
	}
}

func typeInWords(s *shape.Schema) string {
	words := cmp.Or(s.Format, s.Type, "any")
	switch {
	case s.AnyOf != nil:
		return typeInWords(s.AnyOf[0]) + ", or null"
	case s.Enum != nil:
		return codeList(s.Enum, ", ")
	case s.Items != nil:
		words = "list of " + typeInWords(s.Items)
	case s.AdditionalProperties != nil:
		words = "map to " + typeInWords(s.AdditionalProperties)
	case s.Pattern != "":
		words += " matching `" + s.Pattern + "`"
	}
	return words + bounds("", s.Minimum, s.Maximum) + bounds("length ", cmp.Or(s.MinLength, s.MinItems), cmp.Or(s.MaxLength, s.MaxItems))
}

func bounds(of string, low, high *float64) string {
	switch {
	case low != nil && high != nil:
		return fmt.Sprintf(" (%s%.15g to %.15g)", of, *low, *high)
	case low != nil:
		return fmt.Sprintf(" (%s%.15g or more)", of, *low)
	case high != nil:
		return fmt.Sprintf(" (%sup to %.15g)", of, *high)
	default:
		return ""
	}
}

func codeList[S ~string](names []S, separator string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = "`" + string(name) + "`"
	}
	return strings.Join(quoted, separator)
}

var cell = strings.NewReplacer("|", `\|`, "\n", " ").Replace
