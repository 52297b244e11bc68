// Package wording restates faults for people. A fault's code and details are its facts, and its
// message ends in advice for agents or the command line. Here that advice gives way to the console's.
package wording

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/schema/value"
)

// Call is what failed.
type Call struct {
	// Arguments are what the form sent, to find the field that a message is about.
	Arguments value.Object
	IsTool    func(name string) bool
}

const (
	gone      = "It is not there any more: someone may have moved or deleted it."
	outdated  = "Someone else has changed this since you opened it, so nothing was done. Load the page again to see their version."
	forbidden = "Your role does not allow this. An admin can change that."
	firstPage = "This page of the list is no longer there. Go back to its start."
	refused   = "This could not be done as it was asked. Load the page again, and try once more."
)

// replacements are for the codes whose messages hold nothing that a person needs.
var replacements = map[fault.Code]string{
	fault.ModifiedSince: outdated, fault.InvalidCursor: firstPage, fault.InvalidQuery: firstPage,
	fault.NoSuchPage: gone, fault.NoSuchNode: gone, fault.DocumentNotFound: gone, fault.NoSuchCollection: gone,
	fault.PermissionDenied: forbidden, fault.InsufficientScope: forbidden,
	fault.SlotFull:             "There is no room for another here. Remove one first.",
	fault.NotAccepted:          "That component cannot go here.",
	fault.UnpublishedComponent: "A component on this page has not been published. Ask an admin to publish it, or remove it.",
	fault.PageExists:           "A page has this name already. Choose another.",
	fault.InvalidPageName:      "A name has 1 to 200 characters, and no slash.",
	fault.SlugConflict:         "Another entry, perhaps one in the trash, has this slug. Choose another.",
}

// advice stands in for the sentences that were dropped from a message.
var advice = map[fault.Code]string{
	fault.InsufficientPermissions: forbidden,
}

// fallbacks are for messages of which nothing is left.
var fallbacks = map[fault.Code]string{fault.NotFound: gone, fault.Conflict: outdated}

// fieldOfCode names the field that every fault of a code is about.
var fieldOfCode = map[fault.Code]string{fault.SlugConflict: "slug", fault.PageExists: "name", fault.InvalidPageName: "name"}

// ForPeople returns err with the same code, in words for the console. If it is about
// fields, its details are [Issues]. An error that is no fault comes back as it is.
func ForPeople(err error, call Call) error {
	known, isFault := fault.Of(err)
	if !isFault {
		return err
	}
	if issues := call.issuesOf(known); len(issues) > 0 {
		return &fault.Error{Code: known.Code, Message: issues[0].Message, Details: Issues{issues}}
	}
	message := cmp.Or(ofDetails(known), replacements[known.Code])
	path, rest := call.subjectOf(known.Message)
	if message == "" {
		message = call.restate(known.Code, rest)
	}
	details := known.Details
	if path = cmp.Or(fieldOfCode[known.Code], path); path != "" {
		details = Issues{[]Issue{{path, message}}}
	}
	return &fault.Error{Code: known.Code, Message: message, Details: details}
}

func (c Call) restate(code fault.Code, message string) string {
	kept, dropped := c.plain(message)
	if dropped {
		kept = strings.TrimSpace(kept + " " + advice[code])
	}
	return cmp.Or(kept, fallbacks[code], refused)
}

const id = `(?:[0-9A-HJKMNP-TV-Z]{26}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})`

var (
	sentence = regexp.MustCompile(`(?s)(?:"(?:[^"\\]|\\.)*"|.)+?(?:[.?!](?:\s+|$)|$)`)
	quoted   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	// aside is a part that can go and leave its sentence whole.
	aside     = regexp.MustCompile(` \(galley [^)]*\)|,? (?:of |linked from )?the node ` + id)
	anID      = regexp.MustCompile(`\b` + id + `\b`)
	snakeCase = regexp.MustCompile(`\b[a-z]+(?:_[a-z]+)+\b`)
	// forPrograms matches commands, flags, arguments and patterns.
	forPrograms = regexp.MustCompile("`" + `|\bgalley [a-z]|(?:^|\s)--[a-z]|(?:^Pass|or pass) |\b_rev\b|\bwhoami\b|the pattern |` +
		`\b[a-z]+(?:[A-Z][a-z]+)?(?:Id|At|Of|Url|Index|Lock|Cursor|Token|Blocks|Key|Change|Live)\b`)
)

// plain returns the sentences of a message that speak to people. What users wrote, in quotes, is not judged.
func (c Call) plain(message string) (kept string, dropped bool) {
	for _, s := range sentence.FindAllString(aside.ReplaceAllString(message, ""), -1) {
		if c.isForPrograms(s) {
			dropped = true
		} else {
			kept += s
		}
	}
	return strings.TrimSpace(kept), dropped
}

func (c Call) isForPrograms(sentence string) bool {
	own := quoted.ReplaceAllString(sentence, "")
	for _, word := range snakeCase.FindAllString(own, -1) {
		if c.IsTool(word) {
			return true
		}
	}
	return forPrograms.MatchString(own) || anID.MatchString(sentence)
}
