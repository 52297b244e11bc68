package publishing

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
)

const (
	rootAlgorithm = "SLH-DSA-SHA2-128s"
	keyAlgorithm  = "ML-DSA-65"
)

// The types of envelope.
const (
	registryType    = "genoacms.keyRegistry.v2"
	treeType        = "genoacms.pageTree.v1"
	publicationType = "genoacms.componentPublication.v1"
	indexType       = "galley.pageIndex.v1"
)

// envelope is a signed file.
type envelope struct {
	Alg       string         `json:"alg"`
	KeyID     string         `json:"keyId"`
	Type      string         `json:"type"`
	Payload   jsontext.Value `json:"payload"`
	Signature []byte         `json:"signature,omitzero"`
}

// message is what is signed: the hash of all else in the form of RFC 8785.
func (e envelope) message() ([]byte, error) {
	e.Signature = nil
	text, err := json.Marshal(e)
	if err != nil {
		return nil, err
	}
	return canonicalHash(text)
}

func canonicalHash(text jsontext.Value) ([]byte, error) {
	text = text.Clone()
	err := text.Canonicalize()
	sum := sha256.Sum256(text)
	return sum[:], err
}

// Digest identifies a payload, however it is spaced and whoever signed it; "" if it is not JSON.
func Digest(payload jsontext.Value) string {
	sum, err := canonicalHash(payload)
	if err != nil {
		return ""
	}
	return hex.EncodeToString(sum)
}

// seal returns the text of an envelope.
func (e envelope) seal(sign func(message []byte) ([]byte, error)) (string, error) {
	message, err := e.message()
	if err != nil {
		return "", err
	}
	e.Signature, err = sign(message)
	if err != nil {
		return "", err
	}
	return encode(e)
}

// open returns the envelope in text, and its message, if it is of that type and algorithm.
func open(text, kind, algorithm string) (e envelope, message []byte, err error) {
	if err := decode(text, &e, json.RejectUnknownMembers(true)); err != nil {
		return e, nil, fmt.Errorf("it is not a signed envelope: %w", err)
	}
	if e.Type != kind || e.Alg != algorithm {
		return e, nil, fmt.Errorf("it is a %.60q signed with %.60q, and not a %s signed with %s", e.Type, e.Alg, kind, algorithm)
	}
	message, err = e.message()
	return e, message, err
}

// encode gives each value a line, so that diffs can be read.
func encode[T any](from T) (string, error) {
	text, err := json.Marshal(from, jsontext.WithIndent("  "))
	return string(text) + "\n", err
}

func decode[T any](text string, into *T, options ...json.Options) error {
	return json.Unmarshal(bytes.TrimPrefix([]byte(text), []byte("\ufeff")), into, options...)
}

var errMissing = errors.New("the file is missing")

func read(state *history.State, file string) (string, error) {
	r := state.Latest(file)
	if !r.Exists() {
		return "", errMissing
	}
	return snapshot.Text(state, r)
}

// Item is a tree or publication as it waits to be signed.
type Item struct {
	// Page and Base are set for a tree. Base is the Digest of the one that was live when it was built.
	Page    string         `json:"page,omitzero"`
	Base    string         `json:"base,omitzero"`
	Payload jsontext.Value `json:"payload"`
}

// Text returns the item as its file holds it.
func (i Item) Text() (string, error) { return encode(i) }

// ReadItem reads a waiting file, or a signed one without verifying it.
func ReadItem(state *history.State, r *history.Revision) (item Item, _ *snapshot.Problem) {
	text, err := snapshot.Text(state, r)
	if err == nil {
		err = decode(text, &item)
	}
	if err == nil && item.Payload.Kind() != '{' {
		err = errors.New("payload is missing")
	}
	return item, snapshot.ProblemIn(r.Path, err)
}
