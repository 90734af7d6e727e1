package e2e

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

var churnFor = flag.Duration("churn", 5*time.Minute, "how long BenchmarkChurn goes on")

// BenchmarkChurn has one builder after another live its whole life beside 60 others, with a machine that comes and goes.
func BenchmarkChurn(b *testing.B) {
	const warmUp = 30
	m := fleet(b, costed)
	far := m.Reach("far", rig.NewPlainMachine(b))
	far.SpawnClaude("distant")
	m.Muster("machine", "add", far.Name, far.Name)
	desktop := m.LogInFully()
	lives := 0
	churn := func(more func() bool) {
		for ; more(); lives++ {
			liveOneLife(m, fmt.Sprint("churn", lives))
		}
	}
	warmTray := func() *rig.Background {
		tray, until := desktop.StartTray(), lives+warmUp
		churn(func() bool { return lives < until })
		return tray
	}
	metrics := map[string]float64{}
	weigh := func(when string, tray *rig.Background) {
		time.Sleep(130 * time.Second) // until the streams that could be resumed have expired
		for name, pid := range map[string]int{"tray": tray.PID, "tmux": m.TmuxPID()} {
			files, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
			rig.Must(b, err)
			metrics["MB-"+name+"-"+when], metrics["files-"+name+"-"+when] = megabytes(b, "Pss_Anon", pid), float64(len(files))
		}
		// Go lists its goroutines only as it ends, so the first count is from a tray of its own.
		m.Signal("QUIT", tray.PID)
		rig.Await(b, "the tray has ended", tray.Ended)
		metrics["goroutines-"+when] = float64(len(regexp.MustCompile(`(?m)^goroutine [1-9]`).FindAllString(
			rig.ReadFile(m.MusterHome+"/logs/crash.log"), -1,
		)))
		expect.Equal(b, "its goroutines are listed", metrics["goroutines-"+when] > 0, true)
		rig.Must(b, os.Remove(m.MusterHome+"/logs/crash.log"))
	}
	weigh("before", warmTray())
	tray := warmTray()
	began, livesBefore := time.Now(), lives
	churn(func() bool { return time.Since(began) < *churnFor })
	weigh("after", tray)
	metrics["lives"], metrics["minutes"] = float64(lives-livesBefore), churnFor.Minutes()
	report(b, metrics)
}

// liveOneLife has the tray itself do each step, as it does for a window.
func liveOneLife(m *rig.Machine, id string) {
	m.T.Helper()
	do := func(action, request string) {
		response, err := m.API().Post("http://localhost/api/actions/"+action, "application/json", strings.NewReader(request))
		rig.Must(m.T, err)
		answer, err := io.ReadAll(response.Body)
		rig.Must(m.T, errors.Join(err, response.Body.Close()))
		expect.Equal(m.T, action+": "+string(answer), response.StatusCode, 200)
	}
	ref := fmt.Sprintf(`"id":%q,"workspace":%q`, id, m.Dir)
	stream := m.Stream("?detail=true")
	defer stream.Close()
	do("spawn", fmt.Sprintf(`{"id":%q,"dir":%q,"agent":"claude","prompt":"hello"}`, id, m.Dir))
	stream.AwaitStatus(id, "idle")
	for _, step := range [][2]string{{"work", "working"}, {"gate", "waiting"}} {
		do("send", fmt.Sprintf(`{%s,"text":%q,"force":true}`, ref, step[0]))
		stream.AwaitStatus(id, step[1])
	}
	m.Signal("KILL", m.Find(id).PID)
	stream.AwaitStatus(id, "stopped")
	do("recover", `{"builders":[{`+ref+`}]}`)
	stream.AwaitStatus(id, "idle")
	do("reconnect-machine", `{"name":"far"}`)
	for action := range strings.FieldsSeq("peek diff stop cleanup") {
		do(action, "{"+ref+"}")
	}
	do("purge", "{"+ref+`,"confirmed":true}`)
	m.Run("git", "branch", "-D", "muster/"+id)
}
