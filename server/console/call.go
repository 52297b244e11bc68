package console

import (
	"context"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/wording"
	"github.com/galley-cms/galley/server/web"
)

// onceHeader carries a key that a page's script makes for each write. If it hears no
// answer, it sends the key again with ?recall, to learn the outcome without acting.
const (
	onceHeader  = "Idempotency-Key"
	maxKeyBytes = 100
)

// serveCall runs a tool for a page's script.
func (c *console) serveCall(w http.ResponseWriter, r *http.Request, person *access.Caller) error {
	arguments, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	result, err := c.runOnce(r, person, arguments)
	if err != nil {
		var given value.Object
		_ = json.Unmarshal(arguments, &given) // if they cannot be read, no field is marked
		return c.forPeople(err, given)
	}
	web.Secure(w.Header(), "default-src 'none'")
	w.Header().Set("Content-Type", "application/json")
	_, err = w.Write(result)
	return err
}

func (c *console) runOnce(r *http.Request, person *access.Caller, arguments []byte) ([]byte, error) {
	tool, key := r.PathValue("tool"), r.Header.Get(onceHeader)
	if key == "" {
		return c.run(r.Context(), person, tool, arguments)
	}
	if len(key) > maxKeyBytes {
		return nil, fault.New(fault.Validation, "%s has more than %d bytes.", onceHeader, maxKeyBytes)
	}
	return c.calls.Do(person.ID+" "+tool+" "+key, c.Site.Now(), func() ([]byte, error) {
		if r.URL.Query().Has("recall") {
			return []byte("null"), nil // the call never came, and will not act if it comes late
		}
		// It goes on if the browser leaves, so that there is one outcome for it to ask about.
		return c.run(context.WithoutCancel(r.Context()), person, tool, arguments)
	})
}

// serveUpload adds a file to the library.
func (c *console) serveUpload(w http.ResponseWriter, r *http.Request, person *access.Caller) error {
	return c.forPeople(c.Upload.Handle(w, r, person), nil)
}

// forPeople restates a fault in the console's words. arguments are those of the call that failed.
func (c *console) forPeople(err error, arguments value.Object) error {
	isTool := func(name string) bool {
		_, err := c.find(name)
		return err == nil
	}
	return wording.ForPeople(err, wording.Call{Arguments: arguments, IsTool: isTool})
}
