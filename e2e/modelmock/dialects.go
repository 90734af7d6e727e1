package main

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"
)

// dialect turns an answer into one API's stream of events.
type dialect func(answer) []string

const usualCommand = "touch made-by-the-mock"

// call returns the tool and the input for an answer: an agent's shell, or its tool for writing with the name of that one's path.
func (a answer) call(shell, write, pathField string) (tool, input string) {
	if tool, input, named := strings.Cut(a.tool, " "); named {
		return tool, input
	}
	if a.edit {
		return write, `{"` + pathField + `":"made-by-the-mock","content":"a line from the mock\n"}`
	}
	return shell, fmt.Sprintf(`{"command":%q,"description":"Make a file"}`, cmp.Or(a.command, usualCommand))
}

func dialectOf(path string) dialect {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return anthropic
	case strings.HasSuffix(path, "/responses"):
		return openAIResponses
	case strings.HasSuffix(path, "/chat/completions"):
		return openAIChat
	case strings.HasSuffix(strings.ToLower(path), "generatecontent"):
		return gemini
	}
	return nil
}

func anthropic(a answer) []string {
	block, delta, stop := `{"type":"text","text":""}`, fmt.Sprintf(`{"type":"text_delta","text":%q}`, a.text), "end_turn"
	if a.useTool {
		tool, input := a.call("Bash", "Write", "file_path")
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%s","name":%q,"input":{}}`, rand.Text(), tool)
		delta, stop = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%q}`, input), "tool_use"
	}
	return []string{
		fmt.Sprintf(
			`{"type":"message_start","message":{"id":"msg_%s","type":"message","role":"assistant","model":"mock",`+
				`"content":[],"usage":{"input_tokens":1,"output_tokens":1}}}`,
			rand.Text(),
		),
		`{"type":"content_block_start","index":0,"content_block":` + block + `}`,
		`{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":1}}`,
		`{"type":"message_stop"}`,
	}
}

func openAIResponses(a answer) []string {
	id := rand.Text()
	item := fmt.Sprintf(`{"type":"message","id":"msg_%s","role":"assistant","content":[{"type":"output_text","text":%q}]}`, id, a.text)
	if a.useTool {
		input := fmt.Sprintf(`{"cmd":%q,"sandbox_permissions":"require_escalated","justification":"Make a file"}`,
			cmp.Or(a.command, usualCommand))
		if a.edit {
			input = `{"cmd":"apply_patch <<'END'\n*** Begin Patch\n*** Add File: made-by-the-mock\n+a line from the ` +
				`mock\n*** End Patch\nEND\n"}`
		}
		tool := "exec_command"
		if a.tool != "" {
			tool, input, _ = strings.Cut(a.tool, " ")
		}
		item = fmt.Sprintf(`{"type":"function_call","id":"fc_%s","call_id":"call_%[1]s","name":%q,"arguments":%q}`, id, tool, input)
	}
	return []string{
		`{"type":"response.created","response":{"id":"resp_` + id + `"}}`,
		`{"type":"response.output_item.done","output_index":0,"item":` + item + `}`,
		`{"type":"response.completed","response":{"id":"resp_` + id + `","usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}}`,
	}
}

func openAIChat(a answer) []string {
	delta, finish := fmt.Sprintf(`{"role":"assistant","content":%q}`, a.text), "stop"
	if a.useTool {
		// Several agents speak this dialect, and the tools that they declare tell them apart.
		tool, input := a.call("bash", "write", "path")
		if bytes.Contains(a.request, []byte(`"filePath":{`)) {
			tool, input = a.call("bash", "write", "filePath")
		} else if bytes.Contains(a.request, []byte(`"file_text":{`)) {
			tool, input = a.call("bash", "create", "path")
			input = strings.Replace(input, `,"content":`, `,"file_text":`, 1)
		}
		delta = fmt.Sprintf(
			`{"role":"assistant","tool_calls":[{"index":0,"id":"call_%s","type":"function","function":{"name":%q,"arguments":%q}}]}`,
			rand.Text(), tool, input,
		)
		finish = "tool_calls"
	}
	return []string{
		`{"id":"chat","choices":[{"index":0,"delta":` + delta + `,"finish_reason":"` + finish +
			`"}],"usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}}`,
		"[DONE]",
	}
}

func gemini(a answer) []string {
	part := fmt.Sprintf(`{"text":%q}`, a.text)
	if a.useTool {
		tool, input := a.call("run_shell_command", "write_file", "file_path")
		part = `{"functionCall":{"name":"` + tool + `","args":` + input + `}}`
	}
	return []string{
		`{"candidates":[{"content":{"role":"model","parts":[` + part +
			`]},"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":1,"candidatesTokenCount":1,"totalTokenCount":2}}`,
	}
}
