package agent

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/platform"
)

// The transcripts here have the shapes that the real CLIs write. What must not travel says LEAK.

const carriedID = "01a2c192-4d15-70c2-b788-fc616b58d436"

func homeWith(t *testing.T, files map[string]string) Place {
	t.Helper()
	home := t.TempDir()
	for name, content := range files {
		if err := safefile.Ensure(filepath.Join(home, name), []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	return Place{Dir: "/work", Env: platform.Environment{"HOME": home}}
}

func wantExport(t *testing.T, carrier Carrier, place Place, want string) {
	t.Helper()
	files := NewFiles()
	defer files.Close()
	all, err := carrier.Export(files, place, carriedID)
	var got []string
	for _, turn := range all {
		got = append(got, RoleOf(turn, "agent")+": "+strings.Join(strings.Fields(turn.Text), " "))
	}
	if err != nil || strings.Join(got, " | ") != want {
		t.Fatalf("got %q, %v\nwant %q", strings.Join(got, " | "), err, want)
	}
}

func TestClaudeCarriesOnlyTheWordsOfItsLiveChain(t *testing.T) {
	row := func(id, parent, kind, content, more string) string {
		return fmt.Sprintf(`{"uuid":%q,"parentUuid":%q,"type":%q,"message":{"content":%s}%s}`+"\n", id, parent, kind, content, more)
	}
	transcript := row("1", "", "user", `"first <system-reminder>LEAK</system-reminder>"`, `,"origin":{"kind":"human"}`) +
		row("2", "1", "attachment", `"LEAK"`, "") +
		row("3", "2", "assistant",
			`[{"type":"thinking","text":"LEAK"},{"type":"text","text":"one"},{"type":"tool_use","input":{"a":"LEAK"}}]`, "") +
		row("4", "3", "user", `[{"type":"tool_result","content":"LEAK"},{"type":"text","text":"LEAK"}]`, `,"toolUseResult":{}`) +
		row("5", "4", "user", `"<bash-stdout>LEAK</bash-stdout>"`, "") +
		row("6", "5", "user", `"LEAK"`, `,"origin":{"kind":"task-notification"}`) +
		row("7", "6", "user", `"LEAK, undone"`, "") + row("8", "7", "assistant", `"LEAK"`, "") +
		row("9", "6", "user", `"second\n\n[earlier tool result]\nLEAK"`, "") + row("10", "9", "assistant", `"two"`, "") +
		row("11", "10", "assistant", `"LEAK"`, `,"isSidechain":true`) + `{"type":"last-prompt","lastPrompt":"LEAK"}` + "\n"
	name := ".claude/projects/-work/" + carriedID + ".jsonl"
	wantExport(t, builtIn["claude"].(Carrier), homeWith(t, map[string]string{name: transcript}),
		"user: first | agent: one | user: second | agent: two")

	transcript += row("12", "", "system", `""`, `,"compactMetadata":{"preservedMessages":{"anchorUuid":"13","uuids":["10"]}}`) +
		row("13", "12", "user", `"summary"`, `,"isCompactSummary":true,"rowSource":"local"`) + row("14", "13", "user", `"third"`, "")
	wantExport(t, builtIn["claude"].(Carrier), homeWith(t, map[string]string{name: transcript}), "user: summary | agent: two | user: third")
}

func TestCodexCarriesOnlyTheWordsOfItsLiveChain(t *testing.T) {
	message := func(role, text, kind string) string {
		return fmt.Sprintf(`{"type":"response_item","payload":{"type":"message","role":%q,"content":[{"type":"input_text","text":%q}],`+
			`"internal_chat_message_metadata_passthrough":{"content_item_kinds":[%s]}}}`+"\n", role, text, kind)
	}
	rewoundTo := func(id, kept string) string {
		return fmt.Sprintf(`{"type":"session_meta","payload":{"history_base":{"thread_id":%q,"end_byte_offset":%d}}}`+"\n", id, len(kept))
	}
	undone := message("user", "LEAK", `"user.text"`) + message("assistant", "LEAK", "")
	first := message("developer", "LEAK", "") + message("user", "<environment_context>LEAK", "") + message("user", "first", `"user.text"`) +
		message("user", "LEAK", `"shell.user_command"`) +
		`{"type":"response_item","payload":{"type":"function_call_output","output":"LEAK"}}` + "\n" +
		message("assistant", "one", `"unknown"`)
	second := rewoundTo(carriedID, first) + message("user", "second", "") + message("assistant", "two", "")
	const secondID, thirdID = "01a2c192-ee8e-7f11-b5f1-8d9ad1ac8a8c", "01a2c193-0000-7f11-b5f1-8d9ad1ac8a8c"
	name := ".codex/sessions/2026/12/29/rollout-2026-12-29T11-32-00-" + carriedID
	place := homeWith(t, map[string]string{
		name + ".jsonl":                  first + undone,
		name + "_" + secondID + ".jsonl": second + undone,
		name + "_" + thirdID + ".jsonl": rewoundTo(secondID, second) + undone +
			`{"type":"event_msg","payload":{"type":"thread_rolled_back","num_turns":1}}` + "\n" + message("user", "third", ""),
	})
	wantExport(t, builtIn["codex"].(Carrier), place, "user: first | agent: one | user: second | agent: two | user: third")
}

func TestGeminiCarriesOnlyTheWordsOfItsLiveChain(t *testing.T) {
	const chats = ".gemini/tmp/work/chats/"
	place := homeWith(t, map[string]string{
		".gemini/projects.json":                 `{"projects":{"/work":"work"}}`,
		chats + "session-2-" + "01a2c192.jsonl": `{"sessionId":"01a2c192-another"}` + "\n" + `{"id":"x","type":"gemini","content":"LEAK"}`,
		chats + "session-1-" + "01a2c192.jsonl": `{"sessionId":"` + carriedID + `"}
{"id":"0","type":"gemini","content":"LEAK"}
{"$set":{"messages":[{"id":"1","type":"user","content":[{"text":"<session_context>LEAK"}]}]}}
{"id":"2","type":"user","content":[{"text":"first @a"},{"text":"\n--- Content from referenced files ---"},{"text":"LEAK"}]}
{"id":"3","type":"gemini","content":"","toolCalls":[{"args":"LEAK","result":"LEAK"}]}
{"$patch":{"id":"3","content":[{"text":"LEAK","thought":true},{"text":"one"}]}}
{"id":"4","type":"user","content":[{"functionResponse":{"output":"LEAK"}},{"text":"LEAK"}]}
{"id":"5","type":"user","content":[{"text":"I ran the following shell command:\nLEAK"}]}
{"id":"6","type":"user","content":"LEAK"}
{"id":"7","type":"gemini","content":"LEAK"}
{"$rewindTo":"6"}
{"id":"8","type":"user","content":"second LEAK","displayContent":[{"text":"second"}]}
{"id":"9","type":"gemini","content":"LEAK"}
{"id":"10","type":"info","content":"LEAK"}
{"$patch":{"removeIds":["9"]}}
`,
	})
	wantExport(t, builtIn["gemini"].(Carrier), place, "user: first @a | agent: one | user: second")
}

func TestOpencodeCarriesOnlyTheWordsOfItsLiveChain(t *testing.T) {
	place := homeWith(t, map[string]string{".local/share/opencode/opencode.db": ""})
	db, err := safefile.OpenDatabase(builtIn["opencode"].Traits().Home(place), "")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	_, err = db.Exec(
		strings.ReplaceAll(`CREATE TABLE session (id, slug, project_id, directory, title, version, revert, time_created, time_updated);
		CREATE TABLE part (id, message_id, data);
		CREATE TABLE message (id, session_id, time_created, data);
		INSERT INTO session VALUES ('ID', '', '', '', '', '', '{"messageID":"m3"}', 1, 4);
		INSERT INTO message VALUES ('m1', 'ID', 1, '{"role":"user"}'), ('m2', 'ID', 2, '{"role":"assistant"}'),
			('m3', 'ID', 3, '{"role":"user"}'), ('m4', 'ID', 4, '{"role":"assistant"}');
		INSERT INTO part VALUES ('p1', 'm1', '{"type":"text","text":"first"}'), ('p2', 'm1', `+
			`'{"type":"text","text":"LEAK","synthetic":true}'),
			('p3', 'm2', '{"type":"tool","state":{"output":"LEAK"}}'), ('p4', 'm2', '{"type":"reasoning","text":"LEAK"}'),
			('p5', 'm2', '{"type":"text","text":"one"}'), ('p6', 'm3', '{"type":"text","text":"LEAK"}'),
			('p7', 'm4', '{"type":"text","text":"LEAK"}')`, "'ID'", "'"+carriedID+"'"))
	if err != nil {
		t.Fatal(err)
	}
	wantExport(t, builtIn["opencode"].(Carrier), place, "user: first | agent: one")
}

func TestPiCarriesOnlyTheWordsThatItsModelIsSent(t *testing.T) {
	entry := func(id, parent, rest string) string {
		return fmt.Sprintf(`{"id":%q,"parentId":%q,%s}`+"\n", id, parent, rest)
	}
	said := func(id, parent, role, content string) string {
		return entry(id, parent, fmt.Sprintf(`"type":"message","message":{"role":%q,"content":%s}`, role, content))
	}
	lines := `{"type":"session","id":"` + carriedID + `"}` + "\n" +
		said("1", "", "user", `"LEAK from before the summary"`) +
		said("2", "1", "user", `"<file name=\"a\">LEAK</file>\nfirst"`) +
		said("3", "2", "assistant", `[{"type":"thinking","thinking":"LEAK"},{"type":"text","text":"one"}]`) +
		said("4", "3", "toolResult", `[{"type":"text","text":"LEAK"}]`) +
		said("5", "4", "user", `"LEAK on another branch"`) +
		entry("6", "4", `"type":"compaction","summary":"so far","firstKeptEntryId":"2"`) +
		said("7", "6", "user", `"LEAK that is edited out"`) +
		entry("8", "7", `"type":"context_edit","targetId":"7","replacement":null`) +
		said("9", "8", "user", `"second"`)
	place := homeWith(t, map[string]string{".pi/agent/sessions/--elsewhere--/then_" + carriedID + ".jsonl": lines})
	wantExport(t, builtIn["pi"].(Carrier), place, "user: so far first | agent: one | user: second")
}

func TestCopilotCarriesOnlyTheWordsOfItsMainConversation(t *testing.T) {
	const lines = `{"type":"user.message","data":{"content":"LEAK from before the summary"}}
{"type":"session.compaction_complete","data":{"success":true,"summaryContent":"so far"}}
{"type":"system.message","data":{"content":"LEAK"}}
{"type":"user.message","data":{"content":"first","transformedContent":"LEAK first"}}
{"type":"user.message","data":{"content":"LEAK","source":"skill-pdf"}}
{"type":"assistant.message","agentId":"sub","data":{"content":"LEAK"}}
{"type":"tool.execution_complete","data":{"result":{"content":"LEAK"}}}
{"type":"assistant.message","data":{"content":"one","reasoningText":"LEAK"}}
`
	place := homeWith(t, map[string]string{".copilot/session-state/" + carriedID + "/events.jsonl": lines})
	wantExport(t, builtIn["copilot"].(Carrier), place, "user: so far first | agent: one")
}
