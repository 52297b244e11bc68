package shape

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/galley-cms/galley/schema"
)

// rules are the limits that a field's tags put on its value.
type rules struct {
	enum     []string
	pattern  *regexp.Regexp
	min, max *float64
}

// constrain applies the tags of f, whose shape s is.
func (s *Shape) constrain(f reflect.StructField) {
	tag := func(name string, on *Shape, forms ...form) string {
		text := f.Tag.Get(name)
		if text != "" && !slices.Contains(forms, on.form) {
			panic(fmt.Sprintf("shape: the tag %s does not apply to %s, a %s", name, f.Name, f.Type))
		}
		return text
	}
	whole := s.target()
	item := whole
	for item.form == formList || item.form == formMap {
		item = item.inner.target()
	}
	if text := tag("enum", item, formString); text != "" {
		item.rules.enum = strings.Split(text, ",")
	}
	if text := tag("pattern", item, formString); text != "" {
		item.rules.pattern = regexp.MustCompile(text)
	}
	if text := tag("type", whole, formRaw); text != "" {
		whole.jsonType = text
	}
	whole.rules.min = parseBound(tag("min", whole, formString, formInteger, formNumber, formList))
	whole.rules.max = parseBound(tag("max", whole, formString, formInteger, formNumber, formList))
}

func parseBound(text string) *float64 {
	if text == "" {
		return nil
	}
	bound, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic("shape: " + err.Error())
	}
	return &bound
}

func (d *decoder) checkString(r *rules, text string) {
	if r.enum != nil && !slices.Contains(r.enum, text) {
		d.report(schema.IssueInvalidValue, "must be one of %s, not %.60q", strings.Join(r.enum, ", "), text)
	}
	if r.pattern != nil && !r.pattern.MatchString(text) {
		d.report(schema.IssueInvalidFormat, "must match %s", r.pattern)
	}
	if r.min != nil || r.max != nil {
		d.checkBounds(r, float64(utf8.RuneCountInString(text)), "have a length of")
	}
}

// checkBounds completes "must ... at least 1" with verb.
func (d *decoder) checkBounds(r *rules, n float64, verb string) {
	switch {
	case r.min != nil && n < *r.min:
		d.report(schema.IssueTooSmall, "must %s at least %.15g", verb, *r.min)
	case r.max != nil && n > *r.max:
		d.report(schema.IssueTooBig, "must %s at most %.15g", verb, *r.max)
	}
}
