package console

import (
	"path"
	"strings"

	"github.com/galley-cms/galley/content/editorial/sitefiles"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
)

func showSettings(v *request) error {
	if _, err := call[value.Object](v.client, "settings_get", none{}); err != nil { // which decides who may read them
		return err
	}
	all, err := v.current("settings")
	if err != nil {
		return err
	}
	general := []*form.Control{
		form.Member(all, form.Line, "title", "Title"),
		form.Member(all, form.Line, "tagline", "Tagline"),
		form.Member(all, form.Line, "url", "Address").Hinted("Such as https://example.com."),
		form.Member(all, form.Media, "logo", "Logo"),
		form.Member(all, form.Media, "favicon", "Favicon"),
		form.Member(all, form.Number, "postsPerPage", "Posts per page"),
		form.Member(all, form.Line, "dateFormat", "Date format").Hinted("Such as MMMM d, yyyy."),
		form.Member(all, form.Line, "timezone", "Time zone").Hinted("Such as Europe/Rome."),
		form.Member(all, form.Boolean, "staging", "This is a staging site"),
	}
	social := form.Group(form.Patch, "social", "Social accounts", all.At("social"), func(o value.Object) (controls []*form.Control) {
		for _, label := range [...]string{"GitHub", "Twitter", "Facebook", "Instagram", "LinkedIn", "YouTube"} {
			controls = append(controls, form.Member(o, form.Line, strings.ToLower(label), label).Clearable())
		}
		return controls
	})
	seo := form.Group(form.Patch, "seo", "Search engines", all.At("seo"), func(o value.Object) []*form.Control {
		return []*form.Control{
			form.Member(o, form.Line, "titleSeparator", "Title separator").Clearable(),
			form.Member(o, form.Media, "defaultOgImage", "Image for sharing"),
			form.Member(o, form.Text, "robotsTxt", "robots.txt").Clearable(),
			form.Member(o, form.Boolean, "disallowAiTraining", "Ask crawlers not to train AI on the site"),
			form.Member(o, form.Line, "googleVerification", "Google verification code").Clearable(),
			form.Member(o, form.Line, "bingVerification", "Bing verification code").Clearable(),
		}
	})
	return v.render("settings", "Settings", struct {
		*request
		General, Groups []*form.Control
	}{v, general, []*form.Control{social, seo}})
}

// Unread returns the data file or folder of that name if none of the generator's templates or settings mentions it, and else "".
func (v *request) Unread(name string) string {
	if !sitefiles.IsUnread(v.View.Snapshot, name) {
		return ""
	}
	return path.Join(v.View.Config.Folders.Data, name)
}
