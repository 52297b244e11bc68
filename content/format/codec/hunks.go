package codec

import "github.com/galley-cms/galley/content/format/codec/internal/lines"

// Hunk says that before[Start:End] became after[NewStart:NewEnd].
type Hunk = lines.Hunk

// Hunks returns the steps that turn one list of lines, or of words, into another.
func Hunks(before, after []string) []Hunk { return lines.Diff(before, after) }
