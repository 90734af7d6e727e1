package opencode

import "testing"

func TestTheOpencodePluginJoinsTheUsersOwnConfiguration(t *testing.T) {
	const want = `{"model":"m","plugin":["theirs","ours"]}`
	for _, content := range []string{`{"plugin":["theirs"],"model":"m"}`, want} {
		if got, err := withEntry(content, "plugin", "ours"); got != want || err != nil {
			t.Errorf("%s: got %s, %v", content, got, err)
		}
	}
	for _, content := range []string{`null`, `[]`, `{"plugin":3}`} {
		if _, err := withEntry(content, "plugin", "ours"); err == nil {
			t.Errorf("%s was accepted", content)
		}
	}
}
