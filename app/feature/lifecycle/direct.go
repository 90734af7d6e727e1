package lifecycle

import (
	"context"
	"fmt"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
)

// DirectorOf returns the handle of the architect on whose behalf an agent acts: its own, or that of the one which has spawned it.
func DirectorOf(snapshot builder.Snapshot, caller builder.Ref) string {
	b, _ := snapshot.Find(caller)
	if b.Role == builder.RoleArchitect {
		return b.Handle
	}
	return b.Director
}

// admitDirected lets an architect have one more builder, unless it is at its limit. Until release it spawns no other,
// so that many at once cannot pass the limit.
func admitDirected(ctx context.Context, host *action.Host, director string) (release safefile.Unlock, err error) {
	if director == "" {
		return func() {}, nil
	}
	if release, err = safefile.Lock(ctx, host.Paths.Lock("director-"+director)); err != nil {
		return nil, err
	}
	conf, _ := host.Config() // the spawn has named a broken file
	snapshot, err := host.Read(ctx, nil)
	running := 0
	for _, b := range snapshot.Everyone() {
		if b.Director == director && b.Status != builder.Stopped {
			running++
		}
	}
	if err == nil && running >= int(conf.ArchitectLimit) {
		err = fmt.Errorf("this architect has %s running, which is its limit; put some to sleep or stop them, "+
			"or ask the user to raise architect_limit", builder.Count(running, "builder"))
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}
