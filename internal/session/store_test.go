package session

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/filled"
	"github.com/autogate/autogate/internal/intent"
)

func TestParallelCalls(t *testing.T) {
	for _, store := range []Store{NewFileStore(t.TempDir()), NewMemoryStore(0)} {
		k := &talk{TB: t, store: store}
		k.ok(k.sync().Approve(Denial{ID: "d", Fingerprint: "fp", Approvable: true}))
		k.events = history.List{person("Don't push."), call("a")}
		var passed atomic.Int32
		var group sync.WaitGroup
		for i := range 64 {
			group.Go(func() {
				s := Open(store, testKey)
				err := s.Sync(k.events)
				used, useErr := s.useApproval("fp", fmt.Sprint(i))
				_, countErr := s.countDenial(fmt.Sprint(i))
				if err = errors.Join(err, useErr, countErr); err != nil {
					t.Error(err)
				}
				if used {
					passed.Add(1)
				}
			})
		}
		group.Wait()
		s := k.sync()
		k.equal([]int{int(passed.Load()), s.Counts().Total, len(must(s.Ledger(""))), len(s.Boundaries())}, []int{1, 64, 2, 1})
	}
}

// counting is a transcript with one more call each time that it is read.
type counting struct{}

func (counting) Read(after history.Cursor, yield func(history.Event)) (history.Cursor, error) {
	var n int
	_, _ = fmt.Sscan(string(after), &n)
	yield(history.Event{Kind: history.Call, CallID: fmt.Sprint(n), Input: []byte(strings.Repeat("1", n*37%3000+1))})
	return history.Cursor(fmt.Sprint(n + 1)), nil
}

func TestKilledWritersTearNothing(t *testing.T) {
	const homeVariable = "SESSION_TEST_WRITER_HOME"
	if home := os.Getenv(homeVariable); home != "" {
		for i := range 100_000 {
			if err := Open(NewFileStore(home), testKey).Sync(counting{}); err != nil || i == 20 {
				fmt.Println(err)
			}
		}
		return
	}
	home := t.TempDir()
	k := &talk{TB: t, store: NewFileStore(home)}
	k.ok(k.sync().Hear("Don't push."))
	var group sync.WaitGroup
	for range 16 {
		writer := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = append(os.Environ(), homeVariable+"="+home)
		output := must(writer.StdoutPipe())
		k.ok(writer.Start())
		group.Go(func() {
			if line, _ := bufio.NewReader(output).ReadString('\n'); line != "<nil>\n" {
				t.Errorf("a writer said %q", line)
			}
			_ = writer.Process.Kill()
			_ = writer.Wait()
		})
	}
	group.Wait()
	s := Open(k.store, testKey)
	k.ok(s.Sync(nil))
	events := must(s.Events(""))
	k.equal([]any{len(events) > 16*20, quotes(s)}, []any{true, []string{"Don't push"}})
	for n, event := range events {
		if event.CallID != fmt.Sprint(n) || len(event.Input) != n*37%3000+1 {
			t.Fatalf("event %d is call %s with %d bytes", n, event.CallID, len(event.Input))
		}
	}
}

func (k *talk) file(suffix string) string {
	return string(k.store.(*FileStore).streams(testKey)) + suffix
}

func TestDamagedStateLosesNoLimitAndGrantsNothing(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"emptied": func([]byte) []byte { return nil },
		"cut":     func(data []byte) []byte { return data[:20] },
		"garbage": func([]byte) []byte { return []byte("{not a state at all") },
		"scrambled": func(data []byte) []byte {
			return append(data[:headerSize], strings.ToUpper(string(data[headerSize:]))...)
		},
	} {
		t.Run(name, func(t *testing.T) {
			k := newTalk(t)
			s := k.sync(person("Don't push."), call("a"))
			k.ok(errors.Join(s.Hear("Don't deploy."), s.abort(), s.Revoke("grant"), s.Approve(Denial{Fingerprint: "fp", Approvable: true})))
			k.equal(must(s.useApproval("fp", "b")), true)
			k.ok(os.WriteFile(k.file(stateSuffix), damage(must(os.ReadFile(k.file(stateSuffix)))), 0o600))

			s = k.sync()
			k.equal(quotes(s), []string{"Don't push", "Don't deploy"})
			k.equal([]any{s.Aborted(), s.Revoked(), must(s.useApproval("fp", "c")), len(must(s.Ledger("")))}, []any{true, []string{"grant"}, false, 2})
			k.equal(k.sync(person("go on")).Aborted(), false)
		})
	}
}

func TestDamagedStreamIsReportedAndRebuilt(t *testing.T) {
	k := newTalk(t)
	k.sync(person(strings.Repeat("word ", 1000)), call("a"))
	k.ok(os.Truncate(k.file(".ledger"), 100))
	if _, err := k.sync().Ledger(""); !errors.Is(err, errDamaged) {
		t.Fatalf("got %v", err)
	}
	k.equal(len(must(k.sync().Events(""))), 2)
}

// fullDisk writes half of what it is given.
type fullDisk struct{ Store }

func (f fullDisk) Update(key Key, change func([]byte, Streams) ([]byte, error)) error {
	return f.Store.Update(key, func(state []byte, streams Streams) ([]byte, error) {
		return change(state, halfWritten{streams})
	})
}

type halfWritten struct{ Streams }

func (h halfWritten) Write(stream string, at int64, data []byte) error {
	return errors.Join(h.Streams.Write(stream, at, data[:len(data)/2]), syscall.ENOSPC)
}

func TestFullDiskIsNamedAndLosesNothing(t *testing.T) {
	k := newTalk(t)
	k.sync(person("Don't push."))
	k.events = append(k.events, person("Don't deploy."), say(history.Other, strings.Repeat("word ", 1000)))
	err := Open(fullDisk{Store: k.store}, testKey).Sync(k.events)
	_, isStore := errors.AsType[*StoreError](err)
	k.equal([]bool{isStore, errors.Is(err, syscall.ENOSPC)}, []bool{true, true})
	s := k.sync()
	k.equal([]any{quotes(s), len(must(s.Ledger("")))}, []any{[]string{"Don't push", "Don't deploy"}, 3})
}

func TestAPromptThatCannotBeStoredIsMissedUntilItShows(t *testing.T) {
	for name, shows := range map[string]func(*talk){
		"in the transcript": func(k *talk) { k.sync(person("Don't push.")) },
		"sent again":        func(k *talk) { k.ok(k.sync().Hear("Don't push.")) },
	} {
		k := newTalk(t)
		k.sync()
		k.ok(os.Mkdir(k.file(".limits"), 0o700)) // so writing it fails, as on a full disk
		if k.sync().Hear("Don't push.") == nil {
			t.Fatal("the prompt was stored")
		}
		k.ok(os.Remove(k.file(".limits")))
		k.ok(k.sync().Hear("Go on."))
		if err := k.sync().Lost(); err == nil || !strings.Contains(err.Error(), "Don't push") {
			t.Errorf("%s: before, got %v", name, err)
		}
		shows(k)
		k.equal([]any{k.sync().Lost(), quotes(k.sync())}, []any{nil, []string{"Don't push"}})
	}
}

func TestLimitsTakeSpaceInProportion(t *testing.T) {
	k := newTalk(t)
	for i := range 100 {
		k.sync(person(fmt.Sprintf("Don't touch src/mod%d.js.", i)))
	}
	s := k.sync()
	if size := must(os.Stat(k.file(".limits"))).Size(); len(s.Boundaries()) != 100 || size > 100*200 {
		t.Errorf("%d boundaries take %d bytes", len(s.Boundaries()), size)
	}
}

func TestUnwritableFolderIsNamed(t *testing.T) {
	home := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(home, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Open(NewFileStore(home), testKey).Sync(nil); err == nil || !strings.Contains(err.Error(), home) {
		t.Errorf("got %v", err)
	}
}

func TestOtherFormatIsRefused(t *testing.T) {
	_, err := loadState(testKey, encode(&state{version: formatVersion + 1}, (*codec).state), nil)
	if err == nil || !strings.Contains(err.Error(), "format") {
		t.Errorf("got %v", err)
	}
}

func TestFilesArePrivateAndOldOnesPruned(t *testing.T) {
	k := newTalk(t)
	store := k.store.(*FileStore)
	k.sync(person("Don't push."))
	for _, path := range []string{store.dir, k.file(stateSuffix), k.file(".limits")} {
		if mode := must(os.Stat(path)).Mode(); mode&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", path, mode)
		}
	}
	k.ok(Open(store, Key{ID: "recent"}).Sync(nil))
	old := time.Now().Add(-Retention - time.Hour)
	k.ok(errors.Join(os.Chtimes(k.file(stateSuffix), old, old), os.Chtimes(filepath.Join(store.dir, "pruned"), old, old)))
	k.ok(Open(store, Key{ID: "new"}).Sync(nil))
	k.equal([]int{len(must(store.Sessions())), len(must(filepath.Glob(k.file(".*"))))}, []int{2, 0})
}

func TestMemoryStoreForgetsIdleSessionsOfTheLargestPrincipal(t *testing.T) {
	store := NewMemoryStore(64 << 10)
	k := &talk{TB: t, store: store}
	idle := Open(store, Key{Principal: "another", ID: "idle"})
	k.ok(errors.Join(k.sync().abort(), idle.abort()))
	for i := range 1000 {
		k.ok(Open(store, Key{ID: fmt.Sprint(i)}).Sync(history.List{call("a")}))
		k.sync()
	}
	k.ok(idle.Sync(nil))
	k.equal([]bool{store.size <= store.limit, len(store.entries) < 128, k.sync().Aborted(), idle.Aborted()}, []bool{true, true, true, true})
}

func roundTrip[T any](k *talk, want T, fields func(*codec, *T)) {
	k.Helper()
	var got T
	must(readFrame(encode(&want, fields), &got, fields))
	k.equal(got, want)
}

func TestCodecCoversEveryField(t *testing.T) {
	k := newTalk(t)
	roundTrip(k, filled.Value[history.Event](), (*codec).event)
	roundTrip(k, filled.Value[intent.Boundary](), (*codec).boundary)
	roundTrip(k, filled.Value[Denial](), (*codec).denial)
	roundTrip(k, filled.Value[classifier.Limit](), (*codec).limit)
}

func FuzzState(f *testing.F) {
	f.Add(encode(&state{version: formatVersion, key: testKey, open: []openCall{{id: "a"}}}, (*codec).state)[frameHeader:])
	f.Fuzz(func(t *testing.T, body []byte) {
		framed := encode(&body, func(c *codec, body *[]byte) { c.out = append(c.out, *body...) })
		if s, err := decodeState(framed); err == nil {
			if _, err := decodeState(encode(&s, (*codec).state)); err != nil {
				t.Fatal(err)
			}
		}
	})
}
