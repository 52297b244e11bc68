package lines

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	contextLines = 3
	captionBytes = 80
)

// Unified prints the hunks of a unified diff, without file headers.
func Unified(before, after string) string {
	a, b := Split(before), Split(after)
	var out strings.Builder
	caption, searched := "", 0
	for hunks := Diff(a, b); len(hunks) > 0; {
		n := 1
		for n < len(hunks) && hunks[n].Start-hunks[n-1].End <= 2*contextLines {
			n++
		}
		first, last := hunks[0], hunks[n-1]
		lead, trail := min(contextLines, first.Start), min(contextLines, len(a)-last.End)
		at := first.Start - lead
		for ; searched < at; searched++ {
			if isCaption(a[searched]) {
				caption = a[searched]
			}
		}
		fmt.Fprintf(&out, "@@ -%s +%s @@%s\n",
			span(at, last.End+trail), span(first.NewStart-lead, last.NewEnd+trail), clip(caption))
		for _, h := range hunks[:n] {
			printLines(&out, ' ', a[at:h.Start])
			printLines(&out, '-', a[h.Start:h.End])
			printLines(&out, '+', b[h.NewStart:h.NewEnd])
			at = h.End
		}
		printLines(&out, ' ', a[at:at+trail])
		hunks = hunks[n:]
	}
	return out.String()
}

// isCaption is Git's rule for the line that it quotes after a hunk's range.
func isCaption(line string) bool {
	c := line[0]
	return c == '_' || c == '$' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

func clip(caption string) string {
	caption = strings.ToValidUTF8(caption[:min(len(caption), captionBytes)], "")
	return strings.TrimRight(" "+caption, " \t\r\n")
}

func span(start, end int) string {
	switch end - start {
	case 0:
		return fmt.Sprintf("%d,0", start)
	case 1:
		return strconv.Itoa(end)
	default:
		return fmt.Sprintf("%d,%d", start+1, end-start)
	}
}

func printLines(out *strings.Builder, sign byte, lines []string) {
	for _, line := range lines {
		out.WriteByte(sign)
		out.WriteString(line)
		if !strings.HasSuffix(line, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}
