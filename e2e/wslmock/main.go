// Wslmock stands in for wsl.exe under Wine, which has no WSL. Built for Windows, it hands its
// arguments and its standard streams to the same program built for Linux, which runs them.
package main

import (
	"bufio"
	"encoding/json"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"runtime"
)

func main() {
	side, address := serve, os.Getenv("WSL_MOCK")
	if runtime.GOOS == "windows" {
		side = relay
	}
	if err := side(address); err != nil {
		log.Fatal(err)
	}
}

func relay(address string) error {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	if err := json.NewEncoder(conn).Encode(os.Args[1:]); err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(conn, os.Stdin)
		_ = conn.(*net.TCPConn).CloseWrite()
	}()
	_, err = io.Copy(os.Stdout, conn)
	return err
}

func serve(address string) error {
	listener, err := net.Listen("tcp", address)
	for err == nil {
		var conn net.Conn
		if conn, err = listener.Accept(); err == nil {
			go run(conn)
		}
	}
	return err
}

func run(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	input := bufio.NewReader(conn)
	line, _ := input.ReadBytes('\n')
	var argv []string
	if json.Unmarshal(line, &argv) != nil || len(argv) == 0 {
		return
	}
	command := exec.Command(argv[0], argv[1:]...)
	command.Stdout, command.Stderr = conn, conn
	// Not Stdin, with which Wait would also wait for the other side to end its input.
	stdin, err := command.StdinPipe()
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(stdin, input)
		_ = stdin.Close()
	}()
	_ = command.Run() // its output tells
}
