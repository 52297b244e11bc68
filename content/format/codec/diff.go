package codec

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/lines"
)

// Diff returns a unified diff as Git prints it, without the lines that give
// blob hashes and similarity. An empty path stands for a file that is absent.
// It returns "" if nothing changed.
func Diff(oldPath, newPath, before, after string) string {
	if oldPath == newPath && before == after {
		return ""
	}
	oldName, newName := quotePath("a/"+cmp.Or(oldPath, newPath)), quotePath("b/"+cmp.Or(newPath, oldPath))
	header := "diff --git " + oldName + " " + newName + "\n"
	switch {
	case oldPath == "":
		header, oldName = header+"new file mode 100644\n", "/dev/null"
	case newPath == "":
		header, newName = header+"deleted file mode 100644\n", "/dev/null"
	case oldPath != newPath:
		header += "rename from " + quotePath(oldPath) + "\nrename to " + quotePath(newPath) + "\n"
	}
	switch {
	case before == after:
		return header
	case isBinary(before) || isBinary(after):
		return header + "Binary files " + oldName + " and " + newName + " differ\n"
	default:
		return header + "--- " + endName(oldName) + "+++ " + endName(newName) + lines.Unified(before, after)
	}
}

// isBinary is Git's rule.
func isBinary(content string) bool {
	return strings.Contains(content[:min(len(content), 8000)], "\x00")
}

// quotePath leaves letters of any script readable, like Git with core.quotePath off.
func quotePath(path string) string {
	if strings.ContainsAny(path, "\"\\\t\n\r") {
		return strconv.Quote(path)
	}
	return path
}

// endName marks the end of a name that has spaces, for the sake of patch.
func endName(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t\n"
	}
	return name + "\n"
}

// Hunk says that before[Start:End] became after[NewStart:NewEnd].
type Hunk = lines.Hunk

// Hunks returns the steps that turn one list of lines, or of words, into another.
func Hunks(before, after []string) []Hunk { return lines.Diff(before, after) }
