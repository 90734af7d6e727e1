package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

func (opencode) Export(files *Files, place Place, id string) ([]Turn, error) {
	db, err := opencodeDatabase(files, place)
	if err != nil {
		return nil, err
	}
	undone, err := opencodeUndo(db, id)
	if err != nil {
		return nil, err
	}
	rows, err := db.Query(`SELECT message.id, part.id, json_extract(message.data, '$.role'), part.data
		FROM message LEFT JOIN part ON message.id = part.message_id
		WHERE message.session_id = ? ORDER BY message.time_created, message.id, part.id`, id)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all turns
	for rows.Next() {
		var message string
		var partID, role, data sql.NullString
		if err := rows.Scan(&message, &partID, &role, &data); err != nil {
			return nil, err
		}
		if message == undone.MessageID && partID.String >= undone.PartID {
			break
		}
		// A synthetic text is a file's or a tool's, in the user's name.
		var part struct {
			Type, Text         string
			Synthetic, Ignored bool
		}
		switch {
		case json.Unmarshal([]byte(data.String), &part) != nil:
		case part.Type == "compaction":
			all = turns{{FromUser: true, Text: "Sum up the conversation so far."}}
		case part.Type == "text" && !part.Synthetic && !part.Ignored:
			all.take(role.String == "user", []string{part.Text})
		}
	}
	return all, rows.Err()
}

// opencodeRevert is where an undo begins. opencode keeps what follows until the next message, for a redo.
type opencodeRevert struct{ MessageID, PartID string }

func opencodeUndo(db *sql.DB, id string) (revert opencodeRevert, err error) {
	var text sql.NullString
	if err = db.QueryRow(`SELECT revert FROM session WHERE id = ?`, id).Scan(&text); err == nil && text.String != "" {
		err = json.Unmarshal([]byte(text.String), &revert)
	}
	return revert, err
}

// Import goes through opencode's own command, since its conversations are in a database.
func (opencode) Import(ctx context.Context, launch Launch, turns []Turn) (string, error) {
	now, count := time.Now().UnixMilli(), int64(0)
	// opencode orders by id, which begins with the time.
	newID := func(prefix string) string {
		count++
		return fmt.Sprintf("%s_%012x%s", prefix, ((now-time.Minute.Milliseconds())<<12+count)&(1<<48-1), rand.Text()[:14])
	}
	session, parent := newID("ses"), newID("msg")
	var messages []object
	for i, turn := range turns {
		at := now - int64(len(turns)-i)
		// With a model that nobody has, opencode takes its user's own.
		info := object{"id": newID("msg"), "sessionID": session, "role": roleOf(turn, "assistant"), "agent": "build", "time": object{"created": at}}
		if turn.FromUser {
			info["model"], parent = object{"providerID": "handoff", "modelID": "handoff"}, fmt.Sprint(info["id"])
		} else {
			maps.Copy(info, object{
				"parentID": parent, "mode": "build", "providerID": "handoff", "modelID": "handoff", "cost": 0, "finish": "stop",
				"path": object{"cwd": launch.Dir, "root": launch.Dir}, "time": object{"created": at, "completed": at},
				"tokens": object{"input": 0, "output": 0, "reasoning": 0, "cache": object{"read": 0, "write": 0}},
			})
		}
		messages = append(messages, object{"info": info, "parts": []object{{"id": newID("prt"), "sessionID": session, "messageID": info["id"], "type": "text", "text": turn.Text}}})
	}
	scratch := filepath.Join(launch.Support, session)
	defer func() { _ = os.RemoveAll(scratch) }()
	path := filepath.Join(scratch, "conversation.json")
	err := writeRecords(path, []object{{"messages": messages, "info": object{
		"id": session, "slug": "handoff", "projectID": "global", "directory": launch.Dir, "title": "Handed off", "version": "0.0.0", "time": object{"created": now, "updated": now},
	}}})
	program, findErr := platform.FindProgram(launch.Program[0], launch.Env["PATH"], launch.Dir)
	if err = cmp.Or(err, findErr); err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, program, slices.Concat(launch.Program[1:], []string{"import", "--pure", path})...)
	// With folders of its own, it leaves no lock or half-made install for the next start to wait on.
	cmd.Env = append(launch.Env.List(), "XDG_STATE_HOME="+scratch, "XDG_CONFIG_HOME="+scratch)
	cmd.Dir, cmd.WaitDelay = launch.Dir, time.Second
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("opencode import: %w: %s", err, builder.Shorten(builder.OneLine(string(output)), 400))
	}
	return session, nil
}
