package handoff

import "github.com/muster-app/muster/app/store"

// FollowBuilder keeps a builder's handoff with it when its workspace has moved.
func FollowBuilder(state *store.Store, handle, workspace string) error {
	all, _ := ownerships(state).All() // a damaged one is among the snapshot's problems
	for key, t := range all {
		if t.Handle != handle || t.Workspace == workspace {
			continue
		}
		t.Workspace = workspace
		if err := ownerships(state).Put(key, t); err != nil {
			return err
		}
	}
	return nil
}
