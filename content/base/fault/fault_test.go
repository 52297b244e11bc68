package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"syscall"
	"testing"
)

func TestAFaultKeepsItsStatusInGenoasSpelling(t *testing.T) {
	for _, c := range []struct {
		code   Code
		text   string
		status int
	}{
		{Validation, "tools/invalid-arguments: Why.", http.StatusBadRequest},
		{InsufficientScope, "permission-denied: Why.", http.StatusForbidden},
		{Busy, "tools/busy: Why.", http.StatusServiceUnavailable},
		{NoSuchPage, "pages/no-such-page: Why.", http.StatusNotFound},
	} {
		got, _ := Of(AsGenoa(fmt.Errorf("wrapped: %w", New(c.code, "Why."))))
		if got.Error() != c.text || got.Code.Status() != c.status || c.code.Status() != c.status {
			t.Errorf("%s: %q, with status %d", c.code, got, got.Code.Status())
		}
	}
}

func TestAnInternalErrorIsKeptForTheLogAlone(t *testing.T) {
	cause := errors.New("a secret path")
	err := AsGenoa(cause)
	if shown, _ := Of(err); !errors.Is(err, cause) || shown.Code != Failed || strings.Contains(shown.Message, "secret") {
		t.Errorf("got %v", err)
	}
}

func TestAFullDiskIsAFaultWithoutItsPath(t *testing.T) {
	full, isFault := Of(&fs.PathError{Op: "write", Path: "/srv/site", Err: syscall.ENOSPC})
	if !isFault || full.Code != Storage || strings.Contains(full.Message, "/srv") {
		t.Errorf("got %v", full)
	}
	if _, isFault := Of(syscall.ENOENT); isFault {
		t.Error("a missing file is a fault")
	}
}
