package pages_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/galley-cms/galley/content/compose/composetest"
	"github.com/galley-cms/galley/server/sitetest"
)

// modelNode is a node of a box with a title and two slots, the second of which holds at most two.
type modelNode struct {
	uid, title string
	parent     *modelNode
	slots      [2][]*modelNode
}

func (n *modelNode) all() []*modelNode {
	nodes := []*modelNode{n}
	for _, child := range slices.Concat(n.slots[0], n.slots[1]) {
		nodes = append(nodes, child.all()...)
	}
	return nodes
}

func (n *modelNode) detach() {
	for i := range n.parent.slots {
		n.parent.slots[i] = slices.DeleteFunc(n.parent.slots[i], func(other *modelNode) bool { return other == n })
	}
}

func (n *modelNode) attach(child *modelNode, slot, position int) {
	child.parent, n.slots[slot] = n, slices.Insert(n.slots[slot], min(position, len(n.slots[slot])), child)
}

// isFull reports whether a slot has no room for child.
func (n *modelNode) isFull(slot int, child *modelNode) bool {
	return slot == 1 && len(n.slots[1]) == 2 && !slices.Contains(n.slots[1], child)
}

func uidsOf(nodes []*modelNode) []string {
	uids := []string{}
	for _, n := range nodes {
		uids = append(uids, n.uid)
	}
	return uids
}

func TestRandomEditsMatchAModel(t *testing.T) {
	t.Parallel()
	s := composetest.New(t)
	box := s.Publish(s.Register("Box", "prebuilt",
		composetest.Attribute("text", "Title", "maxLength", 12), composetest.Attribute("components", "Many"), composetest.Attribute("components", "Two", "maxItems", 2)))
	slots := []string{box.At["Many"], box.At["Two"]}
	titles := []string{"", "plain", "two\nlines\n", " a: #b", "null", "- 1", "far too long for it"}
	outcomes := map[string]int{}
	for seed := range uint64(4) {
		random, page := rand.New(rand.NewPCG(seed, 5)), fmt.Sprint("page-", seed)
		root := &modelNode{uid: s.CreatePage(page, box)}
		at := s.On(page)
		for range 100 {
			nodes := root.all()
			n, parent := nodes[random.IntN(len(nodes))], nodes[random.IntN(min(len(nodes), 5))]
			slot, position, title := random.IntN(2), random.IntN(4), titles[random.IntN(len(titles))]
			place := sitetest.With(at, "parent", parent.uid, "slot", slots[slot], "position", position)
			try := func(tool string, arguments M, refusals map[string]bool, apply func(added string)) {
				for _, code := range []string{"pages/invalid-move", "pages/slot-full", "pages/invalid-value"} {
					if refusals[code] {
						s.Refuse(code, tool, arguments)
						outcomes[tool+" "+code]++
						return
					}
				}
				result := s.Call(tool, arguments)
				apply(result.String("node"))
				at["version"] = result.String("version")
				outcomes[tool]++
			}
			switch random.IntN(9) {
			case 0, 1, 2:
				try("add_node", sitetest.With(place, "component", box.UID), map[string]bool{"pages/slot-full": parent.isFull(slot, nil)},
					func(uid string) { parent.attach(&modelNode{uid: uid}, slot, position) })
			case 3, 4, 5:
				try("move_node", sitetest.With(place, "node", n.uid), map[string]bool{"pages/invalid-move": slices.Contains(n.all(), parent), "pages/slot-full": parent.isFull(slot, n)},
					func(string) { n.detach(); parent.attach(n, slot, position) })
			case 6:
				try("remove_node", sitetest.With(at, "node", n.uid), map[string]bool{"pages/invalid-move": n == root}, func(string) { n.detach() })
			default:
				try("set_values", sitetest.With(at, "node", n.uid, "values", M{box.At["Title"]: title}), map[string]bool{"pages/invalid-value": len(title) > 12},
					func(string) { n.title = title })
			}
			var values [][]any
			for _, n := range root.all() {
				values = append(values, []any{n.title, uidsOf(n.slots[0]), uidsOf(n.slots[1])})
			}
			s.Call("get_page", M{"name": page}).Expect("version", at["version"], "nodes.*.uid", uidsOf(root.all()), "nodes.*.values.*.value", values)
		}
	}
	if len(outcomes) != 9 {
		t.Errorf("some outcome never came up: %v", outcomes)
	}
	s.StopClean()
}
