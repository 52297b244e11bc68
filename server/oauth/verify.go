package oauth

import (
	"errors"
	"net/http"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/web"
)

type codeForm struct{ Code, Problem string }

// verifyDevice asks for a device's code, and then for consent.
func (a *authority) verifyDevice(w http.ResponseWriter, r *http.Request, person *access.Caller) error {
	typed := r.URL.Query().Get("code")
	askAgain := func(status int, problem string) error {
		return devicePage.Render(w, web.Page{Title: "Connect a device", Status: status, Data: codeForm{typed, problem}})
	}
	if typed == "" {
		return askAgain(http.StatusOK, "")
	}
	if !a.guesses.Take(person.ID) {
		return askAgain(http.StatusTooManyRequests, "There have been too many wrong codes. Wait a minute.")
	}
	d := a.waitingDevice(typed)
	if d == nil {
		return askAgain(http.StatusNotFound, "No device is waiting with that code. Check it, or start again on the device.")
	}
	a.guesses.Refund(person.ID)
	q, err := newQuestion(person, d.client, d.asked)
	if refused, is := errors.AsType[*refusal](err); is {
		return showRefusal(w, refused, "", nil)
	} else if err != nil {
		return err
	}
	q.UserCode = d.userCode
	answered, consent, err := q.ask(w, r, nil)
	if !answered {
		return err
	}
	shown := outcome{Heading: "Not connected", Text: "The device has been given nothing. You can close this tab."}
	if a.answerDevice(d, consent) && consent != nil {
		shown = outcome{Heading: "Connected", Text: "You can close this tab and go back to the device."}
	}
	return outcomePage.Render(w, web.Page{Title: shown.Heading, Data: shown})
}

func (a *authority) waitingDevice(typed string) *device {
	a.mu.Lock()
	defer a.mu.Unlock()
	typed = onlyCodeLetters(typed)
	for _, d := range a.devices {
		if !d.answered && !a.passed(d.expiresAt) && onlyCodeLetters(d.userCode) == typed {
			return d
		}
	}
	return nil
}

// answerDevice reports whether this answer was the first.
func (a *authority) answerDevice(d *device, consent *accounts.Consent) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if d.answered {
		return false
	}
	d.answered, d.consent = true, consent
	return true
}
