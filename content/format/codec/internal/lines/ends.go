package lines

import "strings"

// ToLF turns CRLF line ends into LF.
func ToLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// RestoreEnds gives edited, an edit of ToLF(original), its line ends back.
// Lines that did not change keep their own, and the others get eol.
func RestoreEnds(original, edited, eol string) string {
	crlf := strings.Count(original, "\r\n")
	if eol == "\n" && crlf == 0 {
		return edited
	}
	if eol == "\r\n" && crlf == strings.Count(original, "\n") {
		return strings.ReplaceAll(edited, "\n", eol)
	}
	old, next := Split(original), Split(edited)
	var out []string
	done := 0
	for _, h := range Diff(Split(ToLF(original)), next) {
		out = append(out, old[done:h.Start]...)
		for _, line := range next[h.NewStart:h.NewEnd] {
			out = append(out, strings.Replace(line, "\n", eol, 1))
		}
		done = h.End
	}
	return strings.Join(append(out, old[done:]...), "")
}
