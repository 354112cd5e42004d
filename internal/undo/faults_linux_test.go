package undo

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestChild is the process that other tests kill.
func TestChild(t *testing.T) {
	home, job, ok := strings.Cut(os.Getenv("UNDO_CHILD"), " ")
	if !ok {
		t.Skip("only run by other tests")
	}
	w := emptyWorld(t, home)
	if job == "save" {
		fmt.Print("!")
		w.call(w.deletes(""), func() {})
		w.must(w.store.clean(time.Now()))
		return
	}
	plan := w.plan(job)
	w.wantHeld(plan)
	fmt.Print("!")
	_, err := plan.Apply(background, false)
	w.must(err)
}

// killAfter runs a job, kills it some time into its work, and reports whether it was done by then.
func (w *world) killAfter(delay time.Duration, job string) (done bool) {
	child := exec.Command(os.Args[0], "-test.run=^TestChild$")
	child.Env = append(os.Environ(), "UNDO_CHILD="+w.home+" "+job)
	out, err := child.StdoutPipe()
	w.must(err, child.Start())
	said := make([]byte, 4096)
	if n, _ := out.Read(said); n == 0 || said[0] != '!' {
		w.Fatalf("the child said %s", said[:n])
	}
	timer := time.AfterFunc(delay, func() { _ = child.Process.Kill() })
	defer timer.Stop()
	if err := child.Wait(); err != nil && child.ProcessState.Exited() {
		w.Fatal("the child failed: ", err)
	}
	return child.ProcessState.Success()
}

func TestKillDuringASaveOrAnUndo(t *testing.T) {
	w := newWorld(t)
	for i := range 200 {
		w.write(fmt.Sprintf("drafts/%d/%d", i%9, i), strings.Repeat(fmt.Sprint(i), 5000))
	}
	before := w.picture(true)
	for delay := time.Millisecond; !w.killAfter(delay, "save"); delay += delay / 2 {
		w.wantPicture(before, true)
	}
	id := w.call(w.deletes(""), func() { w.remove("") })
	halfDone := 0
	for delay := time.Millisecond; !w.killAfter(delay, id) && !w.find(id)[0].Undone(); delay += delay / 3 {
		if n := len(w.picture(true)); n > 0 && n < len(before) {
			halfDone++
		}
	}
	t.Logf("%d undos were killed half done", halfDone)
	w.wantPicture(before, true)
	w.git("fsck", "--strict")
}

func TestFullDisk(t *testing.T) {
	disk := os.Getenv("UNDO_DISK")
	if disk == "" {
		child := exec.Command(os.Args[0], "-test.run=^TestFullDisk$")
		child.Env = append(os.Environ(), "UNDO_DISK="+t.TempDir())
		child.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags: syscall.CLONE_NEWUSER, Unshareflags: syscall.CLONE_NEWNS,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
		}
		out, err := child.CombinedOutput()
		if _, ran := errors.AsType[*exec.ExitError](err); ran {
			t.Fatalf("%s", out)
		} else if err != nil {
			t.Skip("a small disk takes a user namespace: ", err)
		}
		return
	}
	w := emptyWorld(t, disk)
	w.must(syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=4m"))
	leave := func(free int64) {
		filler := filepath.Join(disk, "filler")
		_ = os.WriteFile(filler, make([]byte, 4<<20), 0o600)
		info, err := os.Stat(filler)
		w.must(err, os.Truncate(filler, max(0, info.Size()-free)))
	}
	wantFull := func(err error) {
		t.Helper()
		if !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("got %v, want a full disk", err)
		}
	}
	work := strings.Repeat("work\n", 100<<10)
	w.write("big.txt", work)
	w.write("other.txt", work+"other")
	before := w.picture(true)

	leave(600 << 10)
	_, _, err := w.save("session", w.deletes(""))
	wantFull(err)
	w.wantPicture(before, true)
	if w.storeHolds("work") {
		t.Error("half a save takes up the little space that there was")
	}

	leave(4 << 20)
	c := w.begin("session", w.deletes(""))
	w.write("big.txt", "cut")
	w.remove("other.txt")
	leave(0)
	wantFull(w.store.Finish(background, c))

	leave(100 << 10)
	_, err = w.plan(c.ID).Apply(background, false)
	wantFull(err)
	w.want("big.txt", "cut")

	leave(4 << 20)
	w.undo(c.ID)
	w.wantPicture(before, true)
}

func TestAStoreOnAnotherVolume(t *testing.T) {
	w := newWorld(t)
	home, err := os.MkdirTemp("/dev/shm", "undo-test-")
	if err != nil {
		t.Skip(err)
	}
	defer os.RemoveAll(home)
	w.store = Open(home, Limits{})
	w.write("not UTF-8 \xff", "text")
	before := w.picture(true)
	id := w.call(w.deletes(""), func() { w.remove("") })
	w.must(w.store.clean(time.Now()))
	w.undo(id)
	w.wantPicture(before, true)
}
