package machine

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/inspect"
	"github.com/muster-app/muster/app/lifecycle"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/workspace"
	"github.com/muster-app/muster/platform"
)

// TerminalRole is the command that another machine's terminal runs here, with an encoded Showing.
const TerminalRole = "show-terminal"

// Showing is what a terminal on another machine should show: a builder, or else a shell in a folder.
type Showing struct {
	Attach lifecycle.AttachRequest `json:"attach,omitzero"`
	Shell  string                  `json:"shell,omitempty"`
}

// encode gives letters and digits only, which stay one word through any number of shells.
func (s Showing) encode() string {
	text, _ := json.Marshal(s)
	return hex.EncodeToString(text)
}

// DecodeShowing reads TerminalRole's argument.
func DecodeShowing(word string) (showing Showing, err error) {
	text, err := hex.DecodeString(word)
	if err = errors.Join(err, json.Unmarshal(text, &showing)); err != nil {
		return showing, fmt.Errorf("this command is for another machine's Muster; use `muster attach` (%w)", err)
	}
	return showing, nil
}

func showsTerminal(name string) bool {
	return name == lifecycle.Attach.Name || name == lifecycle.OpenTerminal.Name || name == lifecycle.OpenDevTerminal.Name || name == inspect.OpenShell.Name
}

// terminal shows something of another machine's in a terminal here. That machine is asked only whether
// it can be shown: the command is made from the machine's definition, and never from its answer.
func (f *Fleet) terminal(ctx context.Context, machine, name string, request json.RawMessage) (json.RawMessage, error) {
	l, err := f.link(machine)
	if err != nil {
		return nil, err
	}
	var showing Showing
	if name == inspect.OpenShell.Name {
		var folder workspace.Folder
		if folder, err = inspect.OpenShell.Decode(request); err == nil {
			showing.Shell = folder.Path
			_, err = workspace.Find.Do(ctx, direct{f, machine}, folder)
		}
	} else if showing.Attach, err = lifecycle.Attach.Decode(request); err == nil {
		showing.Attach.Tmux, showing.Attach.Dev = "", showing.Attach.Dev || name == lifecycle.OpenDevTerminal.Name
		_, err = lifecycle.Attach.Do(ctx, direct{f, machine}, showing.Attach)
	}
	if err != nil {
		return nil, err
	}
	argv := l.terminalArgv(TerminalRole, showing.encode())
	if argv[0], err = platform.FindTool(ctx, argv[0]); err != nil {
		return nil, err
	}
	if name == lifecycle.Attach.Name {
		return json.Marshal(source.Command{Argv: argv})
	}
	if err := platform.OpenTerminal(ctx, f.config().Terminal, argv); err != nil {
		return nil, err
	}
	return json.Marshal(action.None{})
}

func (f *Fleet) config() config.Config {
	conf, _, _ := config.Load(f.paths.ConfigFile()) // with a broken file, the defaults serve
	return conf
}
