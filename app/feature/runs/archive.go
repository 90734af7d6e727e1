// Package runs runs agents headless, and keeps each run with its patch. A run is a folder of small
// files, so that what is erased is gone, with no page of a database left to hold it.
package runs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/platform"
)

// Version is the format of a run's files.
const Version = 1

// A run's files. Listing reads only the first.
const (
	entryFile   = "run.json"
	detailsFile = "details.json"
	patchFile   = "patch"
	// cancelFile tells the user's cancel from a shutdown, which sends the same signal.
	cancelFile = "cancel"
	// workDir is there while the run lasts.
	workDir = "work"
	// keptDir has the files of a proposal that its patch lacks.
	keptDir = "kept"
)

// entry is a run as it is stored.
type entry struct {
	Version int `json:"version"`
	builder.Run
	// Top is the folder that the patch's paths begin at.
	Top string `json:"top"`
	// Digest names the patch, by which the runs that have applied it are found.
	Digest string `json:"digest,omitempty"`
	// Exact marks a patch that was taken with enough context to fit only one place.
	Exact bool `json:"exact,omitempty"`
	// Runner is the process that does the run, and Child the agent's.
	Runner platform.Process `json:"runner,omitzero"`
	Child  platform.Process `json:"child,omitzero"`
}

// Details are what a run did and said.
type Details struct {
	Summary string   `json:"summary,omitempty"`
	Errors  []string `json:"errors,omitempty"`
	// Log is the latest steps.
	Log   []headless.Step `json:"log,omitempty"`
	Usage headless.Usage  `json:"usage,omitzero"`
}

// archive is the history of one Muster home.
type archive struct{ paths config.Paths }

func (s archive) root() string { return filepath.Join(s.paths.Data, "history") }

func (s archive) workspaceDir(workspace string) string {
	return filepath.Join(s.root(), config.ShortHash(workspace))
}

func (s archive) file(run builder.Run, name string) string {
	return filepath.Join(s.workspaceDir(run.Workspace), run.ID, name)
}

// lock keeps an erasure from meeting a writer.
func (s archive) lock(ctx context.Context) (safefile.Unlock, error) {
	return safefile.Lock(context.WithoutCancel(ctx), s.paths.Lock("history"))
}

func (s archive) put(e entry) error {
	if err := safefile.MakeDir(s.file(e.Run, "")); err != nil {
		return err
	}
	e.Version = Version
	e.Applied = false
	e.Pending = false
	return safefile.WriteJSON(s.file(e.Run, entryFile), e)
}

// read reads the run in a folder. One whose runner has gone without a last word was interrupted.
func read(dir string) (e entry, err error) {
	for _, runnerGone := range []bool{false, true} {
		if e, err = safefile.ReadJSON[entry](filepath.Join(dir, entryFile)); err == nil && e.Version > Version {
			err = fmt.Errorf("the run %s was stored by a newer Muster; upgrade this one", dir)
		} else if err == nil && (e.ID != filepath.Base(dir) || e.Workspace == "") {
			err = fmt.Errorf("the run %s is damaged; remove that folder", dir)
		}
		if err != nil || e.Status != builder.RunRunning {
			break
		}
		// Read once more, for it may have had its last word meanwhile.
		if runnerGone {
			e.Status = builder.RunInterrupted
		} else if alive, doubt := e.Runner.Alive(); alive || doubt != nil {
			break
		}
	}
	return e, err
}

// list returns a workspace's runs, or with none named everyone's, newest first. One that is damaged hides no other.
func (s archive) list(workspace string) (entries []entry, faults []string) {
	dirs := []string{s.workspaceDir(workspace)}
	if workspace == "" {
		dirs = foldersIn(s.root())
	}
	for _, dir := range dirs {
		for _, folder := range foldersIn(dir) {
			if e, err := read(folder); err == nil {
				entries = append(entries, e)
			} else if !errors.Is(err, fs.ErrNotExist) {
				faults = append(faults, err.Error())
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return b.StartedAt.Compare(a.StartedAt) })
	return entries, faults
}

func foldersIn(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func (s archive) find(id string) (entry, error) {
	for _, dir := range foldersIn(s.root()) {
		if builder.CheckID(id) == nil && safefile.Exists(filepath.Join(dir, id, entryFile)) {
			return read(filepath.Join(dir, id))
		}
	}
	return entry{}, fmt.Errorf("no run has the id %q; `muster history` shows the ids", id)
}

func (s archive) details(run builder.Run) Details {
	details, err := safefile.ReadJSON[Details](s.file(run, detailsFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		details.Errors = []string{err.Error()}
	}
	return details
}

// patch returns a run's stored patch, or why there is none that could be used.
func (s archive) patch(run builder.Run) (string, error) {
	if err := hasPatch(run); err != nil {
		return "", err
	}
	content, err := os.ReadFile(s.file(run, patchFile))
	// Given a blank one, Brass would apply whatever its model makes up.
	if patch := string(content); err != nil || strings.TrimSpace(patch) == "" || headless.IsCut(patch) {
		return "", fmt.Errorf("the stored patch of %s is missing, blank or cut short; run its goal again", run.ID)
	}
	return string(content), nil
}

func hasPatch(run builder.Run) error {
	switch {
	case run.PatchStored:
		return nil
	case run.Kept != "":
		return action.Refuse(action.CodeNothingToDo, "it has files, but no patch", "no patch is stored for %s: %s",
			run.ID, strings.TrimPrefix(run.NoPatch+"; "+run.KeptNote(), "; "))
	case run.NoPatch != "":
		return action.Refuse(action.CodeNothingToDo, "its patch is not stored", "no patch is stored for %s: %s", run.ID, run.NoPatch)
	case run.Status == builder.RunRunning:
		return action.Refuse(action.CodeBusy, "it has no patch yet", "the run %s has no patch until it has ended", run.ID)
	case run.Status == builder.RunInterrupted && run.Patch == nil:
		return action.Refuse(action.CodeNothingToDo, "it has no patch", "no patch is stored for %s: it was cut off before it had one",
			run.ID)
	}
	return action.Refuse(action.CodeNothingToDo, "it has no patch", "no patch is stored for %s: it made none", run.ID)
}
