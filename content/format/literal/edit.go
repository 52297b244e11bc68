package literal

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Edits are changes to the nodes of one File. The zero value has none.
type Edits struct {
	// Texts and Keys give nodes a new string or a new key.
	Texts, Keys map[*Node]string
	Removed     map[*Node]bool
	// Added go first in a Map, as members, or in a List, each as one item.
	Added map[*Node][]Members
}

// Members are keys with texts.
type Members [][2]string

// NewEdits returns edits to fill in.
func NewEdits() Edits {
	return Edits{map[*Node]string{}, map[*Node]string{}, map[*Node]bool{}, map[*Node][]Members{}}
}

// IsEmpty reports whether there are none.
func (e Edits) IsEmpty() bool { return len(e.Texts)+len(e.Keys)+len(e.Removed)+len(e.Added) == 0 }

// ErrLayout means that a file is written in a way that does not take an edit.
var ErrLayout = errors.New("the way in which it is written does not take the edit")

type splice struct {
	start, end int
	text       string
}

// Apply returns the source with the edits made and no other byte changed. It reads the result back to be sure of that.
func (f *File) Apply(e Edits) (string, error) {
	splices := f.splices(f.Root, e)
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var out strings.Builder
	done := 0
	for _, s := range splices {
		if strings.Contains(f.source, "\r\n") {
			s.text = strings.ReplaceAll(s.text, "\n", "\r\n")
		}
		out.WriteString(f.source[done:max(done, f.inSource(s.start))] + s.text)
		done = max(done, f.inSource(s.end))
	}
	out.WriteString(f.source[done:])
	after, err := Parse(f.Path, out.String())
	if err != nil || Check(f.Path, out.String()) != nil && Check(f.Path, f.source) == nil {
		return "", ErrLayout
	}
	if !slices.Equal(leaves(nil, "", f.Root, e), leaves(nil, "", after.Root, Edits{})) {
		return "", ErrLayout
	}
	return out.String(), nil
}

// leaves lists the values below n as they are once the edits are made. An empty collection counts as nothing, as does null.
func leaves(found []string, at string, n *Node, e Edits) []string {
	at += "\x00" + cmp.Or(e.Keys[n], n.Key)
	for _, added := range e.Added[n] {
		for _, member := range added {
			itemAt := at
			if n.Kind == List {
				itemAt += "\x00"
			}
			found = append(found, itemAt+"\x00"+member[0]+"="+member[1])
		}
	}
	if n.Kind == Text || n.Kind == Scalar && n.Value != "" || n.Kind == Code && n.Items == nil {
		found = append(found, at+"="+cmp.Or(e.Texts[n], n.Value))
	}
	for _, item := range n.Items {
		if !e.Removed[item] {
			found = leaves(found, at, item, e)
		}
	}
	return found
}

func (f *File) splices(n *Node, e Edits) (all []splice) {
	if text, isSet := e.Texts[n]; isSet {
		all = append(all, splice{n.start, n.end, f.spell(text, f.text[n.start:n.end])})
	}
	if key, isSet := e.Keys[n]; isSet {
		written := strings.TrimRight(f.text[n.lead:n.start], " \t\n:=")
		all = append(all, splice{n.lead, n.lead + len(written), f.spell(key, written)})
	}
	kept := slices.DeleteFunc(slices.Clone(n.Items), func(item *Node) bool { return e.Removed[item] })
	if added := e.Added[n]; added != nil {
		all = append(all, f.addition(n, kept, added))
	}
	for _, item := range n.Items {
		if e.Removed[item] {
			all = append(all, f.removal(item))
		} else {
			all = append(all, f.splices(item, e)...)
		}
	}
	if !n.bracketed || len(kept) == 0 {
		return all
	}
	last := n.Items[len(n.Items)-1]
	if e.Removed[last] && f.afterComma(last) == last.tail { // no comma came last, so none may now
		end := f.afterComma(kept[len(kept)-1])
		start := end - len(",")
		if next := n.Items[slices.Index(n.Items, kept[len(kept)-1])+1]; !f.startsLine(next.lead) {
			end = next.lead
		}
		all = append(all, splice{start, end, ""})
	}
	return all
}

var (
	comma       = regexp.MustCompile(`^\s*,`)
	restOfLine  = regexp.MustCompile(`^[ \t]*(?:(?:#|//).*)?$`)
	needsNoMark = regexp.MustCompile(`^[\pL/][\pL\pN_./%#@$-]*$|^\pN[\pL\pN_./%#@$-]*/[\pL\pN_./%#@$-]*$`)
	identifier  = regexp.MustCompile(`^[a-zA-Z]\w*$`)
)

// afterComma returns where the comma after an item ends, or else where the item does.
func (f *File) afterComma(item *Node) int {
	return item.tail + len(comma.FindString(f.text[item.tail:]))
}

func (f *File) startsLine(at int) bool { return strings.TrimSpace(f.text[f.lineStart(at):at]) == "" }

// removal takes whole lines where an item has them to itself.
func (f *File) removal(item *Node) splice {
	start, end := item.lead, f.afterComma(item)
	lineEnd := f.lineEnd(end)
	switch {
	case f.startsLine(start) && restOfLine.MatchString(f.text[end:lineEnd]):
		return splice{f.lineStart(start), min(lineEnd+1, len(f.text)), ""}
	case !item.Parent.bracketed: // the first member after a dash, whose place the next takes
		end = len(f.text) - len(strings.TrimLeft(f.text[lineEnd:], " \n"))
	case end > item.tail && end < lineEnd:
		end = len(f.text) - len(strings.TrimLeft(f.text[end:], " "))
	default:
		start = len(strings.TrimRight(f.text[:start], " "))
	}
	return splice{start, end, ""}
}

// addition goes before the first item that stays, in its layout.
func (f *File) addition(n *Node, kept []*Node, added []Members) splice {
	at, separator := n.start, "\n"
	if n.bracketed {
		at, separator = n.start+1, ", "
	}
	switch {
	case f.syntax == redirects:
	case n.Kind == Scalar: // a key of YAML without a value
		at, separator = f.lineEnd(n.lead), "\n"+strings.Repeat(" ", n.lead-f.lineStart(n.lead)+len("  "))
		return splice{at, at, separator + strings.Join(f.spellItems(n, added), separator)}
	case len(kept) > 0 && f.startsLine(kept[0].lead):
		at = kept[0].lead
		separator = strings.TrimSpace(separator) + "\n" + f.text[f.lineStart(at):at]
	case len(kept) > 0:
		at = kept[0].lead
	case !n.bracketed && len(n.Items) > 0: // all of them are removed
		at = f.lineStart(n.Items[0].lead)
		indent := f.text[at:n.Items[0].lead]
		return splice{at, at, indent + strings.Join(f.spellItems(n, added), "\n"+indent) + "\n"}
	}
	return splice{at, at, strings.Join(f.spellItems(n, added), separator) + separator}
}

func (f *File) spellItems(n *Node, added []Members) (items []string) {
	like := ""
	if f.syntax == script {
		like = f.usualQuote()
	}
	for _, members := range added {
		if f.syntax == redirects {
			items = append(items, members[0][1]+" "+members[1][1])
			continue
		}
		spelled := make([]string, len(members))
		for i, member := range members {
			key := member[0]
			if !identifier.MatchString(key) {
				key = f.spell(key, like)
			}
			spelled[i] = key + ": " + f.spell(member[1], like)
		}
		if n.Kind == List {
			spelled = []string{"{ " + strings.Join(spelled, ", ") + " }"}
		}
		items = append(items, spelled...)
	}
	return items
}

func (f *File) usualQuote() string {
	if strings.Count(f.text, `"`) > strings.Count(f.text, `'`) {
		return `"`
	}
	return `'`
}

// spell writes a text in the quotes that like starts with, or without any, if it can be.
func (f *File) spell(text, like string) string {
	quote := ""
	if strings.IndexAny(like, "'\"`") == 0 {
		quote = like[:1]
	}
	switch {
	case f.syntax == redirects, quote == "" && f.syntax == data && needsNoMark.MatchString(text):
		return text
	case quote != "" && !strings.ContainsAny(text, quote+"\\\n") && !strings.Contains(text, "${"):
		return quote + text + quote
	}
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced, and Apply then refuses the edit
	return string(quoted)
}
