package machine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
)

// Choice names a machine.
type Choice struct {
	Name string `json:"name"`
}

// Add puts a machine on the list, whether or not it answers, and returns how it stands.
var Add = action.Action[Definition, builder.Machine]{
	Name:        "add-machine",
	Description: "Puts a machine on the list, by its SSH `target` or by a `command`, whether or not it answers.",
	Check:       func(_ builder.Snapshot, machine Definition) error { return machine.check() },
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, machine Definition) (builder.Machine, error) {
		// The tray runs it from another folder.
		if machine.Target == "" && filepath.Base(machine.Command[0]) != machine.Command[0] {
			machine.Command[0], _ = filepath.Abs(machine.Command[0])
		}
		err := whileListed(ctx, host, func() error {
			entries, _ := readEntries(host.Store)
			if i := slices.IndexFunc(entries, func(e entry) bool { return strings.EqualFold(e.Name, machine.Name) }); i >= 0 {
				return fmt.Errorf("there is a machine named %s already (%s); choose another name, or remove that one first",
					entries[i].Name, entries[i].Via())
			}
			if len(entries) >= MaxMachines {
				return fmt.Errorf("there are %d machines already, which is the limit; remove one first", MaxMachines)
			}
			return entriesOf(host.Store).Put(machine.Name, entry{Definition: machine, AddedAt: time.Now()})
		})
		if err != nil {
			return builder.Machine{}, err
		}
		return standing(ctx, host, machine.Name), nil
	},
}

// Remove takes a machine off the list, and returns how it was reached. Its builders go on running there.
var Remove = action.Action[Choice, Definition]{
	Name:        "remove-machine",
	Description: "Takes a machine off the list. Its builders go on running there.",
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, chosen Choice) (removed Definition, err error) {
		err = whileListed(ctx, host, func() error {
			e, err := find(host, chosen.Name)
			if _, absent := errors.AsType[absentError](err); absent {
				return err
			}
			removed = e.Definition // a damaged one can be removed too
			defer memoryOf(host.Paths, e).forget()
			return entriesOf(host.Store).Delete(chosen.Name)
		})
		return removed, err
	},
}

// Reconnect connects to a machine afresh, at once, and returns how it stands.
var Reconnect = action.Action[Choice, builder.Machine]{
	Name:        "reconnect-machine",
	Description: "Connects to a machine afresh, and returns how it stands.",
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, chosen Choice) (builder.Machine, error) {
		return reconnect(ctx, host, chosen.Name, "")
	},
}

// reconnect has a command name the muster that was installed, if one was: that may be on no PATH.
func reconnect(ctx context.Context, host *action.Host, name, installed string) (builder.Machine, error) {
	err := whileListed(ctx, host, func() error {
		e, err := find(host, name)
		if err != nil {
			return err
		}
		// The path is the other machine's word, so it must be one that no shell reads anything into.
		if plain, _ := regexp.MatchString(`^(/[\w.-]+)+/\.local/bin/muster$`, installed); plain && len(e.Command) > 1 {
			e.Command[len(e.Command)-1] = installed
		}
		e.RenewedAt = time.Now()
		return entriesOf(host.Store).Put(name, e)
	})
	if err != nil {
		return builder.Machine{}, err
	}
	return standing(ctx, host, name), nil
}

func standing(ctx context.Context, host *action.Host, name string) builder.Machine {
	return host.AskMachines(ctx, name, false).Machine(name)
}

func whileListed(ctx context.Context, host *action.Host, work func() error) error {
	unlock, err := safefile.Lock(ctx, host.Paths.Lock("machines"))
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

type absentError struct{ error }

func find(host *action.Host, name string) (entry, error) {
	if name == builder.LocalMachine {
		return entry{}, absentError{errors.New(`"local" is this machine; name another`)}
	}
	if checkName(name) != nil {
		return entry{}, absentError{unknown(name)}
	}
	e, err := entriesOf(host.Store).Get(name)
	if errors.Is(err, fs.ErrNotExist) {
		return e, absentError{unknown(name)}
	}
	e.Name = name
	if err == nil {
		err = e.check()
	}
	return e, err
}
