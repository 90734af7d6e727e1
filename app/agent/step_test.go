package agent

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
)

func TestTheEndOfAConversationHasItsCallsAndNothingThatWasUndone(t *testing.T) {
	for name, lines := range map[string]string{
		"claude": `{"parentUuid":null,"uuid":"1","type":"user","message":{"content":"first"}}
{"parentUuid":"1","uuid":"2","type":"assistant",` +
			`"message":{"content":[{"type":"tool_use","id":"a","name":"sh","input":{"command":"ls"}}]}}
{"parentUuid":"2","uuid":"3","type":"user","toolUseResult":{},` +
			`"message":{"content":[{"type":"tool_result","tool_use_id":"a","content":"ok"}]}}
{"parentUuid":"3","uuid":"4","type":"user","message":{"content":"undone"}}
{"parentUuid":"3","uuid":"5","type":"user","message":{"content":"second"}}
{"parentUuid":"5","uuid":"6","type":"assistant",` +
			`"message":{"content":[{"type":"tool_use","id":"b","name":"sh","input":{"command":"pwd"}}]}}`,
		"codex": `{"type":"response_item","payload":{"type":"message","role":"user","content":"first"}}
{"type":"response_item","payload":{"type":"function_call","call_id":"a","name":"sh","arguments":"{\"command\":[\"ls\"]}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"a","output":"ok"}}
{"type":"response_item","payload":{"type":"message","role":"user","content":"undone"}}
{"type":"event_msg","payload":{"type":"thread_rolled_back","num_turns":1}}
{"type":"response_item","payload":{"type":"message","role":"user","content":"second"}}
{"type":"response_item","payload":{"type":"function_call","call_id":"b","name":"sh","arguments":"{\"cmd\":\"pwd\"}"}}`,
		"gemini": `{"id":"1","type":"user","content":"first"}
{"id":"2","type":"gemini","toolCalls":[{"id":"a","name":"sh","args":{"command":"ls"},"status":"success",` +
			`"result":[{"functionResponse":{"response":{"output":"ok"}}}]}]}
{"id":"3","type":"user","content":"undone"}
{"$rewindTo":"3"}
{"id":"4","type":"user","content":"second"}
{"id":"5","type":"gemini","toolCalls":[{"id":"b","name":"sh","args":{"command":"pwd"},"status":"scheduled"}]}`,
	} {
		path := filepath.Join(t.TempDir(), "chat.jsonl")
		expect.File(t, path, lines+"\n")
		backward := builtIn[name].(LineFormat).StepsBackward(path)
		steps, more := LastSteps(backward, 4)
		var words []string
		for _, step := range steps {
			gist, _ := step.Call.Gist()
			words = append(words, step.Text+strings.Trim(gist, "'")+step.Call.Result)
		}
		expect.Equal(t, name+"'s steps", fmt.Sprint(words, more), "[first lsok second pwd] false")
		expect.Equal(t, name+"'s pending calls", fmt.Sprint(len(Pending(steps)), Pending(steps)[0].ID), "1b")
		_, more = LastSteps(backward, 3)
		expect.Equal(t, name+" has more than three", more, true)
	}
}
