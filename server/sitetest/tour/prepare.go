package tour

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/mcp/tools"
	"github.com/galley-cms/galley/server/sitetest"
)

const (
	documentsPath   = config.Dir + "/schema/documents/tour_stops.yaml"
	documentsSchema = "kind: documents\nschema:\n  type: object\n  properties:\n    place: {type: string}\n"
	// otherLocale is one that no site is likely to have: the tour adds it.
	otherLocale = "tlh"
)

// Furnishings returns what the tour needs and no tool can write, as path, content,
// path, content: a collection of documents, and a further locale in the site's settings.
func Furnishings(settings string) ([]string, error) {
	var c config.Config
	if err := codec.Unmarshal(config.Path, settings, &c); err != nil {
		return nil, err
	}
	if !c.Locales.Has(otherLocale) {
		c.Locales.Others = append(c.Locales.Others, otherLocale)
	}
	settings, err := codec.Marshal(config.Path, settings, &c)
	return []string{config.Path, settings, documentsPath, documentsSchema}, err
}

var longWord = regexp.MustCompile(`(?m)(?:^| )(\pL{5,})[ .,]`)

// survey chooses the entry that a visit works on, in the largest collection that has bodies.
func (v *Visit) survey(serial int) error {
	collections, err := v.ask(http.MethodGet, "/schema/collections", nil)
	if err != nil {
		return err
	}
	var collection, page sitetest.JSON
	most := 0.0
	for _, c := range items(collections.Get("items")) {
		listed, err := v.ask(http.MethodGet, "/content/"+c.String("slug")+"?status=published&markdown=true&limit=50", nil)
		if err != nil {
			return err
		}
		if total, _ := listed.Get("total").Value.(float64); total > most && c.String("bodyField") != "" {
			collection, page, most = c, listed, total
		}
	}
	body := "data." + collection.String("bodyField")
	entries := slices.DeleteFunc(items(page.Get("items")), func(e sitetest.JSON) bool { return !longWord.MatchString(e.String(body)) })
	if len(entries) == 0 {
		return errors.New("the tour needs a published entry with some words in its body")
	}
	entry := entries[serial%len(entries)]
	v.common["collection"], v.common["bodyField"] = collection.String("slug"), collection.String("bodyField")
	v.common["id"], v.common["body"], v.common["word"] = entry.String("id"), entry.String(body), longWord.FindStringSubmatch(entry.String(body))[1]
	collection, err = v.ask(http.MethodGet, "/schema/collections/"+collection.String("slug"), nil)
	data := M{}
	for _, field := range items(collection.Get("fields")) {
		if slug := field.String("slug"); field.Get("required").Value == true || slug == collection.String("bodyField") {
			data[slug] = entry.Get("data." + slug).Value
		}
	}
	v.common["data"] = data
	return err
}

func items(list sitetest.JSON) (all []sitetest.JSON) {
	values, _ := list.Value.([]any)
	for _, value := range values {
		all = append(all, sitetest.JSON{Value: value})
	}
	return all
}

// choosePath finds the entry at $path a new one, in the same folder.
func choosePath(_ *Visit, known M) error {
	path, mark := known["path"].(string), known["mark"].(string)
	known["newPath"] = strings.Replace(path, mark, mark+"-moved", 1)
	return nil
}

// picture returns a PNG file of noise that its name decides.
func picture(name string) []byte {
	noise, random := image.NewGray(image.Rect(0, 0, 320, 240)), rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(name))), 0))
	for i := range noise.Pix {
		noise.Pix[i] = uint8(random.Uint32())
	}
	var file bytes.Buffer
	_ = png.Encode(&file, noise) // a buffer takes all
	return file.Bytes()
}

func drawPicture(_ *Visit, known M) error {
	known["picture"] = base64.StdEncoding.EncodeToString(picture(known["mark"].(string)))
	return nil
}

// sendPicture takes an upload as far as it goes without a tool.
func sendPicture(v *Visit, known M) error {
	name := known["mark"].(string) + "-sent.png"
	file := picture(name)
	ticket, err := v.ask(http.MethodPost, "/media/upload-url", M{"filename": name, "contentType": "image/png", "size": len(file)})
	if err != nil {
		return err
	}
	known["storageKey"] = ticket.String("storageKey")
	_, err = v.site.Send(http.MethodPut, "/media/"+ticket.String("mediaId")+"/upload", bytes.NewReader(file))
	return err
}

func sendPackage(v *Visit, known M) error {
	archive, err := os.Open(v.archive)
	if err != nil {
		return err
	}
	var id string
	err = parcel.ReadArchive(archive, func(manifest []byte) error {
		created, err := parse(v.site.Send(http.MethodPost, tools.ImportsRoute, bytes.NewReader(manifest)))
		id = created.String("operation.id")
		return err
	}, func(path string, body io.Reader) error {
		_, err := v.site.Send(http.MethodPut, tools.ImportsRoute+"/"+id+"/files/"+url.PathEscape(path), body)
		return err
	})
	known["operationId"] = id
	return cmp.Or(err, archive.Close())
}
