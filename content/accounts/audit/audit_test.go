package audit_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"github.com/galley-cms/galley/content/accounts/audit"
)

func TestLogKeepsTheNewestAndPagesThroughThem(t *testing.T) {
	db, err := bbolt.Open(filepath.Join(t.TempDir(), "db"), 0o600, &bbolt.Options{NoSync: true})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	log := audit.In(db, time.Now)
	if events, next, err := log.Page(0, 10); len(events) > 0 || next != 0 || err != nil {
		t.Errorf("an empty log: %v, %d, %v", events, next, err)
	}
	const total = audit.MaxEvents + 6
	err = db.Update(func(tx *bbolt.Tx) (err error) {
		for i := 1; i < total && err == nil; i++ {
			err = log.AppendIn(tx, audit.Event{Action: "a"})
		}
		return err
	})
	if err == nil {
		err = log.Append(audit.Event{Target: "x" + strings.Repeat("é", 1000), Details: map[string]string{"tool": "a\xffb"}})
	}
	if err != nil {
		t.Fatal(err)
	}

	var all []audit.Event
	for before, more := uint64(0), true; more; more = before != 0 {
		var page []audit.Event
		if page, before, err = log.Page(before, 1000); err != nil || len(page) != audit.MaxPage {
			t.Fatalf("%d events (%v)", len(page), err)
		}
		all = append(all, page...)
	}
	if len(all) != audit.MaxEvents || all[0].ID != total || all[len(all)-1].ID != 7 {
		t.Errorf("%d events, from %d to %d", len(all), all[0].ID, all[len(all)-1].ID)
	}
	if newest := all[0]; len(newest.Target) > 510 || newest.Details["tool"] != "ab" || newest.Time.IsZero() {
		t.Errorf("the newest is %+v", newest)
	}
}
