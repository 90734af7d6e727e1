// Towermock stands in for the three routes of Codev's Tower that Muster calls.
//
//	towermock FARM
//
// It appends each message to FARM/sent, and holds one that has the word "later".
package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

func main() {
	read := func(name string) string {
		content, _ := os.ReadFile(filepath.Join(os.Args[1], name))
		return strings.TrimSpace(string(content))
	}
	keyed := http.NewServeMux()
	keyed.HandleFunc("DELETE /api/terminals/{id}", func(w http.ResponseWriter, r *http.Request) {
		if pid, err := strconv.Atoi(read(r.PathValue("id") + ".pid")); err != nil || syscall.Kill(pid, syscall.SIGTERM) != nil {
			http.Error(w, `{"message":"no such terminal"}`, http.StatusNotFound)
		}
	})
	keyed.HandleFunc("POST /api/send", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_ = os.WriteFile(filepath.Join(os.Args[1], "sent"), []byte(read("sent")+"\n"+string(body)), 0o600)
		held := bytes.Contains(body, []byte("later"))
		fmt.Fprintf(w, `{"ok":true,"delivered":%t,"held":%t,"reason":"busy"}`, !held, held)
	})
	server := &http.Server{Addr: "127.0.0.1:4100", ReadHeaderTimeout: time.Minute,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path == "/health":
				fmt.Fprint(w, `{"ready":true}`)
			case r.Header.Get("codev-tower-key") != read("local-key"):
				http.Error(w, "Unauthorized", http.StatusUnauthorized)
			default:
				keyed.ServeHTTP(w, r)
			}
		})}
	log.Fatal(server.ListenAndServe())
}
