package adopted

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// sighting is an interactive agent that runs now, and that no source hosts.
type sighting struct {
	process       platform.Process
	name, program string
	arguments     agent.Arguments
	place         agent.Place
	// progress has the conversation, if there is one yet. With guessed, it is the first of recent.
	progress agent.Progress
	guessed  bool
	// recent are the conversations of its folder since it started.
	recent []builder.Conversation
}

// sight finds the agents that this user has started by hand. steady has earlier sightings whose conversations need not be sought again.
func sight(ctx context.Context, files *agent.Files, census *agent.Census, steady []sighting) (seen []sighting, err error) {
	table, err := census.Take(ctx)
	if err != nil {
		return nil, err
	}
	home := system.Env(ctx).Home()
	for _, process := range table {
		name, program, words := agent.Recognize(process.Argv())
		if name == "" || process.Foreground <= 0 || !process.Mine() || !process.ReadsTerminal() || belongsToAnother(process) {
			continue
		}
		kind, _ := agent.BuiltIn(name)
		one := sighting{process: process.Process, name: name, program: program, arguments: agent.ParseArguments(kind, words)}
		if !one.locate(home) || one.place.Env["MUSTER_BUILDER"] != "" || one.arguments.Headless {
			continue
		}
		var earlier sighting
		if i := slices.IndexFunc(steady, func(other sighting) bool { return other.process == one.process }); i >= 0 {
			earlier = steady[i]
		}
		one.identify(kind, files, platform.Family(table, process.Process), earlier)
		seen = append(seen, one)
	}
	return seen, nil
}

// belongsToAnother reports whether an agent or Codev started the process. That
// also covers the child in which an npm launcher runs the agent proper.
func belongsToAnother(process platform.ProcessInfo) bool {
	const deepest = 256
	for range deepest {
		parent, err := platform.Inspect(process.Parent)
		if err != nil {
			// If the parent has only just ended, this is some passing child of its.
			now, err := platform.Inspect(process.PID)
			return err != nil || now.Parent != process.Parent
		}
		argv := parent.Argv()
		if name, _, _ := agent.Recognize(argv); name != "" || slices.ContainsFunc(argv[:min(len(argv), 3)], isCodevs) {
			return true
		}
		process = parent
	}
	return false
}

func isCodevs(word string) bool {
	return slices.Contains([]string{"shellper-main.js", "tower-server.js", ".builder-start.sh"}, filepath.Base(word))
}

// locate reads the agent's folder and environment, and reports whether it works in a place of this user's.
func (s *sighting) locate(home string) bool {
	dir, err := platform.WorkingDir(s.process.PID)
	s.place = agent.Place{Dir: dir, Env: s.process.Environment()}
	s.place.Env["HOME"] = cmp.Or(s.place.Env["HOME"], home)
	// An agent with another home is in some sandbox or test, whose owner is not this Muster's user.
	if filepath.Clean(s.place.Env["HOME"]) != filepath.Clean(home) {
		return false
	}
	if named := s.arguments.Folder; len(named) > 0 {
		folder := named[len(named)-1]
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder)
		}
		// If it is not there, the agent has already gone into it.
		if resolved, err := platform.RealPath(folder); err == nil {
			s.place.Dir = resolved
		}
	}
	return err == nil && !strings.HasSuffix(dir, " (deleted)")
}

// identify finds the conversation, by the best evidence that the agent gives.
func (s *sighting) identify(kind agent.Agent, files *agent.Files, family []platform.ProcessInfo, earlier sighting) {
	run := agent.Run{Process: s.process, Started: s.process.Started(), Conversation: s.arguments.Conversation}
	s.progress = agent.Progress{Conversation: run.Conversation, Used: s.arguments.Resume}
	seek := func() []builder.Conversation {
		return agent.Recent(kind, files, s.place, run.Started.Add(-time.Second))
	}
	if statusFile := kind.Traits().StatusFile; statusFile != nil {
		for _, member := range family {
			run.Process = member.Process
			if s.isItself(kind, member) {
				if own := kind.Follow(files, s.place, run, s.progress); own.Spoke {
					s.progress = own
					break
				}
			}
		}
		// Until it has written the file, a guess could be another's conversation. So the others serve only for their openings.
		s.recent = earlier.recent
		if !s.hasOpening() {
			s.recent = seek()
		}
		return
	}
	s.recent = slices.Clone(earlier.recent)
	if !earlier.hasOpening() {
		s.recent = seek()
	} else if at, err := kind.Transcript(files, s.place, s.recent[0].ID); err == nil {
		s.recent[0].Updated = at
	}
	var held []string
	for _, member := range family {
		if s.isItself(kind, member) {
			held = append(held, agent.HeldConversations(member.OpenFiles())...)
		}
	}
	if len(held) > 0 {
		// After /clear it holds the old conversation too. With no message, none has a transcript.
		s.recent = slices.DeleteFunc(s.recent, func(c builder.Conversation) bool { return !slices.Contains(held, c.ID) })
	}
	if len(s.recent) > 0 {
		newest := s.recent[0].ID
		s.guessed = len(held) == 0 && newest != run.Conversation
		s.progress = agent.Progress{Conversation: newest, Used: true}
	}
}

// hasOpening reports whether something is known to have been said in its conversation.
func (s *sighting) hasOpening() bool {
	return slices.ContainsFunc(s.recent, func(c builder.Conversation) bool { return c.ID == s.progress.Conversation && c.Opening != "" })
}

// isItself reports whether a process is the agent, or the child in which its launcher runs it.
// Another agent that it has started is told from that by the variables which it sets for its commands.
func (s *sighting) isItself(kind agent.Agent, member platform.ProcessInfo) bool {
	if member.PID == s.process.PID {
		return true
	}
	if member.Parent != s.process.PID {
		return false
	}
	mark := kind.Traits().Variables.Mark
	return mark == "" || member.Environment()[mark] == s.place.Env[mark]
}

// settle takes from each guess the conversations that are known to be another's.
func settle(seen []sighting, others []string) {
	for _, one := range seen {
		if !one.guessed {
			others = append(others, one.progress.Conversation)
		}
	}
	for i := range seen {
		one := &seen[i]
		if !one.guessed {
			continue
		}
		one.recent = slices.DeleteFunc(slices.Clone(one.recent), func(c builder.Conversation) bool { return slices.Contains(others, c.ID) })
		own := one.arguments.Conversation
		one.guessed = len(one.recent) > 0 && one.recent[0].ID != own
		if one.guessed {
			own = one.recent[0].ID
		}
		one.progress = agent.Progress{Conversation: own, Used: one.guessed || one.arguments.Resume}
	}
}

// beside reports whether two agents of one kind work in one folder.
func (s sighting) beside(name, dir string) bool { return s.name == name && s.place.Dir == dir }
