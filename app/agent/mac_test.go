//go:build unix

package agent

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// These hold the agents' files as a Mac has them.

func putFile(t *testing.T, path, content string) {
	t.Helper()
	if err := safefile.Ensure(path, []byte(content)); err != nil {
		t.Fatal(err)
	}
}

func placeInScratchHome(t *testing.T) Place {
	return Place{Dir: "/Users/Ann/Shop", Workspace: "/Users/Ann/Shop", Env: platform.Environment{"HOME": t.TempDir()}}
}

func TestClaudesSessionFileIsBelievedOnlyOfItsOwnProcess(t *testing.T) {
	started := time.Date(2026, 7, 2, 6, 26, 55, 900_000_000, time.FixedZone("summer", 2*60*60))
	for session, own := range map[claudeSession]bool{
		{ProcStart: "Thu Jul  2 04:26:55 2026"}:     true,
		{ProcStart: "Thu Jul  2 04:26:55 2026    "}: true, // ps pads it
		{ProcStart: "Thu Jul  2 04:26:53 2026"}:     false,
		{ProcStart: "Thu Jul  2 04:26:56 2026"}:     false,
		{ProcStart: "Thu Jul  2 06:26:55 2026"}:     false,
		{ProcStart: "4242"}:                         true,
		{ProcStart: "4243"}:                         false,
		{ProcStart: "soon"}:                         false,
		{Began: started.UnixMilli() + 300}:          true,
		{Began: started.UnixMilli() - 300}:          false,
		{}:                                          false,
	} {
		if session.belongsTo(4242, started) != own {
			t.Errorf("%+v: want %v", session, own)
		}
	}
}

func TestAClaudeIsFollowedByASessionFileWithADate(t *testing.T) {
	self, err := platform.Inspect(os.Getpid())
	if err != nil {
		t.Fatal(err)
	}
	place, run := placeInScratchHome(t), Run{Process: self.Process}
	// On Linux two readings of a start differ a little, so this one keeps clear of the next second.
	date := self.Started().Add(-time.Second / 2).UTC().Format(time.ANSIC)
	putFile(t, claudeSessionFile(place, run), fmt.Sprintf(`{"sessionId":"abc","status":"busy","procStart":%q}`, date))
	if got := (claude{}).Follow(NewFiles(), place, run, Progress{}); got.Conversation != "abc" || got.State != builder.Working {
		t.Fatalf("got %+v", got)
	}
}

func TestClaudesStatusWordNeverHidesItsConversation(t *testing.T) {
	self, err := platform.Inspect(os.Getpid())
	if err != nil {
		t.Fatal(err)
	}
	place, run := placeInScratchHome(t), Run{Process: self.Process}
	for word, want := range map[string]builder.Status{"shell": builder.Idle, "of-a-later-release": builder.Working} {
		putFile(t, claudeSessionFile(place, run), fmt.Sprintf(`{"sessionId":"abc","status":%q,"procStart":"%d"}`, word, self.Start))
		got := (claude{}).Follow(NewFiles(), place, run, Progress{State: builder.Working, Spoke: true})
		if got.Conversation != "abc" || got.State != want {
			t.Errorf("%s: got %+v", word, got)
		}
	}
}

func TestClaudesProjectIsNamedInUTF16(t *testing.T) {
	if got := claudeSlug("/home/cafe\u0301 😀x"); got != "-home-cafe----x" {
		t.Fatalf("got %s", got)
	}
}

func TestAgentsAreRecognizedAsAMacRunsThem(t *testing.T) {
	for line, want := range map[string]string{
		"Claude --resume abc":                                                            "claude",
		"/bin/zsh /Users/ann/.local/bin/claude":                                          "claude",
		"/opt/homebrew/Caskroom/codex/0.177.3/codex-aarch64-apple-darwin":                "codex",
		"/opt/homebrew/opt/node/bin/node --no-warnings=DEP0040 /opt/homebrew/bin/gemini": "gemini",
		"/Applications/Claude.app/Contents/MacOS/Claude":                                 "",
		"zsh -l -ic claude":                                                              "",
		"-zsh":                                                                           "",
		"zsh -l":                                                                         "",
	} {
		if got, _, _ := Recognize(strings.Fields(line)); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestGeminisTrustIsComparedAsGeminiDoes(t *testing.T) {
	place := Place{Dir: "/Users/Ann/Trees/Fix", Workspace: "/Users/Ann/Code/Shop"}
	for _, c := range []struct {
		rules          map[string]string
		onMac, onLinux bool
	}{
		{map[string]string{"/users/ann/code/shop": "TRUST_FOLDER"}, true, false},
		{map[string]string{"/users/ann/code/other": "TRUST_PARENT"}, true, false},
		{map[string]string{"/Users/Ann/Code/Shop": "TRUST_FOLDER"}, true, true},
		{map[string]string{"/Users/Ann/Code": "TRUST_FOLDER", "/users/ann/code/shop": "DO_NOT_TRUST"}, false, true},
		{map[string]string{"/Users/Ann/Code/Shop": "TRUST_FOLDER", "/users/ann/code/shop": "DO_NOT_TRUST"}, false, true},
		{map[string]string{"/Users/Ann/Code/Shop": "TRUST_FOLDER", "/users/ann/trees": "DO_NOT_TRUST"}, false, true},
		{map[string]string{"/users/ann/code/sho": "TRUST_FOLDER"}, false, false},
	} {
		onMac, onLinux := inheritsGeminiTrust(c.rules, place, true), inheritsGeminiTrust(c.rules, place, false)
		if onMac != c.onMac || onLinux != c.onLinux {
			t.Errorf("%v: got %v on a Mac and %v on Linux", c.rules, onMac, onLinux)
		}
	}

	// A Mac's /tmp and /var are links.
	workspace, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(workspace, link); err != nil {
		t.Fatal(err)
	}
	if !inheritsGeminiTrust(map[string]string{link: "TRUST_FOLDER"}, Place{Dir: place.Dir, Workspace: workspace}, false) {
		t.Error("a rule through a link does not count")
	}
}

func TestTrustGivenInGeminisSandboxStaysThere(t *testing.T) {
	place := placeInScratchHome(t)
	place.Dir = "/Users/Ann/Trees/Fix"
	rules := filepath.Join(geminiSandboxHome(place), "trustedFolders.json")
	putFile(t, rules, `{"/Users/Ann/Shop":"TRUST_FOLDER"}`)
	if within, outside := geminiTrust(place, true), geminiTrust(place, false); len(within) != 1 || len(outside) != 0 {
		t.Fatalf("got %q within and %q outside", within, outside)
	}
	place.Env["GEMINI_CLI_TRUSTED_FOLDERS_PATH"] = rules
	if len(geminiTrust(place, false)) != 1 {
		t.Fatal("a file that the user has moved is not read")
	}
}

const sandboxedChat = "0a1b2c3d-0000-4000-8000-000000000000"

func putGeminiChat(t *testing.T, home string, place Place) {
	putFile(t, filepath.Join(home, "projects.json"), `{"projects":{"`+place.Dir+`":"shop"}}`)
	putFile(t, filepath.Join(home, "tmp/shop/chats/session-2026-01-02T03-04-0a1b2c3d.jsonl"),
		`{"sessionId":"`+sandboxedChat+`","kind":"main"}`+"\n"+`{"id":"1","type":"user","content":[{"text":"Fix it"}]}`+"\n")
}

func TestAChatInGeminisSandboxIsFoundOnce(t *testing.T) {
	place := placeInScratchHome(t)
	if _, err := (gemini{}).Transcript(NewFiles(), place, sandboxedChat); !errors.Is(err, ErrNoConversation) {
		t.Fatalf("before it is there: %v", err)
	}
	for _, home := range []string{geminiSandboxHome(place), geminiHome(place)} {
		putGeminiChat(t, home, place)
		files := NewFiles()
		if _, err := (gemini{}).Transcript(files, place, sandboxedChat); err != nil {
			t.Error(err)
		}
		if recent := (gemini{}).Recent(files, place, time.Time{}); len(recent) != 1 || recent[0].Opening != "Fix it" {
			t.Errorf("the recent ones: %+v", recent)
		}
		if watched := geminiStateFiles(files, place); !slices.Contains(watched, filepath.Join(home, "tmp/shop/chats/*")) {
			t.Errorf("it is not among %q", watched)
		}
	}
}

func TestAResumeInGeminisSandboxHasTheChatInBothHomes(t *testing.T) {
	for _, first := range []func(Place) string{geminiHome, geminiSandboxHome} {
		place := placeInScratchHome(t)
		putGeminiChat(t, first(place), place)
		var found []os.FileInfo
		for _, home := range []string{geminiHome(place), geminiSandboxHome(place)} {
			if err := readyGeminiResume(Launch{Place: place, Conversation: sandboxedChat}, true); err != nil {
				t.Fatal(err)
			}
			chats, _ := filepath.Glob(filepath.Join(home, "tmp/*/chats/*"))
			if len(chats) != 1 {
				t.Fatalf("%s has %q", home, chats)
			}
			info, _ := os.Stat(chats[0])
			found = append(found, info)
		}
		if !os.SameFile(found[0], found[1]) {
			t.Error("the two would grow apart")
		}
	}
}
