package agent

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/muster-app/muster/app/base/pattern"
	"github.com/muster-app/muster/app/builder"
)

// The longest that the parts of a question are in a snapshot.
const (
	askLength    = 300
	detailLength = 4000
)

// fullPanel is the number of lines from which a dialog that scrolls may have more.
const fullPanel = 9

var (
	// agreesOnce matches the choices that agree to this one thing and change no setting. refuses matches those that say no.
	agreesOnce = pattern.Lazy(`^(Yes|Yes, proceed|Yes, just this once|Allow once|Yes, manually (approve|accept) edits|` +
		`Yes, I trust this \w+|Trust|Trust and continue|Trust folder( \(.*\))?)$`)
	refuses = pattern.Lazy(`^(No|No, .*|Reject|Deny|Don't trust|Do not trust)$`)
	// shortcut matches the key that an agent names after a label, which means nothing outside its terminal.
	shortcut = pattern.Lazy(` \((esc|shift\+tab|[a-z])\)$`)
	// leftOut matches the line by which an agent says that a dialog is too long for its screen.
	leftOut = pattern.Lazy(`\d+ more lines|\[… \d+ lines\]|\d+ lines hidden`)
)

// AskAt says what an agent asks at a menu. The menu decides, since that is what a key would answer: a call lends its whole
// text only if the menu shows it. Each list of calls has the latest first, and the first list with such a call counts.
// moment tells apart two askings of which no call is known.
func AskAt(menu Menu, kind builder.AttentionKind, moment string, lists ...[]Call) builder.Ask {
	words := strings.Join(menu.Words, "\n")
	ask := builder.Ask{Name: moment + squeeze(words), Kind: kind, Text: words, Whole: builder.Question{Dialog: words}}
	if hidden := leftOut().FindString(menu.Footer); hidden != "" {
		ask.Whole.Dialog = "(" + hidden + " are only in its terminal)\n" + words
	}
	if menu.Scrolls && len(menu.Words) >= fullPanel {
		ask.Whole.Dialog += "\n(It may go on in its terminal.)"
	}
	for _, calls := range lists {
		if shown, found := shownBy(menu, calls); found {
			ask = shown.ask(words)
			ask.Name = shown.call.ID + ask.Text
			break
		}
	}
	for _, option := range menu.Options {
		choice := builder.Choice{Key: option.Key, Label: shortcut().ReplaceAllString(option.Label, "")}
		choice.Detail = shortcut().ReplaceAllString(option.Detail, "")
		// A question's options are the agent's own words, and may read like anything.
		if ask.Kind != builder.AsksQuestion || ask.Whole.Plan != "" {
			choice.Means = meaningOf(option.Label)
		}
		ask.Name += squeeze(choice.Key + choice.Label + choice.Detail)
		ask.Whole.Choices = append(ask.Whole.Choices, choice)
	}
	if ask.Text == "" && len(menu.Options) > 0 {
		ask.Text = "It shows a dialog: " + ask.Whole.Choices[0].Label
	}
	_, deniable := ask.Whole.Choice(builder.Deny)
	ask.Whole.TakesText = menu.Field != nil || deniable && ask.Kind == builder.AsksPermission
	return abridge(ask)
}

func meaningOf(label string) string {
	switch label = shortcut().ReplaceAllString(label, ""); {
	case agreesOnce().MatchString(label):
		return builder.Allow
	case refuses().MatchString(label):
		return builder.Deny
	}
	return ""
}

// ask words a request. words are those of its dialog, if that has been seen.
func (r request) ask(words string) builder.Ask {
	ask := builder.Ask{Kind: builder.AsksPermission}
	switch {
	case len(r.questions) > 0:
		ask.Kind = builder.AsksQuestion
		ask.Text = r.questionIn(words)
		if ask.Text == "" {
			ask.Text = "Submit these answers?"
			ask.Whole.Dialog = words
		}
	case r.isPlan:
		ask.Kind = builder.AsksQuestion
		ask.Text = "Go ahead with this plan? " + strings.TrimLeft(r.plan, "# \n")
		ask.Whole.Plan = cmp.Or(r.plan, words)
	case r.command != "":
		ask.Text = "Run " + r.command
		ask.Whole.Command = r.command
	case len(r.files) > 0:
		ask.Whole.File = strings.Join(r.files, ", ")
		ask.Whole.Change = r.change
		ask.Text = "Change " + ask.Whole.File
	default:
		ask.Text = strings.TrimSpace("Use " + r.call.Tool + " " + r.subject)
	}
	return ask
}

// questionIn returns the one of several questions that a dialog has come to, or "" where it has come to their end.
func (r request) questionIn(words string) (found string) {
	if words == "" {
		return r.questions[0]
	}
	for _, question := range r.questions {
		if len(question) > len(found) && strings.Contains(squeeze(words), squeeze(question)) {
			found = question
		}
	}
	return found
}

// shownBy returns the one request that a menu is about. It finds none where it could be two.
func shownBy(menu Menu, calls []Call) (_ request, found bool) {
	var fitting []request
	for _, call := range calls {
		r := call.request()
		same := func(other request) bool { return other.command == r.command && other.change == r.change }
		if r.fits(menu) && !slices.ContainsFunc(fitting, same) {
			fitting = append(fitting, r)
		}
	}
	if len(fitting) > 1 {
		shown := squeeze(strings.Join(menu.Words, ""))
		fitting = slices.DeleteFunc(fitting, func(r request) bool { return !showsChange(shown, r.change) })
	}
	if len(fitting) != 1 {
		return request{}, false
	}
	return fitting[0], true
}

func (r request) fits(menu Menu) bool {
	words := strings.Join(menu.Words, "\n")
	offers := func(word string) bool {
		return slices.ContainsFunc(menu.Options, func(option Option) bool { return strings.HasPrefix(option.Label, word) })
	}
	grants := menu.Field == nil &&
		slices.ContainsFunc(menu.Options, func(option Option) bool { return meaningOf(option.Label) == builder.Allow })
	switch {
	case len(r.questions) > 0:
		return !grants && (r.questionIn(words) != "" || offers("Submit"))
	case r.isPlan:
		return offers("Yes, manually") || offers("Accept plan")
	case menu.Field != nil:
		return false
	case r.command != "":
		return !menu.Edits && showsCommand(menu, r.command)
	}
	return menu.Edits &&
		slices.ContainsFunc(r.files, func(file string) bool { return strings.Contains(squeeze(words), squeeze(filepath.Base(file))) })
}

// showsCommand reports whether some whole paragraphs of a dialog are a command. One that is cut short must show a long part of it.
func showsCommand(menu Menu, command string) bool {
	const longPart, manyLines = 200, 5
	command = squeeze(command)
	words := strings.Join(menu.Words, "\n")
	cut := menu.Scrolls || leftOut().MatchString(words+menu.Footer)
	lines := slices.DeleteFunc(slices.Clone(menu.Words), leftOut().MatchString)
	paragraphs := strings.Split(strings.Join(lines, "\n"), "\n\n")
	for first := range paragraphs {
		for end := first + 1; end <= len(paragraphs); end++ {
			part := strings.Join(paragraphs[first:end], "\n")
			shown := squeeze(part)
			bare := strings.TrimPrefix(shown, "$")
			long := len(bare) > longPart || strings.Count(part, "\n") >= manyLines
			if shown == command || bare == command || cut && long && strings.Contains(command, bare) {
				return true
			}
		}
	}
	return false
}

// showsChange reports whether a dialog has a change's first changed lines.
func showsChange(shown, change string) bool {
	const enough = 4
	seen := 0
	for line := range strings.Lines(change) {
		if seen == enough || !strings.ContainsAny(line[:1], "+-") {
			continue
		}
		if !strings.Contains(shown, squeeze(line[1:])) {
			return false
		}
		seen++
	}
	return true
}

// squeeze makes a text the same however it is wrapped.
func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

// abridge fills in what a snapshot has of a question.
func abridge(ask builder.Ask) builder.Ask {
	whole := &ask.Whole
	parts := func(q *builder.Question) []*string {
		return []*string{&q.Command, &q.File, &q.Change, &q.Plan, &q.Dialog}
	}
	for _, part := range parts(whole) {
		*part = unhidden(*part)
	}
	ask.Text = Brief(unhidden(ask.Text), askLength)
	ask.Brief = *whole
	ask.Brief.Choices = slices.Clone(whole.Choices)
	texts := parts(&ask.Brief)
	for i := range ask.Brief.Choices {
		texts = append(texts, &ask.Brief.Choices[i].Label, &ask.Brief.Choices[i].Detail)
	}
	for _, text := range texts {
		*text = builder.Shorten(redacted(builder.Shorten(*text, 2*detailLength)), detailLength)
	}
	ask.Abridged = !reflect.DeepEqual(ask.Brief, *whole)
	return ask
}

// unhidden spells out the characters that would show as nothing, or turn the text around, in what the user is to approve.
func unhidden(text string) string {
	var shown strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u200b') {
			fmt.Fprintf(&shown, `\u%04x`, r)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}
