package platform

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/base/release"
)

// What follows are macOS's formats. They stand apart from its calls, so that they are tested on any system.

// MacFolders returns where a user's settings for Muster belong, and its data. Apple's place for data has a space in
// its name, which breaks node-gyp and other builds in a worktree. No variable moves them: a start at login has none.
func MacFolders(home string) (config, data string) {
	return filepath.Join(home, "Library", "Application Support", "Muster"), filepath.Join(home, ".local", "share", "muster")
}

// Without AbandonProcessGroup, launchd would end what a job has started when the job ends.
// Without ProcessType, it would slow all of that down.
const launchdJobText = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key><string>%s</string>
	<key>AssociatedBundleIdentifiers</key><string>%s</string>
	<key>ProgramArguments</key><array>%s</array>
	<key>LimitLoadToSessionType</key><string>Aqua</string>
	<key>ProcessType</key><string>Interactive</string>
	<key>AbandonProcessGroup</key><true/>
	%s
</dict>
</plist>
`

// launchdJob returns the property list of a job in the desktop's session, with further keys as XML.
func launchdJob(label string, argv []string, further string) []byte {
	var words strings.Builder
	for _, word := range argv {
		words.WriteString("<string>" + XMLText(word) + "</string>")
	}
	return fmt.Appendf(nil, launchdJobText, label, release.ID, words.String(), further)
}

// XMLText makes text fit for XML, as an element's content or an attribute's value.
func XMLText(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a strings.Builder has no errors
	return escaped.String()
}

// LaunchAgent returns the property list that launches Muster at login.
func LaunchAgent(launch Launch) []byte {
	further := "<key>RunAtLoad</key><true/>"
	if launch.Home != "" {
		further += "<key>EnvironmentVariables</key><dict><key>MUSTER_HOME</key><string>" + XMLText(launch.Home) + "</string></dict>"
	}
	return launchdJob(release.ID, []string{launch.Program, loginFlag}, further)
}

// LaunchAgentProgram returns the program of such a list, or "".
func LaunchAgentProgram(list []byte) string {
	var read struct {
		Arguments []string `xml:"dict>array>string"`
	}
	if xml.Unmarshal(list, &read) != nil || len(read.Arguments) == 0 {
		return ""
	}
	return read.Arguments[0]
}

// ParseProcessArguments reads the sysctl kern.procargs2: a count, the program's path, padding, that many arguments, and the environment.
func ParseProcessArguments(block []byte) (argv []string, env Environment) {
	const countSize = 4
	if len(block) < countSize {
		return nil, Environment{}
	}
	_, rest, _ := bytes.Cut(block[countSize:], []byte{0})
	words := strings.Split(string(bytes.TrimLeft(rest, "\x00")), "\x00")
	count := int(min(binary.LittleEndian.Uint32(block), uint32(len(words))))
	argv = words[:count]
	words = words[count:]
	// A program that renames itself pads its arguments' room with empty ones.
	for len(argv) > 0 && argv[len(argv)-1] == "" {
		argv = argv[:len(argv)-1]
	}
	for len(words) > 0 && words[0] == "" {
		words = words[1:]
	}
	// The loader's own variables follow an empty one.
	if end := slices.Index(words, ""); end >= 0 {
		words = words[:end]
	}
	return argv, ParseEnvironment(words)
}

// ParseFileDescriptors reads a list of struct proc_fdinfo, each a descriptor and its kind, and returns those of files.
func ParseFileDescriptors(list []byte) (descriptors []int32) {
	const size, vnode = 8, 1
	for ; len(list) >= size; list = list[size:] {
		if binary.LittleEndian.Uint32(list[4:]) == vnode {
			descriptors = append(descriptors, int32(binary.LittleEndian.Uint32(list)))
		}
	}
	return descriptors
}

// CommandFile returns a script that Terminal or iTerm2 runs when it is opened, and that removes itself.
func CommandFile(command []string) []byte {
	return []byte("#!/bin/sh\nrm -f -- \"$0\"\nexec " + QuoteCommand(command) + "\n")
}
