package quota_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/server/quota"
)

func admitted(tokens *quota.Tokens, token string, tries int) (n int) {
	for range tries {
		if tokens.Count(token) == nil {
			n++
		}
	}
	return n
}

func TestRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tokens := quota.New(quota.Limits{PerSecond: 10})
		for _, step := range []struct {
			wait  time.Duration
			token string
			want  int
		}{{0, "a", 10}, {0, "b", 10}, {300 * time.Millisecond, "a", 3}, {time.Hour, "a", 10}} {
			time.Sleep(step.wait)
			if got := admitted(tokens, step.token, 100); got != step.want {
				t.Errorf("after %v, %s gets %d requests, want %d", step.wait, step.token, got, step.want)
			}
		}
		if err := tokens.Count("a"); !fault.Is(err, fault.RateLimited) || !strings.Contains(err.Error(), "10 requests a second") {
			t.Errorf("got %v", err)
		}
	})
}

func TestTheDefaultRateIsAboveALoadTest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const perSecond = 100_000
		tokens := quota.New(quota.Limits{})
		for range 3 {
			if got := admitted(tokens, "a", perSecond); got != perSecond {
				t.Errorf("%d of %d requests are admitted", got, perSecond)
			}
			time.Sleep(time.Second)
		}
	})
}

func TestRequestsWaitOnlyForTheirOwnToken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tokens := quota.New(quota.Limits{AtOnce: 3})
		await := func(token string, bytes int64, want error) quota.Turn {
			t.Helper()
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			turn, err := tokens.Await(ctx, token, bytes)
			if !errors.Is(err, want) {
				t.Fatalf("got %v, want %v", err, want)
			}
			return turn
		}
		large, small := await("a", quota.PlaceBytes, nil), await("a", 0, nil)
		await("a", 0, context.DeadlineExceeded)
		await("b", 100*quota.PlaceBytes, nil)
		time.AfterFunc(time.Second, small.End)
		await("a", 0, nil)
		large.End()
		await("a", quota.PlaceBytes, nil)
	})
}

func BenchmarkRequest(b *testing.B) {
	tokens := quota.New(quota.Limits{PerSecond: 1e9})
	b.ReportAllocs()
	for b.Loop() {
		turn, err := tokens.Await(b.Context(), "01ARZ3NDEKTSV4RRFFQ69G5FAV", 0)
		if err != nil || tokens.Count("01ARZ3NDEKTSV4RRFFQ69G5FAV") != nil {
			b.Fatal("refused")
		}
		turn.End()
	}
}
