package recovery

import (
	"fmt"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/builder"
)

// Troubles words what needs the user and is no offer: the snapshot's problems,
// builders whose state is unknown, and architects that did not come back.
func Troubles(snapshot builder.Snapshot) []string {
	var troubles []string
	for _, problem := range snapshot.Problems {
		troubles = append(troubles, problem.Message)
	}
	// One frozen tmux is one trouble, not sixty.
	var causes []string
	unknown := map[string][]string{}
	for b := range snapshot.Rows() {
		switch {
		case b.Status != builder.Unknown && b.Problem == "" && b.LastError == "":
		case snapshot.Machine(b.Machine).Dark: // a server that is switched off is no trouble
		case b.Status == builder.Unknown, b.Problem != "":
			if !slices.Contains(causes, b.Problem) {
				causes = append(causes, b.Problem)
			}
			unknown[b.Problem] = append(unknown[b.Problem], b.ID)
		case b.Role == builder.RoleArchitect && b.LastError != "":
			troubles = append(troubles, fmt.Sprintf("The architect %s of %s did not come back: %s", b.ID, b.Ref().Place(), b.LastError))
		}
	}
	for _, cause := range causes {
		troubles = append(troubles,
			fmt.Sprintf("Cannot tell the state of %s: %s", builder.Shorten(strings.Join(unknown[cause], ", "), 80), cause))
	}
	return troubles
}
