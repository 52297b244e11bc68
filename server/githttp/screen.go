package githttp

import (
	"bytes"
	"io"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/repo/history"
)

// lengthBytes is the size of the hexadecimal length that starts each packet.
const lengthBytes = 4

var errMalformed = fault.New(fault.Validation, "This is not a request of Git's protocol.")

// screen returns a request that names no object outside the live branch.
// Git would serve any object that is wanted by its id, and the parents of any
// commit at which the client claims to be shallow.
func screen(body io.Reader, live *history.State) (io.Reader, error) {
	rest, err := io.ReadAll(body)
	if err != nil {
		return nil, errMalformed
	}
	commits := map[string]bool{}
	for c := range live.Commits() {
		commits[c.Hash.String()] = true
	}
	var kept bytes.Buffer
	for len(rest) > 0 {
		length, err := strconv.ParseUint(string(rest[:min(len(rest), lengthBytes)]), 16, 16)
		size := max(int(length), lengthBytes) // the shorter ones are separators
		if err != nil || size > len(rest) {
			return nil, errMalformed
		}
		packet := rest[:size]
		rest = rest[size:]
		verb, argument, _ := strings.Cut(strings.TrimSuffix(string(packet[lengthBytes:]), "\n"), " ")
		id, _, _ := strings.Cut(argument, " ")
		switch {
		case verb == "want" && !commits[id]:
			return nil, fault.New(fault.NotFound, "%.40q is no commit of the live branch.", id)
		case strings.HasPrefix(verb, "command=") && verb != "command=ls-refs" && verb != "command=fetch":
			return nil, fault.New(fault.InsufficientPermissions, "This address is for clone and fetch only.")
		case verb == "shallow" && !commits[id]:
		case verb == "have" && !commits[id]: // dropping it could leave a round of negotiation empty
			kept.WriteString("0032have " + strings.Repeat("f", 40) + "\n")
		default:
			kept.Write(packet)
		}
	}
	return &kept, nil
}
