package illustrate

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"io"
	"maps"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/media"
)

const (
	// LinkRoute is followed by a link's secret.
	LinkRoute = "/upload/"

	newLink        = "new"
	linkLifetime   = 30 * time.Minute
	maxLinksPerOne = 25
)

// Links keeps upload links, in memory and by the hash of their secrets. Its methods are safe on any goroutine.
type Links struct {
	Site *core.Site

	origin func() string
	again  func(*access.Caller) *access.Caller
	mu     sync.Mutex
	all    map[[sha256.Size]byte]*ticket
}

// ticket is an upload that an agent has asked its user for.
type ticket struct {
	caller    *access.Caller
	change    string
	in        Input
	expiresAt time.Time
	// claimed is set from when bytes begin to come, unless they are refused.
	claimed bool
	result  *Result
}

// NewLinks takes where the site is served, which is "" if it is not, and a way to learn a caller's present rights.
func NewLinks(site *core.Site, origin func() string, again func(*access.Caller) *access.Caller) *Links {
	return &Links{Site: site, origin: origin, again: again, all: map[[sha256.Size]byte]*ticket{}}
}

var errNoLink = fault.New(fault.NotFound, "This upload link has expired or has been used. Ask for a new one.")

func (l *Links) issue(v *core.View, in Input) (Result, error) {
	if l.origin() == "" {
		return Result{}, fault.New(fault.Validation, "A link needs a running server. Start galley serve, or pass path, with the flag --upload-from.")
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now, waiting := l.Site.Now(), 0
	maps.DeleteFunc(l.all, func(_ [sha256.Size]byte, t *ticket) bool { return now.After(t.expiresAt) })
	for _, t := range l.all {
		if t.caller.ID == v.Caller.ID && t.result == nil {
			waiting++
		}
	}
	if waiting >= maxLinksPerOne {
		return Result{}, fault.New(fault.Busy, "%d of your links wait for a file. Use those, or try again in %v.", waiting, linkLifetime)
	}
	secret, t := rand.Text(), &ticket{caller: v.Caller, in: in, expiresAt: now.Add(linkLifetime)}
	if v.Change != nil {
		t.change = v.Change.ID
	}
	l.all[sha256.Sum256([]byte(secret))] = t
	return Result{Link: l.origin() + LinkRoute + secret, ExpiresAt: core.TimeOf(t.expiresAt)}, nil
}

// with runs use on a ticket that has not expired.
func (l *Links) with(secret string, use func(*ticket) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	t := l.all[sha256.Sum256([]byte(secret))]
	if t == nil || l.Site.Now().After(t.expiresAt) {
		return errNoLink
	}
	return use(t)
}

func (l *Links) outcome(caller *access.Caller, link string) (result Result, err error) {
	err = l.with(path.Base(link), func(t *ticket) error {
		if t.caller.ID != caller.ID {
			return errNoLink
		}
		result = *cmp.Or(t.result, &Result{Link: link, ExpiresAt: core.TimeOf(t.expiresAt)})
		return nil
	})
	return result, err
}

// Invitation is what the holder of a link is told.
type Invitation struct {
	Agent, Alt string
	// IsReviewed is false if the file goes straight to the live branch.
	IsReviewed bool
}

// Invitation describes a link that can still be used.
func (l *Links) Invitation(secret string) (invitation Invitation, err error) {
	err = l.with(secret, func(t *ticket) error {
		if t.claimed || l.again(t.caller) == nil {
			return errNoLink
		}
		invitation = Invitation{t.caller.Name, t.in.Alt, t.change != "" || !l.Site.WritesDirectly(t.caller)}
		return nil
	})
	return invitation, err
}

// Redeem makes the upload that a link stands for, as the agent that asked for it. A file that is refused leaves the link usable.
func (l *Links) Redeem(ctx context.Context, secret, filename string, file io.ReadSeeker, size int64) (Result, error) {
	var held *ticket
	err := l.with(secret, func(t *ticket) error {
		if t.claimed {
			return errNoLink
		}
		t.claimed, held = true, t
		return nil
	})
	if err != nil {
		return Result{}, err
	}
	result, err := l.upload(context.WithoutCancel(ctx), held, filename, file, size) // a browser that leaves must not get a second go
	l.mu.Lock()
	defer l.mu.Unlock()
	held.claimed = err == nil
	if held.claimed {
		held.result, held.expiresAt = &result, l.Site.Now().Add(linkLifetime)
	}
	return result, err
}

func (l *Links) upload(ctx context.Context, t *ticket, filename string, file io.ReadSeeker, size int64) (Result, error) {
	caller := l.again(t.caller)
	if caller == nil || media.MayUpload(caller) != nil {
		return Result{}, errNoLink
	}
	v, err := l.Site.View(caller, t.change)
	if err != nil {
		return Result{}, fault.New(fault.NotFound, "The change that this link was for has ended. Ask for a new link.")
	}
	if wanted := t.in.Filename; wanted != "" { // the agent names the file, and the user's file has the type
		filename = strings.TrimSuffix(wanted, path.Ext(wanted)) + path.Ext(filename)
	}
	upload, err := media.Prepare(ctx, v, media.Description{Filename: filename, ContentType: typeByName, Alt: t.in.Alt, Caption: t.in.Caption}, file, size)
	if err != nil {
		return Result{}, err
	}
	ready := Ready{t.in, upload, habitOf(v, find(v, t.in.Entry))}
	result, _, err := core.Write(ctx, l.Site, core.Request{Caller: caller, Tool: "media_upload", Change: t.change},
		func(tx *core.Tx) (core.Reply[Result], error) { return place(tx, ready) })
	return result, err
}
