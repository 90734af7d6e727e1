package api

import (
	"context"
	"encoding/json"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/locate"
)

// Fleet is a machine that stands for others too. The routes that take a workspace are for its own.
type Fleet interface{ Local() action.Machine }

// scoped returns the request's workspace, and the snapshot with only that workspace's builders.
func scoped(machine action.Machine, r *http.Request) (string, builder.Snapshot, error) {
	given := r.URL.Query().Get("workspace")
	if !filepath.IsAbs(given) {
		return "", builder.Snapshot{}, failure(http.StatusBadRequest, "give ?workspace= with an absolute path, percent-encoded")
	}
	if fleet, hasOthers := machine.(Fleet); hasOthers {
		machine = fleet.Local()
	}
	snapshot, err := snapshotFor(machine, r)
	if err != nil {
		return "", snapshot, err
	}
	path, _ := locate.Canonical(given) // a workspace whose folder is gone may still have builders
	if !slices.Contains(snapshot.Known(), path) {
		message := path + " is not a workspace that Muster knows; `muster workspace add` adds it"
		for _, problem := range snapshot.Problems {
			message += "; " + problem.Message
		}
		return "", snapshot, failure(http.StatusNotFound, message)
	}
	snapshot.Builders = snapshot.Within([]string{path}).Builders
	return path, snapshot, nil
}

// scopedBody returns the request's body and its workspace.
func scopedBody[T any](machine action.Machine, w http.ResponseWriter, r *http.Request) (value T, path string, err error) {
	body, err := readBody(w, r)
	if err != nil {
		return value, "", err
	}
	if err := json.Unmarshal(body, &value); err != nil {
		return value, "", failure(http.StatusBadRequest, "the body is not the JSON that this route takes: "+err.Error())
	}
	path, _, err = scoped(machine, r)
	return value, path, err
}

func servePreview(machine action.Machine, w http.ResponseWriter, r *http.Request) error {
	_, snapshot, err := scoped(machine, r)
	if err != nil {
		return err
	}
	offer := recovery.Plan(snapshot, time.Now(), recovery.Policy{}).Preview()
	return writeJSON(w, http.StatusOK, preview{Recoverable: offer.Recoverable, Problems: offer.Problems})
}

type preview struct {
	Recoverable []recovery.Recoverable `json:"recoverable"`
	Problems    []builder.Problem      `json:"problems,omitempty"`
}

type recoverRequest struct {
	// IDs are the builders to revive. An empty list revives nobody.
	IDs []string `json:"ids"`
	// Continue also tells those that were in mid-turn to carry on.
	Continue bool `json:"continue,omitempty"`
}

type recoverReply struct {
	Results map[string]outcome `json:"results"`
}

type cleanupRequest struct {
	ID string `json:"id"`
}

type outcome struct {
	OK       bool     `json:"ok"`
	Error    string   `json:"error,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

func serveRecover(machine action.Machine, w http.ResponseWriter, r *http.Request) error {
	body, path, err := scopedBody[recoverRequest](machine, w, r)
	if err != nil {
		return err
	}
	if body.IDs == nil {
		return failure(http.StatusBadRequest, `the body must be {"ids": [ID…]}`)
	}
	request := recovery.Request{Continue: body.Continue}
	for _, id := range body.IDs {
		request.Builders = append(request.Builders, builder.Ref{Workspace: path, ID: id})
	}
	results, err := recovery.Recover.Do(context.WithoutCancel(r.Context()), machine, request)
	if err != nil {
		return err
	}
	outcomes := map[string]outcome{}
	for _, result := range results.Results {
		outcomes[result.ID] = outcome{OK: result.OK, Error: result.Error, Warnings: result.Warnings}
	}
	return writeJSON(w, http.StatusOK, recoverReply{Results: outcomes})
}

func serveCleanup(machine action.Machine, w http.ResponseWriter, r *http.Request) error {
	body, path, err := scopedBody[cleanupRequest](machine, w, r)
	if err != nil {
		return err
	}
	if body.ID == "" {
		return failure(http.StatusBadRequest, `the body must be {"id": ID}`)
	}
	request := cleanup.Request{Ref: builder.Ref{Workspace: path, ID: body.ID}}
	if _, err := cleanup.Cleanup.Do(context.WithoutCancel(r.Context()), machine, request); err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, outcome{OK: true})
}
