package agent

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/muster-app/muster/app/base/pattern"
	"github.com/muster-app/muster/platform"
)

// maxRead bounds a file that is read to show what a call means.
const maxRead = 1 << 20

// Call is one use of a tool.
type Call struct {
	ID, Tool string
	Input    json.RawMessage
	// Dir, if set, is where a call that is yet to be made finds its files, and PlanDir where it finds a plan.
	Dir, PlanDir string
	// Result is what it gave, once it is Done.
	Result       string
	Done, Failed bool
}

// fields are those of a call's input that Muster can show. The agents' tools differ only in their spelling.
type fields struct {
	// Command is a text, or a list of words.
	Command                          json.RawMessage
	Cmd, FilePath, Path              string
	SnakePath                        string `json:"file_path"`
	Content                          *string
	OldString, NewString             string
	SnakeOld                         string  `json:"old_string"`
	SnakeNew                         string  `json:"new_string"`
	FileText                         *string `json:"file_text"`
	OldStr                           string  `json:"old_str"`
	NewStr                           string  `json:"new_str"`
	Message                          string
	RequestedSchema                  json.RawMessage
	Edits                            []struct{ OldText, NewText string }
	Input, PatchText                 string
	Plan, PlanFilePath, Summary      string
	PlanName                         string `json:"plan_filename"`
	Questions                        []struct{ Question string }
	Pattern, Query, URL, Description string
}

func (c Call) fields() (f fields) {
	_ = json.Unmarshal(c.Input, &f) // with another input, the tool's name must do
	return f
}

func (f fields) command() string {
	var words []string
	if json.Unmarshal(f.Command, &words) == nil && len(words) > 0 {
		return platform.QuoteCommand(words)
	}
	var text string
	_ = json.Unmarshal(f.Command, &text) // most tools have none
	return cmp.Or(text, f.Cmd)
}

func (f fields) file() string { return cmp.Or(f.SnakePath, f.FilePath) }

// edits returns the change of each replacement that a call makes in a file.
func (f fields) edits() (changes []string) {
	before := cmp.Or(f.SnakeOld, f.OldString, f.OldStr)
	after := cmp.Or(f.SnakeNew, f.NewString, f.NewStr)
	if before != after {
		changes = append(changes, changeOf(before, after))
	}
	for _, edit := range f.Edits {
		changes = append(changes, changeOf(edit.OldText, edit.NewText))
	}
	return changes
}

// request is what a call would do.
type request struct {
	call         Call
	command      string
	files        []string
	change, plan string
	questions    []string
	subject      string
	isPlan       bool
}

var (
	// patchAlone matches the patch format of OpenAI's models, bare or as all that a shell command does.
	patchAlone   = pattern.Lazy(`(?s)^(?:apply_patch <<'\w+'\n)?\*\*\* Begin Patch\n(.*?)\n\*\*\* End Patch\s*\w*\s*$`)
	patchOpening = pattern.Lazy(`^\*\*\* (?:Add|Update) File: .+\n(?:@@\n)?`)
	patchFile    = pattern.Lazy(`(?m)^\*\*\* (?:Add|Update|Delete) File: (.+)$`)
)

func (c Call) request() request {
	f := c.fields()
	r := request{call: c, subject: cmp.Or(f.file(), f.Pattern, f.Query, f.URL, f.Path, f.Description)}
	for _, one := range f.Questions {
		r.questions = append(r.questions, one.Question)
	}
	if f.RequestedSchema != nil {
		r.questions = append(r.questions, f.Message)
	}
	r.isPlan = strings.EqualFold(strings.ReplaceAll(c.Tool, "_", ""), "ExitPlanMode")
	file := cmp.Or(f.file(), f.Path)
	content := cmp.Or(f.Content, f.FileText)
	edits := f.edits()
	command := f.command()
	switch patch := patchAlone().FindStringSubmatch(cmp.Or(command, f.Input, f.PatchText)); {
	case patch != nil && !strings.Contains(patch[1], "\n*** End Patch"):
		r.change = patch[1]
		for _, named := range patchFile().FindAllStringSubmatch(r.change, -1) {
			r.files = append(r.files, c.relative(named[1]))
		}
		if len(r.files) == 1 {
			r.change = patchOpening().ReplaceAllString(r.change, "")
		}
	case command != "":
		r.command = command
	case r.isPlan:
		r.plan = cmp.Or(f.Plan, readIn(c.Dir, f.PlanFilePath), readIn(c.PlanDir, filepath.Base(f.PlanName)), f.Summary)
	case file != "" && content != nil:
		r.files = []string{c.relative(file)}
		r.change = changeOf(readIn(c.Dir, file), *content)
	case file != "" && len(edits) > 0:
		r.files = []string{c.relative(file)}
		r.change = strings.Join(edits, "\n…\n")
	}
	return r
}

// relative leaves out the folder that the agent works in.
func (c Call) relative(path string) string {
	if c.Dir == "" {
		return path
	}
	return strings.TrimPrefix(filepath.Clean(path), c.Dir+string(filepath.Separator))
}

// readIn returns a plain file's text, or "". With no folder it reads nothing.
func readIn(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if info, err := os.Stat(path); dir == "" || err != nil || !info.Mode().IsRegular() || info.Size() > maxRead {
		return ""
	}
	content, _ := os.ReadFile(path) // what cannot be read is shown as new
	return string(content)
}

// changeOf returns the lines of a unified diff. It has no line numbers, since a call may hold only a part of a file.
func changeOf(before, after string) string {
	whole := func(text string) []byte {
		if text == "" {
			return nil
		}
		return []byte(strings.TrimSuffix(text, "\n") + "\n")
	}
	var change strings.Builder
	_, hunks, _ := strings.Cut(string(diff.Diff("a", whole(before), "b", whole(after))), " @@\n")
	for line := range strings.Lines(hunks) {
		if strings.HasPrefix(line, "@@") {
			line = "…\n"
		}
		change.WriteString(line)
	}
	return strings.TrimSuffix(change.String(), "\n")
}

// Gist says what a call is about, and Change what it does to a file, if anything.
func (c Call) Gist() (gist, change string) {
	r := c.request()
	return cmp.Or(r.command, strings.Join(r.files, ", "), strings.Join(r.questions, " "), r.subject), r.change
}
