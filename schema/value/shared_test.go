package value_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/galley-cms/galley/schema/value"
)

func TestSharedGivesTheTextWhateverCameBefore(t *testing.T) {
	var buffer []byte
	for n := range 50_000 {
		want := strings.Repeat(strconv.Itoa(n%9000), n%11)
		buffer = append(buffer[:0], want...)
		got := value.Shared(buffer)
		clear(buffer)
		if got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}
