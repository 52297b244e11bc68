package forgetest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/review/forge"
)

// description is a forge's published OpenAPI description. The fakes are held to it when a variable names its file.
//
// A request must be of a described operation, with described parameters and a valid body. A reply must have a
// described status, and only described fields, of the described types. It may leave fields out.
type description struct {
	*openapi3.T
	// prefix is the part of a fake's paths that the description's lack.
	prefix string
	// loose forgives what GitLab's does not say: that a value may be null, and that a reply is a list.
	loose bool
}

var descriptions = map[forge.Kind]func() (*description, error){
	forge.GitHub: sync.OnceValues(func() (*description, error) {
		return description{prefix: "/api/v3"}.load(os.Getenv("GALLEY_OPENAPI_GITHUB"))
	}),
	forge.GitLab: sync.OnceValues(func() (*description, error) {
		return description{loose: true}.load(os.Getenv("GALLEY_OPENAPI_GITLAB"))
	}),
}

func (d description) load(file string) (_ *description, err error) {
	if file == "" {
		return nil, nil
	}
	d.T, err = openapi3.NewLoader().LoadFromFile(file)
	return &d, err
}

// holdToDescription fails the test if an exchange with the API is not as described.
func (f *fake) holdToDescription(r *http.Request, sent []byte, status int, answer []byte) {
	d, err := descriptions[f.kind]()
	if d == nil || r.URL.Path == "/api/graphql" {
		return
	}
	if err == nil {
		err = d.check(r, sent, status, answer)
	}
	if errors.Is(err, errUndescribed) && d.loose {
		f.t.Logf("OpenAPI, not described: %s", r.Pattern)
	} else if err != nil {
		f.t.Errorf("OpenAPI: %s: %v", cmp.Or(r.Pattern, r.URL.Path), err)
	} else {
		f.t.Logf("OpenAPI, as described: %s", r.Pattern)
	}
}

var errUndescribed = errors.New("no such operation")

func (d *description) check(r *http.Request, sent []byte, status int, answer []byte) error {
	item := d.find(strings.TrimPrefix(r.URL.EscapedPath(), d.prefix))
	if item == nil || item.GetOperation(r.Method) == nil {
		return errUndescribed
	}
	operation := item.GetOperation(r.Method)
	err := checkQuery(r, slices.Concat(item.Parameters, operation.Parameters))
	if len(sent) > 0 && operation.RequestBody != nil {
		err = errors.Join(err, reading{isRequest: true}.checkBody("request", operation.RequestBody.Value.Content, sent))
	}
	if status >= http.StatusBadRequest { // Neither lists every refusal.
		return err
	}
	response := operation.Responses.Status(status)
	if response == nil {
		return errors.Join(err, fmt.Errorf("no status %d", status))
	}
	return errors.Join(err, reading{loose: d.loose}.checkBody("reply", response.Value.Content, answer))
}

// find prefers the template with the fewest parameters.
func (d *description) find(path string) *openapi3.PathItem {
	segments := strings.Split(path, "/")
	fits := func(template, segment string) bool { return template == segment || strings.HasPrefix(template, "{") }
	best := ""
	for template := range d.Paths.Map() {
		isCloser := best == "" || strings.Count(template, "{") < strings.Count(best, "{")
		if isCloser && slices.EqualFunc(strings.Split(template, "/"), segments, fits) {
			best = template
		}
	}
	return d.Paths.Value(best)
}

func checkQuery(r *http.Request, parameters openapi3.Parameters) (err error) {
	for name, values := range r.URL.Query() {
		parameter := parameters.GetByInAndName("query", name)
		if parameter == nil {
			err = errors.Join(err, fmt.Errorf("no parameter %s", name))
			continue
		}
		var value any = values[0]
		if parameter.Schema.Value.Type.Is("integer") {
			value, _ = strconv.ParseFloat(values[0], 64) // The SDKs write numbers.
		}
		err = errors.Join(err, reading{}.check(name, parameter.Schema.Value, value))
	}
	return err
}

// reading is how strictly a value is held to its schema.
type reading struct{ isRequest, loose bool }

func (c reading) checkBody(where string, content openapi3.Content, body []byte) error {
	described := content.Get("application/json")
	if described == nil || described.Schema == nil {
		return nil
	}
	var value any
	if err := json.Unmarshal(body, &value); err != nil {
		return err
	}
	return c.check(where, described.Schema.Value, value)
}

func (c reading) check(where string, schema *openapi3.Schema, value any) (err error) {
	if value == nil && (c.loose || schema.Nullable) {
		return nil
	}
	if choices := slices.Concat(schema.OneOf, schema.AnyOf); len(choices) > 0 && len(schema.Properties) == 0 {
		for _, choice := range choices {
			err = c.check(where, choice.Value, value)
			if err == nil {
				break
			}
		}
		return err
	}
	switch value := value.(type) {
	case map[string]any:
		return c.checkObject(where, schema, value)
	case []any:
		if schema.Items != nil {
			schema = schema.Items.Value
		} else if !c.loose {
			return fmt.Errorf("%s is no list", where)
		}
		for _, item := range value {
			err = cmp.Or(err, c.check(where+"[]", schema, item))
		}
		return err
	}
	if c.loose && schema.Type.Is("string") { // which is also what it calls a field whose type nobody has stated
		return nil
	}
	if err := schema.VisitJSON(value); err != nil {
		return fmt.Errorf("%s may not be %v", where, value)
	}
	return nil
}

func (c reading) checkObject(where string, schema *openapi3.Schema, object map[string]any) (err error) {
	if !schema.Type.Permits("object") && !c.loose {
		return fmt.Errorf("%s is no object", where)
	}
	properties := openapi3.Schemas{}
	maps.Copy(properties, schema.Properties)
	for _, part := range schema.AllOf {
		maps.Copy(properties, part.Value.Properties)
	}
	for name, value := range object {
		if property := properties[name]; property != nil {
			err = errors.Join(err, c.check(where+"."+name, property.Value, value))
		} else if len(properties) > 0 {
			err = errors.Join(err, fmt.Errorf("%s has no field %s", where, name))
		}
	}
	for _, name := range schema.Required {
		if _, isGiven := object[name]; c.isRequest && !isGiven {
			err = errors.Join(err, fmt.Errorf("%s lacks %s", where, name))
		}
	}
	return err
}
