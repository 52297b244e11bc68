package svg

import (
	"strings"
	"testing"
)

func image(inside string) string {
	return `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">` + "\n" + inside + `</svg>`
}

func TestImagesAsEditorsSaveThem(t *testing.T) {
	for _, source := range []string{
		"\ufeff<?xml version=\"1.0\" encoding=\"iso-8859-1\"?>\r\n<!-- Caf\xe9 <b> -->\r\n" +
			`<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://www.w3.org/Graphics/SVG/1.1/DTD/svg11.dtd">` + image(""),
		image(`<metadata><r:RDF xmlns:r="urn:r"><r:type r:resource="http://purl.org/dc/dcmitype/StillImage"/></r:RDF></metadata>`),
		image(`<style><![CDATA[g > .a { fill: url("#b") }]]></style><use xlink:href="#a"/><filter><feGaussianBlur/></filter>`),
		image(`<image href="data:image/png;base64,AA=="/><text transform="rotate(3)">a &lt; b, onclick="x"</text>`),
	} {
		if err := Check(source); err != nil {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestARefusalNamesWhatWasFound(t *testing.T) {
	for source, want := range map[string]string{
		image(`<script>f()</script>`):                                "line 2 has a <script>",
		image(`<s:script xmlns:s="http://www.w3.org/2000/svg"/>`):    "<script>",
		image(`<g onClick="f()"/>`):                                  "event handler onClick",
		image(`<foreignObject/>`):                                    "<foreignObject>",
		image(`<h:iframe xmlns:h="http://www.w3.org/1999/xhtml"/>`):  "<iframe>",
		image(`<embed xmlns="urn:x"/>`):                              "<embed>",
		image(`<a xlink:href="&#106;avascript:f()"/>`):               `"javascript:f()"`,
		image(`<image href="//example.org/a.png"/>`):                 "outside reference",
		image(`<use href="data:image/svg+xml,x#a"/>`):                "outside reference",
		image(`<g fill="url(https://example.org/#a)"/>`):             "example.org",
		image(`<g style="fill: \75 rl( 'a.svg')"/>`):                 `"a.svg"`,
		image(`<style>@im<!-- -->port "a.css";</style>`):             "@import",
		image(`<set attributeName="xlink:href" to="javascript:f"/>`): "animation",
		image(`<title><![CDATA[</title><b>]]></title>`):              "CDATA",
		image(`<!--><b>-->`):                                         "comment",
		`<?xml-stylesheet href="a.xsl"?><svg/>`:                      "xml-stylesheet",
		`<!DOCTYPE svg [<!ENTITY a "b">]><svg/>`:                     "entities",
		`<?xml version="1.0" encoding="utf-7"?><svg/>`:               "UTF-8",
		"---\n---\n<svg/>":                                           "text outside",
		"<html/>":                                                    "<html>",
		"<svg/>":                                                     "xmlns",
		image("<g>"):                                                 "well-formed",
		"":                                                           "no <svg>",
	} {
		if err := Check(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
	}
}
