package core

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
)

// sealKeys holds the keys that have been read, by file.
type sealKeys struct {
	mu     sync.Mutex
	byFile map[string][]byte
}

// Seal returns a code for some texts that only this site can work out. Its key
// is a file in the state directory, which is made on first need.
func (s *Site) Seal(keyFile string, texts ...string) ([]byte, error) {
	key, err := s.sealKey(keyFile)
	mac := hmac.New(sha256.New, key)
	fmt.Fprintf(mac, "%q", texts)
	return mac.Sum(nil), err
}

func (s *Site) sealKey(file string) ([]byte, error) {
	s.keys.mu.Lock()
	defer s.keys.mu.Unlock()
	if key := s.keys.byFile[file]; key != nil {
		return key, nil
	}
	key, err := os.ReadFile(s.State().Path(file))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(key) == 0 {
		key = []byte(rand.Text() + rand.Text())
		err = s.State().Save(file, key)
	}
	if err == nil {
		s.keys.byFile[file] = key
	}
	return key, err
}
