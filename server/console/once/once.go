// Package once makes a request act once, however often a browser sends it and whenever the server restarts.
package once

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/repo/disk"
)

// Lifetime is how long a result is kept, which is as long as a browser keeps unsaved text.
const Lifetime = 30 * 24 * time.Hour

// Calls keeps the results of calls by key, a file to each. It is safe on any goroutine.
//
// A result may hold a draft or a new token. So it is encrypted with its key, which only the browser keeps.
type Calls struct {
	Folder disk.Private

	underWay singleflight.Group
	mu       sync.Mutex
	sweptAt  time.Time
}

// Do returns the result of act, or of the call with that key that is under way or has succeeded.
// A call that fails is forgotten, so that it can be tried again.
func (c *Calls) Do(key string, now time.Time, act func() ([]byte, error)) ([]byte, error) {
	c.sweep(now)
	result, err, _ := c.underWay.Do(key, func() (any, error) { return c.do(key, act) })
	return result.([]byte), err
}

func (c *Calls) do(key string, act func() ([]byte, error)) ([]byte, error) {
	name := fmt.Sprintf("%x", sha256.Sum256([]byte("name "+key)))
	sealer, err := sealerOf(key)
	if err != nil {
		return nil, err
	}
	sealed, err := os.ReadFile(c.Folder.Path(name))
	if err == nil {
		return c.earlier(name, sealer, sealed)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := c.Folder.Save(name, nil); err != nil { // an empty file says that it has begun
		return nil, err
	}
	result, err := act()
	if err != nil {
		c.forget(name)
		return nil, err
	}
	_ = c.Folder.Save(name, sealer.Seal(nil, nil, result, nil)) // without it, a repeat is told that the outcome is unknown
	return result, nil
}

// earlier returns a call's result. If the server was killed in the middle of it, that is said once.
func (c *Calls) earlier(name string, sealer cipher.AEAD, sealed []byte) ([]byte, error) {
	result, err := sealer.Open(nil, nil, sealed, nil)
	if err != nil {
		c.forget(name)
		return nil, fault.New(fault.Conflict, "The server stopped during your last try, which may have been saved. Look in another tab before you try again.")
	}
	return result, nil
}

func sealerOf(key string) (cipher.AEAD, error) {
	secret := sha256.Sum256([]byte("seal " + key))
	block, err := aes.NewCipher(secret[:])
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// forget can leave a file, which a later sweep takes.
func (c *Calls) forget(name string) { _ = os.Remove(c.Folder.Path(name)) }

// sweep removes old results, at most once a day.
func (c *Calls) sweep(now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now.Sub(c.sweptAt) < 24*time.Hour {
		return
	}
	c.sweptAt = now
	files, _ := os.ReadDir(c.Folder.Dir) // there is none before the first call
	for _, file := range files {
		if info, err := file.Info(); err == nil && now.Sub(info.ModTime()) > Lifetime {
			c.forget(file.Name())
		}
	}
}
