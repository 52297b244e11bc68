package tree

import "strings"

// padding is what surrounds an entry between brackets.
type padding struct {
	lead        string // from the end of the line before, or from the comma before
	beforeComma string
	trail       string // the rest of its line, if it is the last entry there
}

// brackets is the layout of a bracketed list or object.
type brackets struct {
	opening       string // the bracket and the rest of its line
	entries       []padding
	closing       string // up to and including the bracket
	trailingComma bool
}

// Rebracket returns the text of the bracketed node n with steps for entries,
// keeping its spacing, comments and trailing comma. write gives the text of one
// entry; space goes after a comma if n has none to copy.
func Rebracket(text string, n *Node, steps []Step, space string, write func(Step) string) string {
	b := readBrackets(text, n)
	first, usual := b.leads(space)
	b.handOn(Kept(steps, len(n.Entries)))
	if len(steps) == 0 && !strings.Contains(b.opening+b.closing, "#") {
		return text[n.Start:n.Start+1] + text[n.End-1:n.End]
	}

	var out strings.Builder
	out.WriteString(b.opening)
	trail := b.opening
	writeLead := func(lead string) {
		if strings.Contains(trail, "#") && !strings.HasPrefix(lead, "\n") {
			lead = "\n  " + Indent(text[LineStart(text, n.Start):]) + lead
		}
		out.WriteString(lead)
	}
	for i, step := range steps {
		pad := padding{lead: usual}
		if step.From != New {
			pad = b.entries[step.From]
		}
		if ownLine := step.From != New && strings.HasPrefix(pad.lead, "\n"); !ownLine && i == 0 {
			pad.lead = first
		} else if !ownLine && step.From == 0 {
			pad.lead = usual
		}
		writeLead(pad.lead)
		out.WriteString(write(step))
		if i < len(steps)-1 || b.trailingComma {
			out.WriteString(pad.beforeComma + ",")
		}
		out.WriteString(pad.trail)
		trail = pad.trail
	}
	writeLead(b.closing)
	return out.String()
}

func readBrackets(text string, n *Node) brackets {
	b := brackets{entries: make([]padding, len(n.Entries))}
	trail, at := &b.opening, n.Start+1
	for i := range n.Entries {
		e, pad := &n.Entries[i], &b.entries[i]
		*trail, pad.lead = cutAtNewline(text[at:e.Lead])
		trail, at = &pad.trail, e.End
		comma := SkipBlank(text, at)
		b.trailingComma = text[comma] == ','
		if b.trailingComma {
			pad.beforeComma, at = text[at:comma], comma+1
		}
	}
	*trail, b.closing = cutAtNewline(text[at:n.End])
	b.opening = text[n.Start:n.Start+1] + b.opening
	return b
}

func cutAtNewline(gap string) (trail, lead string) {
	i := max(strings.IndexByte(gap, '\n'), 0)
	return gap[:i], gap[i:]
}

// leads returns what goes before a new entry: in first place, and elsewhere.
func (b *brackets) leads(space string) (first, usual string) {
	lastLine := func(lead string) string { return lead[max(strings.LastIndexByte(lead, '\n'), 0):] }
	if len(b.entries) > 0 {
		first = lastLine(b.entries[0].lead)
	} else if strings.HasPrefix(b.closing, "\n") {
		first = lastLine(b.closing[:len(b.closing)-1]) + "  "
	}
	switch {
	case len(b.entries) > 1:
		return first, lastLine(b.entries[len(b.entries)-1].lead)
	case strings.HasPrefix(first, "\n"):
		return first, first
	default:
		return first, space
	}
}

// handOn passes the comment lines above removed entries, and the line breaks
// that others on their line need, to whatever follows.
func (b *brackets) handOn(kept []bool) {
	var comments strings.Builder
	lineBreak := ""
	for i := range b.entries {
		lead := &b.entries[i].lead
		above := ""
		if last := strings.LastIndexByte(*lead, '\n'); last >= 0 {
			above, lineBreak = (*lead)[:last], (*lead)[last:]
		}
		if kept[i] && lineBreak != "" {
			*lead, lineBreak = comments.String()+above+lineBreak, ""
			comments.Reset()
		} else if strings.Contains(above, "#") {
			comments.WriteString(above)
		}
	}
	if comments.Len() > 0 && !strings.HasPrefix(b.closing, "\n") {
		comments.WriteString(lineBreak)
	}
	b.closing = comments.String() + b.closing
}
