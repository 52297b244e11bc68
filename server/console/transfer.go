package console

import (
	"context"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/transfer"
	"github.com/galley-cms/galley/content/transfer/approval"
	"github.com/galley-cms/galley/mcp"
)

const decideTool = "console_decide"

type decision struct {
	ID      string `json:"id"`
	Approve bool   `json:"approve"`
}

func (c *console) transferTools() []*mcp.Tool {
	return []*mcp.Tool{mcp.Declare(mcp.Spec{Name: decideTool, Role: access.Admin}, func(_ context.Context, person *access.Caller, in decision) (approval.Request, error) {
		return c.Transfers.Approvals.Decide(person, in.ID, in.Approve)
	})}
}

// WaitingTransfers counts the requests that the person could decide.
func (v *request) WaitingTransfers() (n int) {
	requests, _ := v.Transfers.Approvals.List(v.Person) // none but for an admin
	for _, request := range requests {
		if request.Status == approval.Pending {
			n++
		}
	}
	return n
}

func showTransfer(v *request) error {
	requests, err := v.Transfers.Approvals.List(v.Person) // which is for admins only
	if err != nil {
		return err
	}
	return v.render("transfer", "Transfer", struct {
		Requests   []approval.Request
		Operations []transfer.Operation
	}{requests, append(v.Transfers.List(transfer.Import), v.Transfers.List(transfer.Export)...)})
}
