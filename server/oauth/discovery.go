package oauth

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server"
)

const (
	issuerMetadataPath = "/.well-known/oauth-authorization-server"
	mcpPath            = "/mcp"
	emdashMCPPath      = emdashPrefix + "/api/mcp"
)

// resourceMetadata is of RFC 9728.
type resourceMetadata struct {
	Resource      string         `json:"resource"`
	Name          string         `json:"resource_name"`
	Issuers       []string       `json:"authorization_servers"`
	Scopes        []access.Scope `json:"scopes_supported"`
	BearerMethods []string       `json:"bearer_methods_supported"`
}

// issuerMetadata is of RFC 8414.
type issuerMetadata struct {
	Issuer            string         `json:"issuer"`
	Authorization     string         `json:"authorization_endpoint"`
	Token             string         `json:"token_endpoint"`
	Registration      string         `json:"registration_endpoint"`
	Device            string         `json:"device_authorization_endpoint"`
	Revocation        string         `json:"revocation_endpoint"`
	Scopes            []access.Scope `json:"scopes_supported"`
	ResponseTypes     []string       `json:"response_types_supported"`
	GrantTypes        []string       `json:"grant_types_supported"`
	ChallengeMethods  []string       `json:"code_challenge_methods_supported"`
	TokenAuth         []string       `json:"token_endpoint_auth_methods_supported"`
	RevocationAuth    []string       `json:"revocation_endpoint_auth_methods_supported"`
	IssuerInResponses bool           `json:"authorization_response_iss_parameter_supported"`
	ClientDocuments   bool           `json:"client_id_metadata_document_supported"`
}

func (a *authority) discovery() []server.Route {
	resource := func(suffix, path, issuerPath string) []server.Route {
		return endpoint(http.MethodGet, server.ResourceMetadataPath+suffix, http.StatusOK, func(r *http.Request) (resourceMetadata, error) {
			return resourceMetadata{a.base(r) + path, "Galley", []string{a.base(r) + issuerPath}, access.AllScopes(), []string{"header"}}, nil
		})
	}
	issuer := func(path string) []server.Route {
		return endpoint(http.MethodGet, issuerMetadataPath+path, http.StatusOK, func(r *http.Request) (issuerMetadata, error) {
			return describeIssuer(a.base(r) + path), nil
		})
	}
	return slices.Concat(
		resource(mcpPath, mcpPath, ""),
		resource("/api"+mcpPath, "/api"+mcpPath, ""),
		resource(emdashMCPPath, emdashMCPPath, emdashPrefix),
		resource("", emdashMCPPath, emdashPrefix),
		issuer(""), issuer(emdashPrefix))
}

func describeIssuer(issuer string) issuerMetadata {
	return issuerMetadata{
		Issuer: issuer, Authorization: issuer + authorizePath, Token: issuer + TokenPath,
		Registration: issuer + registerPath, Device: issuer + DeviceCodePath, Revocation: issuer + RevokePath,
		Scopes: access.AllScopes(), ResponseTypes: []string{"code"}, GrantTypes: grantTypes, ChallengeMethods: []string{"S256"},
		TokenAuth: []string{"none"}, RevocationAuth: []string{"none"}, IssuerInResponses: true, ClientDocuments: true,
	}
}

// resourcePaths all name one resource, the site: an MCP client also uploads through REST.
var resourcePaths = []string{"", mcpPath, "/api", "/api" + mcpPath, emdashPrefix + "/api", emdashMCPPath}

// checkResources refuses to issue a token that is meant for another server (RFC 8707).
func (a *authority) checkResources(r *http.Request, values url.Values) error {
	base, err := url.Parse(a.base(r))
	if err != nil {
		return refuse(invalidRequest, "The Host header is malformed.")
	}
	for _, text := range values["resource"] {
		resource, err := url.Parse(text)
		if err != nil || !server.SameOrigin(resource, base) || resource.Fragment != "" || !slices.Contains(resourcePaths, strings.TrimSuffix(resource.Path, "/")) {
			return refuse(invalidTarget, "The app asks for a token to another server. This one is "+base.String()+mcpPath+".")
		}
	}
	return nil
}
