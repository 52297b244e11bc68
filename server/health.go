package server

import (
	"errors"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
)

type healthReport struct {
	Status  string `json:"status"`
	Version string `json:"version"`
	// Troubles are those of a Degraded site.
	Troubles []string `json:"troubles,omitempty"`
}

// Degraded is the answer of a health check for a site that serves but needs
// attention. It holds short names, which anyone may read. Restarting such a
// server would not help, so the status stays 200.
type Degraded []string

func (d Degraded) Error() string { return strings.Join(d, ", ") }

// troublesIn returns ok only if all of err is Degraded.
func troublesIn(err error) (troubles []string, ok bool) {
	joined, isJoined := err.(interface{ Unwrap() []error })
	if !isJoined {
		return errors.AsType[Degraded](err)
	}
	for _, part := range joined.Unwrap() {
		more, ok := troublesIn(part)
		if !ok {
			return nil, false
		}
		troubles = append(troubles, more...)
	}
	return troubles, true
}

// health is public, so the reason for a failure goes only to the log.
func (s *Server) health(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
	status, report := http.StatusOK, healthReport{Status: "ok", Version: s.options.Version}
	if s.options.Health != nil {
		err := s.options.Health()
		if troubles, isDegraded := troublesIn(err); isDegraded {
			report.Status, report.Troubles = "degraded", troubles
		} else if err != nil {
			s.options.Logger.ErrorContext(r.Context(), "unhealthy", "error", err)
			status, report.Status = http.StatusServiceUnavailable, "failing"
		}
	}
	body, err := json.Marshal(report)
	if err != nil {
		return err
	}
	send(w, status, body)
	return nil
}
