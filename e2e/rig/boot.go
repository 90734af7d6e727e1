package rig

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/google/uuid"
	"golang.org/x/sys/unix"

	"github.com/muster-app/muster/platform"
)

// boot is one life of a scratch machine: PID, mount and network namespaces with
// a boot id of their own and nothing but loopback. Killing their first process
// ends all the others at once, as a power cut does.
type boot struct {
	init    *exec.Cmd
	input   io.Writer
	replies *bufio.Reader
}

func newBoot(root string) (*boot, error) {
	init := exec.Command("/bin/sh", "-s")
	init.Env = []string{"PATH=/usr/sbin:/usr/bin:/sbin:/bin"}
	init.Dir = "/"
	init.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID | syscall.CLONE_NEWNS | syscall.CLONE_NEWNET}
	if uid, gid := os.Getuid(), os.Getgid(); uid != 0 {
		init.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		init.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}}
		init.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}}
		init.SysProcAttr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN}
	}
	input, err := init.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := init.StdoutPipe()
	if err != nil {
		return nil, err
	}
	bootID := filepath.Join(root, "boot_id")
	if err := errors.Join(os.WriteFile(bootID, []byte(uuid.NewString()+"\n"), 0o644), init.Start()); err != nil {
		return nil, err
	}
	b := &boot{init: init, input: input, replies: bufio.NewReader(output)}
	err = b.privileged("mount --make-rprivate / && mount -t proc proc /proc && ip link set lo up && " +
		platform.QuoteCommand([]string{"mount", "--bind", bootID, "/proc/sys/kernel/random/boot_id"}))
	if err != nil {
		b.end()
		return nil, err
	}
	return b, nil
}

// privileged runs a line in the first process, which may mount.
func (b *boot) privileged(line string) error {
	if _, err := fmt.Fprintf(b.input, "said=$({ %s; } 2>&1 </dev/null); echo $? $said\n", line); err != nil {
		return err
	}
	reply, err := b.replies.ReadString('\n')
	if err == nil && strings.Fields(reply)[0] != "0" {
		err = fmt.Errorf("%s: exit %s", line, reply)
	}
	return err
}

// enter returns the words that run a command in this boot.
func (b *boot) enter(dir string) []string {
	words := []string{"/usr/bin/nsenter", "--target", strconv.Itoa(b.init.Process.Pid), "--pid", "--mount", "--net"}
	if os.Getuid() != 0 {
		words = append(words, "--user", "--preserve-credentials")
	}
	// Joining a mount namespace leaves the folder behind.
	return append(words, "--", "/usr/bin/env", "--chdir", dir, "--")
}

// inNetwork returns a command that runs a line in this boot's network, and sees the test's own processes.
func (b *boot) inNetwork(line string) *exec.Cmd {
	cmd := exec.Command("/usr/bin/nsenter", "--target", strconv.Itoa(b.init.Process.Pid), "--net", "/bin/sh", "-c", line)
	cmd.Env = b.init.Env
	return cmd
}

// processes returns those of this boot, as the test sees them, but for the first.
func (b *boot) processes() (inside []platform.Process) {
	namespace := func(pid int) string {
		name, _ := os.Readlink(fmt.Sprintf("/proc/%d/ns/pid", pid))
		return name
	}
	table, _ := platform.Processes()
	for _, process := range table {
		if ours := namespace(b.init.Process.Pid); ours != "" && namespace(process.PID) == ours && process.PID != b.init.Process.Pid {
			inside = append(inside, process.Process)
		}
	}
	return inside
}

func (b *boot) end() {
	_ = b.init.Process.Kill()
	_ = b.init.Wait()
}
