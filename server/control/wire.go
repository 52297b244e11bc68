package control

import (
	"context"
	"crypto/subtle"
	"encoding/gob"
	"errors"
	"io"
	"net"
	"time"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp"
)

// A connection carries one call:
//
//	caller: the secret, then a request
//	owner:  an admission, or it hangs up
//	caller: a payload
//	owner:  a reply
//
// The owner runs nothing without the payload, and having admitted a call it
// does not retire before the reply. So a break before the admission is safe to
// retry, and one after it means that the owner was killed.
type (
	request struct {
		Local  bool
		Tool   string
		Name   string
		Direct bool
		// These are as in Options.
		ShownEmail, Branch, StateDir string
	}
	admission struct{ ReadOnly bool }
	payload   struct{ Arguments []byte }
	reply     struct {
		Result  []byte
		Failure *mcp.Failure
		// Internal is the text of any other error. The local owner may see it.
		Internal string
	}
)

// OutcomeUnknown is the code of a write whose owner died before it answered.
const OutcomeUnknown fault.Code = "OUTCOME_UNKNOWN"

// peerTimeout keeps a suspended caller from holding up a handover for ever.
const peerTimeout = 30 * time.Second

// call makes one attempt at a call.
func (a address) call(ctx context.Context, req request, arguments []byte) ([]byte, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", a.TCP)
	if err != nil {
		return nil, errTryAgain
	}
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()

	out, in := gob.NewEncoder(conn), gob.NewDecoder(conn)
	var admitted admission
	if _, err := io.WriteString(conn, a.Secret); err != nil || out.Encode(req) != nil || in.Decode(&admitted) != nil {
		return nil, errTryAgain
	}
	var answer reply
	switch {
	case out.Encode(payload{arguments}) == nil && in.Decode(&answer) == nil:
		return answer.outcome()
	case admitted.ReadOnly:
		return nil, errTryAgain
	default:
		return nil, fault.New(OutcomeUnknown,
			"Contact with the process that owns the site (pid %d) ended during %s, which may or may not have been applied. Read the current state before you repeat it.",
			a.PID, req.Tool)
	}
}

func (r reply) outcome() ([]byte, error) {
	switch {
	case r.Failure != nil:
		return nil, r.Failure.Fault()
	case r.Internal != "":
		return nil, errors.New(r.Internal)
	default:
		return r.Result, nil
	}
}

func (o *owner) accept() {
	for {
		conn, err := o.listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // out of descriptors, as a rule
			o.logger.Error("accept a command", "error", err)
			time.Sleep(100 * time.Millisecond)
		default:
			go func() {
				if err := errors.Join(o.answer(conn), conn.Close()); err != nil {
					o.logger.Debug("a command was not answered", "error", err)
				}
			}()
		}
	}
}

func (o *owner) answer(conn net.Conn) error {
	if err := o.authenticate(conn); err != nil {
		return err
	}
	out, in := gob.NewEncoder(conn), gob.NewDecoder(conn)
	var req request
	if err := in.Decode(&req); err != nil || !o.admit() {
		return err
	}
	defer o.calls.Done()
	tool, unknown := o.catalogueFor(req).Find(req.Tool)
	if err := out.Encode(admission{ReadOnly: unknown != nil || tool.ReadOnly}); err != nil {
		return err
	}
	var call payload
	if err := in.Decode(&call); err != nil {
		return err
	}
	answer := o.reply(req, call.Arguments)
	return errors.Join(conn.SetDeadline(time.Now().Add(peerTimeout)), out.Encode(answer))
}

// authenticate comes first, so that nothing a stranger sends is parsed.
func (o *owner) authenticate(conn net.Conn) error {
	if err := conn.SetDeadline(time.Now().Add(peerTimeout)); err != nil {
		return err
	}
	secret := make([]byte, len(o.secret))
	if _, err := io.ReadFull(conn, secret); err != nil {
		return err
	}
	if subtle.ConstantTimeCompare(secret, []byte(o.secret)) != 1 {
		return errors.New("wrong secret")
	}
	return nil
}

// reply runs a call to its end, even if the caller leaves.
func (o *owner) reply(req request, arguments []byte) reply {
	ctx := context.Background()
	result, err := o.run(ctx, req, arguments)
	if err == nil {
		return reply{Result: result}
	}
	return reply{Failure: mcp.Explain(ctx, o.logger, req.Tool, err), Internal: err.Error()}
}
