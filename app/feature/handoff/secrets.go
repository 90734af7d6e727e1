package handoff

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform"
)

const (
	// maxSmallFile is the largest ignored file whose values are kept from travelling.
	maxSmallFile = 64 << 10
	// maxPerFolder is how many entries of an ignored folder are looked at, the shallowest first.
	maxPerFolder = 500
)

// generated are ignored folders of installed or built code, whose every word would pass for a value. Only a .env in them is read.
var generated = strings.Fields(`node_modules bower_components vendor dist build out target coverage htmlcov __pycache__ venv .venv
	.tox .next .nuxt .svelte-kit .turbo .cache .gradle .mypy_cache .pytest_cache .ruff_cache .terraform .husky`)

// secretsAround returns all that a builder's agent could have read and repeated: the secrets of its
// environment and of the user's, and every value in the small ignored files of its worktree and its workspace.
func secretsAround(ctx context.Context, b builder.Builder, login platform.Environment) (agent.Secrets, error) {
	secrets := agent.SecretsOf(login)
	environments := []platform.Environment{system.Env(ctx)}
	for _, process := range b.Processes {
		environments = append(environments, process.Environment())
	}
	for _, env := range environments {
		secrets.Add(slices.Collect(maps.Values(agent.SecretsOf(env)))...)
	}
	for _, top := range []string{b.WorktreePath, b.Workspace} {
		ignored, err := git.ListIgnored(ctx, top)
		if err != nil {
			return nil, err
		}
		for _, name := range ignored {
			secrets.Add(valuesBelow(filepath.Join(top, name))...)
		}
	}
	return secrets, ctx.Err()
}

// valuesBelow returns the values in a file, or in a folder's files. Links are followed, as an agent's read would.
func valuesBelow(root string) (values []string) {
	paths := []string{root}
	for at := 0; at < len(paths) && at < maxPerFolder; at++ {
		path := paths[at]
		info, err := os.Stat(path)
		switch {
		case err != nil:
		case info.Mode().IsRegular() && info.Size() <= maxSmallFile:
			if content, err := os.ReadFile(path); err == nil && !bytes.ContainsRune(content, 0) {
				values = append(values, agent.ValuesIn(string(content))...)
			}
		case info.IsDir() && !safefile.Exists(filepath.Join(path, ".git")):
			entries, _ := os.ReadDir(path) // what Muster cannot read, the agent could not
			isGenerated := slices.Contains(generated, filepath.Base(path))
			for _, entry := range entries {
				if !isGenerated || strings.HasPrefix(entry.Name(), ".env") {
					paths = append(paths, filepath.Join(path, entry.Name()))
				}
			}
		}
	}
	return values
}
