package opencode

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// Export implements agent.Carrier.
func (CLI) Export(files *agent.Files, place agent.Place, id string) ([]agent.Turn, error) {
	reading, err := openOpencode(files, place, id)
	if err != nil {
		return nil, err
	}
	messages, err := reading.messages(0)
	return opencodeWords(reading.session.withoutUndone(messages), false).Joined(), err
}

// Import goes through opencode's own command, since its conversations are in a database.
func (CLI) Import(ctx context.Context, launch agent.Launch, turns []agent.Turn) (string, error) {
	now := time.Now().UnixMilli()
	count := int64(0)
	// opencode orders by id, which begins with the time.
	newID := func(prefix string) string {
		count++
		return fmt.Sprintf("%s_%012x%s", prefix, ((now-time.Minute.Milliseconds())<<12+count)&(1<<48-1), rand.Text()[:14])
	}
	session := newID("ses")
	parent := newID("msg")
	var messages []agent.JSONObject
	for i, turn := range turns {
		at := now - int64(len(turns)-i)
		// With a model that nobody has, opencode takes its user's own.
		info := agent.JSONObject{
			"id":        newID("msg"),
			"sessionID": session,
			"role":      agent.RoleOf(turn, "assistant"),
			"agent":     "build",
			"time":      agent.JSONObject{"created": at},
		}
		if turn.FromUser {
			info["model"], parent = agent.JSONObject{"providerID": "handoff", "modelID": "handoff"}, fmt.Sprint(info["id"])
		} else {
			maps.Copy(info, agent.JSONObject{
				"parentID": parent, "mode": "build", "providerID": "handoff", "modelID": "handoff", "cost": 0, "finish": "stop",
				"path": agent.JSONObject{"cwd": launch.Dir, "root": launch.Dir}, "time": agent.JSONObject{"created": at, "completed": at},
				"tokens": agent.JSONObject{"input": 0, "output": 0, "reasoning": 0, "cache": agent.JSONObject{"read": 0, "write": 0}},
			})
		}
		messages = append(messages, agent.JSONObject{
			"info": info,
			"parts": []agent.JSONObject{
				{"id": newID("prt"), "sessionID": session, "messageID": info["id"], "type": "text", "text": turn.Text},
			},
		})
	}
	own := opencodeSession{ID: session, Slug: "handoff", ProjectID: "global", Directory: launch.Dir, Title: "Handed off", Version: "0.0.0"}
	own.Time.Created = now
	own.Time.Updated = now
	return session, importToOpencode(ctx, launch, own, messages)
}

func importToOpencode(ctx context.Context, launch agent.Launch, session opencodeSession, messages []agent.JSONObject) error {
	scratch := filepath.Join(launch.Support, session.ID)
	defer func() { _ = os.RemoveAll(scratch) }()
	path := filepath.Join(scratch, "conversation.json")
	if err := agent.WriteRecords(path, []agent.JSONObject{{"messages": messages, "info": session}}); err != nil {
		return err
	}
	program, err := platform.FindProgram(launch.Program[0], launch.Env["PATH"], launch.Dir)
	if err != nil {
		return err
	}
	argv := slices.Concat([]string{program}, launch.Program[1:], []string{"import", "--pure", path})
	// With folders of its own, it leaves no lock or half-made install for the next start to wait on.
	env := maps.Clone(launch.Env)
	env["XDG_STATE_HOME"] = scratch
	env["XDG_CONFIG_HOME"] = scratch
	output, complaints, err := system.Capture(ctx, system.Command{Argv: argv, Dir: launch.Dir, Env: env})
	if err != nil {
		return fmt.Errorf("opencode import: %w: %s", err, builder.Shorten(builder.OneLine(complaints+output), 400))
	}
	return nil
}
