package server

import (
	"io"
	"net/http"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/transfer"
	"github.com/galley-cms/galley/content/transfer/approval"
	"github.com/galley-cms/galley/content/transfer/parcel"
)

const transferBase = apiBase + "/admin/transfer"

// TransferRoutes returns the routes that carry the bytes of site packages.
func TransferRoutes(service *transfer.Service) []Route {
	download := func(path string, send func(http.ResponseWriter, *http.Request, *parcel.Parcel) error) Route {
		return Route{Method: http.MethodGet, Path: transferBase + "/exports/{operationId}" + path, Handle: func(w http.ResponseWriter, r *http.Request, caller *access.Caller) error {
			p, err := service.Package(caller, r.PathValue("operationId"))
			if err != nil {
				return err
			}
			bePatient(w)
			w.Header().Set("Cache-Control", "no-store")
			return send(w, r, p)
		}}
	}
	return []Route{
		download("/manifest", func(w http.ResponseWriter, _ *http.Request, p *parcel.Parcel) error {
			send(w, http.StatusOK, p.Text)
			return nil
		}),
		download("/archive", sendArchive),
		download("/files/{path...}", sendPackageFile),
		{Method: http.MethodPost, Path: transferBase + "/imports", MaxBodyBytes: parcel.Max.ManifestBytes, Handle: func(w http.ResponseWriter, r *http.Request, caller *access.Caller) error {
			manifest, err := readBody(r)
			if err != nil {
				return err
			}
			created, err := service.CreateImport(caller, manifest, r.Header.Get("Idempotency-Key"))
			if err != nil {
				return err
			}
			if !created.Created {
				return sendData(w, http.StatusOK, created)
			}
			return sendData(w, http.StatusCreated, created)
		}},
		{Method: http.MethodPut, Path: transferBase + "/imports/{operationId}/files/{path...}", MaxBodyBytes: parcel.Max.TotalBytes, Handle: func(w http.ResponseWriter, r *http.Request, caller *access.Caller) error {
			received, err := service.PutFile(caller, r.PathValue("operationId"), r.PathValue("path"), patientBody{w, r.Body})
			if err != nil {
				return err
			}
			return sendData(w, http.StatusOK, received)
		}},
	}
}

// bePatient gives a package longer than the server gives a call.
func bePatient(w http.ResponseWriter) {
	until, connection := time.Now().Add(6*time.Hour), http.NewResponseController(w)
	_, _ = connection.SetReadDeadline(until), connection.SetWriteDeadline(until) // a writer without deadlines needs none
}

// patientBody extends the deadline only once the body is wanted.
type patientBody struct {
	w http.ResponseWriter
	io.Reader
}

func (b patientBody) Read(data []byte) (int, error) {
	bePatient(b.w)
	return b.Reader.Read(data)
}

func sendArchive(w http.ResponseWriter, _ *http.Request, p *parcel.Parcel) error {
	w.Header().Set("Content-Type", "application/x-tar")
	w.Header().Set("Content-Disposition", `attachment; filename="site-`+p.PackageID+`.galley"`)
	if p.WriteArchive(w) != nil {
		panic(http.ErrAbortHandler) // so that half a package cannot pass for a whole one
	}
	return nil
}

func sendPackageFile(w http.ResponseWriter, r *http.Request, p *parcel.Parcel) error {
	f, err := p.Find(r.PathValue("path"))
	if err != nil {
		return fault.New(fault.NotFound, "The package has no such file. Its manifest and index list them.")
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	http.ServeFile(w, r, p.Location(f))
	return nil
}

// ApprovalRoutes returns the routes by which an admin decides approval
// requests. Each must be wrapped so that only a browser session reaches it.
func ApprovalRoutes(approvals *approval.Store) []Route {
	type list struct {
		Items []approval.Request `json:"items"`
	}
	type decided struct {
		Approval approval.Request `json:"approval"`
	}
	decide := func(verb string, approve bool) Route {
		return Route{Method: http.MethodPost, Path: transferBase + "/approvals/{id}/" + verb, Handle: func(w http.ResponseWriter, r *http.Request, person *access.Caller) error {
			request, err := approvals.Decide(person, r.PathValue("id"), approve)
			if err != nil {
				return err
			}
			return sendData(w, http.StatusOK, decided{request})
		}}
	}
	return []Route{decide("approve", true), decide("deny", false),
		{Method: http.MethodGet, Path: transferBase + "/approvals", Handle: func(w http.ResponseWriter, _ *http.Request, person *access.Caller) error {
			requests, err := approvals.List(person)
			if err != nil {
				return err
			}
			return sendData(w, http.StatusOK, list{requests})
		}},
	}
}
