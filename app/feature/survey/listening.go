package survey

import (
	"context"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

// byChance is the first of the ports that the system hands out to a program that names none, such as an agent's own helpers.
const byChance = 32768

// findListening returns the ports that each builder's agent and dev server listen on, with all that those have started.
func findListening(ctx context.Context, builders []builder.Builder) map[builder.Ref][]int {
	found := map[builder.Ref][]int{}
	if !slices.ContainsFunc(builders, func(b builder.Builder) bool { return len(b.Processes)+len(b.Dev) > 0 }) {
		return found
	}
	byProcess, _ := platform.Listening(ctx) // a row then has no link
	delete(byProcess, 0)                    // those of other users
	if len(byProcess) == 0 {
		return found
	}
	table, _ := system.Processes(ctx)
	for _, b := range builders {
		var ports []int
		for _, process := range platform.Family(table, slices.Concat(b.Processes, b.Dev)...) {
			ports = append(ports, byProcess[process.PID]...)
		}
		ports = slices.DeleteFunc(ports, func(port int) bool { return port >= byChance })
		slices.Sort(ports)
		if len(ports) > 0 {
			found[b.Ref()] = slices.Compact(ports)
		}
	}
	return found
}

// servers sums up what tells that a builder may have begun or ceased to listen.
func servers(snapshot builder.Snapshot) (signs []string) {
	for _, b := range snapshot.Builders {
		signs = append(signs, turnStamp(b), strconv.FormatBool(b.DevServer), strconv.FormatBool(b.Background))
	}
	return signs
}

// keepListening looks at each ring. Nothing announces a port, so it also looks ever more rarely while anything serves, or is about to.
func (s *Survey) keepListening(ctx context.Context, bell watch.Bell) {
	const rest = time.Second
	pauses := slow.Backoff(rest, time.Minute)
	timer := time.AfterFunc(time.Hour, bell.Ring)
	defer timer.Stop()
	var signs []string
	for bell.Await(ctx, rest) {
		s.mu.Lock()
		plain := s.plain
		s.mu.Unlock()
		found := findListening(ctx, plain.Builders)
		s.mu.Lock()
		if !reflect.DeepEqual(found, s.listening) || !slices.Equal(signs, servers(plain)) {
			pauses.Reset()
		}
		signs = servers(plain)
		s.listening = found
		s.publish(ctx)
		s.mu.Unlock()
		timer.Stop()
		if len(found) > 0 || slices.ContainsFunc(plain.Builders, func(b builder.Builder) bool { return b.DevServer || b.Background }) {
			timer.Reset(pauses.NextBackOff())
		}
	}
}
