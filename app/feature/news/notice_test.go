package news

import (
	"cmp"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
)

func TestOnlyWhatIsShownWholeCanBeAllowedFromANotice(t *testing.T) {
	yesOrNo := []builder.Choice{{Key: "1", Means: builder.Allow}, {Key: "2", Means: builder.Deny}}
	for name, c := range map[string]struct {
		question builder.Question
		abridged bool
		body     string
	}{
		"a command":         {question: builder.Question{Command: "make", Choices: yesOrNo}, body: "Run make"},
		"a small change":    {question: builder.Question{File: "a", Change: "-x\n+y", Choices: yesOrNo}, body: "Change a\n-x\n+y"},
		"a larger change":   {question: builder.Question{File: "a", Change: "-x\n+y\n+z", Choices: yesOrNo}},
		"a long command":    {question: builder.Question{Command: strings.Repeat("make ", 30), Choices: yesOrNo}},
		"two commands":      {question: builder.Question{Command: "echo\nrm x", Choices: yesOrNo}},
		"a redacted one":    {question: builder.Question{Command: "make", Choices: yesOrNo}, abridged: true},
		"a dialog's words":  {question: builder.Question{Dialog: "Proceed?", Choices: yesOrNo}},
		"no way to say yes": {question: builder.Question{Command: "make", Choices: yesOrNo[1:]}},
	} {
		attention := &builder.Attention{Kind: builder.AsksPermission, Text: "Its gist", Question: c.question, Abridged: c.abridged}
		notice := NoticeOf(builder.Builder{Workspace: "/shop", ID: "a", Attention: attention})
		expect.Equal(t, name+" is whole", notice.Whole, c.body != "")
		expect.Equal(t, name, notice.Body, cmp.Or(c.body, "Its gist")+"\nshop")
	}
}

func TestAFinishedTurnsNoticeHasTheReply(t *testing.T) {
	b := builder.Builder{Workspace: "/shop", ID: "a", Title: "Mend it", Status: builder.Idle, Unread: true, LastReply: "It is mended."}
	b.Attention = builder.AttentionOf(b)
	notice := NoticeOf(b)
	expect.Equal(t, "the notice", notice.Title+"|"+notice.Body, "a finished a turn|It is mended.\nshop · Mend it")
}
