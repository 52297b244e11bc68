package sandbox

import (
	"errors"
	"io/fs"
	"math"
	"net/url"
	"os"
	"strconv"
	"strings"
)

// webPorts are those of name servers and the web. Landlock tells ports apart and not hosts, so to close one of these
// for a local service would cut the command off from the modules and fonts that it fetches.
var webPorts = []uint16{53, 80, 443}

// openPorts returns the TCP ports that the command may connect to: all but those that something on this machine
// listens on now. So it reaches other hosts, and a server that it starts itself, but no local service.
// The ports that are given stay open, and so do those of URLs in its environment, such as a proxy's.
func openPorts(given []uint16, environment []string) ([]uint16, error) {
	closed, err := listeningPorts()
	if err != nil {
		return nil, err
	}
	for _, port := range append(given, webPorts...) {
		delete(closed, port)
	}
	for _, variable := range environment {
		_, value, _ := strings.Cut(variable, "=")
		delete(closed, portOf(value))
	}
	open := make([]uint16, 0, math.MaxUint16)
	for port := uint16(math.MaxUint16); port > 0; port-- {
		if !closed[port] {
			open = append(open, port)
		}
	}
	return open, nil
}

// portOf returns the port that a URL names, or 0.
func portOf(address string) uint16 {
	u, err := url.Parse(address)
	if err != nil {
		return 0
	}
	port, _ := strconv.ParseUint(u.Port(), 10, 16) // 0 without one
	return uint16(port)
}

func listeningPorts() (map[uint16]bool, error) {
	const listening = "0A"
	four, err := os.ReadFile("/proc/self/net/tcp")
	if err != nil {
		return nil, err
	}
	six, err := os.ReadFile("/proc/self/net/tcp6")
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // a kernel may lack IPv6
		return nil, err
	}
	ports := map[uint16]bool{}
	for line := range strings.Lines(string(four) + string(six)) {
		// A socket's number, its own ADDRESS:PORT, its peer's, and its state, all in hexadecimal.
		fields := strings.Fields(line)
		if len(fields) < 4 || fields[3] != listening {
			continue
		}
		_, digits, _ := strings.Cut(fields[1], ":")
		port, err := strconv.ParseUint(digits, 16, 16)
		if err != nil {
			return nil, err
		}
		ports[uint16(port)] = true
	}
	return ports, nil
}
