package headless

import (
	"bytes"
	"slices"
	"testing"
	"unicode/utf8"
)

func FuzzStream(f *testing.F) {
	f.Add([]byte(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Edit","input":{"file_path":"a"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1","is_error":true,"content":"no"}]}}
{"type":"result","subtype":"success","result":"done","usage":{"input_tokens":1},"total_cost_usd":0.1}`))
	f.Add([]byte(`{"type":"item.completed","item":{"type":"file_change","changes":[{"path":"a","kind":"add"}],"status":"completed"}}
{"type":"turn.failed","error":{"message":"no"}}`))
	f.Add(
		[]byte(
			`{"type":"tool_use","tool_name":"replace","tool_id":"1","parameters":{"file_path":"a"},"part":{"tool":"edit",` +
				`"state":{"status":"error"}}}
{"type":"tool_result","tool_id":"1","status":"error"}
{"type":"message","role":"assistant","content":"hi","delta":true}
{"type":"step_finish","part":{"reason":"stop","tokens":{"input":1}}}`))
	f.Add([]byte("{\"type\":\"event\",\"event\":{\"type\":\"agent.tool.settled\",\"action\":{\"type\":\"patch.apply\"}}}\r\n" +
		"{\"type\":\"final-state\",\"state\":{}}\nnot json\n{\"cut"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		for _, name := range Names() {
			reader, _, _ := New(name)
			var report Report
			var lines [][]byte
			EachLine(bytes.NewReader(stream), func(line []byte) {
				lines = append(lines, slices.Clone(line))
				reader.Read(line, &report)
			})
			if !bytes.Equal(bytes.Join(lines, nil), stream) {
				t.Fatal("the lines are not the stream")
			}
			if len(report.Steps) > min(MaxSteps, report.StepCount) || len(report.Errors) > maxErrors ||
				utf8.RuneCountInString(report.Summary) > MaxSummary {
				t.Fatalf("%s kept too much: %+v", name, report)
			}
		}
	})
}
