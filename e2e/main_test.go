//go:build e2e && linux

// Package e2e runs real agents through the gate, against a scripted model, in a
// network namespace that has only loopback. Every call is harmless if it runs.
//
//	go test -tags e2e ./e2e                         every agent
//	go test -tags e2e ./e2e -agents claude,codex    some of them
package e2e

import (
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// scratch holds the homes. It is private to the namespace, and no temp folder,
// whose files the gate rightly takes for disposable.
const scratch = "/srv"

var (
	chosen   = flag.String("agents", "", "comma-separated agents to run (default: all)")
	cache    = flag.String("cache", "", "folder for the npm packages (default: in your cache folder)")
	binaries = flag.String("isolated-with", "", "set by the test itself: the folder of the built gate")
)

func TestMain(m *testing.M) {
	flag.Parse()
	step := prepareAndIsolate
	if *binaries != "" {
		step = func() error {
			if err := furnishNamespace(); err != nil {
				return err
			}
			os.Exit(m.Run())
			return nil
		}
	}
	if err := step(); err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		os.Exit(1)
	}
}

func isChosen(name string) bool {
	return *chosen == "" || slices.Contains(strings.Split(*chosen, ","), name)
}

// prepareAndIsolate does all that needs a network, then runs the tests without one.
func prepareAndIsolate() error {
	if *cache == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			return err
		}
		*cache = filepath.Join(dir, "autogate-e2e")
	}
	for _, agent := range agents {
		for _, p := range agent.packages {
			if isChosen(agent.name) {
				if err := p.install(); err != nil {
					return err
				}
			}
		}
	}
	if err := fillWheelhouse(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "autogate-e2e-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := show(exec.Command("go", "build", "-o", dir, "../cmd/...")); err != nil {
		return err
	}

	self := exec.Command("/proc/self/exe", append(os.Args[1:], "-cache", *cache, "-isolated-with", dir)...)
	// The PID namespace ends whatever an agent leaves running.
	self.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:   unix.CLONE_NEWNET | unix.CLONE_NEWPID,
		Unshareflags: unix.CLONE_NEWNS,
		Pdeathsig:    unix.SIGKILL,
	}
	if os.Geteuid() != 0 {
		self.SysProcAttr.Cloneflags |= unix.CLONE_NEWUSER
		self.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		self.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	return show(self)
}

func furnishNamespace() error {
	interfaces, err := net.Interfaces()
	if err != nil || len(interfaces) != 1 || os.Getpid() != 1 {
		return errors.Join(errors.New("not alone in a namespace that has only loopback"), err)
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	loopback, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	loopback.SetUint16(unix.IFF_UP)
	return errors.Join(
		unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback),
		unix.Mount("proc", "/proc", "proc", 0, ""),
		unix.Mount("tmpfs", scratch, "tmpfs", 0, "mode=755"),
	)
}

// npmPackage is a package at a pinned version, with a folder of its own in the cache.
type npmPackage struct{ label, name, version string }

func (p npmPackage) dir() string { return filepath.Join(*cache, p.label+"-"+p.version) }

func (p npmPackage) bin() string { return filepath.Join(p.dir(), "node_modules", ".bin") }

func (p npmPackage) install() error {
	done := filepath.Join(p.dir(), "installed")
	if _, err := os.Stat(done); err == nil {
		return nil
	}
	if err := show(exec.Command("npm", "install", "--no-audit", "--no-fund", "--prefix", p.dir(), p.name+"@"+p.version)); err != nil {
		return err
	}
	return os.WriteFile(done, nil, 0o600)
}

func show(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", cmd.Args[0], err)
	}
	return nil
}
