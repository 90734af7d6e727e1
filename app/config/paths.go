package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/platform"
)

// Paths says where Muster keeps its files.
type Paths struct {
	// Home is MUSTER_HOME, or empty where the usual folders serve.
	Home string
	// ConfigDir holds what the user writes, Data all that Muster writes.
	ConfigDir, Data string
	// newData, if set, takes new worktrees in place of Data.
	newData string
}

// FindPaths reads the folders from the environment. It creates nothing.
func FindPaths() (Paths, error) {
	if home := os.Getenv("MUSTER_HOME"); home != "" {
		home, err := filepath.Abs(home)
		return Paths{Home: home, ConfigDir: home, Data: home}, err
	}
	config, data, err := platform.UsualFolders()
	if err != nil {
		return Paths{}, errors.New("neither HOME nor MUSTER_HOME is set; set one of them")
	}
	return usualPaths(config, data), nil
}

// usualPaths leaves a state that lies beside the settings, as release 0.1.0 kept it on a Mac, where it is: running
// builders write to it, and conversations are tied to the paths of its worktrees. That folder has a space in its
// name, which breaks many native builds, so new worktrees go to the usual data folder all the same.
func usualPaths(config, data string) Paths {
	if !holdsState(data) && holdsState(config) {
		return Paths{ConfigDir: config, Data: config, newData: data}
	}
	return Paths{ConfigDir: config, Data: data}
}

func holdsState(dir string) bool {
	return slices.ContainsFunc([]string{"run", "state.db", "builders", "notes", "history"}, func(name string) bool {
		return safefile.Exists(filepath.Join(dir, name))
	})
}

// Prepare creates the data folder, private to the user, and resolves its
// symlinks: agents file a conversation under their folder's real path.
func (p Paths) Prepare() (Paths, error) {
	if err := safefile.MakeDir(p.Run()); err != nil {
		return p, fmt.Errorf("create Muster's data folder: %w", err)
	}
	_ = safefile.MakeDir(p.changes()) // on a full disk, Changed serves for every change
	// Children that work in another folder must find the same home.
	if p.Home != "" {
		_ = os.Setenv("MUSTER_HOME", p.Home)
	}
	var err error
	if p.Data, err = privateFolder(p.Data); err == nil && p.newData != "" {
		p.newData, err = privateFolder(p.newData)
	}
	return p, err
}

// privateFolder makes a folder the user's alone, and returns its real path.
func privateFolder(dir string) (string, error) {
	if err := safefile.MakeDir(dir); err != nil {
		return dir, fmt.Errorf("create Muster's data folder: %w", err)
	}
	resolved, err := platform.RealPath(dir)
	if err != nil {
		return dir, err
	}
	info, err := os.Stat(resolved)
	if err == nil && platform.HostsBuilders && info.Mode().Perm()&0o077 != 0 && info.Mode()&fs.ModeSticky == 0 {
		if err := os.Chmod(resolved, 0o700); err != nil {
			return resolved, fmt.Errorf("make Muster's data folder private: %w", err)
		}
	}
	return resolved, nil
}

// ConfigFile is the user's settings.
func (p Paths) ConfigFile() string { return filepath.Join(p.ConfigDir, "config.toml") }

// Database is the state database.
func (p Paths) Database() string { return filepath.Join(p.Data, "state.db") }

// Builders holds one folder of small files for each builder.
func (p Paths) Builders() string { return filepath.Join(p.Data, "builders") }

// Builder is one builder's folder.
func (p Paths) Builder(key string) string { return filepath.Join(p.Builders(), key) }

// Conversations holds Muster's copies of the builders' conversations.
func (p Paths) Conversations() string { return filepath.Join(p.Data, "conversations") }

// Conversation is the folder of one builder's copies.
func (p Paths) Conversation(key string) string { return filepath.Join(p.Conversations(), key) }

// Checkpoints holds a folder for each builder that has any.
func (p Paths) Checkpoints() string { return filepath.Join(p.Data, "checkpoints") }

// SearchIndex is the index of the conversations.
func (p Paths) SearchIndex() string { return filepath.Join(p.Data, "search.db") }

// Worktrees takes new worktrees, by repository.
func (p Paths) Worktrees() string { return filepath.Join(cmp.Or(p.newData, p.Data), "worktrees") }

// AllWorktrees returns every folder that may hold worktrees.
func (p Paths) AllWorktrees() []string {
	return slices.Compact([]string{p.Worktrees(), filepath.Join(p.Data, "worktrees")})
}

// Trash holds salvaged worktrees.
func (p Paths) Trash() string { return filepath.Join(p.Data, "trash") }

// Support holds the scripts and settings that Muster hands to tmux and the agents.
func (p Paths) Support() string { return filepath.Join(p.Data, "support") }

// Logs holds the long-lived roles' logs.
func (p Paths) Logs() string { return filepath.Join(p.Data, "logs") }

// Run holds sockets and locks. It is not the system's runtime folder, which a
// logout removes while builders may live on.
func (p Paths) Run() string { return filepath.Join(p.Data, "run") }

// Lock is the lock file with this name.
func (p Paths) Lock(name string) string { return filepath.Join(p.Run(), name+".lock") }

// Changed is the file that a writer touches to have whoever watches read everything again.
func (p Paths) Changed() string { return filepath.Join(p.Run(), "changed") }

// ChangeOf is the file that is touched in place of Changed where only the record with this key is concerned.
func (p Paths) ChangeOf(key string) string { return filepath.Join(p.changes(), key) }

// ChangedList is touched for a record that is new or gone.
func (p Paths) ChangedList() string { return p.ChangeOf(".list") }

// ChangedNotes is touched for a change that concerns no record.
func (p Paths) ChangedNotes() string { return p.ChangeOf(".notes") }

func (p Paths) changes() string { return filepath.Join(p.Run(), "changes") }

// Supervisor is the script that runs each builder's agent.
func (p Paths) Supervisor() string { return filepath.Join(p.Support(), "supervisor.sh") }

// DevServers holds one folder of small files for each dev server.
func (p Paths) DevServers() string { return filepath.Join(p.Data, "dev") }

// maxSocketPath is the shortest limit among the systems, macOS's.
const maxSocketPath = 103

// Socket returns the address of a socket in the run folder. Where that path is
// too long for a socket, the address goes through a short private symlink.
func (p Paths) Socket(name string) (string, error) {
	address := filepath.Join(p.Run(), name+".sock")
	if len(address) <= maxSocketPath {
		return address, nil
	}
	if !platform.HostsBuilders {
		return "", fmt.Errorf("%s is too long for a socket; give MUSTER_HOME a shorter path", address)
	}
	// Not TMPDIR, which may itself be long.
	links := filepath.Join("/tmp", "muster-"+strconv.Itoa(os.Getuid()))
	if err := safefile.MakeDir(links); err != nil {
		return "", err
	}
	info, err := os.Lstat(links)
	if err != nil {
		return "", err
	}
	if !platform.Private(info) {
		return "", fmt.Errorf("%s is not a private folder of yours; remove it, or give MUSTER_HOME a shorter path", links)
	}
	link := filepath.Join(links, ShortHash(p.Run()))
	if err := os.Symlink(p.Run(), link); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return filepath.Join(link, name+".sock"), nil
}

// ShortHash turns any text into a short file name.
func ShortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:5])
}
