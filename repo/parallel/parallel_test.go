package parallel

import (
	"slices"
	"testing"
)

func TestResultsKeepTheirOrder(t *testing.T) {
	for _, count := range []int{0, 1, 33, 1000} {
		positions := slices.Concat(Stretches(count, 128, func(from, to int) (some []int) {
			for i := from; i < to; i++ {
				some = append(some, i)
			}
			return some
		})...)
		doubled := Map(positions, func(i int) int { return 2 * i })
		if len(doubled) != count {
			t.Fatalf("%d results of %d", len(doubled), count)
		}
		for i, got := range doubled {
			if got != 2*i {
				t.Fatalf("result %d of %d is %d", i, count, got)
			}
		}
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "unreadable" {
			t.Errorf("recovered %v", cause)
		}
	}()
	Each(make([]int, 1000), func(int) { panic("unreadable") })
}
