package transfer

import (
	"slices"
	"time"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
)

// Kind tells exports from imports.
type Kind string

// The kinds of operation.
const (
	Export Kind = "export"
	Import Kind = "import"
)

// State is where an operation stands.
type State string

// The states. An export starts as Pending, and an import as Uploading.
const (
	Pending   State = "pending"
	Uploading State = "uploading"
	Planned   State = "planned"
	Running   State = "running"
	Verifying State = "verifying"
	Complete  State = "complete"
	Failed    State = "failed"
	Cancelled State = "cancelled"
	Abandoned State = "abandoned"
	Expired   State = "expired"
)

func (s State) in(states ...State) bool { return slices.Contains(states, s) }

// Progress counts steps.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
	// Records are those that an export has written.
	Records    int   `json:"records,omitzero"`
	BytesDone  int64 `json:"bytesDone,omitzero"`
	BytesTotal int64 `json:"bytesTotal,omitzero"`
}

// Failure says why an operation failed.
type Failure struct {
	Code    fault.Code `json:"code"`
	Message string     `json:"message"`
}

// Operation is the summary of an export or import.
type Operation struct {
	ID            string     `json:"id"`
	Kind          Kind       `json:"kind"`
	State         State      `json:"state"`
	Stage         *string    `json:"stage"`
	Progress      *Progress  `json:"progress"`
	PackageDigest *string    `json:"packageDigest"`
	PlanDigest    *string    `json:"planDigest"`
	Error         *Failure   `json:"error"`
	CreatedAt     core.Time  `json:"createdAt"`
	UpdatedAt     core.Time  `json:"updatedAt"`
	CompletedAt   *core.Time `json:"completedAt"`
	ExpiresAt     *core.Time `json:"expiresAt"`
}

// Target names an operation.
type Target struct {
	OperationID string `json:"operationId" pattern:"^[0-9A-Za-z_-]{1,64}$"`
}

// Result is an operation alone.
type Result struct {
	Operation Operation `json:"operation"`
}

// Step is an operation after one step of it.
type Step struct {
	Operation       Operation `json:"operation"`
	NextRequestInMs *int      `json:"nextRequestInMs" doc:"Call again after this long; null at the end."`
}

func stepOf(op Operation) Step {
	if op.State.in(Pending, Running, Verifying) {
		return Step{op, new(0)}
	}
	return Step{Operation: op}
}

// record is all that is kept of an operation. One that the Service holds is never changed in place.
type record struct {
	Operation `json:",embed"`
	// Grantee started the operation by an approval.
	Grantee grantee    `json:"grantee,omitzero"`
	Export  exportWork `json:"export,omitzero"`
	Import  importWork `json:"import,omitzero"`
}

type grantee struct {
	UserID  string `json:"userId"`
	TokenID string `json:"tokenId"`
}

// reach notes that the operation has come to a stage, with one more step done.
func (r *record) reach(stage string) {
	progress := *r.Progress
	progress.Done++
	r.Stage, r.Progress = core.OrNull(stage), &progress
}

func (r *record) complete(now time.Time) {
	r.reach("")
	r.State, r.CompletedAt = Complete, core.TimeOrNull(now)
}

// fences reports whether the operation keeps writes out.
func (r *record) fences() bool { return r.Import.Started && !r.State.in(Complete, Abandoned) }

// needsFiles reports whether the operation may still be used.
func (r *record) needsFiles() bool {
	return r.State.in(Pending, Uploading, Planned, Running, Verifying) || r.Kind == Export && r.State == Complete
}

func (r *record) wrongState(toDo string) error {
	return fault.New(fault.TransferState, "The %s is %s, so you cannot %s.", r.Kind, r.State, toDo)
}
