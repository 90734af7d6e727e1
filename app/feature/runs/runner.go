package runs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/tool/git"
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
	archive archive
	// redact takes the run's secrets out of a text.
	redact func(string) string

	mu     sync.Mutex // guards report and Entry
	report headless.Report
	// made is the run's patch and, for a proposal, the rest of it.
	made proposal
	// tookScratch is true where a proposal has been looked for in the scratch folder, and unsure where that has failed.
	tookScratch, unsure bool
}

// Do is the runner's role. It reads its order, and returns once the run's entry is final.
func Do(ctx context.Context, paths config.Paths, orders io.Reader) error {
	r := &runner{archive: archive{paths}}
	if err := json.NewDecoder(orders).Decode(&r.order); err != nil {
		return fmt.Errorf("the run was called off: %w", err)
	}
	r.redact = r.secrets().Redactor()
	work := r.archive.file(r.Entry.Run, workDir)
	err := safefile.MakeDir(work)
	switch e := r.Entry; {
	case err != nil:
	case e.Agent == headless.Brass:
		err = r.runBrass(ctx, work)
	case e.Mode.RunsPatch():
		err = r.applyWithGit(ctx)
	case e.Mode == builder.Propose:
		err = r.propose(ctx)
	default:
		err = r.runInPlace(ctx, work)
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
	if !safefile.Exists(filepath.Join(e.Dir, "package.json")) {
		return fmt.Errorf("%s has no package.json, without which Brass does nothing; add one, or choose another agent", e.Dir)
	}
	job := headless.Job{}
	if e.Mode.RunsPatch() {
		job.PatchFile = filepath.Join(work, "approved.diff")
		if err := safefile.Write(job.PatchFile, r.Patch); err != nil {
			return err
		}
	}
	// Brass leaves its notes in the workspace, even when it may only read.
	if notes := filepath.Join(e.Dir, ".brass"); (e.Mode == builder.ReadOnly || e.Mode == builder.Propose) && !safefile.Exists(notes) {
		defer func() { _ = os.RemoveAll(notes) }()
	}
	err := r.runAgent(ctx, job, e.Dir)
	r.made.patch = r.report.Patch
	if r.made.patch != "" && !headless.IsCut(r.made.patch) {
		r.made.patch = strings.TrimSuffix(r.made.patch, "\n") + "\n"
		r.made.stats = git.CountPatch(context.WithoutCancel(ctx), r.made.patch)
	}
	// Kept also where it did not apply, so that it can be tried again.
	if e.Mode.RunsPatch() {
		r.made.patch = string(r.Patch)
	}
	return err
}

func (r *runner) applyWithGit(ctx context.Context) error {
	e := r.Entry
	ctx = context.WithoutCancel(ctx)
	r.made.patch = string(r.Patch)
	r.report.StepCount = 1
	r.report.Steps = []headless.Step{{Action: "git apply"}}
	if err := git.ApplyPatch(ctx, e.Top, r.made.patch, e.Mode == builder.Rollback); err != nil {
		if e.Mode == builder.Apply && git.PatchFits(ctx, e.Top, r.made.patch, true) {
			return errors.New("nothing was changed, since the files have the patch already")
		}
		return fmt.Errorf("nothing was changed, since the patch no longer fits: %w", err)
	}
	r.made.stats = git.CountPatch(ctx, r.made.patch)
	r.report.Changed = true
	r.report.Outcome = builder.Applied
	if e.Mode == builder.Rollback {
		r.report.Outcome = builder.RolledBack
	}
	return nil
}

// propose runs an agent in a copy of the worktree, in the copy of the folder that was asked for.
func (r *runner) propose(ctx context.Context) error {
	work := r.archive.scratch(r.Entry)
	leftOut, err := work.fill(ctx, r.Entry)
	if err != nil {
		return err
	}
	for _, target := range leftOut {
		r.report.Fail("The agent did not get " + target + ", which a link leads to: it is too large to copy, or cannot be read.")
	}
	below, _ := filepath.Rel(r.Entry.Top, r.Entry.Dir)
	dir := filepath.Join(work.copy, below)
	if err := safefile.MakeDir(dir); err != nil {
		return err
	}
	err = r.runAgent(ctx, headless.Job{}, dir)
	err = errors.Join(err, r.takeProposal(context.WithoutCancel(ctx)))
	r.report.Changed = r.made.stats != nil || len(r.made.beside) > 0 || r.made.aside
	r.refine(dir, builder.Proposed)
	r.report.Changed = false
	return err
}

func (r *runner) takeProposal(ctx context.Context) (err error) {
	r.made, err = r.archive.scratch(r.Entry).take(ctx)
	r.tookScratch = true
	r.unsure = err != nil
	r.Entry.Exact = true
	return err
}

// runInPlace runs an agent in the user's own folder, and takes from git the patch of what changes there meanwhile.
func (r *runner) runInPlace(ctx context.Context, work string) error {
	e := r.Entry
	defer r.refine(e.Dir, builder.Applied)
	if e.Top == "" || e.Mode == builder.ReadOnly {
		return r.runAgent(ctx, headless.Job{}, e.Dir)
	}
	tracker, err := git.Track(ctx, e.Top, filepath.Join(work, "objects"))
	if err != nil {
		return err
	}
	runErr := r.runAgent(ctx, headless.Job{}, e.Dir)
	ctx = context.WithoutCancel(ctx)
	r.made.patch, r.made.stats, err = tracker.Patch(ctx, MaxPatch)
	r.Entry.Exact = true
	switch {
	case err != nil:
	case r.made.stats == nil && r.report.Changed && r.wroteIgnored(ctx, tracker):
		r.Entry.NoPatch = "it has changed only files that git ignores"
	default:
		r.report.Changed = r.made.stats != nil
	}
	return errors.Join(runErr, err)
}

// wroteIgnored reports whether a file that one of the agent's steps names has been written, out of git's sight.
func (r *runner) wroteIgnored(ctx context.Context, tracker git.Tracker) bool {
	return slices.ContainsFunc(r.report.Steps, func(step headless.Step) bool {
		path := step.Path
		if !filepath.IsAbs(path) {
			path = filepath.Join(r.Entry.Dir, path)
		}
		info, err := os.Stat(path)
		return err == nil && !info.IsDir() && info.ModTime().After(r.Entry.StartedAt) && tracker.Ignores(ctx, path)
	})
}

// refine corrects the agent's word with what became of the files.
func (r *runner) refine(dir string, ifChanged builder.Outcome) {
	report := &r.report
	switch {
	case report.Refused && !report.Changed && report.Outcome != "":
		report.Outcome = builder.Rejected
	case report.Outcome == builder.Answered && report.Changed:
		report.Outcome = ifChanged
	}
	for i, step := range report.Steps {
		report.Steps[i].Path = strings.TrimPrefix(step.Path, dir+"/")
	}
}

func (r *runner) conclude(cutShort bool) {
	e := &r.Entry
	e.Outcome = cmp.Or(r.report.Outcome, builder.OutcomeFailed)
	e.Status = e.Outcome.Status()
	switch {
	case !cutShort, e.Mode.RunsPatch() && e.Agent != headless.Brass:
	case safefile.Exists(r.archive.file(e.Run, cancelFile)):
		e.Status = builder.RunCancelled
		e.Outcome = builder.Outcome(builder.RunCancelled)
	default:
		e.Status = builder.RunInterrupted
		e.Outcome = ""
	}
	r.notePatch()
}
