package plugins

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"github.com/galley-cms/galley/mcp"
)

// Every client pays for every tool that is listed, and some stop at 128.
const maxTools, maxPages, maxDescription = 40, 20, 1000

// offer is a plugin's tool as Galley's clients see it.
type offer struct {
	// Route is the plugin's own name for the tool.
	Route string         `json:"route"`
	Tool  mcp.Descriptor `json:"tool"`
}

// Skipped is a tool that is not offered.
type Skipped struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// declared is a tool as its plugin lists it. mcp-go's own type fails the whole list on one odd schema.
type declared struct {
	Name         string `json:"name"`
	Description  string `json:"description"`
	InputSchema  any    `json:"inputSchema"`
	OutputSchema any    `json:"outputSchema"`
	Annotations  struct {
		ReadOnly    bool  `json:"readOnlyHint"`
		Destructive *bool `json:"destructiveHint"`
		Idempotent  bool  `json:"idempotentHint"`
		OpenWorld   *bool `json:"openWorldHint"`
	} `json:"annotations"`
}

// discover asks the plugin for its tools, and sorts them into Offers and Skipped.
func (p *plugin) discover() error {
	var request mcpgo.PaginatedParams
	for range maxPages {
		reply, err := p.runner.request("tools/list", request)
		if err != nil {
			return err
		}
		var page struct {
			Tools []jsontext.Value `json:"tools"`
			Next  mcpgo.Cursor     `json:"nextCursor"`
		}
		if err := json.Unmarshal(reply, &page); err != nil {
			return err
		}
		for _, text := range page.Tools {
			p.consider(text)
		}
		request.Cursor = page.Next
		if page.Next == "" {
			return p.checkNamed()
		}
	}
	return fmt.Errorf("its list goes on for more than %d pages", maxPages)
}

// checkNamed keeps a misspelt name from leaving a tool with a lower role than was meant.
func (p *plugin) checkNamed() error {
	r := p.Registration
	for _, name := range slices.Concat(r.Only, r.ReadOnly, slices.Collect(maps.Keys(r.ToolRoles))) {
		if !slices.ContainsFunc(p.Offers, func(o offer) bool { return o.Route == name }) {
			return fmt.Errorf("it was added with settings for %q, and offers no such tool", name)
		}
	}
	return nil
}

var (
	unportable = regexp.MustCompile(`[^\w-]`)
	// Anthropic's API refuses a request in which any tool has another kind of argument name.
	argumentName = regexp.MustCompile(`^[\w.-]{1,64}$`)
)

func (p *plugin) consider(text jsontext.Value) {
	var d declared
	err := json.Unmarshal(text, &d)
	if only := p.Registration.Only; len(only) > 0 && !slices.Contains(only, d.Name) {
		return
	}
	input := portable(d.InputSchema, true)
	tool := p.describe(d, input)
	arguments := slices.Collect(maps.Keys(asObject(input["properties"])))
	var reason string
	switch {
	case err != nil || d.Name == "":
		reason = "its declaration is not that of an MCP tool"
	case !mcp.IsToolName(tool.Name):
		reason = "with the plugin's id, its name is too long for some clients"
	case slices.ContainsFunc(p.Offers, func(o offer) bool { return o.Tool.Name == tool.Name }):
		reason = "another of the plugin's tools has its name"
	case slices.ContainsFunc(arguments, func(name string) bool { return !argumentName.MatchString(name) }):
		reason = "some clients refuse the name of one of its arguments"
	case len(p.Offers) == maxTools:
		reason = fmt.Sprintf("a plugin offers at most %d tools; choose them with --only", maxTools)
	default:
		p.Offers = append(p.Offers, offer{d.Name, tool})
		return
	}
	p.Skipped = append(p.Skipped, Skipped{fmt.Sprintf("%.80s", d.Name), reason})
}

func (p *plugin) describe(d declared, input object) mcp.Descriptor {
	hints := d.Annotations
	readOnly := hints.ReadOnly || slices.Contains(p.Registration.ReadOnly, d.Name)
	tool := mcp.Descriptor{
		Name:        p.Registration.ID + separator + unportable.ReplaceAllString(d.Name, "_"),
		Description: fmt.Sprintf("%.*s", maxDescription, cmp.Or(d.Description, "A tool of the plugin "+p.Registration.ID+".")),
		ReadOnly:    readOnly, Destructive: !readOnly && (hints.Destructive == nil || *hints.Destructive), Idempotent: readOnly || hints.Idempotent,
		InputSchema: encodeSchema(input), Family: mcp.Plugin, OpenWorld: hints.OpenWorld == nil || *hints.OpenWorld,
	}
	if d.OutputSchema != nil {
		tool.OutputSchema, tool.Family = encodeSchema(portable(d.OutputSchema, false)), mcp.StructuredPlugin
	}
	return tool
}
