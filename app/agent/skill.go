package agent

import (
	_ "embed" // for the text
	"path/filepath"

	"github.com/muster-app/muster/app/base/safefile"
)

// Skill tells an agent how to direct builders.
//
//go:embed skill.md
var Skill string

// InstructionsFile puts a launch's instructions into a folder that holds nothing else, under a name that the agent wants.
func (l Launch) InstructionsFile(agent, name string) (string, error) {
	path := filepath.Join(l.InstructionsFolder(agent), name)
	return path, safefile.Ensure(path, []byte(l.Instructions))
}

// InstructionsFolder is the folder that InstructionsFile writes in.
func (l Launch) InstructionsFolder(agent string) string {
	return filepath.Join(l.Support, "instructions", agent)
}
