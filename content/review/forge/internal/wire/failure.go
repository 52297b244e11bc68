package wire

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/review/forge"
)

const (
	maxReason = 500
	// usualWait is what GitHub asks for when it names no time.
	usualWait = time.Minute
	// longestWait is the longest window of any forge, and bounds a wrong clock's harm.
	longestWait = time.Hour
)

func failure(reply *http.Response, reason string) error {
	status := reply.StatusCode
	limited := reply.Header.Get("X-RateLimit-Remaining") == "0" || reply.Header.Get("Retry-After") != "" || strings.Contains(reason, "rate limit")
	switch {
	case status == http.StatusTooManyRequests, status == http.StatusForbidden && limited:
		return RateLimit(reply.Header)
	case status == http.StatusUnauthorized:
		return &forge.CredentialsError{Reason: reason}
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout:
		return fmt.Errorf("the forge answered %d: %s", status, reason)
	}
	return &forge.RefusedError{Status: status, Reason: reason}
}

// RateLimit reads when to try again from a reply that was limited.
func RateLimit(header http.Header) *forge.RateLimitError {
	reset := header.Get("RateLimit-Reset")
	if header.Get("X-RateLimit-Remaining") == "0" { // Otherwise the reset is of another limit than the one hit.
		reset = header.Get("X-RateLimit-Reset")
	}
	wait := usualWait
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		wait = time.Until(date)
	} else if epoch, err := strconv.ParseInt(reset, 10, 64); err == nil {
		wait = time.Until(time.Unix(epoch, 0))
	}
	return &forge.RateLimitError{RetryAt: time.Now().Add(min(max(wait, time.Second), longestWait))}
}

// reason gathers the words of an error reply. A page of HTML has none worth showing.
func reason(status int, body []byte, token string) string {
	var reply map[string]any
	_ = json.Unmarshal(body, &reply)
	text := words([]any{reply["message"], reply["errors"], reply["error"], reply["error_description"]})
	return cmp.Or(inert.Line(strings.ReplaceAll(text, token, "[token]"), maxReason), http.StatusText(status))
}

// words flattens GitHub's lists of problems and GitLab's maps from field to problems.
func words(value any) string {
	var parts []string
	switch value := value.(type) {
	case string:
		return value
	case []any:
		for _, item := range value {
			parts = append(parts, words(item))
		}
	case map[string]any:
		if message := words(value["message"]); message != "" {
			return message
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, key+" "+words(value[key]))
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// Refused reports whether err is a refusal with one of the statuses.
func Refused(err error, statuses ...int) bool {
	refusal, isRefusal := errors.AsType[*forge.RefusedError](err)
	return isRefusal && slices.Contains(statuses, refusal.Status)
}

// Optional forgives the failure to read what does not exist, or is not shown to this token.
func Optional(err error) error {
	if Refused(err, http.StatusForbidden, http.StatusNotFound) {
		return nil
	}
	return err
}
