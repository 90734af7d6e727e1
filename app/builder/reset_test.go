package builder

import (
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
)

func TestAResetIsReadFromAnAgentsWords(t *testing.T) {
	failed := time.Date(2026, 12, 30, 14, 20, 30, 0, time.UTC)
	for words, want := range map[string]string{
		"You've hit your session limit · resets 5:40pm (Europe/Berlin)": "2026-12-30 16:40",
		"Weekly limit reached · resets 10am (Asia/Seoul) · /upgrade":    "2026-12-31 01:00",
		"Your limit will reset at 2:20PM (UTC).":                        "2026-12-30 14:20",
		"resets Jan 2, 12am (UTC)":                                      "2027-01-02 00:00",
		"Try again at Jan 3rd, 2027 3:04 PM (UTC).":                     "2027-01-03 15:04",
		"resets 3pm (Nowhere/Known)":                                    "0001-01-01 00:00",
		"resets 31pm":                                                   "0001-01-01 00:00",
		"API Error: 500. Try again in a moment.":                        "0001-01-01 00:00",
	} {
		expect.Equal(t, words, Setback{At: failed, Failure: words}.ResetsAt().Format("2006-01-02 15:04"), want)
	}
}
