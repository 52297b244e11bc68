package oauth

import (
	"errors"
	"mime"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server"
)

// The error codes of RFCs 6749, 7591, 8628 and 8707.
const (
	accessDenied           = "access_denied"
	authorizationPending   = "authorization_pending"
	expiredToken           = "expired_token"
	invalidClient          = "invalid_client"
	invalidClientMetadata  = "invalid_client_metadata"
	invalidGrant           = "invalid_grant"
	invalidRedirectURI     = "invalid_redirect_uri"
	invalidRequest         = "invalid_request"
	invalidScope           = "invalid_scope"
	invalidTarget          = "invalid_target"
	slowDown               = "slow_down"
	temporarilyUnavailable = "temporarily_unavailable"
	unsupportedGrantType   = "unsupported_grant_type"
	unsupportedResponse    = "unsupported_response_type"
)

// refusal is an error in the form that OAuth clients read.
type refusal struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func refuse(code, description string) error { return &refusal{code, description} }

func (r *refusal) Error() string { return r.Code + ": " + r.Description }

func (r *refusal) status() int {
	if r.Code == temporarilyUnavailable {
		return http.StatusTooManyRequests
	}
	return http.StatusBadRequest
}

// endpoint serves JSON to any origin, since some clients are web pages. That is
// safe because no endpoint reads a cookie.
func endpoint[Out any](method, path string, status int, answer func(*http.Request) (Out, error)) []server.Route {
	preflight := func(w http.ResponseWriter, _ *http.Request, _ *access.Caller) error {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Methods", method)
		w.Header().Set("Access-Control-Allow-Headers", "*, Authorization")
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	handle := func(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Cache-Control", "no-store")
		out, err := answer(r)
		if refused, is := errors.AsType[*refusal](err); is {
			return sendJSON(w, refused.status(), refused)
		} else if err != nil {
			return err
		}
		return sendJSON(w, status, out)
	}
	return []server.Route{
		{Method: method, Path: path, Public: true, MaxBodyBytes: maxRequestBytes, Handle: handle},
		{Method: http.MethodOptions, Path: path, Public: true, Handle: preflight},
	}
}

func sendJSON[T any](w http.ResponseWriter, status int, body T) error {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	return json.MarshalWrite(w, body)
}

// parameters reads a form, or a JSON object of strings as EmDash's clients send.
// Some libraries name even a public client in Basic authentication.
func parameters(r *http.Request) (url.Values, error) {
	values, err := readValues(r)
	if err != nil {
		return nil, refuse(invalidRequest, "Send the parameters as application/x-www-form-urlencoded.")
	}
	if id, _, given := r.BasicAuth(); given && !values.Has("client_id") {
		values.Set("client_id", id)
	}
	return values, checkOnce(values)
}

func readValues(r *http.Request) (url.Values, error) {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		err := r.ParseForm()
		return r.PostForm, err
	}
	var object map[string]string
	err := json.UnmarshalRead(r.Body, &object)
	values := url.Values{}
	for name, text := range object {
		values.Set(name, text)
	}
	return values, err
}

func checkOnce(values url.Values) error {
	for name, given := range values {
		if len(given) > 1 && name != "resource" {
			return refuse(invalidRequest, "A parameter is given twice. Give each once.")
		}
	}
	return nil
}
