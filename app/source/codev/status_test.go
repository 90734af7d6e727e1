//go:build linux

package codev

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/e2e/rig"
)

const sampleStatus = `id: '0124'
protocol: spir
phase: plan
gates:
  spec-approval: {status: approved, requested_at: '2026-03-01T09:00:00.000Z'}
  plan-approval: {status: pending, requested_at: '2026-03-01T11:00:00.000Z'}
  pr: {status: pending}
updated_at: '2026-03-01T12:00:00.000Z'
`

func parse(t *testing.T, text string) (status, error) {
	t.Helper()
	path := t.TempDir() + "/status.yaml"
	rig.WriteFile(t, path, text)
	return readStatus(path)
}

func TestAStatusFileAsPeopleSaveItReadsTheSame(t *testing.T) {
	const date = "'2026-03-01T12:00:00.000Z'"
	for _, change := range [][2]string{
		{"", ""}, {"id:", "\ufeffid:"}, {"\n", "\r\n"}, {"\n", "\n\n"}, {"'0124'", "0124"}, {"plan\n", "Plan \n"},
		{"pending", "PENDING"}, {"phase:", "Phase:"}, {"requested_at", "Requested_At"},
		{date, "2026-03-01T12:00:00Z"}, {date, "2026-03-01 12:00:00"}, {date, "2026-03-01 13:00:00 +01:00"}, {date, "2026/03/01 12:00"},
	} {
		s, err := parse(t, strings.ReplaceAll(sampleStatus, change[0], change[1]))
		if err != nil || s.ID != "0124" || len(s.slips) > 0 || s.Phase != "plan" || s.waitingGate() != "plan-approval" ||
			!s.updated.Equal(time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)) {
			t.Errorf("%q: %+v, %v", change, s, err)
		}
	}
	for text, cause := range map[string]string{
		"": "it has no id", sampleStatus[:40]: "is damaged", "- a list": "line 1",
		strings.Replace(sampleStatus, date, "01/03/2026", 1): "is not a time",
		strings.Repeat("#", 300<<10):                         "larger than",
	} {
		if _, err := parse(t, text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.30q: got %v, want %q", text, err, cause)
		}
	}
}

func TestABuildersOwnStatusIsNeverAnInheritedOne(t *testing.T) {
	for folder, want := range map[string]string{
		"spir-124":           "0124-renamed",
		"spir-0124-old-slug": "0124-renamed",
		"bugfix-124":         "bugfix-124-crash",
		"air-12":             "12-new",
		"air-1":              "",
	} {
		m := member{worktree: t.TempDir() + "/" + folder, name: "124-as-it-was-spawned"}
		for project, day := range map[string]int{"0124-renamed": 1, "bugfix-124-crash": 1, "1240-other": 9, "12-old": 1, "12-new": 2} {
			id := project[:strings.LastIndex(project, "-")]
			rig.WriteFile(t, m.worktree+"/codev/projects/"+project+"/status.yaml",
				fmt.Sprintf("{id: '%s', protocol: any, phase: %s, updated_at: 2026-03-0%d}", id, project, day))
		}
		paths := config.Paths{Data: t.TempDir()}
		for _, known := range []string{"", want} {
			listed := loadListings(paths)
			if listed.folder(&m) != known {
				t.Errorf("%s: %q is remembered, want %q", folder, listed.folder(&m), known)
			}
			if s, err := m.ownStatus(listed); s.Phase != want || errors.Is(err, fs.ErrNotExist) != (want == "") {
				t.Errorf("%s: got %q, %v; want %q", folder, s.Phase, err, want)
			}
			listed.save(roster{members: []*member{&m}})
		}
	}
}

func TestAMistypedKeyIsNamedWithTheNearest(t *testing.T) {
	for typed, want := range map[[2]string]string{
		{"gates:", "gaets:"}:                    "unknown key gaets is ignored; the nearest known key is gates",
		{"requested_at", "requestedat"}:         "the nearest known key is requested_at",
		{"gates:", "a_later_codevs: 1\ngates:"}: "",
	} {
		s, err := parse(t, strings.ReplaceAll(sampleStatus, typed[0], typed[1]))
		if got := strings.Join(s.slips, "\n"); err != nil || !strings.HasSuffix(got, want) || len(s.slips) != min(1, len(want)) {
			t.Errorf("%q: got %q, %v", typed, got, err)
		}
	}
}

func FuzzStatus(f *testing.F) {
	f.Add(sampleStatus)
	f.Add("gates: &a [*a, {x: 1}]")
	f.Fuzz(func(t *testing.T, text string) {
		var s status
		if s.decode(text) == nil && s.waitingGate() != "" && s.Gates[s.waitingGate()].Requested == "" {
			t.Fatalf("%+v waits at a gate that was not requested", s)
		}
	})
}
