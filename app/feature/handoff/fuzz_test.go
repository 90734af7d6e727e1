package handoff

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
)

func FuzzRecord(f *testing.F) {
	commit := strings.Repeat("a", 40)
	seed := `{"version":1,"nonce":"n","seq":1,"state":"offered","from":"@Alice","to":"bob","note":"hi\u001b",` +
		`"builder":"fix","agent":"mine",` +
		`"command":["sh","-c","x"],"branch":"muster/fix","base":"main","commit":"` + commit + `","work":"` + commit + `"}`
	if _, err := parseRecord([]byte(seed)); err != nil {
		f.Fatal(err)
	}
	f.Add([]byte(seed))
	f.Fuzz(func(t *testing.T, content []byte) {
		r, err := parseRecord(content)
		if err != nil {
			return
		}
		for _, word := range []string{r.Builder, r.Branch, r.Base, r.Agent, r.Commit, r.Work, r.From, r.To, r.Issue} {
			if strings.HasPrefix(word, "-") || strings.HasPrefix(word, "/") || strings.Contains(word, "..") ||
				strings.ContainsFunc(word, unicode.IsControl) {
				t.Fatalf("%q could be taken for a flag or a path", word)
			}
		}
		written, _ := json.Marshal(r)
		if again, err := parseRecord(written); err != nil || again.Builder+again.Note+again.Branch != r.Builder+r.Note+r.Branch {
			t.Fatalf("written and read again, %+v is %+v, %v", r, again, err)
		}
	})
}
