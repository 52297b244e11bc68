package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// add gives a remark its id and, unless it is a reply, a thread of its own.
func (f *fake) add(p *pull, m remark) remark {
	m.id, m.commit, m.at = len(p.remarks)+1, p.HeadSHA, time.Now()
	m.thread = cmp.Or(m.thread, m.id)
	p.remarks = append(p.remarks, m)
	p.touch()
	f.notify()
	return m
}

// reply answers the thread whose first remark has an id. It reports false if there is none.
func (f *fake) reply(p *pull, thread int, author, body string) (remark, bool) {
	if thread < 1 || thread > len(p.remarks) || p.remarks[thread-1].thread != thread {
		return remark{}, false
	}
	first := p.remarks[thread-1]
	return f.add(p, remark{author: author, body: body, path: first.path, line: first.line, thread: thread}), true
}

func (f *fake) ReplyOnLine(number int, path string, line int, body string) {
	f.with(number, func(p *pull) {
		first := slices.IndexFunc(p.remarks, func(m remark) bool { return m.path == path && m.line == line })
		if _, isThere := f.reply(p, first+1, Reviewer, body); !isThere {
			f.t.Fatalf("there is no thread on line %d of %s", line, path)
		}
	})
}

// isAdded reports whether a pull request adds a line. Both forges refuse a comment far from those.
func (f *fake) isAdded(p *pull, path string, line int) bool {
	for header := range strings.Lines(f.origin.Git("diff", "-U0", p.mergeBase, p.HeadSHA, "--", path)) {
		if words := strings.Fields(header); len(words) > 2 && words[0] == "@@" {
			first, length, _ := strings.Cut(words[2], ",")
			start, _ := strconv.Atoi(first)
			count, _ := strconv.Atoi(cmp.Or(length, "1"))
			if start <= line && line < start+count {
				return true
			}
		}
	}
	return false
}

func (g githubAPI) routeComments() {
	type comment struct {
		Body      string `json:"body"`
		Commit    string `json:"commit_id"`
		Path      string `json:"path"`
		Line      int    `json:"line"`
		InReplyTo int    `json:"in_reply_to"`
	}
	g.handlePull("POST "+githubRepository+"/issues/{number}/comments", func(r *http.Request, p *pull) reply {
		return created(fields{"id": g.add(p, remark{author: Bot, body: decoded[comment](r).Body}).id})
	})
	g.handlePull("POST "+githubRepository+"/pulls/{number}/comments", func(r *http.Request, p *pull) reply {
		c := decoded[comment](r)
		if m, isReply := g.reply(p, c.InReplyTo, Bot, c.Body); isReply {
			return created(fields{"id": m.id})
		}
		if c.Commit != p.HeadSHA || !g.isAdded(p, c.Path, c.Line) {
			return refuse(http.StatusUnprocessableEntity, "Validation Failed")
		}
		return created(fields{"id": g.add(p, remark{author: Bot, body: c.Body, path: c.Path, line: c.Line}).id})
	})
}

func (g gitlabAPI) routeDiscussions() {
	type note struct {
		Body     string `json:"body"`
		Resolved bool   `json:"resolved"`
		Position struct {
			Head string `json:"head_sha"`
			Path string `json:"new_path"`
			Line int    `json:"new_line"`
		} `json:"position"`
	}
	threadOf := func(r *http.Request) int {
		thread, _ := strconv.ParseInt(r.PathValue("discussion"), 16, 0)
		return int(thread)
	}
	g.handlePull("GET "+gitlabRequest+"/discussions", g.discussions)
	g.handlePull("POST "+gitlabRequest+"/discussions", func(r *http.Request, p *pull) reply {
		n := decoded[note](r)
		if at := n.Position; at.Path != "" && (at.Head != p.HeadSHA || !g.isAdded(p, at.Path, at.Line)) {
			return refuse(http.StatusBadRequest, `400 Bad request - Note {:line_code=>["must be a valid line code"]}`)
		}
		m := g.add(p, remark{author: Bot, body: n.Body, path: n.Position.Path, line: n.Position.Line})
		return created(fields{"id": discussionID(m.thread)})
	})
	g.handlePull("POST "+gitlabRequest+"/discussions/{discussion}/notes", func(r *http.Request, p *pull) reply {
		if m, isThere := g.reply(p, threadOf(r), Bot, decoded[note](r).Body); isThere {
			return created(fields{"id": m.id})
		}
		return refuse(http.StatusNotFound, "404 Discussion Not Found")
	})
	g.handlePull("PUT "+gitlabRequest+"/discussions/{discussion}", func(r *http.Request, p *pull) reply {
		thread := threadOf(r)
		if thread < 1 || thread > len(p.remarks) {
			return refuse(http.StatusNotFound, "404 Discussion Not Found")
		}
		p.remarks[thread-1].resolved = decoded[note](r).Resolved
		return ok(fields{"id": discussionID(thread)})
	})
}

func discussionID(thread int) string { return fmt.Sprintf("%040x", thread) }

// discussions has the system's notes among people's, each in one of its own.
func (g gitlabAPI) discussions(r *http.Request, p *pull) reply {
	const systemIDs = 1_000_000
	var found []fields
	for _, first := range p.remarks {
		var notes []fields
		for _, m := range p.remarks {
			if m.thread != first.id || m.body == "" {
				continue
			}
			note := fields{"id": m.id, "author": gitlabUsers[m.author], "created_at": m.at, "body": m.body, "resolvable": true, "resolved": first.resolved}
			if m.path != "" {
				note["type"], note["position"] = "DiffNote", fields{"new_path": m.path, "old_path": m.path, "new_line": m.line}
			}
			notes = append(notes, note)
		}
		if notes != nil {
			found = append(found, fields{"id": discussionID(first.id), "notes": notes})
		}
		if first.verdict != "" {
			body := map[string]string{approved: "approved this merge request", changesRequested: "requested changes"}[first.verdict]
			note := fields{"id": systemIDs + first.id, "author": gitlabUsers[first.author], "created_at": first.at, "system": true, "body": body}
			found = append(found, fields{"id": discussionID(systemIDs + first.id), "individual_note": true, "notes": []fields{note}})
		}
	}
	return page(r, found)
}
