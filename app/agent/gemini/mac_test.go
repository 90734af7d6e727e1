package gemini

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/platform"
)

func TestGeminisTrustIsComparedAsGeminiDoes(t *testing.T) {
	place := agent.Place{Dir: "/Users/Ann/Trees/Fix", Workspace: "/Users/Ann/Code/Shop"}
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
	if !inheritsGeminiTrust(map[string]string{link: "TRUST_FOLDER"}, agent.Place{Dir: place.Dir, Workspace: workspace}, false) {
		t.Error("a rule through a link does not count")
	}
}

func TestTrustGivenInGeminisSandboxStaysThere(t *testing.T) {
	place := placeInScratchHome(t)
	place.Dir = "/Users/Ann/Trees/Fix"
	rules := filepath.Join(geminiSandboxHome(place), "trustedFolders.json")
	expect.File(t, rules, `{"/Users/Ann/Shop":"TRUST_FOLDER"}`)
	if within, outside := geminiTrust(place, true), geminiTrust(place, false); len(within) != 1 || len(outside) != 0 {
		t.Fatalf("got %q within and %q outside", within, outside)
	}
	place.Env["GEMINI_CLI_TRUSTED_FOLDERS_PATH"] = rules
	if len(geminiTrust(place, false)) != 1 {
		t.Fatal("a file that the user has moved is not read")
	}
}

func TestAChatInGeminisSandboxIsFoundOnce(t *testing.T) {
	place := placeInScratchHome(t)
	if _, err := (CLI{}).Transcript(agent.NewFiles(), place, sandboxedChat); !errors.Is(err, agent.ErrNoConversation) {
		t.Fatalf("before it is there: %v", err)
	}
	for _, home := range []string{geminiSandboxHome(place), geminiHome(place)} {
		putGeminiChat(t, home, place)
		files := agent.NewFiles()
		if _, err := (CLI{}).Transcript(files, place, sandboxedChat); err != nil {
			t.Error(err)
		}
		if recent := (CLI{}).Recent(files, place, time.Time{}); len(recent) != 1 || recent[0].Opening != "Fix it" {
			t.Errorf("the recent ones: %+v", recent)
		}
		if watched := geminiStateFiles(files, place); !slices.Contains(watched, filepath.Join(home, "tmp/shop/chats/*")) {
			t.Errorf("it is not among %q", watched)
		}
	}
}

func TestAResumeInGeminisSandboxHasTheChatInBothHomes(t *testing.T) {
	for _, first := range []func(agent.Place) string{geminiHome, geminiSandboxHome} {
		place := placeInScratchHome(t)
		putGeminiChat(t, first(place), place)
		var found []os.FileInfo
		for _, home := range []string{geminiHome(place), geminiSandboxHome(place)} {
			if err := readyGeminiResume(agent.Launch{Place: place, Conversation: sandboxedChat}, true); err != nil {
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

const sandboxedChat = "0a1b2c3d-0000-4000-8000-000000000000"

func putGeminiChat(t *testing.T, home string, place agent.Place) {
	expect.File(t, filepath.Join(home, "projects.json"), `{"projects":{"`+place.Dir+`":"shop"}}`)
	expect.File(t, filepath.Join(home, "tmp/shop/chats/session-2026-01-02T03-04-0a1b2c3d.jsonl"),
		`{"sessionId":"`+sandboxedChat+`","kind":"main"}`+"\n"+`{"id":"1","type":"user","content":[{"text":"Fix it"}]}`+"\n")
}

func placeInScratchHome(t *testing.T) agent.Place {
	return agent.Place{Dir: "/Users/Ann/Shop", Workspace: "/Users/Ann/Shop", Env: platform.Environment{"HOME": t.TempDir()}}
}
