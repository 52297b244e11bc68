package markup

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// Role is what a label does where it stands.
type Role int

// The roles of a label. That of a footnote starts with ^, and is a Definition or a Shortcut.
const (
	// Definition is [label]: /address.
	Definition Role = iota
	// Full is [text][label].
	Full
	// Collapsed is [label][].
	Collapsed
	// Shortcut is [label], which is plain text unless the label has a definition.
	Shortcut
)

// Label is the name by which a reference link or a footnote finds its definition, without its brackets.
type Label struct {
	Span
	Role Role
	// opened is where the link starts.
	opened int
}

// maxLabel is CommonMark's limit.
const maxLabel = 999

// LabelKey is what two labels share if they match.
func LabelKey(label string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(label, "\n>", "\n")), " "))
}

// labelLength measures the label that a text starts with, up to its closing bracket. It returns -1 for none.
func labelLength(text string) int {
	for i := 0; i < len(text) && i <= maxLabel; i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == ']':
			return i
		case c == '[', c == '\n' && endsParagraph(text[i+1:]):
			return -1
		}
	}
	return -1
}

func isLabel(text string) bool {
	return strings.TrimSpace(text) != "" && labelLength(text+"]") == len(text)
}

func (s *scanner) label(role Role, opened, start, end int) {
	s.Labels = append(s.Labels, Label{Span{start, end}, role, opened})
	if role == Definition || role == Full || s.text[start] == '^' {
		s.mark(Address, start-1, end+1)
	}
}

// reference reads the link whose text lies between two brackets, and has no destination.
func (s *scanner) reference(opened, closed int) int {
	own := s.text[opened+1 : closed]
	role, next := Shortcut, closed+1
	if rest, follows := strings.CutPrefix(s.text[next:], "["); follows && !strings.HasPrefix(own, "^") {
		switch length := labelLength(rest); {
		case length < 0, rest[0] == '^', strings.HasPrefix(rest[length+1:], "("):
		case strings.TrimSpace(rest[:length]) == "":
			role, next = Collapsed, next+length+2
		default:
			s.label(Full, opened, next+1, next+1+length)
			return next + length + 2
		}
	}
	if len(own) <= maxLabel && isLabel(own) {
		s.label(role, opened, opened+1, closed)
	}
	return next
}

// footnoteDefinition returns the width of the [^label]: that a line starts with, or 0.
func (s *scanner) footnoteDefinition(start, end int) int {
	line := s.text[start:end]
	if !strings.HasPrefix(line, "[^") {
		return 0
	}
	length := labelLength(line[1:])
	if length < 2 || !strings.HasPrefix(line[1+length:], "]:") {
		return 0
	}
	s.label(Definition, start, start+1, start+1+length)
	return len(line) - len(strings.TrimLeft(line[length+len("[]:"):], spaces))
}

// definition reads one, whose label and address may each go on in the next line, and returns where it ends.
func (s *scanner) definition(start, end int) (next int, found bool) {
	length := labelLength(s.text[start+1:])
	if length < 1 || !strings.HasPrefix(s.text[start+1+length:], "]:") || !isLabel(s.text[start+1:start+1+length]) {
		return end, false
	}
	next, found = s.destination(Plain, s.pastSpace(start+length+len("[]:")), false)
	if !found {
		return end, false
	}
	s.label(Definition, start, start+1, start+1+length)
	return s.inline(next, end), true
}

// markDefinedImages gives the definitions that images use the form of an image.
func (s *scanner) markDefinedImages() {
	var shown map[string]bool
	for _, l := range s.Labels {
		if l.Role != Definition && s.isImage(l.opened) {
			if shown == nil {
				shown = map[string]bool{}
			}
			shown[LabelKey(l.In(s.text))] = true
		}
	}
	for _, l := range s.Labels {
		if shown == nil || l.Role != Definition || !shown[LabelKey(l.In(s.text))] {
			continue
		}
		if link := s.definedBy(l); link != nil && link.Form == Plain {
			link.Form = Embedded
		}
	}
}

// definedBy returns the link that a definition holds, or nil.
func (o *Outline) definedBy(l Label) *Link {
	i := sort.Search(len(o.Links), func(i int) bool { return o.Links[i].Start > l.End })
	if i == len(o.Links) || o.text[l.Start] == '^' {
		return nil
	}
	if between := o.text[l.End+len("]:") : o.Links[i].Start]; strings.Contains(between, "[") {
		return nil
	}
	return &o.Links[i]
}

// Unused returns the links in definitions that nothing uses or that another overrules, and that so are in no built page.
func (o *Outline) Unused() map[Link]bool {
	var awaited map[string]bool
	var unused map[Link]bool
	inOrder := slices.All(o.Labels)
	if o.lastCounts {
		inOrder = slices.Backward(o.Labels)
	}
	for _, l := range inOrder {
		if l.Role != Definition {
			continue
		}
		if awaited == nil {
			awaited, unused = o.used(), map[Link]bool{}
		}
		key := LabelKey(l.In(o.text))
		if link := o.definedBy(l); link != nil && link.Form == Plain && !awaited[key] {
			unused[*link] = true
		}
		delete(awaited, key)
	}
	return unused
}

// labelsIn returns the keys of the labels for whose role wanted holds.
func (o *Outline) labelsIn(wanted func(Role) bool) map[string]bool {
	keys := map[string]bool{}
	for _, l := range o.Labels {
		if wanted(l.Role) {
			keys[LabelKey(l.In(o.text))] = true
		}
	}
	return keys
}

func (o *Outline) defined() map[string]bool {
	return o.labelsIn(func(r Role) bool { return r == Definition })
}

func (o *Outline) used() map[string]bool {
	return o.labelsIn(func(r Role) bool { return r != Definition })
}

// Undefined returns the labels that are plainly meant as links or footnotes, and have no definition.
func (o *Outline) Undefined() (labels []Label) {
	if o.Includes || len(o.Labels) == 0 {
		return nil
	}
	defined := o.defined()
	for _, argument := range o.Hooked {
		defined[LabelKey(argument)] = true
	}
	for _, l := range o.Labels {
		if o.isMeant(l) && !defined[LabelKey(l.In(o.text))] {
			labels = append(labels, l)
		}
	}
	return labels
}

// isMeant tells a link from brackets that prose has for other reasons: m[i][j], [1][2] or [^a-z].
func (o *Outline) isMeant(l Label) bool {
	before := byte(' ')
	if l.opened > 0 {
		before = o.text[l.opened-1]
	}
	switch label := l.In(o.text); {
	case l.Role == Definition:
		return false
	case label[0] == '^':
		return before > ' ' && len(label) > 1 && nameAt(label[1:]) == label[1:] && strings.IndexByte(`(/^"'`, before) < 0
	case l.Role == Shortcut, isWordByte(before), strings.IndexByte("])}", before) >= 0:
		return false
	}
	text := o.text[l.opened+1 : l.End]
	if l.Role == Full {
		text = o.text[l.opened+1 : l.Start-len("][")]
	}
	return strings.Trim(text, "0123456789 ") != "" && !strings.Contains(l.In(o.text), "{")
}

// Parted returns the labels of a text that an edit of an earlier one has parted from their definitions.
func (o *Outline) Parted(before *Outline) (labels []Label) {
	wasDefined := before.defined()
	if len(wasDefined) == 0 {
		return nil
	}
	wasUsed, defined, used := before.used(), o.defined(), o.used()
	hasOrphan := false
	for key := range defined {
		hasOrphan = hasOrphan || wasUsed[key] && !used[key]
	}
	for _, l := range o.Labels {
		key := LabelKey(l.In(o.text))
		isRespelled := hasOrphan && !wasUsed[key] && len(key) > 1 // and no task's box
		if l.Role != Definition && !defined[key] && (wasDefined[key] || isRespelled) {
			labels = append(labels, l)
		}
	}
	return labels
}

// KeepLabels returns edits, which are in order and apart, with those added or
// changed that keep each reference link and footnote with its definition.
func (o *Outline) KeepLabels(edits []Edit) []Edit {
	defined := o.defined()
	groups := map[string][]editedLabel{}
	var keys []string
	for _, l := range o.Labels {
		if key := LabelKey(l.In(o.text)); defined[key] {
			if groups[key] == nil {
				keys = append(keys, key)
			}
			groups[key] = append(groups[key], o.edited(l, edits))
		}
	}
	taken, dropped := o.labelsIn(func(Role) bool { return true }), map[int]bool{}
	var added []Edit
	for _, key := range keys {
		name, changes := nameFor(groups[key], key, taken)
		if !changes {
			continue
		}
		taken[LabelKey(name)] = true
		for _, l := range groups[key] {
			switch isFootnote := name[0] == '^'; {
			case LabelKey(l.text) == LabelKey(name):
			case l.Role == Shortcut && !isFootnote:
				added = append(added, Edit{Span{l.End + 1, l.End + 1}, "[" + name + "]"})
			case l.Role == Collapsed:
				added = append(added, Edit{Span{l.End + 2, l.End + 2}, name})
			default:
				added = append(added, Edit{l.Span, name})
				for i := l.first; i < l.last; i++ {
					dropped[i] = true
				}
			}
		}
	}
	for i, edit := range edits {
		if !dropped[i] {
			added = append(added, edit)
		}
	}
	slices.SortStableFunc(added, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	return added
}

// editedLabel is a label with what the edits from first up to last make of it.
type editedLabel struct {
	Label
	was, text   string
	first, last int
	// isCut is set if an edit reaches over one of its brackets.
	isCut bool
}

func (o *Outline) edited(l Label, edits []Edit) editedLabel {
	end := l.End + 1
	if l.Role == Collapsed {
		end += len("[]")
	}
	e := editedLabel{Label: l, was: l.In(o.text)}
	e.first = sort.Search(len(edits), func(i int) bool { return edits[i].End >= l.Start })
	var inside []Edit
	for e.last = e.first; e.last < len(edits) && edits[e.last].Start < end; e.last++ {
		edit := edits[e.last]
		if edit.Start < l.Start || edit.End > l.End {
			e.isCut = true
			return e
		}
		inside = append(inside, Edit{Span{edit.Start - l.Start, edit.End - l.Start}, edit.Text})
	}
	e.text = Splice(e.was, inside)
	return e
}

// nameFor returns the label that a definition and its uses share after some edits: the new
// spelling, unless that is another's. Edits that change the brackets are the caller's own affair.
func nameFor(group []editedLabel, key string, taken map[string]bool) (name string, changes bool) {
	var old string
	for _, l := range group {
		if l.isCut {
			return "", false
		}
		if l.Role == Definition {
			old = l.was
		}
		if LabelKey(l.text) != key && (!changes || l.Role == Definition) {
			name, changes = strings.Join(strings.Fields(l.text), " "), true
		}
	}
	if !isLabel(name) || taken[LabelKey(name)] || (name[0] == '^') != (old[0] == '^') {
		name = old
	}
	return name, changes
}
