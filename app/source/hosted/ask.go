package hosted

import (
	"context"
	"fmt"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/store"
)

// An agent reports that it waits a moment before it draws its dialog, and nothing announces that it has.
const (
	// drawnWithin is how long after its report the dialog is looked for.
	drawnWithin = 3 * time.Second
	// usuallyDrawn is how long a reading that nobody will repeat waits for it.
	usuallyDrawn = time.Second
	lookAgain    = 30 * time.Millisecond
)

// askOn returns what an agent asks on its screen. The ask has no kind where that shows no dialog.
func (s *Source) askOn(screen agent.Screen, record store.Record, known facts, files *agent.Files) (builder.Ask, agent.Menu) {
	const pendingAtMost = 24
	kind := record.Agent.Agent()
	menu := agent.MenuOn(kind, screen)
	moment := fmt.Sprint(known.run.Token, known.last.At.UnixMilli())
	if known.progress.State == builder.Waiting && known.progress.Spoke && !known.progress.AtDialog {
		if !menu.Found() {
			return builder.Ask{}, menu
		}
		steps, _ := s.keeper.Steps(files, known.conversation(record), pendingAtMost)
		lists := [][]agent.Call{agent.ReadAsked(s.folder(record.Key).askedFile()), agent.Pending(steps)}
		for _, calls := range lists {
			for i := range calls {
				calls[i].Dir = workingDir(record, known.progress)
			}
		}
		return agent.AskAt(menu, builder.AsksPermission, moment, lists...), menu
	}
	_, dialog := agent.ReadScreen(kind, screen)
	switch {
	case dialog == "":
		return builder.Ask{}, agent.Menu{}
	case menu.Found():
		return agent.AskAt(menu, builder.AtDialog, moment), menu
	}
	return builder.Ask{Kind: builder.AtDialog, Text: "It shows a dialog: " + agent.Brief(dialog, 120)}, menu
}

// describeAsk adds what a builder's screen shows it to ask.
func (r *liveReport) describeAsk(ctx context.Context, one looked, screen agent.Screen) {
	b := &r.Builders[one.index]
	ask, _ := r.source.askOn(screen, one.record, one.known, r.files)
	reported := one.known.report.written
	// An agent whose transcript shows no turn may have no dialog that Muster can read.
	expected := b.Status == builder.Waiting && one.known.last.Unfinished
	for ask.Kind == "" && expected && !r.query.Watched && time.Since(reported) < usuallyDrawn {
		time.Sleep(lookAgain)
		screen, _ = r.source.screen(ctx, one.known.run.Pane) // with none, the agent's own word stands
		ask, _ = r.source.askOn(screen, one.record, one.known, r.files)
	}
	switch {
	case ask.Kind == "" && b.Status == builder.Waiting && time.Since(reported) < drawnWithin:
		r.outdateAt(b.Handle, time.Now().Add(max(lookAgain, time.Since(reported)/10)))
	case ask.Kind == "":
	case b.Status == builder.Waiting:
		b.Signs.Ask = ask
	default:
		b.Status = builder.Waiting
		b.Signs.Ask = ask
		b.Signs.Since = one.known.run.Started
	}
}
