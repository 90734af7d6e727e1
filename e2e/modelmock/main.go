// Modelmock stands in, on loopback, for the model APIs of the agent CLIs.
//
//	modelmock ADDRESS FOLDER
//
// It appends every request that is a turn of a conversation to FOLDER/requests.
// While FOLDER/hold exists it answers no turn. If FOLDER/use-tool exists it
// removes that file, and asks to run the shell command in it, or else one of its own.
// FOLDER/edit, FOLDER/say and FOLDER/call serve one answer in the same way: an edit, a text,
// and a call of the tool that it names before its input. FOLDER/fail has a status to refuse with.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

// answer is what the model says: text, or a call of the agent's shell tool.
type answer struct {
	text    string
	useTool bool
	// edit makes the tool the one that writes files.
	edit bool
	// command, if set, is the shell's. tool, if set, is another tool's name, a space and its input.
	command, tool string
	// request is what it answers.
	request []byte
}

type mock struct {
	folder string
	mu     sync.Mutex // guards the log
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: modelmock ADDRESS FOLDER")
	}
	server := &http.Server{Addr: os.Args[1], Handler: &mock{folder: os.Args[2]}, ReadHeaderTimeout: time.Minute}
	log.Fatal(server.ListenAndServe())
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var request struct {
		Tools []json.RawMessage `json:"tools"`
	}
	_ = json.Unmarshal(body, &request)
	speak := dialectOf(r.URL.Path)
	if speak == nil {
		http.NotFound(w, r)
		return
	}
	// With no tools it is a side request, for a title or a choice of model.
	reply := answer{text: "Side answer"}
	if bytes.Contains(body, []byte("<state_snapshot>")) {
		reply.text = "<state_snapshot>Side answer</state_snapshot>"
	}
	if len(request.Tools) > 0 && !bytes.Equal(request.Tools[0], []byte(`{"functionDeclarations":[]}`)) {
		m.record(body)
		for m.has("hold") && r.Context().Err() == nil {
			time.Sleep(20 * time.Millisecond)
		}
		if m.has("fail") {
			w.Header().Set("Content-Type", "application/json")
			text, _ := os.ReadFile(filepath.Join(m.folder, "fail"))
			status, _ := strconv.Atoi(string(text))
			status = cmp.Or(status, http.StatusBadRequest)
			w.Header().Set("x-should-retry", "false")
			if status == http.StatusTooManyRequests {
				w.Header().Set("Retry-After", "7200")
			}
			w.WriteHeader(status)
			if status == http.StatusTooManyRequests && strings.HasSuffix(r.URL.Path, "/responses") {
				fmt.Fprintf(w, `{"error":{"type":"usage_limit_reached","resets_at":%d}}`, time.Now().Add(3*time.Hour).Unix())
				return
			}
			fmt.Fprintf(w, `{"type":"error","error":{"type":"invalid_request_error","code":%d,"message":"the mock refuses"}}`, status)
			return
		}
		reply = m.nextAnswer()
		reply.request = body
	}
	if strings.HasSuffix(r.URL.Path, ":generateContent") {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, speak(reply)[0])
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range speak(reply) {
		var typed struct {
			Type string `json:"type"`
		}
		if json.Unmarshal([]byte(event), &typed) == nil && typed.Type != "" {
			fmt.Fprintf(w, "event: %s\n", typed.Type)
		}
		fmt.Fprintf(w, "data: %s\n\n", event)
	}
}

func (m *mock) nextAnswer() answer {
	text, _ := m.take("say")
	reply := answer{text: cmp.Or(text, "The mock has answered.")}
	_, reply.edit = m.take("edit")
	reply.tool, _ = m.take("call")
	reply.command, reply.useTool = m.take("use-tool")
	reply.useTool = reply.useTool || reply.edit || reply.tool != ""
	return reply
}

// take removes a file, and returns what it held.
func (m *mock) take(name string) (content string, found bool) {
	text, _ := os.ReadFile(filepath.Join(m.folder, name))
	return string(text), os.Remove(filepath.Join(m.folder, name)) == nil
}

func (m *mock) has(name string) bool {
	_, err := os.Stat(filepath.Join(m.folder, name))
	return err == nil
}

func (m *mock) record(body []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	file, err := os.OpenFile(filepath.Join(m.folder, "requests"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		log.Panic(err)
	}
	defer file.Close()
	fmt.Fprintf(file, "%s\n", bytes.ReplaceAll(body, []byte("\n"), nil))
}
