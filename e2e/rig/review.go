package rig

// Review is what `list --json --detail` says of a builder's work.
type Review struct {
	ID     string `json:"id"`
	Port   int    `json:"port"`
	Detail struct {
		Standing    struct{ Merged bool }
		Uncommitted int `json:"uncommitted"`
		Conflicts   []struct {
			With  string   `json:"with"`
			Files []string `json:"files"`
		} `json:"conflicts"`
		PullRequest struct {
			Number int    `json:"number"`
			URL    string `json:"url"`
			State  string `json:"state"`
			Checks string `json:"checks"`
			Review string `json:"review"`
			Stale  string `json:"stale"`
		} `json:"pullRequest"`
		Listening []int `json:"listening"`
	} `json:"detail"`
}

// Reviews returns each builder's, by its id.
func (m *Machine) Reviews() map[string]Review {
	m.T.Helper()
	all := map[string]Review{}
	for _, b := range Decode[struct{ Builders []Review }](m, m.Muster("list", "--json", "--detail")).Builders {
		all[b.ID] = b
	}
	return all
}
