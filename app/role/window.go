package role

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/platform"
)

// What the windows' process can be told, one word to a connection.
const (
	InboxWindow        = "inbox"
	HierarchyWindow    = "hierarchy"
	RecoverWindow      = "recover"
	HistoryWindow      = "history"
	IncomingWindow     = "incoming"
	EnvironmentsWindow = "environments"
	TrashWindow        = "trash"
	SettingsWindow     = "settings"
	CloseWindows       = "close"
)

// WindowNames are the windows that can be opened.
var WindowNames = []string{
	InboxWindow, HierarchyWindow, RecoverWindow, HistoryWindow, IncomingWindow, EnvironmentsWindow, TrashWindow, SettingsWindow,
}

// Showing returns the word that opens the hierarchy with a builder selected.
func Showing(ref builder.Ref) string { return selecting(HierarchyWindow, ref) }

// Answering returns the word that opens the inbox with a builder selected.
func Answering(ref builder.Ref) string { return selecting(InboxWindow, ref) }

func selecting(window string, ref builder.Ref) string {
	return window + "?" + url.Values{"machine": {ref.Machine}, "workspace": {ref.Workspace}, "id": {ref.ID}}.Encode()
}

// HandingOff returns the word that also asks whom the builder should go to.
func HandingOff(ref builder.Ref) string { return Showing(ref) + "&handoff" }

// ShowingRun returns the word that opens the history with a run selected.
func ShowingRun(id string) string { return HistoryWindow + "?run=" + url.QueryEscape(id) }

// NewRun is the word that opens the history with the form for a run.
const NewRun = HistoryWindow + "?new"

// Word is what the windows' process has been told.
type Word struct {
	Window string
	// Selected, if it has an id, is the builder to show, and HandOff asks whom that should go to.
	Selected builder.Ref
	HandOff  bool
	// Run is the run to show, and NewRun asks for another.
	Run    string
	NewRun bool
}

// ParseWord reads a word.
func ParseWord(word string) Word {
	name, query, _ := strings.Cut(word, "?")
	values, _ := url.ParseQuery(query)
	return Word{
		Window:   name,
		Selected: builder.Ref{Machine: values.Get("machine"), Workspace: values.Get("workspace"), ID: values.Get("id")},
		HandOff:  values.Has("handoff"),
		Run:      values.Get("run"),
		NewRun:   values.Has("new"),
	}
}

// ErrNoDisplay says that a window has nowhere to open.
var ErrNoDisplay = noDisplay()

func noDisplay() error {
	if platform.Headless {
		return errors.New("this muster is the headless build, which has no windows; " +
			"use `muster list`, or add this machine to the Muster on your desktop")
	}
	return errors.New("there is no display to open a window on; run this in your desktop, or use `muster list`")
}

// OpenWindow raises a window, and starts the windows' process if there is none.
func OpenWindow(paths config.Paths, name string) error {
	if TellWindows(paths, name) == nil {
		return nil
	}
	if !platform.HasDisplay() {
		return ErrNoDisplay
	}
	return StartSelf("window", name)
}

// ClaimWindows makes this process the windows' one. If there is another, that gets the word, and the error is ErrRunning.
func ClaimWindows(ctx context.Context, paths config.Paths, word string) (net.Listener, error) {
	for {
		listener, err := Listen(paths, Windows)
		if !errors.Is(err, ErrRunning) || TellWindows(paths, word) == nil {
			return listener, err
		}
		// The other has the lock and no socket, so it is just starting or just ending.
		if err := pause(ctx); err != nil {
			return nil, err
		}
	}
}

// TellWindows gives a word to the windows' process, if there is one.
func TellWindows(paths config.Paths, word string) error {
	conn, err := dial(paths, Windows)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = fmt.Fprintln(conn, word)
	return err
}
