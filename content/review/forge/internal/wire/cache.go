package wire

import (
	"bytes"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const maxCacheBytes = 16 << 20

// cache keeps replies that have an ETag, so that the next read of each can be conditional.
// It never answers without asking the forge.
type cache struct {
	mu      sync.Mutex
	replies map[string]*cached
	size    int
}

type cached struct {
	header http.Header
	body   []byte
}

func cacheKey(request *http.Request) string {
	return request.Header.Get("Accept") + " " + request.URL.String()
}

// lookUp returns nil for a request that has no earlier reply.
func (c *cache) lookUp(request *http.Request) *cached {
	if request.Method != http.MethodGet {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.replies[cacheKey(request)]
}

// restore turns a 304 into the reply that it stands for.
func (earlier *cached) restore(reply *http.Response) {
	reply.StatusCode, reply.Status, reply.Header = http.StatusOK, "200 OK", earlier.header.Clone()
	setBody(reply, earlier.body)
}

func setBody(reply *http.Response, body []byte) {
	reply.Body, reply.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
}

// keep makes room by dropping replies at random, which suits reads that go round in a circle.
func (c *cache) keep(request *http.Request, reply *http.Response, body []byte) {
	if request.Method != http.MethodGet || reply.StatusCode != http.StatusOK || reply.Header.Get("ETag") == "" {
		return
	}
	key := cacheKey(request)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(key)
	if len(body) > maxCacheBytes/4 || isFullLastPage(request, reply, body) {
		return
	}
	for other := range c.replies {
		if c.size+len(key)+len(body) <= maxCacheBytes {
			break
		}
		c.drop(other)
	}
	if c.replies == nil {
		c.replies = map[string]*cached{}
	}
	c.replies[key] = &cached{reply.Header.Clone(), body}
	c.size += len(key) + len(body)
}

func (c *cache) drop(key string) {
	if earlier := c.replies[key]; earlier != nil {
		c.size -= len(key) + len(earlier.body)
		delete(c.replies, key)
	}
}

// isFullLastPage finds the one page that can gain a next page and yet keep its ETag, which covers the body alone.
func isFullLastPage(request *http.Request, reply *http.Response, body []byte) bool {
	size, err := strconv.Atoi(request.URL.Query().Get("per_page"))
	if err != nil || strings.Contains(reply.Header.Get("Link"), `rel="next"`) {
		return false
	}
	var items []jsontext.Value
	err = json.Unmarshal(body, &items)
	return err == nil && len(items) >= size
}
