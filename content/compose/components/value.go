package components

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/galley-cms/galley/schema/constraint"
	"github.com/galley-cms/galley/schema/value"
)

// Fits reports whether v has the attribute's type, whatever its limits.
func (a *Attribute) Fits(v any) bool {
	if value.Kind(v) != value.Kind(kinds[a.Type].zero) {
		return false
	}
	items, _ := v.([]any)
	return a.Type == Slot || !slices.ContainsFunc(items, func(item any) bool { return !a.fitsItem(item) })
}

func (a *Attribute) fitsItem(item any) bool {
	object, _ := item.(value.Object)
	if len(object) != 2 {
		return false
	}
	if a.Type == StorageResource {
		return object.String("bucket") != "" && object.String("name") != ""
	}
	isExternal := object.At("isExternal")
	_, hasAddress := object.At("url").(string)
	return isExternal == true && hasAddress || isExternal == false && object.String("pageName") != ""
}

// Check returns what is wrong with a value, as the end of a sentence.
func (a *Attribute) Check(v any) error {
	switch fits := a.Fits(v); {
	case !fits && a.Type == Link:
		return errors.New(`must be a list of {"isExternal": true, "url"} or {"isExternal": false, "pageName"}`)
	case !fits && a.Type == StorageResource:
		return errors.New(`must be a list of {"bucket", "name"}`)
	case !fits:
		return fmt.Errorf("must be a %s, not %s", kinds[a.Type].jsonType, value.Kind(v))
	}
	if _, found := constraint.Unportable("", v); found {
		return errors.New("cannot be stored. " + strings.TrimSuffix(constraint.Portable, "."))
	}
	if links, _ := v.([]any); a.Type == Link {
		for _, link := range links {
			if address := link.(value.Object).String("url"); !IsSafeURL(address) {
				return fmt.Errorf("%.100q is not an http, https, mailto, tel or relative URL", address)
			}
		}
	}
	if a.rules != nil {
		if breaches := a.rules.Check(v); len(breaches) > 0 {
			return fmt.Errorf("%.300s", breaches[0].Message)
		}
	}
	return nil
}

// IsSafeURL reports whether following a link cannot run code.
func IsSafeURL(address string) bool {
	scheme, _, hasScheme := strings.Cut(address, ":")
	if !hasScheme || strings.ContainsAny(scheme, "/?#") {
		return true
	}
	parsed, err := url.Parse(scheme + ":")
	return err == nil && slices.Contains([]string{"http", "https", "mailto", "tel"}, parsed.Scheme)
}
