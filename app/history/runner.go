package history

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/project"
	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/app/worktree"
)

const (
	// MaxPatch is the largest patch that is stored.
	MaxPatch = 8 << 20
	// progressEvery bounds how often a run's steps are written while it goes on.
	progressEvery = 400 * time.Millisecond
)

// runner does one run, and is the only writer of its entry.
type runner struct {
	order
	shelf shelf

	mu     sync.Mutex // guards report and Entry
	report headless.Report
	patch  string
	stats  *builder.PatchStats
	// proposal is the scratch repository, if the run has one.
	proposal string
}

// Do is the runner's role. It reads its order, and returns once the run's entry is final.
func Do(ctx context.Context, paths config.Paths, orders io.Reader) error {
	debug.SetGCPercent(10) // a stream may be far larger than anything that is kept of it
	r := &runner{shelf: shelf{paths}}
	if err := json.NewDecoder(orders).Decode(&r.order); err != nil {
		return fmt.Errorf("the run was called off: %w", err)
	}
	work := r.shelf.file(r.Entry.Run, workDir)
	err := safefile.MakeDir(work)
	switch e := r.Entry; {
	case err != nil:
	case e.Agent == headless.Brass:
		err = r.runBrass(ctx, work)
	case e.Mode.RunsPatch():
		err = r.applyWithGit(ctx)
	default:
		err = r.runTracked(ctx, work)
	}
	if err != nil && ctx.Err() == nil {
		r.report.Outcome = builder.OutcomeFailed
		r.report.Fail(err.Error())
	}
	r.conclude(ctx.Err() != nil)
	return r.save(ctx, true)
}

func (r *runner) runBrass(ctx context.Context, work string) error {
	e := r.Entry
	if !safefile.Exists(filepath.Join(e.Workspace, "package.json")) {
		return fmt.Errorf("%s has no package.json, without which Brass does nothing; add one, or choose another agent", e.Workspace)
	}
	job := headless.Job{}
	if e.Mode.RunsPatch() {
		job.PatchFile = filepath.Join(work, "approved.diff")
		if err := safefile.Write(job.PatchFile, r.Patch); err != nil {
			return err
		}
	}
	// Brass leaves its notes in the workspace, even when it may only read.
	if notes := filepath.Join(e.Workspace, ".brass"); (e.Mode == builder.ReadOnly || e.Mode == builder.Propose) && !safefile.Exists(notes) {
		defer func() { _ = os.RemoveAll(notes) }()
	}
	err := r.runAgent(ctx, job, e.Workspace)
	if r.patch = r.report.Patch; r.patch != "" && !headless.IsCut(r.patch) {
		r.patch = strings.TrimSuffix(r.patch, "\n") + "\n"
		r.stats = worktree.CountPatch(context.WithoutCancel(ctx), r.patch)
	}
	// Kept also where it did not apply, so that it can be tried again.
	if e.Mode.RunsPatch() {
		r.patch = string(r.Patch)
	}
	return err
}

func (r *runner) applyWithGit(ctx context.Context) error {
	e, ctx := r.Entry, context.WithoutCancel(ctx)
	r.patch, r.report.StepCount, r.report.Steps = string(r.Patch), 1, []headless.Step{{Action: "git apply"}}
	if err := worktree.ApplyPatch(ctx, e.Top, r.patch, e.Mode == builder.Rollback); err != nil {
		return fmt.Errorf("nothing was changed, since the patch no longer fits: %w", err)
	}
	r.stats, r.report.Changed = worktree.CountPatch(ctx, r.patch), true
	r.report.Outcome = map[builder.Mode]builder.Outcome{builder.Apply: builder.Applied, builder.Rollback: builder.RolledBack}[e.Mode]
	return nil
}

// runTracked runs one of the agents that have no patches of their own, and takes the patch from git.
func (r *runner) runTracked(ctx context.Context, work string) (err error) {
	e := r.Entry
	top, dir := e.Top, e.Workspace
	if e.Mode == builder.Propose {
		below, _ := filepath.Rel(top, dir)
		top = filepath.Join(work, "copy", filepath.Base(e.Top))
		dir, r.proposal = filepath.Join(top, below), top
		if err := cmp.Or(worktree.Copy(ctx, e.Top, top), safefile.MakeDir(dir)); err != nil {
			return err
		}
		project.BringFiles(ctx, builder.Ref{Workspace: e.Workspace}, dir)
	}
	tracked := top != "" && e.Mode != builder.ReadOnly
	var tracker worktree.Tracker
	if tracked {
		if tracker, err = worktree.Track(ctx, top, filepath.Join(work, "objects")); err != nil {
			return err
		}
	}
	err = r.runAgent(ctx, headless.Job{}, dir)
	if tracked {
		var patchErr error
		r.patch, r.stats, patchErr = tracker.Patch(context.WithoutCancel(ctx), MaxPatch)
		err, r.report.Changed = cmp.Or(err, patchErr), r.stats != nil
	}
	r.settle(dir)
	return err
}

// settle refines the agent's word with what became of the files.
func (r *runner) settle(dir string) {
	report, proposes := &r.report, r.Entry.Mode == builder.Propose
	switch {
	case report.Refused && !report.Changed && report.Outcome != "":
		report.Outcome = builder.Rejected
	case report.Outcome == builder.Answered && report.Changed:
		report.Outcome = map[bool]builder.Outcome{true: builder.Proposed, false: builder.Applied}[proposes]
	}
	report.Changed = report.Changed && !proposes
	for i, step := range report.Steps {
		report.Steps[i].Path = strings.TrimPrefix(step.Path, dir+"/")
	}
}

func (r *runner) conclude(cutShort bool) {
	e := &r.Entry
	e.Outcome, e.Patch = cmp.Or(r.report.Outcome, builder.OutcomeFailed), r.stats
	switch e.Status = e.Outcome.Status(); {
	case !cutShort, e.Mode.RunsPatch() && e.Agent != headless.Brass:
	case safefile.Exists(r.shelf.file(e.Run, cancelFile)):
		e.Status, e.Outcome = builder.RunCancelled, builder.Outcome(builder.RunCancelled)
	default:
		e.Status, e.Outcome = builder.RunInterrupted, ""
	}
	switch {
	case headless.IsCut(r.patch):
		e.NoPatch = "Brass cut it short, and it would apply only halfway"
	case len(r.patch) > MaxPatch, r.patch == "" && r.stats != nil:
		e.NoPatch = fmt.Sprintf("it is larger than %d MiB", MaxPatch>>20)
	}
}

// save writes the run as it stands. The setting is read each time, under the lock that an erasure holds.
func (r *runner) save(ctx context.Context, final bool) error {
	unlock, err := r.shelf.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	r.mu.Lock()
	defer r.mu.Unlock()
	e, secrets := &r.Entry, agent.SecretsOf(r.Env)
	e.Steps, e.DurationMs, e.FilesChanged = r.report.StepCount, time.Since(e.StartedAt).Milliseconds(), r.report.Changed && (final || e.Mode != builder.Propose)
	details := Details{Log: slices.Clone(r.report.Steps), Usage: r.report.Usage}
	for i, step := range details.Log {
		details.Log[i].Command = secrets.Redact(step.Command)
	}
	// Until the patch is known, what quotes it cannot be found.
	if final {
		details.Summary = secrets.Redact(r.report.Summary)
		for _, text := range r.report.Errors {
			details.Errors = append(details.Errors, secrets.Redact(text))
		}
	}
	// With a file that has been broken meanwhile, the setting stands as it was.
	if conf, _, broken := config.Load(r.shelf.paths.ConfigFile()); broken == nil {
		r.StorePatches = conf.History.StorePatches
	}
	if !r.StorePatches {
		details = details.withoutDiffs(r.patch)
	}
	if r.storePatch(final); final {
		r.clearWork()
	}
	err = errors.Join(safefile.WriteJSON(r.shelf.file(e.Run, detailsFile), details), r.shelf.put(*e))
	if final {
		r.shelf.noteLatest(e.Run)
	} else {
		safefile.Touch(r.shelf.latestFile())
	}
	return err
}

func (r *runner) storePatch(final bool) {
	e := &r.Entry
	if !r.StorePatches {
		if r.patch != "" {
			e.NoPatch = cmp.Or(e.NoPatch, patchesOff)
		}
		return
	}
	err := safefile.Ensure(r.shelf.storedMark(), nil)
	if err == nil && r.patch != "" && e.NoPatch == "" {
		err = safefile.Write(r.shelf.file(e.Run, patchFile), []byte(r.patch))
		e.PatchStored = err == nil
	}
	if err != nil && final {
		e.NoPatch = err.Error()
	}
}

// clearWork removes the run's scratch folder, unless that has the only copy of a proposal. It also goes with its run.
func (r *runner) clearWork() {
	if e := &r.Entry; r.StorePatches && r.proposal != "" && e.Patch != nil && !e.PatchStored {
		e.NoPatch += "; the proposed files stay in " + r.proposal + " for as long as the run is in the history"
		return
	}
	_ = safefile.RemoveAll(r.shelf.file(r.Entry.Run, workDir))
}
