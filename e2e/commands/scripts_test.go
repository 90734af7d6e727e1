package commands

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/muster-app/muster/e2e/rig"
)

// Each script begins in a repository with one commit, and has the stand-ins for agents.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:   "scripts",
		Setup: setUp,
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"await": await, "crash": crash},
	})
}

const gitConfig = "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"

func setUp(env *testscript.Env) error {
	standIns, err := filepath.Abs("../testdata/stand-ins")
	if err != nil {
		return err
	}
	// The script's own folder is too long a path for a socket.
	home, err := os.MkdirTemp("", "muster")
	if err != nil {
		return err
	}
	env.Defer(func() {
		_ = exec.Command("tmux", "-S", home+"/run/tmux.sock", "kill-server").Run() // a script may have started none
		_ = os.RemoveAll(home)
	})
	// Nothing else of the developer's PATH, whose agents may be signed in.
	tmux, _ := exec.LookPath("tmux")
	path := filepath.Dir(rig.Binary("muster")) + ":" + standIns + ":/usr/bin:/bin:" + filepath.Dir(tmux)
	env.Cd = filepath.Join(env.WorkDir, "shop")
	env.Vars = append(env.Vars, rig.Instruments().List()...)
	env.Vars = append(env.Vars, "PATH="+path, "HOME="+env.WorkDir, "MUSTER_HOME="+home, "SHELL=/bin/sh", "LANG=C.UTF-8",
		"DBUS_SESSION_BUS_ADDRESS=unix:path=/nowhere", "DBUS_SYSTEM_BUS_ADDRESS=unix:path=/nowhere")
	script := `echo "PATH=$PATH" > .profile; printf %s "$1" > .gitconfig
		mkdir -p shop; cd shop; echo '# shop' > README.md; git init -q; git add README.md; git commit -qm Begin`
	prepare := exec.Command("/bin/sh", "-ec", script, "sh", gitConfig)
	prepare.Dir = env.WorkDir
	prepare.Env = env.Vars
	return prepare.Run()
}

// await PATTERN COMMAND… runs a command until its output matches.
func await(script *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	deadline := time.Now().Add(2 * time.Minute)
	for script.Exec(args[1], args[2:]...) != nil || !pattern.MatchString(script.ReadFile("stdout")) {
		if time.Now().After(deadline) {
			script.Fatalf("gave up waiting for %s", args[0])
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// crash ends Muster's tmux server, and so every builder.
func crash(script *testscript.TestScript, _ bool, _ []string) {
	script.Check(script.Exec("tmux", "-S", script.Getenv("MUSTER_HOME")+"/run/tmux.sock", "kill-server"))
}
