package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/setup/doctor"
)

func (inv *invocation) doctorCommand(desktop Desktop) *cobra.Command {
	var report doctor.Report
	examine := inv.runAnywhere(func(ctx context.Context, _ []string) (err error) {
		if builder.Elsewhere(inv.machine) == "" {
			report = inv.app.Doctor(ctx, desktop.Notifications)
		} else {
			report, err = doctor.Examine.Do(ctx, inv.target, action.None{})
		}
		return err
	})
	return &cobra.Command{
		Use: "doctor", Short: "Check all that Muster depends on, and give the fix for each fault", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, args []string) error {
			if err := examine(command, args); err != nil && inv.app == nil {
				report = doctor.Unopened(err)
			} else if err != nil {
				return err
			}
			if err := answer(inv, report, func(out io.Writer) { printReport(out, report) }); err != nil || report.OK {
				return err
			}
			return fmt.Errorf("%s found; each has its fix beside it", builder.Count(report.Faults(), "fault"))
		},
	}
}

func printReport(out io.Writer, report doctor.Report) {
	for _, check := range report.Checks {
		row(out, string(check.Status), check.Name, check.Detail)
		if check.Fix != "" {
			row(out, "", "", "fix: "+check.Fix)
		}
	}
}
