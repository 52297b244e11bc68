package gitdir

import (
	"fmt"
	"regexp"
	"strings"
)

// setting is one line of a configuration file. Its key is as in Config.
type setting struct{ key, value string }

var (
	// sectionHeader matches [name], the older [name.subsection], and [name "subsection"].
	sectionHeader = regexp.MustCompile(`^\[([A-Za-z0-9.-]+)(?:[ \t]+"((?:[^"\\\n]|\\.)*)")?\]`)
	escapedByte   = regexp.MustCompile(`\\(.)`)
	settingName   = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9-]*)[ \t]*(=|\n)`)
)

// parseConfig returns a file's settings in their order, which decides what an include overrides.
// go-git's parser loses that order, and refuses some files that Git reads.
func parseConfig(file string) (settings []setting, err error) {
	whole := strings.ReplaceAll(strings.TrimPrefix(file, "\ufeff"), "\r\n", "\n") + "\n"
	section := ""
	for text := whole; ; {
		text = strings.TrimLeft(text, " \t\r\n")
		if text == "" {
			return settings, nil
		}
		start, isValid := text, true
		if text[0] == '#' || text[0] == ';' {
			_, text, _ = strings.Cut(text, "\n")
		} else if header := sectionHeader.FindStringSubmatch(text); header != nil {
			section, text = sectionOf(header), text[len(header[0]):]
		} else if name := settingName.FindStringSubmatch(text); name != nil {
			found := setting{key: section + strings.ToLower(name[1]), value: "true"} // which a name alone means
			text = text[len(name[0]):]
			if name[2] == "=" {
				found.value, text, isValid = parseValue(text)
			}
			settings = append(settings, found)
		} else {
			isValid = false
		}
		if !isValid {
			return nil, fmt.Errorf("line %d is not valid", 1+strings.Count(whole[:len(whole)-len(start)], "\n"))
		}
	}
}

// sectionOf returns the start of the keys below a header.
func sectionOf(header []string) string {
	if !strings.HasSuffix(header[0], `"]`) {
		return strings.ToLower(header[1]) + "."
	}
	return strings.ToLower(header[1]) + "." + escapedByte.ReplaceAllString(header[2], "$1") + "."
}

var valueEscapes = map[byte]string{'\n': "", 'n': "\n", 't': "\t", 'b': "\b", '\\': `\`, '"': `"`}

// parseValue reads to the end of the line, and past any that ends in a backslash. text ends with a line break.
func parseValue(text string) (value, rest string, isValid bool) {
	var read []byte
	kept, isQuoted := 0, false // kept is the length without the spaces at the end
	for i := 0; i < len(text); i++ {
		switch char := text[i]; {
		case char == '\n', !isQuoted && (char == '#' || char == ';'):
			_, rest, _ = strings.Cut(text[i:], "\n")
			return string(read[:kept]), rest, !isQuoted
		case !isQuoted && (char == ' ' || char == '\t' || char == '\r'):
			if len(read) > 0 {
				read = append(read, char)
			}
			continue
		case char == '"':
			isQuoted = !isQuoted
		case char == '\\':
			i++
			meaning, isKnown := valueEscapes[text[i]]
			if !isKnown {
				return "", "", false
			}
			read = append(read, meaning...)
		default:
			read = append(read, char)
		}
		kept = len(read)
	}
	return string(read[:kept]), "", !isQuoted
}
