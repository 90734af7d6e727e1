package git

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
)

// submodule is one that a new worktree, or a submodule of it, has yet to check out.
type submodule struct {
	name, path, commit string
	// git runs in its superproject, and from is the same superproject among the user's own files.
	git  call
	from string
}

// checkOutSubmodules checks out those of the checkout at dir, and theirs in turn.
func (a addition) checkOutSubmodules(ctx context.Context, dir, from string) (warnings []string) {
	for _, s := range submodulesOf(ctx, a.gitIn(dir).silent(), from) {
		below := filepath.Join(dir, s.path)
		err := s.checkOut(ctx, a.foreign)
		switch {
		case ctx.Err() != nil:
			return warnings
		case err != nil:
			warnings = append(warnings,
				fmt.Sprintf("the submodule %s is not checked out (%s); `git submodule update --init` there does that",
					builder.OneLine(Moved(below, a.top, "")), builder.Shorten(builder.OneLine(err.Error()), 300)))
		case safefile.Exists(filepath.Join(below, ".git")):
			warnings = append(warnings, a.checkOutSubmodules(ctx, below, filepath.Join(from, s.path))...)
		}
	}
	return warnings
}

func submodulesOf(ctx context.Context, git call, from string) (all []submodule) {
	if !safefile.Exists(filepath.Join(git.dir, ".gitmodules")) {
		return nil
	}
	git = git.literal()
	listing, _ := git.text(ctx, "config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for _, setting := range splitNUL(listing) {
		key, path, _ := strings.Cut(setting, "\n")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		// A sparse checkout may have left it out, and the file may name what is no submodule any more.
		if !filepath.IsLocal(name) || !filepath.IsLocal(path) || !safefile.Exists(filepath.Join(git.dir, path)) {
			continue
		}
		entry, _ := git.text(ctx, "ls-files", "--stage", "--", path)
		if fields := strings.Fields(entry); len(fields) > 1 && fields[0] == submoduleMode {
			all = append(all, submodule{name: name, path: path, commit: fields[1], git: git, from: from})
		}
	}
	return all
}

func (s submodule) key(setting string) string { return "submodule." + s.name + "." + setting }

func (s submodule) checkOut(ctx context.Context, foreign bool) error {
	if active, _ := s.git.text(ctx, "config", "--type=bool", s.key("active")); active == "false" {
		return nil
	}
	url, err := s.register(ctx, foreign)
	if err != nil {
		return err
	}
	update := []string{"submodule", "--quiet", "update", "--", s.path}
	git := s.git.with(s.key("active") + "=true")
	local := s.localCopy(ctx)
	if local == "" {
		return git.run(ctx, update...)
	}
	if err := git.with(s.key("url")+"="+local, "protocol.file.allow=always").run(ctx, update...); err != nil {
		return err
	}
	return s.turnToRemote(ctx, local, url)
}

// register gives the superproject the submodule's address, and returns it. Somebody else's address is never taken.
func (s submodule) register(ctx context.Context, foreign bool) (string, error) {
	if url, _ := s.git.text(ctx, "config", s.key("url")); url != "" {
		return url, nil
	}
	if gitDir, err := OwnDir(s.from); err == nil {
		if url, _ := inGitDir(gitDir).text(ctx, "config", s.key("url")); url != "" {
			return url, s.git.run(ctx, "config", "--", s.key("url"), url)
		}
	}
	if foreign {
		return "", errors.New("your own clone does not use it, so look at its address in .gitmodules first")
	}
	if err := s.git.run(ctx, "submodule", "--quiet", "init", "--", s.path); err != nil {
		return "", err
	}
	return s.git.text(ctx, "config", s.key("url"))
}

// localCopy returns the user's own whole repository of the submodule, if that has the commit, or "".
// A clone of it needs no network, and has the commits that are not pushed yet.
func (s submodule) localCopy(ctx context.Context) string {
	var candidates []string
	if gitDir, err := OwnDir(filepath.Join(s.from, s.path)); err == nil {
		candidates = append(candidates, gitDir)
	}
	if common, err := CommonDir(s.from); err == nil {
		candidates = append(candidates, filepath.Join(common, "modules", s.name))
	}
	for _, gitDir := range candidates {
		promised, _ := filepath.Glob(filepath.Join(gitDir, "objects", "pack", "*.promisor"))
		whole := isGitDir(gitDir) && len(promised) == 0 && !safefile.Exists(filepath.Join(gitDir, "shallow"))
		if whole && inGitDir(gitDir).run(ctx, "rev-parse", "--verify", "--quiet", s.commit+"^{commit}") == nil {
			return gitDir
		}
	}
	return ""
}

// turnToRemote makes a clone of the local copy one of the real remote, which must not seem to have the copy's own branches.
func (s submodule) turnToRemote(ctx context.Context, local, url string) error {
	git := s.git
	git.dir = filepath.Join(git.dir, s.path)
	if !safefile.Exists(filepath.Join(git.dir, ".git")) {
		return nil // its `update` is "none"
	}
	remote, err := git.text(ctx, "remote")
	if err != nil {
		return err
	}
	if err := git.run(ctx, "remote", "set-url", "--", remote, url); err != nil {
		return err
	}
	return git.with("protocol.file.allow=always").run(ctx, "fetch", "--quiet", "--prune", "--no-prune-tags", "--no-tags",
		"--no-recurse-submodules", "--no-write-fetch-head", "--", local, "+"+remotes+"*:"+remotes+"*", "^"+remotes+"*/HEAD")
}
