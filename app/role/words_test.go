//go:build linux

package role

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/e2e/rig"
)

func scratchPaths(t *testing.T) config.Paths {
	t.Helper()
	paths := config.Paths{Data: t.TempDir()}
	rig.Must(t, safefile.MakeDir(paths.Run()))
	return paths
}

func TestASlowSenderIsHeardAndHoldsUpNoOther(t *testing.T) {
	paths := scratchPaths(t)
	listener, err := Listen(paths, Windows)
	rig.Must(t, err)
	words := HearWords(listener)
	slow, err := dial(paths, Windows)
	rig.Must(t, err)
	defer slow.Close()

	rig.Must(t, TellWindows(paths, TrashWindow))
	<-words.Arrived()
	if word, _ := words.Next(); word != TrashWindow {
		t.Fatalf("the first word is %q", word)
	}
	_, err = fmt.Fprintln(slow, RecoverWindow)
	rig.Must(t, err)
	<-words.Arrived()
	if left := words.Close(); !slices.Equal(left, []string{RecoverWindow}) {
		t.Fatalf("the words left are %q", left)
	}
}

func TestAWordWaitsForAProcessThatDoesNotListenYet(t *testing.T) {
	paths := scratchPaths(t)
	release, err := safefile.TryLock(paths.Lock(Windows))
	rig.Must(t, err)
	defer release()
	claimed := make(chan error)
	go func() {
		_, err := ClaimWindows(t.Context(), paths, SettingsWindow)
		claimed <- err
	}()
	rig.Must(t, pause(t.Context()))

	listener, err := listen(paths, Windows)
	rig.Must(t, err)
	words := HearWords(listener)
	defer words.Close()
	if err := <-claimed; !errors.Is(err, ErrRunning) {
		t.Fatalf("the claim ended with %v", err)
	}
	<-words.Arrived()
	if word, _ := words.Next(); word != SettingsWindow {
		t.Fatalf("the word is %q", word)
	}
}
