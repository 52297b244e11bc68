package mcp

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// mcp-go decodes a call's arguments several times, before any limit is checked, and encodes and
// scans its result three times. So both go round it, and it handles only the envelope. The result's way
// round gives half as many gets a second again under load, and three quarters more lists.

// takeArguments cuts the arguments out of a message. They are nil if the message is left whole.
func takeArguments(message []byte) (rest, arguments []byte) {
	in := jsontext.NewDecoder(bytes.NewBuffer(message), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if !enterMember(in, "params") || !enterMember(in, "arguments") {
		return message, nil
	}
	raw, err := in.ReadValue()
	if err != nil {
		return message, nil
	}
	end := int(in.InputOffset())
	start := end - len(raw)
	return slices.Concat(message[:start], []byte("{}"), message[end:]), message[start:end]
}

// enterMember reads the coming object up to the value of name, and reports whether it has one.
func enterMember(in *jsontext.Decoder, name string) bool {
	if token, err := in.ReadToken(); err != nil || token.Kind() != '{' {
		return false
	}
	for in.PeekKind() == '"' {
		if token, err := in.ReadToken(); err != nil || token.String() == name {
			return err == nil
		}
		if in.SkipValue() != nil {
			break
		}
	}
	return false
}

// standIn takes the place of a result's text.
const standIn = "the result"

// putResult replaces standIn. The request's id, which may be any text, comes before it.
func putResult(reply *bytes.Buffer, result []byte) {
	at := bytes.LastIndex(reply.Bytes(), []byte(`"`+standIn+`"`))
	if at < 0 { // mcp-go has answered with an error of its own
		return
	}
	rest := string(reply.Bytes()[at+len(standIn)+len(`""`):])
	reply.Truncate(at)
	reply.Grow(len(result) + len(result)/4)
	quoted, _ := jsontext.AppendQuote(reply.AvailableBuffer(), result) // JSON is valid UTF-8
	reply.Write(quoted)
	reply.WriteString(rest)
}
