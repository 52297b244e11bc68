package mcp

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp/shape"
)

// MaxCallBytes is the size limit of a call on any transport. It fits the
// largest upload of a new site, in base64 that is broken into lines.
const MaxCallBytes = 75 << 20

// TooLarge is the fault for a request of more than limit bytes.
func TooLarge(limit int64) error {
	return fault.New(fault.TooLarge, "The request is over the limit of %d bytes. Send less at a time.", limit)
}

// A message's id comes before its params or after them, so one of its ends has it.
const (
	idMember    = `\s*"id"\s*:\s*(-?\d+|"[^"\\]*")\s*`
	plainMember = `\s*"\w+"\s*:\s*"[^"\\]*"\s*`
	endBytes    = 1 << 10
)

var (
	leadingID  = regexp.MustCompile(`^\s*\{(?:` + plainMember + `,)*` + idMember + `,`)
	trailingID = regexp.MustCompile(`,` + idMember + `(?:,` + plainMember + `)*\}\s*$`)
)

// refusal is the JSON-RPC reply to a message that is too large to be parsed. Only its ends are read.
func refusal(message []byte, reason error) []byte {
	id := jsontext.Value("null")
	if found := leadingID.FindSubmatch(message[:min(len(message), endBytes)]); found != nil && jsontext.Value(found[1]).IsValid() {
		id = found[1]
	} else if found := trailingID.FindSubmatch(message[max(len(message)-endBytes, 0):]); found != nil && jsontext.Value(found[1]).IsValid() {
		id = found[1]
	}
	reply, _ := json.Marshal(struct { // a valid id and plain fields, which always encode
		Version string                    `json:"jsonrpc"`
		ID      jsontext.Value            `json:"id"`
		Error   mcpgo.JSONRPCErrorDetails `json:"error"`
	}{mcpgo.JSONRPC_VERSION, id, mcpgo.JSONRPCErrorDetails{Code: mcpgo.INVALID_REQUEST, Message: reason.Error()}})
	return append(reply, '\n')
}

// screen stands between a pair of streams and mcp-go, which would read a line
// of any length. It answers the lines that are past a limit itself.
type screen struct {
	in      *bufio.Reader
	pending bytes.Reader

	mu  sync.Mutex
	out io.Writer
}

func (s *screen) Write(message []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.out.Write(message)
}

func (s *screen) Read(into []byte) (int, error) {
	for s.pending.Len() == 0 {
		line, isCut, err := s.readLine()
		if len(line) == 0 {
			return 0, err
		}
		reason := TooLarge(MaxCallBytes)
		if !isCut {
			reason = shape.CheckSize(line)
		}
		if reason == nil {
			s.pending.Reset(line)
		} else if _, err := s.Write(refusal(line, reason)); err != nil {
			return 0, err
		}
	}
	return s.pending.Read(into)
}

// readLine keeps only the ends of a line that is too long.
func (s *screen) readLine() (line []byte, isCut bool, err error) {
	var parts [][]byte
	size := 0
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = s.in.ReadSlice('\n')
		size += len(part)
		if size > MaxCallBytes {
			parts = [][]byte{parts[0], parts[len(parts)-1]}
		}
		parts = append(parts, bytes.Clone(part))
	}
	return slices.Concat(parts...), size > MaxCallBytes, err
}
