package handoff

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform"
)

// Parcel is the allow-list: all that a handoff pushes besides the work, names and commit ids.
type Parcel struct {
	Title string `json:"title,omitempty"`
	Task  string `json:"task,omitempty"`
	Note  string `json:"note,omitempty"`
	// Command has the program and the names of its flags, and none of their values.
	Command      []string     `json:"command,omitempty"`
	Conversation []agent.Turn `json:"conversation,omitempty"`
}

// wrap gathers a builder's texts, and clears them of secrets.
func wrap(ctx context.Context, host *action.Host, b builder.Builder, request Request) (p Parcel, err error) {
	login, err := system.LoginEnv(ctx)
	if err != nil {
		return p, fmt.Errorf("its texts cannot be cleared of your secrets: %w", err)
	}
	p.Title = b.Title
	p.Note = builder.Printable(strings.TrimSpace(request.Note))
	var checks []agent.Check
	if host.HasRecord(b) {
		own, err := host.Store.Get(ctx, b.Handle)
		if err != nil {
			return p, err
		}
		checks = own.Agent.Checks
		p.Task = own.Task
		if !own.Agent.BuiltIn {
			p.Command = own.Agent.Outline()
		}
	}
	if request.WithConversation {
		if p.Conversation, err = exportConversation(ctx, host, b, login); err != nil {
			return p, err
		}
	}
	secrets, err := secretsAround(ctx, b, login)
	if err != nil {
		return p, err
	}
	p.clear(secrets, checks)
	// Only now, since a secret that is cut in two is recognised no more.
	p.Task = strings.ToValidUTF8(p.Task[:min(len(p.Task), maxTask)], "")
	if len(p.Note) > MaxNote {
		return p, errLongNote
	}
	return p, nil
}

func (p *Parcel) clear(secrets agent.Secrets, checks []agent.Check) {
	texts := []*string{&p.Title, &p.Task, &p.Note}
	for i := range p.Command {
		texts = append(texts, &p.Command[i])
	}
	for i := range p.Conversation {
		texts = append(texts, &p.Conversation[i].Text)
	}
	// What one text gives away as a secret is one in all of them.
	for _, text := range texts {
		secrets.Recognize(checks, *text)
		secrets.Add(agent.SecretsIn(*text)...)
	}
	redact := secrets.Redactor()
	for _, text := range texts {
		*text = redact(*text)
	}
}

func exportConversation(ctx context.Context, host *action.Host, b builder.Builder, login platform.Environment) ([]agent.Turn, error) {
	from, err := host.SourceOf(b)
	if err != nil {
		return nil, err
	}
	conversation, err := from.Conversation(ctx, b)
	if err != nil {
		return nil, err
	}
	// Only Muster's own builders have their settings recorded.
	if !host.HasRecord(b) {
		conversation.Place.Env = login
	}
	var turns []agent.Turn
	carrier, carries := conversation.Agent.(agent.Carrier)
	if !carries {
		return nil, fmt.Errorf("a conversation of %s cannot travel; hand it off without", b.Agent)
	}
	files := agent.NewFiles()
	defer files.Close()
	err = agent.ErrNoConversation
	if conversation.ID != "" {
		turns, err = carrier.Export(files, conversation.Place, conversation.ID)
	}
	if err != nil || len(turns) == 0 {
		return nil, fmt.Errorf("its conversation cannot be read (%w); hand it off without", cmp.Or(err, errors.New("it is empty")))
	}
	return turns, nil
}

// files returns what is packed beside the work.
func (p Parcel) files() (map[string][]byte, error) {
	if len(p.Conversation) == 0 {
		return nil, nil
	}
	content, err := json.Marshal(p.Conversation)
	if len(content) > maxConversation {
		return nil, fmt.Errorf("its conversation is larger than %d MiB; compact it, or hand it off without", maxConversation>>20)
	}
	return map[string][]byte{conversationFile: content}, err
}

// Preview is what a dry run adds to its result.
type Preview struct {
	Parcel
	Commits []string `json:"commits,omitempty"`
	// Patch is the commits and the uncommitted work, if that was asked for.
	Patch string `json:"patch,omitempty"`
	Cut   bool   `json:"cut,omitempty"`
}

func preview(ctx context.Context, parcel Parcel, contents git.Contents, withPatch bool) (p Preview, err error) {
	p.Parcel = parcel
	if p.Commits, err = contents.Subjects(ctx); err != nil || !withPatch {
		return p, err
	}
	p.Patch, p.Cut, err = contents.Patch(ctx)
	return p, err
}

// Text shows it as it will be pushed.
func (p Preview) Text() string {
	var text strings.Builder
	section := func(heading, body string) {
		if body != "" {
			text.WriteString(heading + ":\n  " + strings.ReplaceAll(strings.TrimSpace(body), "\n", "\n  ") + "\n")
		}
	}
	section("Title", p.Title)
	section("Task", p.Task)
	section("Note", p.Note)
	section("Command", builder.Incoming{Command: p.Command}.CommandLine())
	section("Commits", strings.Join(p.Commits, "\n"))
	for _, turn := range p.Conversation {
		if turn.FromUser {
			section("You said", turn.Text)
		} else {
			section("The agent said", turn.Text)
		}
	}
	if p.Patch != "" {
		text.WriteString("\n" + p.Patch)
	}
	if p.Cut {
		fmt.Fprintf(&text, "\nThe patch is cut off here, at %d MiB.\n", git.MaxDiff>>20)
	}
	return strings.TrimSuffix(text.String(), "\n")
}
