package news

import (
	"encoding/json"
	"log/slog"
	"slices"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/store"
)

// Offers decides when stopped builders are offered: once for each login, and once for each restart of another machine.
type Offers struct {
	store *store.Store
	login string
	// known are the stopped builders of each other machine that are no news: offered already, or seen to stop. It is kept on the disk.
	known map[string][]string
	// checked is the connection to each machine that has had its check, by its time.
	checked map[string]time.Time
}

// NewOffers reads what has been offered. login names the present login.
func NewOffers(state *store.Store, login string) *Offers {
	o := &Offers{store: state, login: login, checked: map[string]time.Time{}}
	if json.Unmarshal([]byte(state.Mark(store.OfferedElsewhere)), &o.known) != nil || o.known == nil {
		o.known = map[string][]string{}
	}
	return o
}

// Offered returns the builders of a snapshot that an offer names.
func Offered(snapshot builder.Snapshot) []recovery.Verdict {
	return recovery.Plan(snapshot, time.Now(), recovery.Policy{}).Recoverable
}

// DueAtLogin reports whether this login has yet to have its offer.
func (o *Offers) DueAtLogin() bool { return o.store.Mark(store.NotifiedLogin) != o.login }

// NoteLogin notes that the login's offer has been shown, with the builders of a snapshot.
func (o *Offers) NoteLogin(snapshot builder.Snapshot) {
	o.setMark(store.NotifiedLogin, o.login)
	for _, machine := range snapshot.Machines {
		o.NoteMachine(snapshot, machine)
	}
}

// DueOn returns a machine's stopped builders, if one of them has stopped out of sight. One that stops in sight is a crash.
func (o *Offers) DueOn(snapshot builder.Snapshot, machine builder.Machine) []recovery.Verdict {
	// The snapshot may be older than the login's own.
	if machine.Dark || !machine.Since.After(o.checked[machine.Name]) {
		return nil
	}
	offered := Offered(snapshot.On(machine.Name))
	for _, name := range stoppedIn(machine, offered) {
		if !slices.Contains(o.known[machine.Name], name) {
			return offered
		}
	}
	return nil
}

// NoteMachine notes that the user knows of a machine's stopped builders.
func (o *Offers) NoteMachine(snapshot builder.Snapshot, machine builder.Machine) {
	if machine.Dark || machine.Since.Before(o.checked[machine.Name]) {
		return
	}
	o.checked[machine.Name] = machine.Since
	stopped := stoppedIn(machine, Offered(snapshot.On(machine.Name)))
	if slices.Equal(o.known[machine.Name], stopped) {
		return
	}
	o.known[machine.Name] = stopped
	text, _ := json.Marshal(o.known)
	o.setMark(store.OfferedElsewhere, string(text))
}

func (o *Offers) setMark(name store.Mark, value string) {
	if err := o.store.SetMark(name, value); err != nil {
		slog.Warn("could not note that the offer was shown", "error", err)
	}
}

// stoppedIn names each builder with the boot, so that a restart makes news of one that was stopped already.
func stoppedIn(machine builder.Machine, offered []recovery.Verdict) (names []string) {
	for _, verdict := range offered {
		names = append(names, config.ShortHash(machine.Boot+"\x00"+verdict.Builder.Workspace+"\x00"+verdict.Builder.ID))
	}
	return names
}
