// Package doctor checks all that Muster depends on, and gives the fix for each fault.
package doctor

import (
	"context"
	"slices"
	"sync"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
)

// Status is how a check came out.
type Status string

// The statuses. Absent is for what is optional, and Warning for what Muster works without, but worse.
const (
	OK      Status = "ok"
	Absent  Status = "absent"
	Warning Status = "warning"
	Fault   Status = "fault"
)

// Check is one finding. Every warning and fault has a fix.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Report is every finding. It is OK with no fault.
type Report struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

// Faults counts the checks with that status.
func (r Report) Faults() int {
	return len(slices.DeleteFunc(slices.Clone(r.Checks), func(check Check) bool { return check.Status != Fault }))
}

// Notifications names the desktop's notification service, and says whether that shows buttons.
type Notifications func(context.Context) (name string, buttons bool, err error)

// Examine is Run as another machine asks for it. A server has no desktop to check.
var Examine = action.Action[action.None, Report]{
	Name:        "doctor",
	Description: "Checks the machine, and returns each finding with its fix.",
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, _ action.None) (Report, error) {
		return Run(ctx, host, nil), nil
	},
}

// Run does every check, all at once. It changes nothing but a damaged database, as any command does.
func Run(ctx context.Context, host *action.Host, notifications Notifications) Report {
	conf, _ := host.Config() // its faults are a check of their own
	return gather(
		func() []Check { return programs(ctx, conf) },
		func() []Check { return upgradedTmux(ctx, host.Paths) },
		func() []Check { return desktop(ctx, notifications) },
		func() []Check { return state(ctx, host) },
		func() []Check { return machines(ctx, host) },
	)
}

// Unopened is the report where Muster's folder cannot even be opened.
func Unopened(cause error) Report {
	return Report{Checks: []Check{{"state", Fault, cause.Error(), "make that folder writable, or set MUSTER_HOME to another"}}}
}

func gather(groups ...func() []Check) Report {
	report := Report{Checks: together(groups...)}
	report.OK = report.Faults() == 0
	return report
}

func together(groups ...func() []Check) []Check {
	found := make([][]Check, len(groups))
	var checking sync.WaitGroup
	for i, group := range groups {
		checking.Go(func() { found[i] = group() })
	}
	checking.Wait()
	return slices.Concat(found...)
}
