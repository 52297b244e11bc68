package pages

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/schema/value"
)

// Check is the rule that finds what a page's file holds in vain, and builds that cannot be signed.
func (p *Pages) Check(s *snapshot.Snapshot, in check.Scope) (found []check.Finding) {
	folder, paths := s.Config.Folders.Pages, in.Paths
	if in.Touches(s.Config.Folders.Components) {
		paths = s.ChangedUnder(nil, folder+"/")
	}
	for _, file := range paths {
		if snapshot.YAMLStem(folder, file) == "" || !s.State.Latest(file).Exists() {
			continue
		}
		document, problem := p.parse(s.State, s.State.Latest(file))
		found = append(found, check.Problems(problem)...)
		if problem != nil {
			continue
		}
		pg := &page{p.nameOf(s, s.State.Latest(file)), file, document}
		for _, n := range pg.tree(s).nodes {
			for _, message := range n.doubts() {
				line := 1 + strings.Count(document.Source()[:max(0, strings.Index(document.Source(), n.uid))], "\n")
				found = append(found, check.Finding{Warning: true, Path: file, Line: line, Message: "The node " + n.uid + " " + message})
			}
		}
	}
	if in.Touches(publishing.PendingDir, publishing.PublicationsDir) {
		found = append(found, p.unsignable(s)...)
	}
	return found
}

// doubts are only warnings, since editing a component may leave any of them behind.
func (n *node) doubts() (messages []string) {
	if n.component == nil {
		return []string{fmt.Sprintf("is of the component %q, which the site does not have. Name another, or remove the node.", n.stored.reference())}
	}
	if n.parent != nil && n.stored.uid() != "" && n.stored.uid() != n.uid {
		messages = append(messages, "has the uid of another, as after a copy or two moves of one node. Remove one of them, or the copy's uid.")
	}
	for _, m := range n.stored.values() {
		i := slices.IndexFunc(n.attributes(), func(a *components.Attribute) bool {
			held := n.stored.find(a)
			return held != nil && held.Key == m.Key
		})
		if i < 0 {
			messages = append(messages, fmt.Sprintf("has a value for %q, which is no attribute of %s and is ignored. Rename it, or remove it.", m.Key, n.component.Name))
		} else if a := n.attributes()[i]; !a.Fits(m.Value) || a.Type == components.Slot && len(n.in(a)) != len(n.stored.items(a)) {
			messages = append(messages, fmt.Sprintf("has a %s for %q that does not suit a %s attribute and is ignored. Correct it, or remove it.", value.Kind(m.Value), m.Key, a.Type))
		}
	}
	return messages
}

func (p *Pages) unsignable(s *snapshot.Snapshot) (found []check.Finding) {
	ready, held := p.proposals(s)
	for _, tree := range ready {
		pins, _ := publishing.PinsOf(tree.Payload) // it has been read as an object
		if slices.ContainsFunc(pins, func(pin publishing.Pin) bool {
			return !s.State.Latest(pin.In(publishing.PublicationsDir)).Exists() && !s.State.Latest(pin.In(publishing.PendingPublicationsDir)).Exists()
		}) {
			held = append(held, &snapshot.Problem{Path: tree.file.Path, Message: "it uses a component that has been deleted"})
		}
	}
	for _, problem := range held {
		found = append(found, check.Finding{Path: problem.Path, Message: "This build cannot be signed: " + problem.Message + ". Build the page again."})
	}
	return found
}
