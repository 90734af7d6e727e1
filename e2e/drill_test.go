package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/e2e/rig"
)

var (
	drillRounds = flag.Int("rounds", 60, "the drill's rounds")
	drillSeed   = flag.Uint64("seed", 1, "the seed of the drill's choices; the moments at which its kills land also depend on the machine")
)

// drill is one machine under random commands and faults, with what must stay true of it.
type drill struct {
	*rig.Machine
	random *rand.Rand
	server *rig.Background
	// skewed is a muster whose clock is off.
	skewed    string
	smallDisk bool
	spawned   int
	known     map[string]*drilled
	listed    map[string]rig.Builder
	trashed   map[string]string
	orders    []*order
	story     []string
}

// drilled is what the drill knows of one builder.
type drilled struct {
	// owed is true once it has been seen, or its spawn has succeeded, until purged is.
	owed, purged bool
	// starts is how often its agent has started, and asked whether this round allows another start.
	starts int
	asked  bool
	// released is true from the asking of a stop or a cleanup until it is seen to be wanted again.
	// halted is true while that is seen to hold.
	released, halted bool
	// top is where the user's work was put.
	top string
}

// Each agent holds a lock for life, so that a second one of its builder's cannot pass unseen.
const drilledAgent = `exec 7>>"$HOME/life-$name"; flock -w 1 7 || echo "$name" >> "$HOME/twice"; echo $$ >> "$HOME/pids"`

func TestDrill(t *testing.T) {
	const machines = 2
	t.Parallel()
	skewed := rig.Skewed(t)
	for n := range uint64(machines) {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			d := &drill{Machine: newMachine(t), random: rand.New(rand.NewPCG(*drillSeed, n)), skewed: skewed, known: map[string]*drilled{}}
			d.smallDisk = d.PutStateOnASmallDisk()
			d.OnStart("", drilledAgent)
			d.Shell("echo mine > draft.txt; echo changed >> README.md")
			// A checkout takes a while, as in a real repository, so that kills land inside it too.
			d.Shell("echo '*.html filter=slow' > .git/info/attributes; git config filter.slow.smudge 'sleep 0.05; cat'")
			defer func() {
				if t.Failed() {
					t.Logf("with the seed %d, the last steps were:\n%s", *drillSeed, strings.Join(d.story[max(0, len(d.story)-30):], "\n"))
				}
			}()
			faults := map[string]int{}
			for round := range *drillRounds / machines {
				d.story = append(d.story, fmt.Sprint("round ", round))
				faults[d.round(round)]++
				d.settle()
				d.check()
			}
			d.finish()
			t.Logf("%d builders; rounds by fault: %v", d.spawned, faults)
		})
	}
}

// order is one command, and the builder that it is for.
type order struct {
	verb, id string
	args     []string
	result   rig.Result
}

func (d *drill) pick(ids []string) string {
	slices.Sort(ids)
	if len(ids) == 0 {
		return "nobody"
	}
	return ids[d.random.IntN(len(ids))]
}

func keys[V any](of map[string]V) (ids []string) {
	for id := range of {
		ids = append(ids, id)
	}
	return ids
}

// choose returns a random command, and notes what it allows to happen.
func (d *drill) choose() *order {
	const crowd = 6
	verbs := strings.Fields("spawn spawn stop start start recover recover cleanup restore send list")
	if len(d.listed) > crowd {
		verbs[0], verbs[1] = "cleanup", "cleanup"
	}
	if len(d.trashed) > crowd/2 {
		verbs = append(verbs, "purge", "purge")
	}
	o := &order{verb: verbs[d.random.IntN(len(verbs))], id: d.pick(keys(d.listed))}
	if len(d.listed) == 0 {
		o.verb = "spawn"
	}
	switch o.verb {
	case "spawn":
		d.spawned++
		o.id = fmt.Sprint("b", d.spawned)
		d.known[o.id] = &drilled{asked: true}
		o.args = []string{"spawn", "--id", o.id, "--agent", "claude", "--prompt", "hello"}
	case "recover":
		o.args = []string{"recover", "--apply", "--include-stale", "--fresh"}
		for _, b := range d.known {
			b.asked = b.asked || !b.halted
		}
	case "start":
		o.args = []string{"start", o.id, "--fresh"}
		d.known[o.id].asked = true
	case "stop", "cleanup":
		o.args = []string{o.verb, o.id}
		d.known[o.id].released = true
	case "restore":
		o.id = d.pick(keys(d.trashed))
		o.args = []string{"restore", o.id}
	case "purge":
		o.id = d.pick(keys(d.trashed))
		o.args = []string{"trash", "purge", "--yes", o.id}
		d.known[o.id].purged = true
	case "send":
		o.args = []string{"send", o.id, "work"}
	default:
		o.args = []string{o.verb}
	}
	return o
}

// round runs some commands at once, under one fault, and returns that fault's name. Every round but a crowded one has a kill.
func (d *drill) round(number int) string {
	if d.server == nil || d.server.Ended() {
		d.server = d.Start(rig.Binary("muster"), "serve")
	}
	victims := strings.Fields("muster muster muster tmux agent supervisor everything")
	fault, count, program := victims[d.random.IntN(len(victims))], 1+d.random.IntN(3), []string{rig.Binary("muster")}
	victim := fault
	switch number % 15 {
	case 5:
		fault, victim, count = "20 at once", "nobody", 20
	case 8:
		fault, program = "clock", []string{"env", fmt.Sprint(rig.SkewVariable, "=", (d.random.IntN(801)-400)*86400), d.skewed}
	case 11, 14:
		if d.smallDisk {
			fault, victim = map[int]string{11: "full disk", 14: "read-only"}[number%15], "muster"
			defer d.spoilDisk(fault)()
		}
	}
	orders, moment := make([]*order, count), time.Duration(d.random.ExpFloat64()*float64(70*time.Millisecond))
	for i := range orders {
		orders[i] = d.choose()
	}
	target := d.listed[d.pick(keys(d.listed))]
	var results []func() rig.Result
	for _, o := range orders {
		results = append(results, d.Begin(slices.Concat(program, o.args)...))
	}
	time.Sleep(moment) // the random moment, which is no wait for anything
	d.kill(victim, target)
	for i, o := range orders {
		o.result = results[i]()
	}
	d.orders = orders
	for _, o := range orders {
		d.story = append(
			d.story,
			fmt.Sprintf("  %s, killing %s at %v: %v: exit %d %s", fault, victim, moment, o.args,
				o.result.Status, strings.TrimSpace(o.result.Stderr)),
		)
		if strings.Contains(o.result.Stderr, "goroutine ") {
			d.T.Fatalf("%v crashed", o.args)
		}
		if o.result.Status == 0 && o.verb == "spawn" {
			d.known[o.id].owed = true
		}
	}
	return fault
}

func (d *drill) kill(victim string, target rig.Builder) {
	switch victim {
	case "muster":
		d.KillAll(func(argv []string) bool { return filepath.Base(argv[0]) == "muster" })
	case "tmux":
		d.KillAll(func(argv []string) bool { return filepath.Base(argv[0]) == "tmux" })
	case "agent", "supervisor":
		// By its command line, since the pid that was listed may have gone.
		mark := map[string]string{"agent": target.ConversationID, "supervisor": "supervisor.sh"}[victim]
		d.KillAll(func(argv []string) bool {
			return mark != "" && strings.HasSuffix(argv[0], "sh") && strings.Contains(strings.Join(argv, " "), mark)
		})
	case "everything":
		d.Restart()
		rig.WriteFile(d.T, d.Home+"/pids", "")
	}
}

// spoilDisk makes the disk of Muster's folder full or read-only, and returns what mends it.
func (d *drill) spoilDisk(fault string) (mend func()) {
	if fault == "read-only" {
		d.Mount("--bind", "-o", "ro", d.MusterHome, d.MusterHome)
		return func() { d.Unmount(d.MusterHome) }
	}
	// Some room may be left, so that an action fails halfway.
	d.Shell(fmt.Sprintf("cp /dev/zero %s/filler 2>/dev/null || truncate -s -%dK %[1]s/filler", d.MusterHome, 4*d.random.IntN(30)))
	return func() { rig.Must(d.T, os.Remove(d.MusterHome+"/filler")) }
}
