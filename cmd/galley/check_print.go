package main

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"github.com/galley-cms/galley/content/format/inert"
)

var checkFormats = map[string]func(io.Writer, checkReport) error{
	"text": printFindings, "json": printJSON[checkReport], "github": printAnnotations, "gitlab": printCodeQuality,
}

func printFindings(to io.Writer, r checkReport) error {
	out := bufio.NewWriter(to)
	for _, f := range r.Findings {
		fmt.Fprintf(out, "%s: %s\n", f.Severity(), inert.Visible(oneLine(f.String())))
	}
	fmt.Fprintln(out, r.verdict())
	return out.Flush()
}

func (r checkReport) verdict() string {
	text := fmt.Sprintf("%d entries at %.12s", r.Entries, r.Commit)
	if r.Commit == "" {
		text = fmt.Sprintf("%d entries, in no commit", r.Entries)
	} else if r.Uncommitted > 0 {
		text += " with uncommitted edits"
	}
	if r.Base != "" {
		text += fmt.Sprintf(", since %.12s", r.Base)
	}
	text += fmt.Sprintf(": errors %d, warnings %d, signatures verified %d", r.Errors, r.Warnings, r.Signatures)
	if r.Signatures > 0 && !r.RootKeyGiven {
		text += " under the repository's own root key; pass --root-key to check who signed"
	}
	return text + "."
}

// These keep a site's text from ending a workflow command, or starting another.
var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// printAnnotations prints the workflow commands of GitHub Actions.
func printAnnotations(to io.Writer, r checkReport) error {
	out := bufio.NewWriter(to)
	for _, f := range r.Findings {
		fmt.Fprintf(out, "::%s file=%s,line=%d,title=galley check::%s\n", f.Severity(), commandProperty.Replace(f.Path), f.Line, commandData.Replace(inert.Visible(f.Message)))
	}
	fmt.Fprintln(out, r.verdict())
	return out.Flush()
}

// codeQualityIssue is an item of GitLab's code quality report.
type codeQualityIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

func printCodeQuality(to io.Writer, r checkReport) error {
	issues, seen := make([]codeQualityIssue, len(r.Findings)), map[string]int{}
	for i, f := range r.Findings {
		fault := f.Path + "\n" + f.Message // without the line, so that it stays the same fault when lines move
		seen[fault]++
		issue := codeQualityIssue{Description: f.Message, CheckName: "galley", Severity: "major", Fingerprint: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, fault, seen[fault])))}
		issue.Location.Path, issue.Location.Lines.Begin = f.Path, f.Line
		if f.Warning {
			issue.Severity = "minor"
		}
		issues[i] = issue
	}
	return printJSON(to, issues)
}
