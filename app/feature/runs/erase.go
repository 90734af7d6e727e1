package runs

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/platform"
)

const patchesOff = "store_patches is off in config.toml"

// storedMark is there while some run may hold a line of a diff.
func (s archive) storedMark() string { return filepath.Join(s.root(), "has-patches") }

// ErasePatchesIfOff erases the stored patches, if the settings no longer want them.
func ErasePatchesIfOff(ctx context.Context, paths config.Paths) error {
	s := archive{paths}
	if !safefile.Exists(s.storedMark()) {
		return nil
	}
	conf, _, _ := config.Load(paths.ConfigFile()) // with a broken file, the defaults keep them
	return s.obeySetting(ctx, conf)
}

// obeySetting erases every stored patch, and all that quotes one, if patches have been switched off.
func (s archive) obeySetting(ctx context.Context, conf config.Config) error {
	if conf.History.StorePatches || !safefile.Exists(s.storedMark()) {
		return nil
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	for _, workspace := range foldersIn(s.root()) {
		for _, dir := range foldersIn(workspace) {
			err = errors.Join(err, s.erasePatch(ctx, dir))
		}
	}
	s.noteLatest()
	if err != nil {
		return err
	}
	return os.RemoveAll(s.storedMark())
}

func (s archive) erasePatch(ctx context.Context, dir string) error {
	e, unreadable := read(dir)
	patch, _ := os.ReadFile(filepath.Join(dir, patchFile))
	var err error
	if details, damaged := safefile.ReadJSON[Details](filepath.Join(dir, detailsFile)); damaged == nil {
		err = safefile.WriteJSON(filepath.Join(dir, detailsFile), details.withoutDiffs(string(patch)))
	}
	if unreadable == nil {
		e = s.settle(ctx, e, false)
	}
	if unreadable == nil && (e.PatchStored || e.Kept != "") {
		e.PatchStored = false
		e.Kept = ""
		e.NoPatch = patchesOff
		err = errors.Join(err, s.put(e))
	}
	if unreadable == nil && e.Status != builder.RunRunning {
		err = errors.Join(err, safefile.RemoveAll(filepath.Join(dir, workDir)), safefile.RemoveAll(filepath.Join(dir, keptDir)))
	}
	// A write that was cut off has left its temporary file.
	stray, _ := filepath.Glob(filepath.Join(dir, ".*"))
	for _, path := range append(stray, filepath.Join(dir, patchFile)) {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return err
}

// trim keeps a workspace's newest runs, those that are running, and the proposals that wait for the user. The caller holds the lock.
func (s archive) trim(ctx context.Context, workspace string, settings config.History) {
	entries, _ := s.list(workspace)
	for i, e := range entries {
		entries[i] = s.settle(ctx, e, settings.StorePatches)
	}
	s.mark(entries)
	for i, e := range entries {
		if i >= int(settings.Limit) && e.Status != builder.RunRunning && !e.Pending {
			_ = s.remove(ctx, e) // one that stays is tried again next time
		}
	}
}

// remove erases a run that has ended, and ends an agent that has outlived its runner. The caller holds the lock.
func (s archive) remove(ctx context.Context, e entry) error {
	if s.unsettled(e) {
		_ = platform.EndFamily(ctx, e.Child) // a survivor does not keep the run
	}
	return safefile.RemoveAll(s.file(e.Run, ""))
}

// withoutDiffs returns the details with no diff in them, and no line of a patch even where it is only quoted.
func (d Details) withoutDiffs(patch string) Details {
	quoted := map[string]bool{}
	for line := range strings.Lines(patch) {
		// A short line, such as a brace, gives nothing away.
		if content := strings.TrimSpace(line[1:]); len(content) >= 6 {
			quoted[content] = true
		}
	}
	d.Summary = stripDiffs(d.Summary, quoted)
	d.Errors = slices.Clone(d.Errors)
	d.Log = slices.Clone(d.Log)
	for i, text := range d.Errors {
		d.Errors[i] = stripDiffs(text, quoted)
	}
	for i := range d.Log {
		d.Log[i].Command = ""
	}
	return d
}

const leftOut = "(left out, since patches are not stored)"

// stripDiffs takes out every fenced block, since any may be a file's new content, and all from the start of a bare diff to its end.
func stripDiffs(text string, quoted map[string]bool) string {
	var kept []string
	fence, inDiff := "", false
	for line := range strings.SplitSeq(text, "\n") {
		bare := strings.TrimLeft(strings.TrimSpace(line), "> ")
		begins := func(starts ...string) bool {
			return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(bare, start) })
		}
		inDiff = begins("diff -", "--- ", "+++ ", "@@", "*** ") || strings.Contains(line, "diff --git ") ||
			inDiff && (bare == "" || line[0] == ' ' ||
				begins("+", "-", `\`, "index ", "new ", "old ", "deleted ", "similarity ", "rename ", "Binary "))
		switch {
		case fence != "":
			// In a diff of Markdown, a fence has a sign or a space before it.
			if strings.TrimRight(line, " \r") == fence {
				fence = ""
			}
			continue
		case begins("```", "~~~"):
			fence = line[:len(line)-len(strings.TrimLeft(line, " >`~"))]
		case !inDiff && !quotes(bare, quoted):
			kept = append(kept, line)
			continue
		}
		if len(kept) == 0 || kept[len(kept)-1] != leftOut {
			kept = append(kept, leftOut)
		}
	}
	return strings.Join(kept, "\n")
}

// quotes reports whether a line is one of a patch's, or holds one in its prose.
func quotes(line string, quoted map[string]bool) bool {
	if len(line) > 1 && (line[0] == '+' || line[0] == '-' && line[1] != ' ') || quoted[line] {
		return true
	}
	// Beyond this many, looking for each in each line would take long; quoting in prose then needs backticks to be found.
	const few = 2000
	if len(quoted) > few {
		return slices.ContainsFunc(strings.Split(line, "`"), func(span string) bool { return quoted[strings.TrimSpace(span)] })
	}
	for content := range quoted {
		if strings.Contains(line, content) {
			return true
		}
	}
	return false
}
