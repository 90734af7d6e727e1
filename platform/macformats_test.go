package platform

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const awkward = `/Users/a <b> & "c"/it's $(here)`

func TestALaunchAgentKeepsItsPathsAsText(t *testing.T) {
	list := LaunchAgent(Launch{Program: awkward, Home: awkward})
	if got := LaunchAgentProgram(list); got != awkward ||
		!strings.Contains(string(list), "<key>MUSTER_HOME</key><string>/Users/a &lt;b&gt; &amp;") {
		t.Fatalf("got %q from %s", got, list)
	}
}

func TestACommandFileRunsItsCommandOnce(t *testing.T) {
	if !HostsBuilders {
		t.Skip("it needs sh")
	}
	script := filepath.Join(t.TempDir(), "it.command")
	if err := os.WriteFile(script, CommandFile([]string{"printf", "%s", awkward}), 0o700); err != nil {
		t.Fatal(err)
	}
	output, err := exec.Command("sh", script).Output()
	if _, left := os.Stat(script); err != nil || string(output) != awkward || left == nil {
		t.Fatalf("got %q, %v; the file: %v", output, err, left)
	}
}

const processArguments = "\x03\x00\x00\x00/bin/node\x00\x00\x00\x00node\x00\x00--resume\x00HOME=/Users/a\x00A=b=c\x00\x00" +
	"executable_path=/bin/node\x00"

func TestProcessArgumentsAreToldFromTheEnvironment(t *testing.T) {
	argv, env := ParseProcessArguments([]byte(processArguments))
	if !slices.Equal(argv, []string{"node", "", "--resume"}) || !maps.Equal(env, Environment{"HOME": "/Users/a", "A": "b=c"}) {
		t.Fatalf("got %q and %q", argv, env)
	}
}

func TestOnlyFilesAreTakenFromAListOfDescriptors(t *testing.T) {
	const file, socket, pipe = "\x01\x00\x00\x00", "\x02\x00\x00\x00", "\x06\x00\x00\x00"
	list := "\x00\x00\x00\x00" + file + "\x01\x00\x00\x00" + pipe + "\x03\x00\x00\x00" + socket + "\x00\x01\x00\x00" + file + "\x09"
	if got := ParseFileDescriptors([]byte(list)); !slices.Equal(got, []int32{0, 256}) {
		t.Fatalf("got %v", got)
	}
}

func FuzzProcessArguments(f *testing.F) {
	f.Add([]byte(processArguments))
	f.Fuzz(func(t *testing.T, block []byte) {
		if argv, _ := ParseProcessArguments(block); !strings.Contains(string(block), strings.Join(argv, "\x00")) {
			t.Fatalf("%q are not in it", argv)
		}
	})
}
