package project

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/app/locate"
	"github.com/muster-app/muster/app/store"
)

// Commands is the text that a workspace would have Muster run.
type Commands struct {
	Workspace string   `json:"workspace"`
	Setup     []string `json:"setup,omitempty"`
	Teardown  []string `json:"teardown,omitempty"`
	Dev       []string `json:"dev,omitempty"`
	Check     []string `json:"check,omitempty"`
	// Digest names this very text. It is empty where there are no commands.
	Digest  string `json:"digest,omitempty"`
	Trusted bool   `json:"trusted"`
}

// trust is the texts that the user has trusted in one workspace. A switch of branch may bring an earlier one back.
type trust struct {
	Digests []string `json:"digests"`
}

func trusts(state *store.Store) store.Notes[trust] { return store.NotesOf[trust](state, "trust") }

// Commands returns the settings' commands, and whether the user has trusted them.
func (s Settings) Commands(state *store.Store) Commands {
	c := Commands{Workspace: s.Workspace, Setup: s.Setup, Teardown: s.Teardown, Dev: s.Dev, Check: s.Check}
	c.Trusted = len(c.Setup)+len(c.Teardown)+len(c.Dev)+len(c.Check) == 0
	if c.Trusted {
		return c
	}
	text, _ := json.Marshal(c)
	c.Digest = fmt.Sprintf("%x", sha256.Sum256(text))
	given, _ := trusts(state).Get(config.ShortHash(s.Workspace)) // a damaged note trusts nothing
	c.Trusted = slices.Contains(given.Digests, c.Digest)
	return c
}

// String lists the commands for the user to judge. Nothing in them can hide or rewrite a line.
func (c Commands) String() string {
	var text strings.Builder
	for i, commands := range [][]string{c.Setup, c.Teardown, c.Dev, c.Check} {
		if len(commands) > 0 {
			text.WriteString([]string{"setup", "teardown", "dev", "check"}[i] + ":\n")
		}
		for line := range strings.Lines(strings.Join(commands, "\n")) {
			text.WriteString("  ")
			for _, r := range strings.TrimSuffix(line, "\n") {
				if unicode.IsPrint(r) || r == '\t' {
					text.WriteRune(r)
				} else {
					text.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
				}
			}
			text.WriteString("\n")
		}
	}
	return text.String()
}

func (s Settings) checkTrusted(state *store.Store) error {
	if s.Commands(state).Trusted {
		return nil
	}
	return fmt.Errorf("you have not trusted the commands of %s as they now stand; `muster trust` there shows and trusts them", s.Workspace)
}

// Review returns a workspace's commands.
var Review = action.Action[workspace.Folder, Commands]{
	Name:        "review-commands",
	Description: "Returns the commands that a workspace would have Muster run, with their `digest`.",
	Run: func(_ context.Context, host *action.Host, _ builder.Snapshot, folder workspace.Folder) (Commands, error) {
		return review(host, folder.Path)
	},
}

func review(host *action.Host, dir string) (Commands, error) {
	path, err := locate.Canonical(dir)
	if err != nil {
		return Commands{}, err
	}
	s, err := Load(path)
	return s.Commands(host.Store), err
}

// TrustRequest trusts the commands that the user was shown.
type TrustRequest struct {
	Path   string `json:"path"`
	Digest string `json:"digest,omitempty"`
	// Revoke takes back all trust in the workspace instead.
	Revoke bool `json:"revoke,omitempty"`
}

// Trust lets a workspace's commands run, for as long as their text stays the same.
var Trust = action.Action[TrustRequest, Commands]{
	Name:        "trust",
	Description: "Lets a workspace's commands run, by the `digest` that `review-commands` gave. `revoke` takes all trust back.",
	Run: func(_ context.Context, host *action.Host, _ builder.Snapshot, request TrustRequest) (Commands, error) {
		commands, err := review(host, request.Path)
		notes := trusts(host.Store)
		key := config.ShortHash(commands.Workspace)
		switch {
		case err != nil:
			return commands, err
		case request.Revoke:
			commands.Trusted = commands.Digest == ""
			return commands, notes.Delete(key)
		case request.Digest != commands.Digest:
			return commands, errors.New("the commands have changed since they were shown; look at them again")
		case commands.Trusted:
			return commands, nil
		}
		given, _ := notes.Get(key)
		commands.Trusted = true
		return commands, notes.Put(key, trust{Digests: append(given.Digests, commands.Digest)})
	},
}
