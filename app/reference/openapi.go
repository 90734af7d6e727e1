package main

import (
	"bytes"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/muster-app/muster/app"
	"github.com/muster-app/muster/app/api"
	"github.com/muster-app/muster/app/api/wire"
	"github.com/muster-app/muster/app/base/release"
)

const about = "Muster serves this on the private socket run/api.sock in its data folder, and on a loopback port with --listen. " +
	"Replies may gain fields. `make docs` generates this file."

// parameters are those that the routes name.
var parameters = map[string]object{
	"workspace": {
		"name": "workspace", "in": "query", "required": true, "schema": object{"type": "string"},
		"description": "An absolute path. A trailing slash or a symlink names the same workspace.",
	},
	"scope": {
		"name": "workspace", "in": "query", "schema": object{"type": "array", "items": object{"type": "string"}},
		"description": "The absolute paths of the workspaces to show. Without any, all are shown.",
	},
	"detail": {
		"name": "detail", "in": "query", "schema": object{"type": "boolean"},
		"description": "Adds each builder's detail, and each workspace's setup and leftovers.",
	},
	"last-event": {
		"name": "Last-Event-ID", "in": "header", "schema": object{"type": "string"},
		"description": "The id of the last event that was received.",
	},
	"request-name": {
		"name": wire.RequestHeader, "in": "header", "schema": object{"type": "string"},
		"description": "A name of the client's choosing, by which it can cancel the action.",
	},
	"request": {"name": "request", "in": "path", "required": true, "schema": object{"type": "string"}},
}

func openAPI(comments comments) ([]byte, error) {
	s := schemas{comments: comments, named: object{}}
	paths := object{}
	for _, route := range api.Routes() {
		if route.Path != api.ActionPath {
			paths[route.Path] = object{strings.ToLower(route.Method): s.route(route)}
			continue
		}
		for name, entry := range app.Actions() {
			post := operation(entry.Description, route.Parameters, inJSON(s.of(entry.Result)))
			post["operationId"] = name
			post["requestBody"] = object{"required": true, "content": inJSON(s.request(entry.Request))}
			paths[strings.Replace(route.Path, "{name}", name, 1)] = object{"post": post}
		}
	}
	failure := object{"description": "An error. docs/api.md lists the statuses.", "content": inJSON(s.of(reflect.TypeFor[wire.Error]()))}
	key := object{"type": "http", "scheme": "bearer", "description": "What `muster api-key` prints. The private socket needs none."}
	// A struct, so that its parts keep the usual order.
	document := struct {
		OpenAPI           string
		Info              object
		Servers, Security []object
		Paths, Components object
	}{
		OpenAPI:  "3.0.3",
		Info:     object{"title": "Muster", "version": release.Version, "description": about},
		Servers:  []object{{"url": "http://127.0.0.1:{port}", "variables": object{"port": object{"default": "7411"}}}},
		Security: []object{{"key": []string{}}},
		Paths:    paths,
		Components: object{
			"securitySchemes": object{"key": key}, "parameters": parameters, "responses": object{"Error": failure}, "schemas": s.named,
		},
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(document)
	return text.Bytes(), err
}

func (s schemas) route(route api.Route) object {
	reply := inJSON(s.of(reflect.TypeOf(route.Reply)))
	if route.Streams {
		reply = object{"text/event-stream": reply["application/json"]}
	}
	described := operation(route.Description, route.Parameters, reply)
	if route.Request != nil {
		described["requestBody"] = object{"required": true, "content": inJSON(s.of(reflect.TypeOf(route.Request)))}
	}
	return described
}

func operation(description string, parameters []string, reply object) object {
	references := []object{}
	for _, name := range parameters {
		references = append(references, object{"$ref": "#/components/parameters/" + name})
	}
	return object{
		"description": description,
		"parameters":  references,
		"responses": object{
			"200":     object{"description": "Done", "content": reply},
			"default": object{"$ref": "#/components/responses/Error"},
		},
	}
}

func inJSON(schema object) object { return object{"application/json": object{"schema": schema}} }
