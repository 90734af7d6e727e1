// Package headless knows how each agent CLI runs one goal with nobody at its terminal, and what its stream of JSON says.
package headless

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// Brass is the agent that applies patches by itself.
const Brass = "brass"

// Runner is a built-in agent that can run headless.
type Runner interface {
	// Headless returns what reads one run's stream.
	Headless() Agent
}

// Names returns the agents that can run headless.
func Names() (names []string) {
	for _, name := range agent.BuiltInNames() {
		kind, _ := agent.BuiltIn(name)
		if _, runs := kind.(Runner); runs {
			names = append(names, name)
		}
	}
	return append(names, Brass)
}

// Job is one run, as an agent needs to know it.
type Job struct {
	agent.Place
	Goal string
	Mode builder.Mode
	// PatchFile is for Brass, in the modes that run a patch.
	PatchFile string
}

// Step is one thing that an agent did.
type Step struct {
	Action string `json:"action"`
	Path   string `json:"path,omitempty"`
	// Command is a shell command's first line. It may hold what a file was given.
	Command string `json:"command,omitempty"`
	Failed  bool   `json:"failed,omitempty"`
}

func (s Step) String() string {
	ending := ""
	if s.Failed {
		ending = " (failed)"
	}
	return strings.TrimSpace(builder.OneLine(s.Action+" "+s.Path+" "+s.Command) + ending)
}

// Usage is what a run cost, as far as its agent says.
type Usage struct {
	InputTokens  int64   `json:"inputTokens,omitempty"`
	OutputTokens int64   `json:"outputTokens,omitempty"`
	CostUSD      float64 `json:"costUsd,omitempty"`
}

// What a report keeps, so that no stream can make it large.
const (
	MaxSteps   = 500
	MaxSummary = 100_000
	maxErrors  = 20
)

// Report is what a stream has said so far.
type Report struct {
	// Steps are the latest of StepCount.
	Steps     []Step
	StepCount int
	Summary   string
	Errors    []string
	Usage     Usage
	// Outcome is empty until the stream has said how the run ended.
	Outcome builder.Outcome
	// Patch is Brass's. Changed is true where an edit has gone through, and has not been undone.
	Patch   string
	Changed bool
	// Refused is true where the agent was kept from editing.
	Refused bool
}

// AddStep adds a step, unless the report has its fill.
func (r *Report) AddStep(step Step) {
	first, _, _ := strings.Cut(strings.TrimSpace(step.Command), "\n")
	// Cloned, so that a step does not keep a whole line alive.
	short := func(text string) string { return strings.Clone(builder.Shorten(text, 200)) }
	step.Action, step.Path, step.Command = short(step.Action), short(step.Path), short(first)
	r.Steps = append(r.Steps[max(0, len(r.Steps)-MaxSteps+1):], step)
	r.StepCount++
}

// Fail notes an error, once.
func (r *Report) Fail(text string) {
	text = builder.Shorten(strings.TrimSpace(text), 2000)
	if text != "" && len(r.Errors) < maxErrors && !slices.Contains(r.Errors, text) {
		r.Errors = append(r.Errors, text)
	}
}

// SetAnswer keeps the agent's last words.
func (r *Report) SetAnswer(text string) { r.Summary = builder.Shorten(text, MaxSummary) }

// EndTool notes the result of the latest step, if it has one.
func (r *Report) EndTool(edits, failed bool, cause string) {
	if failed && len(r.Steps) > 0 {
		r.Steps[len(r.Steps)-1].Failed = true
	}
	if edits && failed {
		r.Fail("An edit was refused or failed. " + cause)
	}
	r.Changed = r.Changed || edits && !failed
	r.Refused = r.Refused || edits && failed
}

// Agent is one CLI. It serves for one run, since it keeps what the stream has said.
type Agent interface {
	// Command returns the words that follow the program, and the variables to add.
	Command(Job) ([]string, platform.Environment)
	// Read takes in one line of the stream. What it does not know, it passes over.
	Read(line []byte, report *Report)
}

// New returns an agent by name, with its usual program.
func New(name string) (_ Agent, program string, err error) {
	if name == Brass {
		return &brass{}, "brass-agent", nil
	}
	kind, _ := agent.BuiltIn(name)
	runner, runs := kind.(Runner)
	if !runs {
		return nil, "", fmt.Errorf("%q cannot run headless; choose one of %s", name, strings.Join(Names(), ", "))
	}
	return runner.Headless(), name, nil
}

// MaxLine is the longest line of a stream that is read.
const MaxLine = 32 << 20

// EachLine hands take every line, also a last one that is cut off, and nil for one longer than MaxLine. It reuses the bytes.
func EachLine(stream io.Reader, take func(line []byte)) {
	reader := bufio.NewReaderSize(stream, 256<<10)
	var line []byte
	for over := false; ; {
		part, err := reader.ReadSlice('\n')
		over = over || len(line)+len(part) > MaxLine
		if !over {
			if len(line)+len(part) > reader.Size() && cap(line) < MaxLine {
				// All at once: pages that are never written cost nothing, and growing would copy.
				line = append(make([]byte, 0, MaxLine), line...)
			}
			line = append(line, part...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if over {
			take(nil)
		} else if len(line) > 0 {
			take(line)
		}
		line, over = line[:0], false
		if err != nil {
			return
		}
	}
}

// Text is a string of which only the start is kept, so that a huge one is never copied whole. Anything else is empty.
type Text string

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(data []byte) error {
	const most = 4 * MaxSummary
	var value string
	// The cut may fall within an escape, which is six bytes at the most.
	for cut := most; cut > most-7 && len(data) > most; cut-- {
		if json.Unmarshal(append(slices.Clone(data[:cut]), '"'), &value) == nil {
			break
		}
	}
	if len(data) <= most {
		_ = json.Unmarshal(data, &value)
	}
	*t = Text(value)
	return nil
}

// Decode reads a line as far as its fields have the expected types, and reports whether it is JSON at all.
func Decode[T any](line []byte) (value T, isJSON bool) {
	err := json.Unmarshal(line, &value)
	_, partly := errors.AsType[*json.UnmarshalTypeError](err)
	return value, err == nil || partly
}

// ToolInput is what the agents' tools have in common.
type ToolInput struct {
	Snake   Text `json:"file_path"`
	Camel   Text `json:"filePath"`
	Path    Text `json:"path"`
	Command Text `json:"command"`
}

// Step returns the step of a tool with this input.
func (i ToolInput) Step(tool Text) Step {
	return Step{Action: string(tool), Path: string(cmp.Or(i.Snake, i.Camel, i.Path)), Command: string(i.Command)}
}

// Edits reports whether a tool's name is that of one which changes files.
func Edits(tool Text) bool {
	names := []string{"write", "create", "edit", "multiedit", "notebookedit", "write_file", "replace", "patch", "apply_patch"}
	return slices.Contains(names, strings.ToLower(string(tool)))
}

// OutcomeOf is the outcome of a run that has only succeeded or failed.
func OutcomeOf(succeeded bool) builder.Outcome {
	if succeeded {
		return builder.Answered
	}
	return builder.OutcomeFailed
}
