package webhooks

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/core"
)

// client follows no redirect, which would take a signed message where the owner did not send it.
var client = &http.Client{
	Timeout:       30 * time.Second,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

type message struct {
	Type      string    `json:"type"`
	Timestamp core.Time `json:"timestamp"`
	Data      revision  `json:"data"`
}

type revision struct {
	Branch string `json:"branch"`
	Commit string `json:"commit"`
}

// post sends a hook its pending delivery, signed as Standard Webhooks has it.
// The error does not hold the URL.
func (w *Webhooks) post(ctx context.Context, h hook) error {
	body, err := json.Marshal(message{"content.changed", core.TimeOf(h.Pending.Time), revision{w.site.Branch, h.Pending.Commit}})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, h.URL, bytes.NewReader(body))
	if err != nil {
		return withoutURL(err)
	}
	now, mac := strconv.FormatInt(w.site.Now().Unix(), 10), hmac.New(sha256.New, h.Key)
	fmt.Fprintf(mac, "%s.%s.%s", h.Pending.ID, now, body)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Galley")
	request.Header.Set("Webhook-Id", h.Pending.ID)
	request.Header.Set("Webhook-Timestamp", now)
	request.Header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	reply, err := client.Do(request)
	if err != nil {
		return withoutURL(err)
	}
	defer reply.Body.Close()
	if reply.StatusCode/100 != 2 {
		return fmt.Errorf("the receiver answered %d %s", reply.StatusCode, http.StatusText(reply.StatusCode))
	}
	return nil
}

func withoutURL(err error) error {
	if failed, is := errors.AsType[*url.Error](err); is {
		return failed.Err
	}
	return err
}
