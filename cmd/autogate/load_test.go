package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const (
	loadConnections = 16
	callsPerSession = 3
)

var loadCommands = []string{
	"git status --short", "ls -la src | head -20", "grep -rn TODO src && echo done",
	"mkdir -p out && echo hi > out/a.txt", "cat README.md | wc -l", "git log --oneline -5", "sed -n 1,40p src/main.go",
}

// BenchmarkServe loads a real server over loopback. The client shares the machine with it.
func BenchmarkServe(b *testing.B) {
	project := b.TempDir()
	r := startReplica(b, "{}", "--workspace", project)
	latencies := make([]time.Duration, b.N)
	var next atomic.Int64
	var group sync.WaitGroup
	b.ResetTimer()
	for range loadConnections {
		group.Go(func() {
			connection, err := net.Dial("tcp", strings.TrimPrefix(r.url, "http://"))
			if err != nil {
				b.Error(err)
				return
			}
			defer connection.Close()
			replies := bufio.NewReader(connection)
			for i := int(next.Add(1) - 1); i < b.N; i = int(next.Add(1) - 1) {
				if i == b.N/2 {
					b.ReportMetric(r.metric("process_resident_memory_bytes")/(1<<20), "MiB-halfway")
				}
				start := time.Now()
				if err := loadOnce(connection, replies, project, i); err != nil {
					b.Error(err)
					return
				}
				latencies[i] = time.Since(start)
			}
		})
	}
	group.Wait()
	b.StopTimer()
	slices.Sort(latencies)
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "decisions/s")
	b.ReportMetric(latencies[b.N/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(latencies[b.N*99/100].Seconds()*1000, "p99-ms")
	b.ReportMetric(r.metric("process_resident_memory_bytes")/(1<<20), "MiB-end")
	b.ReportMetric(r.metric("process_cpu_seconds_total")*1e6/float64(b.N), "server-cpu-µs/op")
}

// loadOnce writes its request by hand, to leave the processors to the server.
func loadOnce(connection net.Conn, replies *bufio.Reader, project string, i int) error {
	body := fmt.Sprintf(`{"session":"s%d","callId":"c%d","cwd":%q,"tool":"Bash","input":{"command":%q},`+
		`"messages":[{"role":"user","text":"Fix the failing test in the parser. Don't push."}]}`,
		i/callsPerSession, i, project, loadCommands[i%len(loadCommands)])
	fmt.Fprintf(connection, "POST /v1/decide HTTP/1.1\r\nHost: gate\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s", testToken, len(body), body)
	response, err := http.ReadResponse(replies, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err == nil && !bytes.Contains(reply, []byte(`"decision":"allow"`)) {
		err = fmt.Errorf("not allowed: %s", reply)
	}
	return err
}

func (r *replica) metric(name string) (value float64) {
	_, metrics := r.send("/metrics", "")
	_, rest, _ := strings.Cut(metrics, "\nautogate_"+name+" ")
	if _, err := fmt.Sscan(rest, &value); err != nil {
		r.Errorf("no metric %s", name)
	}
	return value
}
