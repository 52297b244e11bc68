package console

import (
	"strings"

	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
)

func showSettings(v *request) error {
	all, err := call[value.Object](v.client, "settings_get", none{})
	if err != nil {
		return err
	}
	general := []*form.Control{
		setting(all, form.Line, "title", "Title"),
		setting(all, form.Line, "tagline", "Tagline"),
		setting(all, form.Line, "url", "Address").Hinted("Such as https://example.com."),
		v.imageSetting(all, "logo", "Logo"),
		v.imageSetting(all, "favicon", "Favicon"),
		form.Member(all, form.Number, "postsPerPage", "Posts per page"),
		setting(all, form.Line, "dateFormat", "Date format"),
		setting(all, form.Line, "timezone", "Time zone").Hinted("Such as Europe/Rome."),
		form.Member(all, form.Boolean, "staging", "This is a staging site"),
	}
	social := form.Group(form.Patch, "social", "Social accounts", form.At(all, "social"), func(o value.Object) (controls []*form.Control) {
		for _, label := range [...]string{"GitHub", "Twitter", "Facebook", "Instagram", "LinkedIn", "YouTube"} {
			controls = append(controls, setting(o, form.Line, strings.ToLower(label), label))
		}
		return controls
	})
	seo := form.Group(form.Patch, "seo", "Search engines", form.At(all, "seo"), func(o value.Object) []*form.Control {
		return []*form.Control{
			setting(o, form.Line, "titleSeparator", "Title separator"),
			v.imageSetting(o, "defaultOgImage", "Image for sharing"),
			setting(o, form.Text, "robotsTxt", "robots.txt"),
			form.Member(o, form.Boolean, "disallowAiTraining", "Ask crawlers not to train AI on the site"),
			setting(o, form.Line, "googleVerification", "Google verification code"),
			setting(o, form.Line, "bingVerification", "Bing verification code"),
		}
	})
	return v.render("settings", "Settings", struct {
		*request
		General, Groups []*form.Control
	}{v, general, []*form.Control{social, seo}})
}

// setting is cleared by "", where a field is by null.
func setting(of value.Object, kind form.Kind, key, label string) *form.Control {
	return form.Member(of, kind, key, label).Clearable()
}

func (v *request) imageSetting(of value.Object, key, label string) *form.Control {
	image, _ := form.At(of, key).(value.Object)
	c := form.New(form.Media, key, label, nil)
	c.Target = "mediaId"
	if image != nil {
		name := image.String("mediaId")
		if f := media.Find(v.View.Snapshot, name); f != nil {
			name = f.Reference()
		}
		c.Value = value.Object{{Key: "mediaId", Value: name}, {Key: "alt", Value: image.String("alt")}}
	}
	return c
}
