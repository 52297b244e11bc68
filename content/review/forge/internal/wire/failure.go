package wire

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/review/forge"
)

const maxReason = 500

func (t *transport) failure(reply *http.Response, token string) error {
	body, _ := io.ReadAll(io.LimitReader(reply.Body, maxFailure)) // The status says enough without it.
	status := reply.StatusCode
	reason := reason(status, body, token)
	isUsedUp := reply.Header.Get("X-RateLimit-Remaining") == "0"
	limited := isUsedUp || reply.Header.Get("Retry-After") != "" || strings.Contains(reason, "rate limit")
	switch {
	case status == http.StatusTooManyRequests, status == http.StatusForbidden && limited:
		return t.backoff.refused(reply.Header)
	case status == http.StatusUnauthorized:
		return &forge.CredentialsError{Reason: reason}
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout:
		return fmt.Errorf("the forge answered %d: %s", status, reason)
	}
	return &forge.RefusedError{Status: status, Reason: reason}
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

// RefusedFor reports whether err is a refusal whose reason has the given words, in lower case.
func RefusedFor(err error, words string) bool {
	refusal, isRefusal := errors.AsType[*forge.RefusedError](err)
	return isRefusal && strings.Contains(strings.ToLower(refusal.Reason), words)
}
