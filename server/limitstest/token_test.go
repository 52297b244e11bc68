package limitstest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/mcp/shape"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/quota"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestATokenPastItsRateIsRefusedAlone(t *testing.T) {
	const rate = 5
	s := sitetest.Serve(sitetest.Init(gittest.New(t), nil), app.Options{Quota: quota.Limits{PerSecond: rate}})
	for i, path := range []string{"/api/tools/whoami", "/mcp"} {
		eager, other := s.Direct(fmt.Sprint("eager", i), access.Editor), s.Direct(fmt.Sprint("other", i), access.Editor)
		for tries := 0; ; tries++ {
			reply, text := eager.Do(http.MethodPost, path, nil) //nolint:bodyclose // Do has closed it
			if reply.StatusCode == http.StatusTooManyRequests {
				if reply.Header.Get("Retry-After") != "1" || !strings.Contains(string(text), "RATE_LIMITED") || !strings.Contains(string(text), "5 requests a second") {
					t.Errorf("got %v, %s", reply.Header, text)
				}
				break
			} else if tries > 100*rate {
				t.Fatalf("%s is never refused", path)
			}
		}
		other.Call("whoami", M{})
	}
}

// The flood is larger than the commit queue, and comes while the writer is held up.
func TestOneTokenCannotFillTheCommitQueue(t *testing.T) {
	const flood = 1100
	s := newSite(t)
	eager, other := s.Direct("eager", access.Editor), s.Direct("other", access.Editor)
	handler, err := s.App.Server(app.Address{URL: s.URL}, "test")
	if err != nil {
		t.Fatal(err)
	}
	held, release := make(chan struct{}), make(chan struct{})
	var all, sent sync.WaitGroup
	all.Go(func() {
		_ = s.App.Site.Move(context.Background(), func(*core.Move) error { // it changes nothing
			close(held)
			<-release
			return nil
		})
	})
	<-held
	for i := range flood + 1 {
		token := eager.Token
		if i == flood {
			token = other.Token
		}
		sent.Add(1)
		all.Go(func() {
			request := httptest.NewRequest(http.MethodPut, s.URL+"/api/menus/main", strings.NewReader(`{"label":"Main"}`))
			request.Header.Set("Authorization", "Bearer "+token)
			reply := httptest.NewRecorder()
			sent.Done()
			if handler.ServeHTTP(reply, request); reply.Code != http.StatusOK {
				t.Errorf("write %d: %s", i, reply.Body)
			}
		})
	}
	sent.Wait()
	other.Call("content_list", M{"collection": "posts"})
	close(release)
	all.Wait()
}

func TestRichTextIsConvertedAheadOfTheQueue(t *testing.T) {
	s := newSite(t)
	created := s.admin.Call("content_create", M{"collection": "notes", "slug": "long", "data": M{"body": numbered("Some _moss_ §.\n\n", 2000)}})
	blocks := append(created.Get("item.data.body").Value.([]any), M{"_type": "break"})
	var in entries.UpdateInput
	if err := shape.Input(reflect.TypeOf(in)).Decode(&in, encode(t, created.Entry("data", M{"body": blocks}))); err != nil {
		t.Fatal(err)
	}
	owner := access.Owner("owner", true)
	view, err := s.App.Site.View(owner, "")
	if err != nil {
		t.Fatal(err)
	}
	prepared, _ := entries.PrepareUpdate(t.Context(), view, in) // it leaves faults to the write
	var texts [2]string
	var costs [2]int
	for i, in := range []entries.UpdateInput{in, prepared} {
		costs[i] = allocated(func() {
			edits, err := s.App.Site.DryRun(view.Snapshot, owner, view.Entry(in.ID).CreatedAt, func(tx *core.Tx) error {
				_, err := entries.Update(tx, in)
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
			texts[i] = string(edits[0].Data)
		})
	}
	if texts[0] != texts[1] || !strings.Contains(texts[1], "_moss_ 1999.") || costs[1] > costs[0]/5 {
		t.Errorf("the write allocates %d bytes alone and %d once prepared; same text: %v", costs[0], costs[1], texts[0] == texts[1])
	}
}
