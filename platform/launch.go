package platform

import (
	"errors"
)

const loginFlag = "--login"

// Launch is what the system starts for the user: a muster, with the MUSTER_HOME that it needs, if any.
type Launch struct{ Program, Home string }

// WriteFile replaces a file durably, and makes its folder.
type WriteFile func(path string, content []byte) error

// ErrNoHosting is the answer to a spawn where HostsBuilders is false.
var ErrNoHosting = errors.New("on Windows, builders run inside WSL; " +
	"run `muster machine add wsl -- wsl.exe muster` and `muster machine install wsl`, then spawn with --machine wsl")
