package commands

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func loadOpenAPI(t *testing.T) *openapi3.T {
	t.Helper()
	description, err := openapi3.NewLoader().LoadFromFile(rig.Checkout() + "/docs/openapi.yaml")
	rig.Must(t, err)
	rig.Must(t, description.Validate(t.Context()))
	return description
}

// client calls the API with curl, and holds every reply against the OpenAPI file.
type client struct {
	t           *testing.T
	m           *rig.Machine
	description *openapi3.T
	base        string
	options     []string
}

func (c client) with(options ...string) client {
	c.options = slices.Concat(c.options, options)
	return c
}

func (c client) want(status int, method, target, body string) string {
	c.t.Helper()
	argv := slices.Concat([]string{rig.Need(c.t, "curl"), "-s", "--noproxy", "*", "-w", "%{http_code}", "-X", method},
		c.options, []string{c.base + target})
	if body != "" {
		argv = append(argv, "--data-binary", body)
	}
	output := c.m.Try(argv...).Stdout
	reply := strings.TrimSpace(output[:len(output)-3])
	expect.Equal(c.t, fmt.Sprintf("the status of %s %s (%s)", method, target, reply), output[len(output)-3:], strconv.Itoa(status))

	schema := c.description.Components.Schemas["wire.Error"].Value
	path, _, _ := strings.Cut(target, "?")
	if item := c.description.Paths.Value(path); status == http.StatusOK {
		schema = item.GetOperation(method).Responses.Status(status).Value.Content.Get("application/json").Schema.Value
	}
	rig.Must(c.t, schema.VisitJSON(rig.Decode[map[string]any](c.m, reply)))
	return reply
}

func TestRecoveryOverHTTP(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	other := m.SpawnWorkers("a")[0].Workspace
	m = m.In(m.Repository("my shop, new & improved"))
	for _, id := range []string{"a", "b", "quit"} {
		m.Spawn(id, "--issue", "7", "--title", "Seven", "--", "worker")
	}
	m.Muster("stop", "quit")
	m.Muster("workspace", "add", m.Repository("empty"))
	m.Restart()
	m.Serve()
	m.Refused("already serves", "serve")
	c := client{
		t:           t,
		m:           m,
		description: loadOpenAPI(t),
		base:        "http://localhost",
		options:     []string{"--unix-socket", m.MusterHome + "/run/api.sock"},
	}
	in := func(path string) string { return "?workspace=" + url.QueryEscape(path) }
	here := in(m.Dir)

	rig.Must(t, os.Symlink(m.Dir, m.Root+"/link"))
	for _, spelling := range []string{m.Dir, m.Dir + "/", m.Root + "/link"} {
		expect.Equal(t, "the preview",
			rig.Decode[rig.Offer](m, c.want(200, http.MethodGet, "/api/recover-preview"+in(spelling), "")).String(),
			"a b")
	}
	expect.Equal(t, "an empty workspace", c.want(200, http.MethodGet, "/api/recover-preview"+in(m.Root+"/empty"), ""), `{"recoverable":[]}`)
	for _, unknown := range []string{m.Home, m.Dir + "/web", "/no/such/folder"} {
		c.want(404, http.MethodGet, "/api/recover-preview"+in(unknown), "")
		c.want(404, http.MethodPost, "/api/recover"+in(unknown), `{"ids":["a"]}`)
	}
	c.want(400, http.MethodGet, "/api/recover-preview", "")
	c.want(404, http.MethodGet, "/api/nothing", "")
	c.want(405, http.MethodGet, "/api/recover"+here, "")
	for _, body := range []string{`{`, `{}`, `null`, `{"ids":"a"}`, `{"ids":[1]}`, `{"ids":["a"]} extra`} {
		c.want(400, http.MethodPost, "/api/recover"+here, body)
		c.want(400, http.MethodPost, "/api/cleanup-builder"+here, body)
	}
	rig.WriteFile(t, m.Root+"/big", `{"ids":["a"]}`+strings.Repeat(" ", 1<<20))
	c.want(413, http.MethodPost, "/api/recover"+here, "@"+m.Root+"/big")
	c.with("-H", "Transfer-Encoding: chunked").want(413, http.MethodPost, "/api/recover"+here, "@"+m.Root+"/big")
	expect.Equal(t, "an empty list", c.want(200, http.MethodPost, "/api/recover"+here, `{"ids":[]}`), `{"results":{}}`)
	m.WantOffer("a a b quit:stopped-by-user")

	expect.Contains(t, c.want(200, http.MethodPost, "/api/recover"+here, `{"ids":["quit","a","nobody","a"]}`),
		`"a":{"ok":true}`, `"quit":{"ok":false,"error":"not recoverable`, `"nobody":{"ok":false,"error":"no builder`)
	expect.Equal(t, "a cleanup", c.want(200, http.MethodPost, "/api/cleanup-builder"+here, `{"id":"b"}`), `{"ok":true}`)
	c.want(404, http.MethodPost, "/api/cleanup-builder"+here, `{"id":"b"}`)
	m.WantOffer("a", "--workspace", other)
	m.WantOffer("a:running quit:stopped-by-user", "--workspace", m.Dir)

	expect.Contains(t, c.want(200, http.MethodGet, "/api/snapshot", ""), `"id":"quit"`)
	expect.Contains(t, c.want(200, http.MethodPost, "/api/actions/list-trash", "{}"), `"id":"b"`)
	c.want(400, http.MethodPost, "/api/actions/stop", `{"ID":"a","typo":1}`)
	c.want(404, http.MethodPost, "/api/actions/explode", "{}")
	expect.Contains(t, c.want(200, http.MethodGet, "/api/snapshot"+here+"&detail=true", ""), `"standing":{"base":"main"`)
	c.want(400, http.MethodGet, "/api/events?workspace=relative", "")

	expect.Contains(t, c.want(200, http.MethodGet, "/api/snapshot"+here, ""), `"state":"recovered"`)
	c.want(200, http.MethodPost, "/api/actions/cleanup", fmt.Sprintf(`{"id":"a","workspace":%q}`, m.Dir))
	expect.Equal(t, "a later builder would inherit its result",
		strings.Contains(c.want(200, http.MethodGet, "/api/snapshot"+here, ""), `"state":"recovered"`), false)
	c.want(404, http.MethodDelete, "/api/requests/nothing", "")
}

func TestTCPNeedsTheKeyAndStaysOnLoopback(t *testing.T) {
	expect.Thorough(t)
	for _, role := range []string{"serve", "--login"} {
		t.Run(role, func(t *testing.T) {
			m := newMachine(t)
			for _, address := range []string{"0.0.0.0:7411", ":7411", "[::]:7411", "7411"} {
				m.Refused("not a loopback address", role, "--listen", address)
			}
			address := rig.FreeAddress(m)
			m.Start(rig.Binary("muster"), role, "--listen", address)
			rig.Await(t, "the port is open", func() bool {
				return m.Try(rig.Need(t, "curl"), "-s", "--noproxy", "*", "http://"+address).Status == 0
			})
			key := m.Muster("api-key")
			expect.Equal(t, "the key again", m.Muster("api-key"), key)
			expect.Equal(t, "the key file's mode", m.Run("stat", "-c", "%a", m.MusterHome+"/api-key"), "600")

			c := client{t: t, m: m, description: loadOpenAPI(t), base: "http://" + address}
			for _, header := range []string{
				"X: y", "Authorization: Bearer", "Authorization: Bearer " + key[1:], "Authorization: Basic " + key,
			} {
				c.with("-H", header).want(401, http.MethodGet, "/api/snapshot", "")
			}
			c.want(401, http.MethodGet, "/api/nothing", "")
			c = c.with("-H", "Authorization: Bearer "+key)
			for _, header := range []string{
				"Origin: http://site.invalid", "Origin: null", "Origin: http://127.0.0.1:1", "Host: site.invalid",
				"Host: localhost.invalid:80",
			} {
				c.with("-H", header).want(403, http.MethodGet, "/api/snapshot", "")
			}
			c.with("-H", "Origin: http://"+address).want(200, http.MethodGet, "/api/snapshot", "")
		})
	}
}
