// Package codev is the source for builders that Codev's Tower hosts. It only
// reads Codev's files, and changes things through afx and Tower's API.
package codev

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/store/keep"
	"github.com/muster-app/muster/platform"
)

// Name is the source's name in a snapshot.
const Name = "codev"

const farmVariable = "CODEV_AGENT_FARM_DIR"

// Source reads one Codev installation, if there is one.
type Source struct {
	paths  config.Paths
	store  *store.Store
	notes  store.Notes[note]
	keeper keep.Keeper
}

// note is what Codev does not record of a builder. It holds for one terminal: a respawn outdates it.
type note struct {
	Terminal  string `json:"terminal"`
	Stopped   bool   `json:"stopped,omitempty"`
	LastError string `json:"lastError,omitempty"`
	// Read is true once the user has seen that its project is done.
	Read bool `json:"read,omitempty"`
	// Dismissed is when the user last said that they know of a failed or interrupted turn.
	Dismissed time.Time `json:"dismissed,omitzero"`
}

// The optional interfaces that it offers.
var _ interface {
	source.ProtocolSpawner
	source.Receiver
	source.Approver
	source.Preparer
} = (*Source)(nil)

// New returns the source.
func New(paths config.Paths, state *store.Store) *Source {
	return &Source{paths: paths, store: state, notes: store.NotesOf[note](state, Name), keeper: keep.Keeper{Paths: paths}}
}

// Name implements source.Source.
func (*Source) Name() string { return Name }

// Delegate implements source.Delegator.
func (*Source) Delegate() source.Delegate {
	return source.Delegate{Product: "Codev", Program: "afx", StatusCommand: "afx status"}
}

// farm is Codev's own folder, with its database, its key and its logs.
type farm string

func findFarm(conf config.Config, env platform.Environment) farm {
	dir := cmp.Or(conf.CodevDir, env[farmVariable], "~/.agent-farm")
	if below, inHome := strings.CutPrefix(dir, "~/"); inHome {
		dir = filepath.Join(env.Home(), below)
	}
	return farm(dir)
}

// farm is findFarm for an action, which is not handed the configuration.
func (s *Source) farm(ctx context.Context) farm {
	conf, _, _ := config.Load(s.paths.ConfigFile()) // a broken file is among the snapshot's problems
	return findFarm(conf, system.Env(ctx))
}

func (f farm) database() string { return filepath.Join(string(f), "global.db") }

func (f farm) terminalLog(id string) string {
	return filepath.Join(string(f), "logs", filepath.Base(id)+".log")
}
