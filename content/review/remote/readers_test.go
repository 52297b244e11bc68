package remote

import (
	"errors"
	"net/http"
	"testing"
)

// answering gives every request its status, or no answer if that is 0.
type answering int

func (status answering) RoundTrip(*http.Request) (*http.Response, error) {
	if status == 0 {
		return nil, errors.New("connection refused")
	}
	return &http.Response{StatusCode: int(status), Body: http.NoBody}, nil
}

func TestOnlyARefusalShowsThatAnSSHRemoteIsPrivate(t *testing.T) {
	const own = "git@git.example.test:ada/site.git"
	for _, c := range []struct {
		address  string
		status   answering
		isPublic bool
		err      error
	}{
		{own, http.StatusOK, true, nil},
		{own, http.StatusUnauthorized, false, nil},
		{own, http.StatusNotFound, false, ErrReadersUnknown},
		{own, 0, false, ErrReadersUnknown},
		{"git@github.com:ada/site.git", http.StatusNotFound, false, nil},
		{"work:site.git", 0, false, ErrReadersUnknown},
		{"/srv/git/site.git", 0, false, nil},
		{"file:///srv/git/site.git", 0, false, nil},
		{`C:\git\site.git`, 0, false, nil},
	} {
		isPublic, err := anyoneCanRead(t.Context(), &http.Client{Transport: c.status}, c.address)
		if isPublic != c.isPublic || !errors.Is(err, c.err) {
			t.Errorf("%s, answering %d: got %t, %v", c.address, c.status, isPublic, err)
		}
	}
}
