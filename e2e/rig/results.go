package rig

import "fmt"

// TrashListing is `trash list --json`.
type TrashListing struct {
	Trash []struct {
		ID, Path string
		Purging  bool
	}
}

// Environments sums up `env list --json`.
func (m *Machine) Environments() (all string) {
	for _, e := range Decode[struct {
		Environments []struct {
			Slug, Source, Color string
			BoundProjectCount   int
		}
	}](m, m.Muster("env", "list", "--json")).Environments {
		all += fmt.Sprint(e)
	}
	return all
}

// Fingerprint covers every byte, mode and link of a worktree, its index and its submodules.
func (m *Machine) Fingerprint(dir string) string {
	m.T.Helper()
	return m.In(dir).Shell(`find . -printf '%p %m %l\n' | sort; find . -type f -exec sha256sum {} + | sort
git --no-optional-locks status --porcelain --ignored; git ls-files --stage; git rev-parse HEAD; git submodule status`)
}
