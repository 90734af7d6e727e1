//go:build linux

package reboot

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/muster-app/muster/e2e/rig"
)

// patience bounds every wait. With the host's cores busy, one boot can take ten minutes.
const patience = 30 * time.Minute

// guest is a Debian desktop under QEMU's software emulation, with no network device.
type guest struct {
	// t is the test that is running.
	t *testing.T
	// dir has its disk, its sockets, its console's log and the screenshots.
	dir, root string

	qemu     *exec.Cmd
	ended    chan struct{}
	control  net.Conn
	replies  *bufio.Reader
	requests int
}

// newGuest makes a disk of a root folder with a package installed, and powers it on.
func newGuest(t *testing.T, root, deb, dir string) *guest {
	t.Helper()
	g := &guest{t: t, dir: dir, root: root}
	rig.Must(t, os.RemoveAll(dir))
	rig.Must(t, os.MkdirAll(dir, 0o755))
	stage := g.file("stage")
	for _, argv := range [][]string{
		{"cp", "--archive", "--link", root, stage},
		{"cp", "--recursive", "guest", stage + "/opt/guest"},
		{"cp", deb, stage + "/opt/guest/muster.deb"},
		{"chroot", stage, "/opt/guest/prepare"},
		{"mkfs.ext4", "-q", "-E", "lazy_itable_init=0,lazy_journal_init=0", "-d", stage, g.file("disk"), "4G"},
		{"rm", "-r", stage},
	} {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Env = []string{"PATH=/usr/sbin:/usr/bin:/sbin:/bin"}
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%q: %v\n%s", argv, err, output)
		}
	}
	t.Cleanup(func() {
		g.cutPower()
		_ = os.Remove(g.file("disk"))
	})
	g.powerOn()
	return g
}

func (g *guest) file(name string) string { return filepath.Join(g.dir, name) }

// powerOn returns once the guest takes commands.
func (g *guest) powerOn() {
	g.t.Helper()
	listener, err := net.Listen("unix", g.file("control"))
	rig.Must(g.t, err)
	defer listener.Close()
	// All after "quiet" saves the emulator work, or keeps the kernel from mistrusting a clock that stutters.
	const kernelLine = "root=/dev/vda ro console=ttyS0 quiet mitigations=off nokaslr apparmor=0 audit=0 cryptomgr.notests " +
		"no_timer_check tsc=reliable nowatchdog"
	g.qemu = exec.Command("qemu-system-x86_64", "-accel", "tcg,tb-size=512", "-m", "1536", "-nic", "none",
		"-display", "none", "-vga", "none", "-device", "VGA,xres=1024,yres=768",
		"-drive", "format=raw,if=virtio,cache=unsafe,file="+g.file("disk"),
		"-kernel", g.root+"/vmlinuz", "-initrd", g.root+"/initrd.img", "-append", kernelLine,
		"-chardev", "file,id=console,append=on,path="+g.file("console.log"), "-serial", "chardev:console",
		"-serial", "unix:"+g.file("control"), "-qmp", "unix:"+g.file("monitor")+",server,nowait")
	g.qemu.Stderr = os.Stderr
	g.qemu.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	rig.Must(g.t, g.qemu.Start())
	qemu, ended := g.qemu, make(chan struct{})
	g.ended = ended
	go func() {
		_ = qemu.Wait()
		_ = listener.Close()
		close(ended)
	}()
	g.control, err = listener.Accept()
	rig.Must(g.t, err)
	g.replies = bufio.NewReader(g.control)
	g.awaitBoot()
}

// awaitBoot waits for the word that the guest says once in each boot.
func (g *guest) awaitBoot() {
	g.t.Helper()
	for !strings.HasSuffix(g.readLine(), "ready") {
		continue
	}
}

func (g *guest) readLine() string {
	g.t.Helper()
	rig.Must(g.t, g.control.SetReadDeadline(time.Now().Add(patience)))
	line, err := g.replies.ReadString('\n')
	if err != nil {
		g.t.Fatalf("the guest does not answer (%v); see %s", err, g.file("console.log"))
	}
	return strings.TrimSpace(line)
}

// cutPower ends the guest at once. What its kernel has not written to the disk is lost.
func (g *guest) cutPower() {
	if g.qemu != nil {
		_ = g.qemu.Process.Kill()
		<-g.ended
	}
}

// awaitPowerOff waits until the guest has switched itself off.
func (g *guest) awaitPowerOff() {
	g.t.Helper()
	select {
	case <-g.ended:
	case <-time.After(patience):
		g.t.Fatal("the guest did not switch itself off")
	}
}

// try runs a script as root, and reports whether it succeeded.
func (g *guest) try(script string) (output string, ok bool) {
	g.t.Helper()
	g.requests++
	_, err := fmt.Fprintln(g.control, g.requests, base64.StdEncoding.EncodeToString([]byte(script)))
	rig.Must(g.t, err)
	for {
		reply := append(strings.Fields(g.readLine()), "", "", "")
		if reply[0] == fmt.Sprint(g.requests) {
			text, err := base64.StdEncoding.DecodeString(reply[2])
			rig.Must(g.t, err)
			return strings.TrimSpace(string(text)), reply[1] == "0"
		}
	}
}

// asRoot runs a script that must succeed.
func (g *guest) asRoot(script string) string {
	g.t.Helper()
	output, ok := g.try(script)
	if !ok {
		g.t.Fatalf("%s\nfailed with:\n%s", script, output)
	}
	return output
}

// await waits until a script succeeds. It asks seldom, since asking is costly under emulation.
func (g *guest) await(what, script string) {
	g.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(2 * time.Second) {
		output, ok := g.try(script)
		if ok {
			return
		}
		if time.Now().After(deadline) {
			g.t.Fatalf("gave up waiting until %s\n%s", what, output)
		}
	}
}

// monitor gives QEMU itself a command, and returns its answer.
func (g *guest) monitor(command string, arguments map[string]string) string {
	g.t.Helper()
	conn, err := net.Dial("unix", g.file("monitor"))
	rig.Must(g.t, err)
	defer conn.Close()
	requests, replies := json.NewEncoder(conn), json.NewDecoder(conn)
	rig.Must(g.t, requests.Encode(map[string]string{"execute": "qmp_capabilities"}))
	rig.Must(g.t, requests.Encode(struct {
		Execute   string            `json:"execute"`
		Arguments map[string]string `json:"arguments,omitempty"`
	}{command, arguments}))
	var answers []string
	for len(answers) < 2 {
		var reply struct{ Return, Error json.RawMessage }
		rig.Must(g.t, replies.Decode(&reply))
		if reply.Error != nil {
			g.t.Fatalf("%s: %s", command, reply.Error)
		}
		if reply.Return != nil {
			answers = append(answers, string(reply.Return))
		}
	}
	return answers[1]
}

// screenshot saves the screen in the guest's folder, under the test's name.
func (g *guest) screenshot(what string) {
	g.t.Helper()
	g.monitor("screendump", map[string]string{"format": "png", "filename": g.file(filepath.Base(g.t.Name()) + "-" + what + ".png")})
}
