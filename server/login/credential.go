package login

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"
	"golang.org/x/oauth2"

	"github.com/galley-cms/galley/content/base/statefile"
	"github.com/galley-cms/galley/repo/disk"
)

// credential is the path of the file that holds a server's tokens.
type credential string

// withCredential keeps other processes out meanwhile: if two traded the same
// refresh token, the server would take it for stolen.
func (s server) withCredential(use func(credential) error) error {
	dir, err := os.UserConfigDir()
	if err != nil {
		return err
	}
	dir = filepath.Join(dir, "galley", "servers")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	path := filepath.Join(dir, url.QueryEscape(string(s)))
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	return errors.Join(use(credential(path+".json")), lock.Unlock())
}

func (c credential) read() (*oauth2.Token, error) {
	data, err := os.ReadFile(string(c))
	if err != nil {
		return nil, err
	}
	token := &oauth2.Token{}
	if err := json.Unmarshal(data, token); err != nil {
		return nil, fmt.Errorf("%s is damaged; run galley login again: %w", c, err)
	}
	return token, nil
}

// write replaces the file in one step, with one that only its owner can read.
func (c credential) write(token *oauth2.Token) error {
	return statefile.Save(disk.NewPrivate(disk.OS{}, filepath.Dir(string(c))), filepath.Base(string(c)), token)
}

func (c credential) remove() error { return os.Remove(string(c)) }
