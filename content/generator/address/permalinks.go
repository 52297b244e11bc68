package address

import (
	"regexp"
	"strings"

	"github.com/galley-cms/galley/schema"
)

var placeholder = regexp.MustCompile(`:[a-z_]+`)

// translate returns "" for a permalink that a URL pattern cannot express.
func translate(permalink string, tokens map[string]string) string {
	known := true
	pattern := placeholder.ReplaceAllStringFunc(permalink, func(name string) string {
		if name == ":year" || name == ":month" || name == ":day" {
			return "{" + name[1:] + "}"
		}
		token, found := tokens[name]
		known = known && found
		return token
	})
	pattern = "/" + strings.TrimLeft(pattern, "/")
	if !known || schema.CheckURLPattern(pattern) != nil {
		return ""
	}
	return pattern
}

// FromJekyll returns the URL pattern for a permalink or a named style of them, or "".
func FromJekyll(permalink string) string {
	switch permalink {
	case "date":
		permalink = "/:categories/:year/:month/:day/:title:output_ext"
	case "pretty":
		permalink = "/:categories/:year/:month/:day/:title/"
	case "none":
		permalink = "/:categories/:title:output_ext"
	case "ordinal", "weekdate":
		return ""
	}
	return translate(permalink, map[string]string{
		":title": "{name}", ":slug": "{name}", ":name": "{name}", ":path": "{slug}", ":categories": "{categories}", ":output_ext": ".html",
		":hour": "{hour}", ":minute": "{minute}", ":second": "{second}",
	})
}

// FromHugo returns the URL pattern for the permalink of a section, or "".
func FromHugo(permalink, section string) string {
	return translate(strings.TrimSuffix(permalink, "/")+"/", map[string]string{
		":section": section, ":sections": section + "/{folders}", ":slug": "{titleSlug}", ":title": "{titleSlug}",
		":filename": "{name}", ":contentbasename": "{name}", ":slugorfilename": "{name}", ":slugorcontentbasename": "{name}",
	})
}
