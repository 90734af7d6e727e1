package config

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/muster-app/muster/app/base/safefile"
)

// Codev is what Muster reads of a workspace's Codev configuration.
type Codev struct {
	Shell struct {
		Builder Words `json:"builder"`
	} `json:"shell"`
	Worktree struct {
		Symlinks   []string `json:"symlinks"`
		PostSpawn  []string `json:"postSpawn"`
		DevCommand string   `json:"devCommand"`
	} `json:"worktree"`
}

// CodevFiles returns a workspace's files of Codev configuration. A later one overrides an earlier.
func CodevFiles(workspace string) []string {
	return []string{filepath.Join(workspace, ".codev", "config.json"), filepath.Join(workspace, ".codev", "config.local.json")}
}

// LoadCodev reads a workspace's Codev configuration. With an error it still returns what could be read.
func LoadCodev(workspace string) (settings Codev, fault error) {
	for _, path := range CodevFiles(workspace) {
		text, err := ReadText(path)
		if err == nil {
			if err = json.Unmarshal([]byte(text), &settings); err != nil {
				err = fmt.Errorf("%s cannot be read (%w); correct it", path, err)
			}
		}
		if err != nil && safefile.Exists(path) {
			fault = err
		}
	}
	return settings, fault
}
