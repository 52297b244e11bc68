// Package svg tells an SVG image that only draws from one that can run script or load something.
package svg

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

const namespace = "http://www.w3.org/2000/svg"

// drawing holds the elements that only draw, in lower case. The filters, whose names start with fe, do too.
var drawing = strings.Fields(`a altglyph animate animatecolor animatemotion animatetransform circle clippath color-profile defs
	desc ellipse filter flowdiv flowpara flowregion flowroot flowspan font-face glyph g hkern image line lineargradient marker
	mask metadata missing-glyph mpath path pattern polygon polyline radialgradient rect set stop style svg switch symbol text
	textpath title tref tspan use view vkern font`)

// activeNamespaces are those whose elements a browser acts on, besides SVG's own.
var activeNamespaces = []string{"http://www.w3.org/1999/xhtml", "http://www.w3.org/1998/Math/MathML"}

// Check returns nil for an image that has no script, event handler, foreign object or outside reference, whether
// a browser gets it as a file or inside a page. The error says what was found, and on which line.
func Check(source string) error {
	source = strings.ToValidUTF8(strings.TrimPrefix(source, "\ufeff"), "?")
	decoder := xml.NewDecoder(strings.NewReader(source))
	decoder.CharsetReader = asciiCompatible
	var c checker
	for {
		start := decoder.InputOffset()
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && c.hasRoot:
			return nil
		case errors.Is(err, io.EOF):
			return errors.New("it has no <svg> element")
		case err != nil:
			return fmt.Errorf("it is not well-formed XML (%w)", err)
		}
		if found := c.check(token, source[start:decoder.InputOffset()]); found != "" {
			return fmt.Errorf("line %d has %s", line, found)
		}
	}
}

// asciiCompatible takes the encodings in which markup is spelled as in UTF-8.
func asciiCompatible(charset string, input io.Reader) (io.Reader, error) {
	if slices.Contains([]string{"iso-8859-1", "us-ascii", "windows-1252"}, strings.ToLower(charset)) {
		return input, nil
	}
	return nil, errors.New("save it as UTF-8")
}

type checker struct {
	hasRoot bool
	depth   int
	// style gathers the text of the outermost open <style>, which is at styleDepth.
	style      strings.Builder
	styleDepth int
}

// check returns what is wrong with a token, which is spelled as raw, or "".
func (c *checker) check(token xml.Token, raw string) string {
	switch token := token.(type) {
	case xml.StartElement:
		return c.open(token, raw)
	case xml.EndElement:
		return c.close()
	case xml.CharData:
		if c.styleDepth > 0 {
			c.style.Write(token)
		}
		if c.depth == 0 && strings.TrimSpace(raw) != "" {
			return "text outside the <svg> element"
		}
		if strings.LastIndexByte(raw, '<') > 0 {
			return "markup in a CDATA section"
		}
	case xml.Comment:
		if strings.HasPrefix(strings.TrimPrefix(string(token), "-"), ">") {
			return "a comment that HTML would end early"
		}
	case xml.ProcInst:
		if token.Target != "xml" && token.Target != "xpacket" || strings.Contains(string(token.Inst), ">") {
			return fmt.Sprintf("the instruction <?%.40s?>", token.Target)
		}
	case xml.Directive:
		if !plainDoctype.MatchString(raw) {
			return "declarations of its own, such as entities"
		}
	}
	return ""
}

var (
	plainDoctype = regexp.MustCompile(`^<!DOCTYPE\s+svg(\s+PUBLIC\s+["'][^"'<>]*["']\s+["']https?://www\.w3\.org/[^"'<>]*["'])?\s*>$`)
	prefixed     = regexp.MustCompile(`^<[^\s>/:]+:`)
)

func (c *checker) open(element xml.StartElement, raw string) string {
	name := strings.ToLower(element.Name.Local)
	isForEditors := prefixed.MatchString(raw) && element.Name.Space != namespace
	isFilter := strings.HasPrefix(name, "fe")
	switch {
	case c.depth == 0 && (name != "svg" || c.hasRoot):
		return fmt.Sprintf("<%.40s> where one <svg> element should be all", element.Name.Local)
	case name == "script":
		return "a <script>"
	case name == "foreignobject":
		return "a <foreignObject>"
	case slices.Contains(activeNamespaces, element.Name.Space), !isForEditors && !isFilter && !slices.Contains(drawing, name):
		return fmt.Sprintf("the foreign element <%.40s>", element.Name.Local)
	case c.styleDepth > 0:
		return "an element inside <style>"
	}
	c.hasRoot = true
	c.depth++
	if name == "style" {
		c.styleDepth = c.depth
	}
	for _, attribute := range element.Attr {
		if found := checkAttribute(attribute); found != "" {
			return found
		}
	}
	if c.depth == 1 && element.Name.Space != namespace {
		return `an <svg> without xmlns="` + namespace + `", which no browser shows as an image`
	}
	return ""
}

func (c *checker) close() (found string) {
	if c.depth == c.styleDepth {
		found, c.styleDepth = checkStyle(c.style.String()), 0
		c.style.Reset()
	}
	c.depth--
	return found
}

func checkAttribute(a xml.Attr) string {
	name := strings.ToLower(a.Name.Local)
	switch {
	case a.Name.Space == "xmlns", name == "xmlns":
		return ""
	case strings.HasPrefix(name, "on"):
		return fmt.Sprintf("the event handler %.40s", a.Name.Local)
	case name == "href", name == "src", name == "base", name == "ping":
		return checkReference(a.Value)
	case name == "attributename":
		animated := strings.ToLower(strings.TrimSpace(a.Value[strings.LastIndexByte(a.Value, ':')+1:]))
		if animated == "href" || strings.HasPrefix(animated, "on") {
			return fmt.Sprintf("an animation of %.40s", a.Value)
		}
	}
	return checkStyle(a.Value)
}

// embedded matches the data that cannot hold a document.
var embedded = regexp.MustCompile(`(?i)^data:(image/(png|jpe?g|gif|webp|avif)|font/[\w-]+|application/(x-)?font-[\w-]+)[;,]`)

func checkReference(target string) string {
	target = strings.TrimSpace(target)
	if target == "" || strings.HasPrefix(target, "#") || embedded.MatchString(target) {
		return ""
	}
	return fmt.Sprintf("the outside reference %.60q", target)
}
