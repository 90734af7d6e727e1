// Package machine joins other machines to this one. Each is reached through a command, usually
// OpenSSH's, that runs `muster` there and carries its API on standard input and output.
package machine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/platform"
)

// MaxMachines bounds the connections that are kept open.
const MaxMachines = 100

// Definition is how a machine is reached: by an SSH target, or else by a command.
type Definition struct {
	Name    string   `json:"name"`
	Target  string   `json:"target,omitempty"`
	Command []string `json:"command,omitempty"`
}

// entry is a definition as it is stored.
type entry struct {
	Definition
	AddedAt time.Time `json:"addedAt"`
	// RenewedAt changes to have whoever is connected connect afresh.
	RenewedAt time.Time `json:"renewedAt,omitzero"`
}

func entriesOf(state *store.Store) store.Notes[entry] { return store.NotesOf[entry](state, "machines") }

// readEntries returns the machines in the order that they were added. A damaged one hides no other.
func readEntries(state *store.Store) (entries []entry, faults []string) {
	byName, faults := entriesOf(state).All()
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		e := byName[name]
		e.Name = name
		if err := e.check(); err != nil {
			faults = append(faults, fmt.Sprintf("the machine %s is left out: %v; remove it, and add it again", name, err))
		} else {
			entries = append(entries, e)
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.AddedAt.Compare(b.AddedAt) })
	return entries, faults
}

func unknown(name string) error {
	return fmt.Errorf("there is no machine named %q; `muster machine list` shows the names", name)
}

func checkName(name string) error {
	if matched, _ := regexp.MatchString(`^[\pL\pN_][\pL\pN\pM_.-]*$`, name); !matched || len(name) > builder.MaxIDLength {
		return fmt.Errorf("%q cannot be a machine's name; choose one of letters, digits, dots, dashes and underscores, such as build-1",
			builder.Shorten(name, builder.MaxIDLength))
	}
	if strings.EqualFold(name, builder.LocalMachine) {
		return errors.New(`"local" is this machine's name; choose another`)
	}
	return nil
}

func (d Definition) check() error {
	switch {
	case (d.Target == "") == (len(d.Command) == 0 || d.Command[0] == ""):
		return cmp.Or(checkName(d.Name), errors.New("give either an SSH target, such as me@host, or a command that runs muster there"))
	case strings.HasPrefix(d.Target, "-") || d.Target != builder.OneLine(d.Target) || strings.Contains(d.Target, " "):
		return fmt.Errorf("%q is no SSH target; give one such as me@host or ssh://me@host:2222, and put options in ~/.ssh/config", d.Target)
	}
	return checkName(d.Name)
}

// NameFor suggests a name for an SSH target: its host, without a domain.
func NameFor(target string) string {
	host := strings.TrimPrefix(target[strings.LastIndex(target, "@")+1:], "ssh://")
	host, _, _ = strings.Cut(host, ":")
	if net.ParseIP(host) == nil {
		host, _, _ = strings.Cut(host, ".")
	}
	return host
}

// Via spells the target or the command.
func (d Definition) Via() string { return cmp.Or(d.Target, config.Words(d.Command).String()) }

// ssh leaves all to the user's configuration, but for what would open a port, or change what is run.
func (d Definition) ssh(options []string, remote string) []string {
	argv := []string{"ssh", "-x"}
	for _, option := range append(options, "ClearAllForwardings=yes", "RemoteCommand=none", "ControlMaster=no") {
		argv = append(argv, "-o", option)
	}
	return append(argv, "--", d.Target, remote)
}

// unattended never prompts, and notices a dead connection within 45 s.
var unattended = []string{
	"RequestTTY=no", "BatchMode=yes", "PermitLocalCommand=no", "ConnectTimeout=10", "ServerAliveInterval=15", "ServerAliveCountMax=2",
}

// musterThere is for any login shell. An SSH command's PATH seldom has the folder that `machine install` uses.
func musterThere(args []string) string {
	return `sh -c 'PATH="$HOME/.local/bin:$PATH"; exec muster ` + strings.Join(args, " ") + `'`
}

// argv returns the command that runs muster there. The arguments must need no quoting,
// since a carrier may or may not pass them through a shell.
func (d Definition) argv(args ...string) []string {
	if d.Target != "" {
		return d.ssh(unattended, musterThere(args))
	}
	return slices.Concat(d.Command, args)
}

// terminalArgv is argv with a terminal on the other side.
func (d Definition) terminalArgv(args ...string) []string {
	if d.Target != "" {
		return d.ssh([]string{"RequestTTY=yes"}, musterThere(args))
	}
	argv := slices.Clone(d.Command)
	for i, word := range argv {
		switch exec := slices.Index(argv[i:], "exec"); strings.TrimSuffix(filepath.Base(word), ".exe") {
		case "ssh":
			argv = slices.DeleteFunc(argv, func(word string) bool { return word == "-T" })
			return append(slices.Insert(argv, i+1, "-t"), args...)
		case "docker", "podman", "nerdctl", "kubectl", "oc":
			if exec > 0 {
				return append(slices.Insert(argv, i+exec+1, "-t"), args...)
			}
		}
	}
	return append(argv, args...)
}

// shellArgv returns the command that runs a shell there, in muster's place.
func (d Definition) shellArgv() ([]string, error) {
	if d.Target != "" {
		return d.ssh(unattended, "sh"), nil
	}
	last := len(d.Command) - 1
	if filepath.Base(d.Command[last]) != "muster" {
		return nil, fmt.Errorf(
			"the command of %s, %s, does not end in muster, so Muster cannot reach a shell there; copy the program by hand", d.Name,
			platform.QuoteCommand(d.Command),
		)
	}
	return append(slices.Clone(d.Command[:last]), "sh"), nil
}
