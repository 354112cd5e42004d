// Command gitbridge lends this machine's git to tests under Wine. Built for Windows it is git.exe, which
// hands its work to the same program built for Linux, whose argument is the folder of drive C:.
package main

import (
	"bufio"
	"encoding/gob"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
)

// The script gives the tests a network of their own.
const address = "127.0.0.1:7419"

type request struct {
	Args, Env []string
	Dir       string
}

// reply is a piece of standard output (1) or standard error (2), or else the exit status.
type reply struct {
	Stream, Status int
	Data           []byte
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	if runtime.GOOS == "windows" {
		os.Exit(ask())
	}
	listener := must(net.Listen("tcp", address))
	for {
		go serve(must(listener.Accept()), os.Args[1])
	}
}

func ask() int {
	conn := must(net.Dial("tcp", address)).(*net.TCPConn)
	must(0, gob.NewEncoder(conn).Encode(request{os.Args[1:], os.Environ(), must(os.Getwd())}))
	go func() {
		_, _ = io.Copy(struct{ io.Writer }{conn}, os.Stdin) // git may not want it all
		_ = conn.CloseWrite()
	}()
	for replies := gob.NewDecoder(conn); ; {
		var r reply
		if must(0, replies.Decode(&r)); r.Stream == 0 {
			return r.Status
		}
		must([]io.Writer{1: os.Stdout, 2: os.Stderr}[r.Stream].Write(r.Data))
	}
}

type writer func(data []byte) error

func (w writer) Write(data []byte) (int, error) { return len(data), w(data) }

func serve(conn net.Conn, drive string) {
	defer conn.Close()
	input, replies := bufio.NewReader(conn), gob.NewEncoder(conn)
	var r request
	must(0, gob.NewDecoder(input).Decode(&r))
	here := func(text string) string {
		if !strings.Contains(text, `C:\`) && !strings.Contains(text, "C:/") {
			return text
		}
		return strings.NewReplacer("C:", drive, `\`, "/").Replace(text)
	}
	// Relative paths mean the same on both systems.
	git := exec.Command("git", "-c", "core.fileMode=false", "-c", "worktree.useRelativePaths=true")
	git.Dir, git.Env = here(r.Dir), []string{"PATH=" + os.Getenv("PATH")}
	for _, arg := range r.Args {
		git.Args = append(git.Args, here(arg))
	}
	for _, variable := range r.Env {
		if strings.HasPrefix(variable, "GIT_") || strings.HasPrefix(variable, "HOME=") {
			git.Env = append(git.Env, here(variable))
		}
	}
	var sending sync.Mutex
	stream := func(number int) writer {
		return func(data []byte) error {
			sending.Lock()
			defer sending.Unlock()
			return replies.Encode(reply{Stream: number, Data: data})
		}
	}
	git.Stdout, git.Stderr = stream(1), stream(2)
	stdin := must(git.StdinPipe())
	drained := make(chan struct{})
	go func() {
		_, _ = io.Copy(stdin, input) // git may not want it all
		stdin.Close()
		_, _ = io.Copy(io.Discard, input)
		close(drained)
	}()
	_ = git.Run()                                                  // the status tells
	_ = replies.Encode(reply{Status: git.ProcessState.ExitCode()}) // the caller may have gone
	<-drained
}
