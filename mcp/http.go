package mcp

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp/buffers"
	"github.com/galley-cms/galley/mcp/shape"
)

// HTTP is the stateless Streamable HTTP transport, with JSON replies.
type HTTP struct {
	catalogue *Catalogue
	options   Options
	latest    atomic.Pointer[edition]
}

// edition is the transport for one text of the guide, which mcp-go takes only at its start.
type edition struct {
	guide string
	*mcpserver.StreamableHTTPServer
}

// NewHTTP returns the transport for a catalogue.
func NewHTTP(catalogue *Catalogue, options Options) *HTTP {
	return &HTTP{catalogue: catalogue, options: options}
}

func (h *HTTP) current() *edition {
	guide := h.catalogue.guide()
	if e := h.latest.Load(); e != nil && e.guide == guide {
		return e
	}
	protocol := newProtocol(h.catalogue.instructions, guide, httpBackend{h.catalogue}, h.options)
	mcpserver.WithLogging()(protocol) // nothing is ever sent, but EmDash's clients may set a level
	e := &edition{guide, mcpserver.NewStreamableHTTPServer(protocol,
		mcpserver.WithStateLess(true), mcpserver.WithDisableStreaming(true), mcpserver.WithStreamableHTTPLogger(h.options.logger()))}
	h.latest.Store(e)
	return e
}

// Serve answers a request whose origin was checked, whose sender is known and
// whose body was read. The query ?tools=content,media makes tools/list give the
// names with those prefixes, in place of those that the site offers.
func (h *HTTP) Serve(w http.ResponseWriter, r *http.Request, caller *access.Caller, body []byte) {
	reply := &bufferedReply{Buffer: buffers.Get(), header: w.Header(), status: http.StatusOK}
	reply.isStream = r.Header.Get("Mcp-Method") == string(mcpgo.MethodSubscriptionsListen)
	defer buffers.Put(reply.Buffer)
	body, arguments := takeArguments(body)
	if err := shape.CheckSize(body); err != nil {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusRequestEntityTooLarge)
		_, _ = w.Write(refusal(body, err)) // fails only if the client has left
		return
	}
	v := &exchange{caller: caller, url: r.URL, arguments: arguments, result: buffers.Get()}
	defer buffers.Put(v.result)
	h.current().Handle(reply, &mcpserver.HTTPRequest{
		Method: r.Method, URL: r.URL, Header: r.Header, Body: body, Context: context.WithValue(r.Context(), exchangeKey{}, v),
	})
	if v.withheld {
		putResult(reply.Buffer, v.result.Bytes())
	}
	w.Header().Set("Content-Length", strconv.Itoa(reply.Len()))
	w.WriteHeader(reply.status)
	_, _ = w.Write(reply.Bytes()) // fails only if the client has left
}

// exchange is what the backend needs of a request. The context is the only way
// to pass it through mcp-go.
type exchange struct {
	caller *access.Caller
	url    *url.URL
	// arguments, if set, were taken out of the message.
	arguments []byte
	result    *bytes.Buffer
	// withheld is set if mcp-go was given standIn for the result.
	withheld bool
}

type exchangeKey struct{}

// isEmDash reports whether the request came to EmDash's address, whose clients expect all of its tools.
func (e *exchange) isEmDash() bool { return strings.HasPrefix(e.url.Path, "/_emdash/") }

type httpBackend struct{ catalogue *Catalogue }

func (b httpBackend) list(ctx context.Context) []Descriptor {
	v := ctx.Value(exchangeKey{}).(*exchange)
	prefixes := strings.FieldsFunc(strings.Join(v.url.Query()["tools"], ","), func(r rune) bool { return r == ',' || r == ' ' })
	tools := b.catalogue.List(v.caller).Tools
	if len(prefixes) == 0 && !v.isEmDash() {
		return offered(tools)
	}
	return slices.DeleteFunc(tools, func(d Descriptor) bool {
		return len(prefixes) > 0 && !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(d.Name, prefix) })
	})
}

func (b httpBackend) call(ctx context.Context, name string, arguments []byte) (string, Family, error) {
	tool, err := b.catalogue.Find(name)
	if err != nil {
		return "", EmDash, err
	}
	v := ctx.Value(exchangeKey{}).(*exchange)
	if v.arguments != nil {
		arguments = v.arguments
	}
	if tool.EmDashNeedsArguments && v.isEmDash() && isEmpty(arguments) {
		return "", EmDash, fault.New(fault.Validation, "At this address, %s needs a collection or another argument.", name)
	}
	err = ViaMCP.Call(ctx, tool, v.caller, v.result, arguments)
	v.withheld = err == nil && tool.Family == EmDash
	if v.withheld { // the others' results are more than a text
		return standIn, EmDash, nil
	}
	return v.result.String(), tool.Family, err
}

func isEmpty(arguments []byte) bool {
	return len(bytes.Trim(arguments, "{} \t\r\n")) == 0 || string(arguments) == "null"
}

// bufferedReply tells mcp-go that it cannot stream, which spares each request
// the queues of an event stream and lets the reply carry its length.
type bufferedReply struct {
	*bytes.Buffer
	header http.Header
	status int
	// isStream is set for subscriptions/listen. There is nothing to subscribe to, so its stream ends at once.
	isStream bool
}

func (r *bufferedReply) Header() http.Header    { return r.header }
func (r *bufferedReply) WriteHeader(status int) { r.status = status }
func (r *bufferedReply) CanStream() bool        { return r.isStream }
func (r *bufferedReply) Flush()                 {}
