package runs

import (
	"bytes"
	"context"
	"encoding/gob"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/workspace/project"
	"github.com/muster-app/muster/app/tool/git"
)

// scratch is the folder in which a proposal is made. It has all that is needed to take the proposal, also after a restart.
type scratch struct {
	// copy, below dir, is the copy of the user's worktree.
	dir, copy string
}

func (s archive) scratch(e entry) scratch {
	dir := s.file(e.Run, workDir)
	return scratch{dir: dir, copy: filepath.Join(dir, "copy", filepath.Base(e.Top))}
}

// outside holds copies of what links lead to outside the worktree, under their whole paths.
func (s scratch) outside() string { return filepath.Join(s.dir, "outside") }

func (s scratch) objects() string { return filepath.Join(s.dir, "objects") }

// startFile holds a start, and is written just before the agent starts.
func (s scratch) startFile() string { return filepath.Join(s.dir, "start") }

// start is the scratch folder as the agent found it: git's tree, and every file by its path, for git does not see them all.
type start struct {
	Tree  string
	Files map[string]stamp
}

type stamp struct{ Size, Modified int64 }

// fill copies the user's worktree. It returns the targets of links that it has left out.
func (s scratch) fill(ctx context.Context, e entry) (leftOut []string, err error) {
	if err := git.Copy(ctx, e.Top, s.copy); err != nil {
		return nil, err
	}
	// A workspace may be a subfolder, and of another worktree than the run's.
	if home, inRepository := git.Locate(e.Workspace); inRepository {
		below, _ := filepath.Rel(home.Top, e.Workspace)
		project.BringFiles(ctx, builder.Ref{Workspace: e.Workspace}, filepath.Join(s.copy, below))
	}
	mender := links{scratch: s, top: e.Top, copied: map[string]bool{}}
	if err := mender.mendBelow(ctx, s.copy, e.Top); err != nil {
		return nil, safefile.Explain(err)
	}
	tracker, err := git.Track(ctx, s.copy, s.objects())
	if err != nil {
		return nil, err
	}
	files, err := s.stamps()
	if err != nil {
		return nil, err
	}
	// Not JSON, which would alter a name that is not UTF-8.
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(start{Tree: tracker.Before, Files: files}); err != nil {
		return nil, err
	}
	return mender.leftOut, safefile.Write(s.startFile(), encoded.Bytes())
}

func (s scratch) stamps() (map[string]stamp, error) {
	stamps := map[string]stamp{}
	visit := func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == filepath.Join(s.copy, ".git") && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		if info, err := entry.Info(); err == nil {
			stamps[path[len(s.dir):]] = stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
		}
		return nil
	}
	if err := filepath.WalkDir(s.copy, visit); err != nil || !safefile.Exists(s.outside()) {
		return stamps, err
	}
	return stamps, filepath.WalkDir(s.outside(), visit)
}

// proposal is what an agent has made in a scratch folder.
type proposal struct {
	patch string
	stats *builder.PatchStats
	// beside are the paths of the files that it has written and that the patch lacks, such as ignored ones.
	beside []string
	// aside is true where it has commits that its files do not show, as in a stash.
	aside bool
}

func (s scratch) take(ctx context.Context) (made proposal, err error) {
	encoded, err := os.ReadFile(s.startFile())
	if err != nil {
		return made, err
	}
	var began start
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&began); err != nil {
		return made, err
	}
	tracker, err := git.ResumeTracking(s.copy, s.objects(), began.Tree)
	if err != nil {
		return made, err
	}
	if made.patch, made.stats, err = tracker.Patch(ctx, MaxPatch); err != nil {
		return made, err
	}
	covered, err := tracker.Covered(ctx)
	if err != nil {
		return made, err
	}
	now, err := s.stamps()
	for _, name := range covered {
		delete(now, filepath.Join(s.copy, name)[len(s.dir):])
	}
	for path, current := range now {
		if began.Files[path] != current {
			made.beside = append(made.beside, s.dir+path)
		}
	}
	made.aside = tracker.HasCommitsAside(ctx)
	return made, err
}

// moveTo moves files to a folder that outlasts the scratch one, under their names in the worktree.
func (s scratch) moveTo(kept string, paths []string) error {
	for _, path := range paths {
		from := s.dir
		if safefile.Within(path, s.copy) {
			from = s.copy
		}
		to := kept + path[len(from):]
		if err := safefile.MakeDir(filepath.Dir(to)); err != nil {
			return err
		}
		if err := os.Rename(path, to); err != nil {
			return err
		}
	}
	return nil
}
