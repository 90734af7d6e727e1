package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
)

// notePatch enters the patch's count, and why it cannot be stored.
func (r *runner) notePatch() {
	e := &r.Entry
	e.Patch = r.made.stats
	switch {
	case headless.IsCut(r.made.patch):
		e.NoPatch = "Brass cut it short, and it would apply only halfway"
	case len(r.made.patch) > MaxPatch, r.made.patch == "" && r.made.stats != nil:
		e.NoPatch = fmt.Sprintf("it is larger than %d MiB", MaxPatch>>20)
	}
}

// save writes the run as it stands. The setting is read each time, under the lock that an erasure holds.
func (r *runner) save(ctx context.Context, final bool) error {
	unlock, err := r.archive.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	r.mu.Lock()
	defer r.mu.Unlock()
	e := &r.Entry
	e.Steps, e.DurationMs, e.FilesChanged = r.report.StepCount, time.Since(e.StartedAt).Milliseconds(), r.report.Changed &&
		(final || e.Mode != builder.Propose)
	details := Details{Log: slices.Clone(r.report.Steps), Usage: r.report.Usage}
	for i, step := range details.Log {
		details.Log[i].Command = r.redact(step.Command)
	}
	// Until the patch is known, what quotes it cannot be found.
	if final {
		details.Summary = r.redact(r.report.Summary)
		for _, text := range r.report.Errors {
			details.Errors = append(details.Errors, r.redact(text))
		}
	}
	// With a file that has been broken meanwhile, the setting stands as it was.
	if conf, _, broken := config.Load(r.archive.paths.ConfigFile()); broken == nil {
		r.StorePatches = conf.History.StorePatches
	}
	if !r.StorePatches {
		details = details.withoutDiffs(r.made.patch)
	}
	if r.StorePatches {
		_ = safefile.Ensure(r.archive.storedMark(), nil) // storePatch says if the disk has failed
	}
	err = safefile.WriteJSON(r.archive.file(e.Run, detailsFile), details)
	if !final {
		defer safefile.Touch(r.archive.latestFile())
		return errors.Join(err, r.archive.put(*e))
	}
	defer r.archive.noteLatest(e.Run)
	return errors.Join(err, r.store())
}

// store writes the final entry with all that the run has made. The scratch folder goes last, and only if nothing is left in it alone.
func (r *runner) store() error {
	e := &r.Entry
	work := r.archive.scratch(r.Entry)
	if !r.StorePatches {
		if r.made.patch != "" || len(r.made.beside) > 0 {
			e.NoPatch = cmp.Or(e.NoPatch, patchesOff)
		}
		return errors.Join(safefile.RemoveAll(work.dir), r.archive.put(*e))
	}
	r.storePatch()
	whole := r.tookScratch && (r.unsure || r.made.aside || e.Patch != nil && !e.PatchStored)
	kept := r.archive.file(e.Run, keptDir)
	switch {
	case whole:
		e.Kept = work.copy
	case work.moveTo(kept, r.made.beside) != nil:
		e.Kept = r.archive.file(e.Run, "")
		whole = true
	case safefile.Exists(kept):
		e.Kept = kept
	}
	if err := r.archive.put(*e); err != nil || whole {
		return err
	}
	_ = safefile.RemoveAll(work.dir) // what stays goes with the run
	return nil
}

func (r *runner) storePatch() {
	e := &r.Entry
	patch := []byte(r.made.patch)
	err := safefile.Ensure(r.archive.storedMark(), nil)
	switch {
	case err != nil, len(patch) == 0:
	case e.NoPatch == "":
		err = safefile.Write(r.archive.file(e.Run, patchFile), patch)
		e.PatchStored, e.Digest = err == nil, digestOf(patch)
	case e.Mode == builder.Propose && len(patch) > MaxPatch:
		// Brass's, which has no scratch folder to keep.
		err = safefile.Ensure(filepath.Join(r.archive.file(e.Run, keptDir), "proposal.diff"), patch)
	}
	if err != nil {
		e.NoPatch = err.Error()
	}
}
