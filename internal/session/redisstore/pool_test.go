package redisstore

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/autogate/autogate/internal/session/redisstore/redistest"
)

func listen(t *testing.T) (listener net.Listener, port string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	_, port, _ = net.SplitHostPort(listener.Addr().String())
	return listener, port
}

// certificateFile holds a certificate that no system trusts, and its key.
func certificateFile(t *testing.T) string {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	private, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	text = append(text, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...)
	path := filepath.Join(t.TempDir(), "server.pem")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEachFormOfURLReachesItsUserAndDatabase(t *testing.T) {
	first, plain := listen(t)
	second, secure := listen(t)
	certificate := certificateFile(t)
	first.Close()
	second.Close()
	socket, _ := redistest.Start(t, "--bind", "127.0.0.1", "--port", plain, "--requirepass", "p@ss", "--user", "me", "on", ">mine", "~*", "+@all",
		"--tls-port", secure, "--tls-cert-file", certificate, "--tls-key-file", certificate, "--tls-auth-clients", "no")
	socket, plain, secure = strings.TrimPrefix(socket, "unix://"), "127.0.0.1:"+plain, "127.0.0.1:"+secure

	for url, want := range map[string][]string{
		"redis://:p%40ss@" + plain:                            {"user=default", "db=0"},
		"redis://me:mine@" + plain + "/":                      {"user=me", "db=0"},
		"redis://me:mine@" + plain + "/3?client_name=gate":    {"user=me", "db=3", "name=gate"},
		"rediss://me:mine@" + secure + "/4?skip_verify=true":  {"user=me", "db=4", "laddr=" + secure},
		"unix://me:mine@" + socket + "?db=5":                  {"user=me", "db=5"},
		"redis://" + plain:                                    {"NOAUTH"},
		"redis://me:wrong@" + plain:                           {"WRONGPASS"},
		"rediss://me:mine@" + secure:                          {"certificate"},
		"rediss://me:mine@" + secure + "/0?skip_verify=false": {"certificate"},
	} {
		got, err := redis.String(open(t, url).do(t.Context(), "CLIENT", "INFO"))
		if err != nil {
			got = err.Error()
		}
		for _, part := range want {
			if !strings.Contains(got, part) {
				t.Errorf("%s: no %s in %s", url, part, got)
			}
		}
	}
}

func TestABadURLIsRefusedAndNotQuoted(t *testing.T) {
	for _, url := range []string{
		"redis://me:hunter2@host:port", "http://me:hunter2@host", "host:6379", "redis:hunter2", "unix://me:hunter2@",
		"redis://host/hunter2", "redis://host/-1", "redis://host/1/2", "redis://me:1?hunter2@host", "rediss://host?skip_verify=hunter2",
	} {
		if _, err := Open(url); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", url, err)
		}
	}
}

func TestAConnectionClosedWhileIdleIsReplaced(t *testing.T) {
	url, _ := redistest.Start(t)
	store := open(t, url)
	if err := store.Ping(t.Context()); err != nil {
		t.Fatal(err)
	}
	if closed, err := redis.Int(open(t, url).do(t.Context(), "CLIENT", "KILL", "TYPE", "normal")); closed != 1 {
		t.Fatalf("%d closed, %v", closed, err)
	}
	time.Sleep(trusted)
	if err := store.Ping(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestASilentServerHoldsNobodyPastTheDeadline(t *testing.T) {
	silent, _ := listen(t)
	for _, start := range []string{"redis://", "redis://:password@", "rediss://"} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		if err := open(t, start+silent.Addr().String()).Ping(ctx); err == nil {
			t.Errorf("%s: no error", start)
		}
		cancel()
	}
}
