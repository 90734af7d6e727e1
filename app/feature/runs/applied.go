package runs

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"slices"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/tool/git"
)

func digestOf(patch []byte) string {
	sum := sha256.Sum256(patch)
	return hex.EncodeToString(sum[:])
}

// digest names a run's patch. For a run that was stored without one, that takes reading the patch.
func (s archive) digest(e entry) string {
	if e.Digest != "" || !e.PatchStored {
		return e.Digest
	}
	patch, err := os.ReadFile(s.file(e.Run, patchFile))
	if err != nil {
		return ""
	}
	return digestOf(patch)
}

// latestUse returns the newest run, from e on, that has put e's patch into the user's files or taken it out, or is doing so.
// The entries are newest first.
func (s archive) latestUse(entries []entry, e entry) (use entry, found bool) {
	digest := ""
	for _, other := range entries {
		if other.StartedAt.Before(e.StartedAt) {
			break
		}
		if other.ID == e.ID && e.FilesChanged {
			return other, true
		}
		if !other.Mode.RunsPatch() || other.Top != e.Top || !other.FilesChanged && other.Status != builder.RunRunning {
			continue
		}
		if digest == "" {
			digest = s.digest(e)
		}
		if digest != "" && digest == s.digest(other) {
			return other, true
		}
	}
	return entry{}, false
}

// mark fills in what follows from the runs together: whose patch is applied, and which proposals wait for the user.
func (s archive) mark(entries []entry) {
	uses := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !e.FilesChanged })
	for i := range entries {
		e := &entries[i]
		if e.Mode == builder.Propose && e.Kept == "" && e.NoPatch != "" && safefile.Exists(s.scratch(*e).copy) {
			e.Kept = s.scratch(*e).copy // the first release named it only in NoPatch
		}
		if e.Mode.RunsPatch() {
			e.Of = s.maker(entries[i+1:], *e)
		}
		use, used := s.latestUse(uses, *e)
		e.Applied = used && use.Mode != builder.Rollback
		e.Pending = e.Mode == builder.Propose && (e.Kept != "" || e.PatchStored && !used) || s.unsettled(*e) && e.Mode == builder.Propose
	}
}

// maker returns the id of the latest of some earlier runs that made the patch which one uses, or "".
func (s archive) maker(earlier []entry, use entry) string {
	digest := s.digest(use)
	for _, e := range earlier {
		if digest != "" && !e.Mode.RunsPatch() && e.Top == use.Top && s.digest(e) == digest {
			return e.ID
		}
	}
	return ""
}

// checkNotRepeated refuses to apply a patch that is applied, or to roll back one that is not: git might find a second place that fits.
func (s archive) checkNotRepeated(ctx context.Context, e entry, mode builder.Mode, patch string, force bool) error {
	entries, _ := s.list(e.Workspace)
	use, used := s.latestUse(entries, e)
	if used && use.Status == builder.RunRunning {
		return fmt.Errorf("the run %s is at work on the patch of %s; wait for its end", use.ID, e.ID)
	}
	reverse := mode == builder.Rollback
	if !used || force || (use.Mode == builder.Rollback) != reverse {
		return nil
	}
	// The user may have undone that by hand. Only a patch that fits one place can prove it.
	if e.Exact && git.PatchFits(ctx, e.Top, patch, reverse) && !git.PatchFits(ctx, e.Top, patch, !reverse) {
		return nil
	}
	done := "applied"
	if reverse {
		done = "rolled back"
	}
	return action.Refuse(action.CodeNothingToDo, "it is "+done,
		"the patch of %s is %s already, by the run %s; if you have undone that by hand, add --force", e.ID, done, use.ID)
}

// MayHoldUsersEdits reports whether a run's patch is all that changed in the user's folder while it ran, whoever made the change.
func MayHoldUsersEdits(run builder.Run) bool {
	return run.Mode == builder.Write && run.Agent != headless.Brass
}
