package doctor

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/live"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/store/checkpoint"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

// finding splits one of Muster's messages, which end in their next step, into that and the cause.
func finding(name string, status Status, message, usualFix string) Check {
	if at := strings.LastIndex(message, "; "); at > 0 {
		return Check{name, status, message[:at], message[at+2:]}
	}
	return Check{name, status, message, usualFix}
}

func state(ctx context.Context, host *action.Host) []Check {
	checks := settings(host.Paths.ConfigFile())
	snapshot, err := host.Read(slow.Briefly(ctx), nil)
	if err != nil {
		return append(checks, finding("state", Fault, err.Error(), "check the folder "+host.Paths.Data))
	}
	checked := []string{live.ConfigProblem}
	for _, from := range host.Sources {
		if delegator, ok := from.(source.Delegator); ok {
			checks = append(checks, checkDelegate(ctx, snapshot, delegator)...)
			checked = append(checked, from.Name())
		}
	}
	if err := watch.CheckWatching(host.Paths.Run(), host.Paths.ConfigDir); err != nil {
		checks = append(checks, finding("file watching", Warning, err.Error(), ""))
	}
	probe := filepath.Join(host.Paths.Run(), "doctor")
	healthy := len(checks)
	if err := safefile.Write(probe, make([]byte, 64<<10)); err != nil {
		checks = append(checks, finding("state", Fault, err.Error(), "make "+host.Paths.Data+" writable"))
	}
	_ = os.Remove(probe)
	snapshot.Problems = slices.DeleteFunc(snapshot.Problems, func(problem builder.Problem) bool {
		return slices.Contains(checked, problem.Source)
	})
	for _, trouble := range recovery.Troubles(snapshot) {
		checks = append(checks, finding("state", Warning, trouble, "see `muster list`"))
	}
	checks = append(checks, unmetNeeds(ctx, host)...)
	for _, plot := range snapshot.Plots {
		if plot.Dark != "" {
			checks = append(checks, finding("state", Warning, plot.Path+": "+plot.Dark, ""))
		} else if _, warnings, err := config.LoadProject(plot.Path); err != nil || len(warnings) > 0 {
			checks = append(checks, faultsOf("settings", warnings, err)...)
		}
	}
	if len(checks) == healthy {
		checks = append(checks, Check{
			Name:   "state",
			Status: OK,
			Detail: builder.Count(len(snapshot.Builders), "builder") + " in " + builder.Count(len(snapshot.Plots),
				"workspace") + ", " + builder.Size(checkpoint.Bytes(host.Paths)) + " of checkpoints, " + host.Paths.Data,
		})
	}
	return checks
}

// unmetNeeds names the builders that cannot come back, since the login shell lacks a secret of their command.
func unmetNeeds(ctx context.Context, host *action.Host) (checks []Check) {
	stored, _ := host.Store.Read(ctx) // its fault is the snapshot's
	for _, record := range stored.Records {
		needs := slices.Concat(record.Agent.Needs(), record.Needs)
		if len(needs) == 0 || record.Intent == store.Removed {
			continue
		}
		login, err := system.LoginEnv(ctx)
		if err != nil {
			return nil // its fault is the login shell's
		}
		missing := slices.DeleteFunc(needs, func(name string) bool { return login[name] != "" })
		if len(missing) > 0 {
			names := strings.Join(slices.Compact(slices.Sorted(slices.Values(missing))), " and ")
			detail := record.ID + " in " + record.Workspace + " needs " + names + " to start again, since Muster stores no secret"
			checks = append(checks, Check{"secrets", Warning, detail, "export " + names + " in your shell's start-up file"})
		}
	}
	return checks
}

func settings(path string) []Check {
	_, warnings, err := config.Load(path)
	if checks := faultsOf("settings", warnings, err); len(checks) > 0 {
		return checks
	}
	from := "the defaults"
	if safefile.Exists(path) {
		from = path
	}
	return []Check{{Name: "settings", Status: OK, Detail: from}}
}

func faultsOf(name string, warnings []string, err error) (checks []Check) {
	if err != nil {
		checks = append(checks, finding(name, Fault, err.Error(), "correct the file"))
	}
	for _, warning := range warnings {
		checks = append(checks, finding(name, Warning, warning, "correct the file"))
	}
	return checks
}

func checkDelegate(ctx context.Context, snapshot builder.Snapshot, from source.Delegator) (checks []Check) {
	delegate := from.Delegate()
	name := delegate.Product
	for _, problem := range snapshot.Problems {
		if problem.Source == from.Name() {
			status := Warning
			if problem.Dark {
				status = Fault
			}
			checks = append(checks, finding(name, status, problem.Message, "see `"+delegate.StatusCommand+"`"))
		}
	}
	builders := len(slices.DeleteFunc(slices.Clone(snapshot.Builders), func(b builder.Builder) bool { return b.Source != from.Name() }))
	login, _ := system.LoginEnv(ctx) // its fault is the login PATH's
	switch program, err := platform.FindProgram(delegate.Program, login["PATH"], ""); {
	case err != nil && builders > 0:
		return append(checks, Check{
			name, Fault,
			"it has " + builder.Count(builders, "builder") + ", but " + delegate.Program + " was not found, so none can be revived",
			"install " + name + ", or add its folder to PATH in your shell's start-up file",
		})
	case len(checks) > 0:
		return checks
	case err != nil:
		return []Check{{Name: name, Status: Absent, Detail: "it is not installed"}}
	default:
		return []Check{{Name: name, Status: OK, Detail: builder.Count(builders, "builder") + ", " + program}}
	}
}

func machines(ctx context.Context, host *action.Host) (checks []Check) {
	part := host.AskMachines(ctx, "", false)
	for _, problem := range part.On("").Problems {
		checks = append(checks, finding("machines", Fault, problem.Message, "add the machine again"))
	}
	for _, peer := range part.Machines {
		switch name := "machine " + peer.Name; {
		case peer.Dark && peer.Fix == "":
			program := ""
			if !strings.Contains(peer.Via, " ") {
				program = "ssh "
			}
			checks = append(checks,
				Check{name, Warning, peer.Trouble(time.Now()), "check that it is on, and that `" + program + peer.Via + "` works"})
		case peer.Dark:
			checks = append(checks, finding(name, Fault, peer.Reason, ""))
		case peer.Notice != "":
			checks = append(checks, finding(name, Warning, peer.Notice, "run `muster machine install "+peer.Name+"`"))
		default:
			checks = append(checks,
				Check{Name: name, Status: OK, Detail: "Muster " + peer.Version + "; `muster doctor --machine " + peer.Name + "` checks it"})
		}
	}
	if len(checks) == 0 {
		return []Check{{Name: "machines", Status: Absent, Detail: "there are no others"}}
	}
	return checks
}
