package once_test

import (
	"errors"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/server/console/once"
)

const secret = "a new token"

func TestACallActsOnce(t *testing.T) {
	folder := disk.NewPrivate(disk.OS{}, t.TempDir())
	calls := &once.Calls{Folder: folder}
	var acted atomic.Int32
	now := time.Now()
	do := func(key string, at time.Time, failure error) {
		result, err := calls.Do(key, at, func() ([]byte, error) {
			acted.Add(1)
			return []byte(secret), failure
		})
		if !errors.Is(err, failure) || err == nil && string(result) != secret {
			t.Errorf("%s gives %q, %v", key, result, err)
		}
	}
	expect := func(what string, want int32) {
		t.Helper()
		if got := acted.Swap(0); got != want {
			t.Errorf("%s: acted %d times, want %d", what, got, want)
		}
	}

	var all sync.WaitGroup
	for range 8 {
		all.Go(func() { do("a", now, nil) })
	}
	all.Wait()
	calls = &once.Calls{Folder: folder}
	do("a", now.Add(once.Lifetime-time.Hour), nil)
	expect("together, and after a restart", 1)

	do("b", now, errors.New("refused"))
	do("b", now, nil)
	expect("after a failure", 2)

	do("a", now.Add(2*once.Lifetime), nil)
	expect("after its lifetime", 1)

	files, _ := os.ReadDir(folder.Dir)
	if kept, err := os.ReadFile(folder.Path(files[0].Name())); len(files) != 1 || err != nil || strings.Contains(string(kept), secret) {
		t.Errorf("%d files are kept, the first with %q (%v)", len(files), kept, err)
	}
}

func TestACallThatWasCutShortIsNotRepeatedUnasked(t *testing.T) {
	folder := disk.NewPrivate(disk.OS{}, t.TempDir())
	succeed := func() ([]byte, error) { return []byte("done"), nil }
	_, err := (&once.Calls{Folder: folder}).Do("a", time.Now(), func() ([]byte, error) {
		restarted := &once.Calls{Folder: folder} // which finds what a kill at this moment leaves
		if _, err := restarted.Do("a", time.Now(), succeed); !fault.Is(err, fault.Conflict) {
			t.Errorf("the first repeat gives %v", err)
		}
		return restarted.Do("a", time.Now(), succeed)
	})
	if err != nil {
		t.Errorf("the second repeat gives %v", err)
	}
}
