package threads

import (
	"cmp"
	"crypto/rand"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/describe"
)

// Each comment that Galley posts ends in a marker with its id, which forges do
// not display. The first comment with a marker outside a quote is the one that Galley
// posted, even if the forge's reply was lost. Any other with that marker answers it.
// Order alone cannot tell them apart, since a forge's times are in whole seconds.
var marker = regexp.MustCompile(`(?m)(?:^> ?)*<!-- galley-comment ([A-Z2-7]+) -->`)

const (
	// posted is the ForgeID of a comment that has been sent, and not read back yet.
	posted = "posted"
	// maxBody is how many bytes of a forge's comment are kept.
	maxBody = 10_000
)

// position is where a comment is among the threads.
type position struct{ thread, comment int }

// Take merges a pull request's comments into the threads, which it changes.
// place returns a blank thread for what a comment is on. It also returns the reviewers who have said something new.
func Take(all []ledger.Thread, comments []forge.Comment, place func(forge.Comment) ledger.Thread) (_ []ledger.Thread, speakers []string) {
	byID, byForgeID, count := map[string]position{}, map[string]position{}, Count(all)
	for i, t := range all {
		for j, c := range t.Comments {
			byID[c.ID], byForgeID[c.ForgeID] = position{i, j}, position{i, j}
		}
	}
	resolvedThere := map[int]bool{}
	for _, c := range comments {
		at, isKnown := byForgeID[c.ID]
		markedID, isInQuote := markerIn(c.Body)
		quoted, isMarked := byID[markedID]
		switch {
		case c.ID == "":
			continue
		case isKnown && all[at.thread].Comments[at.comment].FromForge:
			all[at.thread].Comments[at.comment].Body = bodyOf(c)
		case isKnown:
		case isMarked && !isInQuote && isAwaited(all[quoted.thread].Comments[quoted.comment]):
			at = quoted
			all[at.thread].Comments[at.comment].ForgeID = c.ID
		case count >= MaxComments, c.Outsider && count >= MaxComments/2: // strangers must not use up the room
			continue
		default:
			at.thread = slices.IndexFunc(all, func(t ledger.Thread) bool { return c.Thread != "" && t.ForgeThread == c.Thread })
			if isMarked {
				at.thread = quoted.thread
			} else if at.thread < 0 {
				at.thread, all = len(all), append(all, place(c))
				all[at.thread].ID = strconv.Itoa(len(all))
			}
			Add(&all[at.thread], commentOf(c), nil)
			count++
			if !c.Outsider {
				speakers = append(speakers, c.Author)
			}
		}
		t := &all[at.thread]
		t.ForgeThread = cmp.Or(t.ForgeThread, c.Thread)
		if c.Resolved != nil && c.Thread == t.ForgeThread {
			resolvedThere[at.thread] = *c.Resolved
		}
	}
	for i, resolved := range resolvedThere {
		if resolved != all[i].ForgeResolved { // someone has just done that
			all[i].Resolved, all[i].ForgeResolved = resolved, resolved
		}
	}
	return all, speakers
}

func isAwaited(c ledger.Comment) bool {
	return !c.FromForge && (c.ForgeID == "" || c.ForgeID == posted)
}

// markerIn returns the id in the last marker of a text, or "", and whether that marker stands in a quote.
func markerIn(body string) (id string, isInQuote bool) {
	all := marker.FindAllStringSubmatch(body, -1)
	if all == nil {
		return "", false
	}
	last := all[len(all)-1]
	return last[1], strings.HasPrefix(last[0], ">")
}

func bodyOf(c forge.Comment) string {
	body := strings.TrimSpace(marker.ReplaceAllString(strings.ReplaceAll(c.Body, "\r\n", "\n"), ""))
	if len(body) > maxBody {
		body = body[:maxBody] + "…"
	}
	return strings.ToValidUTF8(body, "")
}

func commentOf(c forge.Comment) ledger.Comment {
	role := ledger.Reviewer
	if c.Outsider {
		role = ledger.Outsider
	}
	return ledger.Comment{ID: rand.Text(), Author: c.Author, Role: role, Body: bodyOf(c), At: c.Time, ForgeID: c.ID, FromForge: true}
}

// IsEcho reports whether a forge's comment is one that Galley posted there.
func IsEcho(all []ledger.Thread, c forge.Comment) bool {
	return slices.ContainsFunc(all, func(t ledger.Thread) bool {
		return slices.ContainsFunc(t.Comments, func(own ledger.Comment) bool {
			return !own.FromForge && c.ID != "" && own.ForgeID == c.ID
		})
	})
}

// Unposted returns the oldest comment that the forge lacks, with its thread.
func Unposted(all []ledger.Thread) (thread ledger.Thread, oldest ledger.Comment, found bool) {
	for _, t := range all {
		at := slices.IndexFunc(t.Comments, func(c ledger.Comment) bool { return c.ForgeID == "" })
		if at >= 0 && (!found || t.Comments[at].At.Before(oldest.At)) {
			thread, oldest, found = t, t.Comments[at], true
		}
	}
	return thread, oldest, found
}

// PostOf returns a comment as it goes to the forge. line is where its thread is in the commit head, or 0.
func PostOf(t ledger.Thread, c ledger.Comment, head string, line int) forge.Post {
	remark := describe.Remark{Author: c.Author, App: c.App, Role: string(c.Role), Act: string(c.Act), Body: c.Body}
	post := forge.Post{Thread: t.ForgeThread, Head: head}
	if first := t.Comments[0]; first.ID == c.ID {
		remark.Path, remark.Quote, post.Path, post.Line = t.Path, t.Anchor.Quote, t.Path, line
	} else if t.ForgeThread == "" {
		remark.RepliesTo, remark.Quote = first.Author, first.Body
	}
	if c.Act == ledger.Resolves || c.Act == ledger.Reopens || c.Act == ledger.Closes {
		post.Resolved = new(c.Act != ledger.Reopens)
	}
	post.Body = describe.Comment(remark) + "\n<!-- galley-comment " + c.ID + " -->"
	return post
}

// NotePosted records that a comment is on the forge, and how it left its thread there.
func NotePosted(all []ledger.Thread, id string, as forge.Comment) {
	for i := range all {
		for j, c := range all[i].Comments {
			if c.ID == id && c.ForgeID == "" {
				all[i].Comments[j].ForgeID = posted
				all[i].ForgeThread = cmp.Or(all[i].ForgeThread, as.Thread)
				if as.Resolved != nil {
					all[i].ForgeResolved = *as.Resolved
				}
			}
		}
	}
}
