package mcp

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// What is read from a message without parsing it is what a parser finds.
func FuzzMessage(f *testing.F) {
	f.Add(`{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"b","arguments":{"id":2,"arguments":"`, `"} }}`)
	f.Add(`{"params":{"_meta":{"arguments":"`, `"},"arguments" : [{"id":1}]},"id":-3,"jsonrpc":"2.0"}`)
	f.Fuzz(func(t *testing.T, before, after string) {
		message := []byte(before + after)
		rest, arguments := takeArguments(message)
		var sent, left, reply struct {
			ID     jsontext.Value            `json:"id"`
			Params map[string]jsontext.Value `json:"params"`
		}
		if err := json.Unmarshal(refusal(message, TooLarge(1)), &reply); err != nil {
			t.Fatal(err)
		}
		if json.Unmarshal(message, &sent) != nil {
			return
		}
		if err := json.Unmarshal(rest, &left); err != nil || !bytes.Equal(arguments, sent.Params["arguments"]) || len(left.Params) != len(sent.Params) || !bytes.Equal(left.ID, sent.ID) {
			t.Fatalf("%s…%s has the arguments %.100s (%v)", before, after, arguments, err)
		}
		if reply.ID.Kind() != 'n' && !bytes.Equal(reply.ID, sent.ID) {
			t.Fatalf("%s…%s is answered with the id %s", before, after, reply.ID)
		}
	})
}
