package mcp

import (
	"bytes"
	"crypto/sha256"
	"sync"

	"github.com/galley-cms/galley/content/base/access"
)

// Digest returns the SHA-256 of a result's JSON. It is good until the buffer that holds that is used anew.
type Digest func() [sha256.Size]byte

func digestOf(json []byte) Digest { return func() [sha256.Size]byte { return sha256.Sum256(json) } }

// Basis stands for all that a result depends on but for its caller and its input,
// as the channel that is closed when that changes. Nil means that there is no such thing.
type Basis <-chan struct{}

// repeatBytes bounds what one tool keeps of its calls.
const repeatBytes = 2 << 20

// repeats keeps the results of the calls that a tool gets again and again, as
// from a front end that asks for its first page, until their Basis is another.
type repeats struct {
	mu    sync.Mutex
	basis Basis
	// seen has nil for a call that has come only once, so that those which never come again cost no copy.
	seen  map[repeatedCall]*keptResult
	bytes int
}

// repeatedCall goes by the identity of its Caller, which is replaced when any right of theirs changes.
type repeatedCall struct {
	caller    *access.Caller
	arguments string
}

func repeatedCallOf(caller *access.Caller, arguments [][]byte) repeatedCall {
	return repeatedCall{caller, string(bytes.Join(arguments, []byte{0}))}
}

type keptResult struct {
	json   []byte
	digest Digest
}

// find returns nil if the result is not kept.
func (r *repeats) find(basis Basis, call repeatedCall) *keptResult {
	r.mu.Lock()
	defer r.mu.Unlock()
	if basis != r.basis {
		return nil
	}
	return r.seen[call]
}

func (r *repeats) offer(basis Basis, call repeatedCall, json []byte) {
	const callBytes = 128 // in the map
	if len(call.arguments)+len(json) > repeatBytes/4 {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if basis != r.basis || r.bytes > repeatBytes {
		r.basis, r.seen, r.bytes = basis, map[repeatedCall]*keptResult{}, 0
	}
	if kept, again := r.seen[call]; !again {
		r.seen[call], r.bytes = nil, r.bytes+len(call.arguments)+callBytes
	} else if kept == nil {
		json = bytes.Clone(json)
		r.seen[call], r.bytes = &keptResult{json, sync.OnceValue(digestOf(json))}, r.bytes+len(json)
	}
}
