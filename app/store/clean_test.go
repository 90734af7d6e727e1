package store

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) *Store {
	t.Helper()
	paths, err := config.Paths{Data: t.TempDir()}.Prepare()
	must(t, err)
	return New(paths)
}

// filesWith names the files below a folder that hold a text.
func filesWith(t *testing.T, dir, text string) (names []string) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(filepath.Join(dir, name)); strings.Contains(string(content), text) {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func TestWhatAnEarlierReleaseStoredIsCleaned(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("SHELL", "/bin/sh")
	t.Setenv("MY_TOKEN", "hidden-exported")
	s := newStore(t)
	data := s.paths.Data
	must(t, s.AddWorkspace(t.Context(), "/shop"))
	old := func(key string, words ...string) Record {
		entry := Entry{Key: key, ID: key, Workspace: "/shop", Top: "/gone"}
		return Record{Version: 1, Entry: entry, Intent: Running, Agent: agent.Spec{Program: words}}
	}
	header, exported := old("header", "tool", "-H", "Authorization: Bearer hidden-1"), old("exported",
		"tool", `{"token":"hidden-exported"}`)
	prompt, trashed := old("prompt", "claude"), old("trashed", "sh", "-c", "tool --password hidden-2")
	prompt.Task, prompt.Title = "Use password=hidden-3", "With hidden-3"
	prompt.Agent.Settings = platform.Environment{"OPENCODE_CONFIG_CONTENT": `{"GH_TOKEN":"hidden-4"}`, "LANG": "C"}
	trashed.Intent, trashed.Worktree = Removed, &git.Worktree{Repository: data + "/shop"}
	purged := old("purged", "tool", strings.Repeat("password=hidden-5 ", 2000))
	asJSON := func(record Record) string {
		text, err := json.Marshal(record)
		must(t, err)
		return string(text)
	}

	// A connection that stays open keeps the log, as a power cut does.
	db, err := safefile.OpenDatabase(s.paths.Database(), "")
	must(t, err)
	defer db.Close()
	for _, record := range []Record{header, exported, prompt, trashed, purged} {
		_, err := db.Exec(`INSERT INTO builders VALUES (?, ?)`, record.Key, asJSON(record))
		must(t, err)
		must(t, s.writeCopies(row{Record: record}))
	}
	_, err = db.Exec(`PRAGMA wal_checkpoint; DELETE FROM builders WHERE key = 'purged'`)
	must(t, err)
	must(t, s.removeCopies(purged.Entry))
	for name, content := range map[string]string{
		"shop/.git/worktrees/trashed/muster.json": asJSON(trashed),
		"notes/adopted/a.json": `{"record":` + asJSON(old("byhand", "claude",
			"--settings", `{"apiKey":"hidden-6"}`)) + `}`,
		"notes/handoffs/a.json":    `{"key":"a","record":{"seq":3,"task":"token=hidden-7","command":["tool","hidden-1"]}}`,
		"history/w/r/run.json":     `{"version":1,"goal":"Use hidden-exported","durationMs":9007199254740993}`,
		"history/w/r/details.json": `{"log":[{"command":"curl -u me:hidden-8"}]}`,
		"machines/far.json":        `{"builders":[{"title":"password=hidden-9"}]}`,
		"logs/tray.log":            `error="bad {\"secret\":\"hidden-10\"}"` + "\n",
		"state.db.damaged-1":       "\x00\xff" + asJSON(header),
	} {
		must(t, safefile.Ensure(filepath.Join(data, name), []byte(content)))
	}
	if before := filesWith(t, data, "hidden-5"); !slices.Equal(before, []string{"state.db", "state.db-wal"}) {
		t.Fatalf("the purged builder is in %q", before)
	}

	state, err := s.Read(t.Context())
	must(t, err)
	if left := filesWith(t, data, "hidden"); len(left) > 0 {
		t.Errorf("secrets are left in %q", left)
	}
	var got []string
	for _, record := range state.Records {
		got = append(got, record.ID+" "+record.Title+strings.Join(record.Needs, " "))
	}
	want := "header AUTHORIZATION|exported MY_TOKEN|prompt With [secret]OPENCODE_CONFIG_CONTENT|trashed PASSWORD"
	if strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
	told := strings.Join(s.Notices(), "\n")
	for _, part := range []string{
		"header in /shop: ", "Bearer ${AUTHORIZATION}", "trashed in /shop, now in the trash", "byhand in", "API_KEY",
	} {
		if !strings.Contains(told, part) {
			t.Errorf("%q is not in %s", part, told)
		}
	}
	filled, err := agent.FillSecrets(state.Records[1].Agent.Program, platform.CurrentEnvironment())
	if err != nil || !slices.Equal(filled, exported.Agent.Program) || len(filesWith(t, data, "9007199254740993")) != 1 {
		t.Errorf("something else was lost: %q, %v", filled, err)
	}
	again := New(s.paths)
	if _, err := again.Read(t.Context()); err != nil || again.needsCleaning(state) || len(again.Notices()) > 0 {
		t.Errorf("the next command: %v, %q", err, again.Notices())
	}
}
