package app

import (
	"context"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/survey"
)

// detailed is this machine with the survey's details.
type detailed struct{ *App }

// Detailed implements action.Detailer.
func (a *App) Detailed() action.Machine { return detailed{a} }

func (d detailed) Snapshot(ctx context.Context) (builder.Snapshot, error) {
	snapshot, err := d.App.Snapshot(ctx)
	if err != nil {
		return snapshot, err
	}
	return survey.Once(d.Context(ctx), d.Store, snapshot), ctx.Err()
}

func (d detailed) Watch(ctx context.Context, show func(builder.Snapshot)) error {
	return d.survey.Watch(d.Context(ctx), show)
}
