package recovery

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"sync"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
)

// routeRecover has one result for each builder that was named. A machine that is lost fails only its own.
func routeRecover(ctx context.Context, router action.Router[Request, Results], request Request) (Results, error) {
	if router.Local(request.Builders) {
		return router.Send(ctx, "", request)
	}
	if request.Conversation != "" && len(request.Builders) != 1 {
		return Results{}, errOneConversation
	}
	if request.MaxAgeDays == nil {
		// The offer was made by this machine's limit.
		request.MaxAgeDays = new(float64(router.Config().MaxAgeDays))
	}
	var mu sync.Mutex // guards outcomes
	outcomes := map[builder.Ref]builder.Revive{}
	router.Spread(request.Builders, func(machine string, refs []builder.Ref) {
		share := request
		share.Builders = refs
		results, err := router.Send(ctx, machine, share)
		if err == nil {
			err = fmt.Errorf("%s gave no result for it", machine)
		}
		mu.Lock()
		defer mu.Unlock()
		for _, ref := range refs {
			ref.Machine = machine
			outcomes[ref] = results.of(ref, err)
		}
	})
	all := Results{Results: []builder.Revive{}}
	for _, ref := range request.Builders {
		if outcome, first := outcomes[ref]; first {
			all.Results = append(all.Results, outcome)
			delete(outcomes, ref)
		}
	}
	return all, nil
}

// of returns a builder's result or, if it has none, a failure with a cause.
func (r Results) of(ref builder.Ref, cause error) builder.Revive {
	for _, result := range r.Results {
		if result.Ref == ref {
			return result
		}
	}
	return builder.Revive{Ref: ref, State: builder.Failed, At: time.Now(), Error: cause.Error()}
}

// routeCancel reaches every machine that is reviving, unless the request names one.
func routeCancel(ctx context.Context, router action.Router[action.None, action.None], none action.None) (action.None, error) {
	reviving := map[string]bool{}
	for _, revive := range router.Others().Revives {
		if router.Machine == "" && revive.State.Pending() {
			reviving[revive.Machine] = true
		}
	}
	for machine := range reviving {
		// What was not called off shows in the snapshot.
		go func() { _, _ = router.Send(context.WithoutCancel(ctx), machine, none) }()
	}
	return router.Send(ctx, router.Machine, none)
}

// ReviveArchitectsOn brings back the architects of another machine that has restarted, as the tray does here when it starts.
func ReviveArchitectsOn(name string, machine action.Doer, own builder.Snapshot) {
	if len(stoppedArchitects(own)) == 0 {
		return
	}
	_, err := ReviveArchitects.Do(context.Background(), machine, action.None{})
	slog.Info("architects revived", "machine", name, "error", err)
}

// stoppedArchitects returns those that stopped against the user's will, however long ago.
func stoppedArchitects(snapshot builder.Snapshot) (refs []builder.Ref) {
	for _, architect := range snapshot.Architects {
		if Decide(architect, time.Now(), math.Inf(1)).Offered() {
			refs = append(refs, architect.Ref())
		}
	}
	return refs
}
