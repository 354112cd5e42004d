package redisstore

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gomodule/redigo/redis"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/session"
	"github.com/autogate/autogate/internal/session/redisstore/redistest"
)

var key = session.Key{Principal: "a", Host: "test", ID: "one"}

func open(t *testing.T, url string) *Store {
	store, err := Open(url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	return store
}

func TestRacingReplicasCountExactly(t *testing.T) {
	url, _ := redistest.Start(t)
	first := session.Open(open(t, url), key)
	if err := first.Approve(session.Denial{Fingerprint: "fp", Approvable: true}); err != nil {
		t.Fatal(err)
	}
	var passed atomic.Int32
	var group sync.WaitGroup
	for i := range 32 {
		s := session.Open(open(t, url), key)
		group.Go(func() {
			err := s.Sync(history.List{{Kind: history.Person, Text: strings.Repeat("word ", 500)}})
			used := false
			note := func() *session.Note {
				note := &session.Note{Counts: &session.Counts{Total: s.Counts().Total + 1}}
				if used = s.HasApproval("fp", fmt.Sprint(i)); used {
					note.Record, note.Spends = &decision.Record{Fingerprint: "fp", CallID: fmt.Sprint(i)}, session.SpendsApproval
				}
				return note
			}
			if err = errors.Join(err, s.Record(note(), note)); err != nil {
				t.Error(err)
			}
			if used {
				passed.Add(1)
			}
		})
	}
	group.Wait()
	err := first.Sync(nil)
	ledger, ledgerErr := first.Ledger("")
	if err = errors.Join(err, ledgerErr); err != nil || passed.Load() != 1 || first.Counts().Total != 32 || len(ledger) != 1 {
		t.Errorf("%d passed, %+v, %d events, %v", passed.Load(), first.Counts(), len(ledger), err)
	}
}

// watched shows each event to see before the session takes it in.
type watched struct {
	history.List
	see func(history.Event)
}

func (w watched) Read(after history.Cursor, yield func(history.Event)) (history.Cursor, error) {
	return w.List.Read(after, func(event history.Event) {
		w.see(event)
		yield(event)
	})
}

func TestAnUpdateReadsItsOwnWritesAndEveryKeyExpires(t *testing.T) {
	url, _ := redistest.Start(t)
	store := open(t, url)
	var events history.List
	for range 2 {
		for range 300 {
			id := fmt.Sprint(len(events) / 2)
			events = append(events,
				history.Event{Kind: history.Call, CallID: id, Marks: []effect.Mark{{Kind: effect.Made, Thing: strings.Repeat("x", 1000)}}},
				history.Event{Kind: history.Result, CallID: id, Outcome: decision.OK})
		}
		s := session.Open(store, key)
		err := s.Sync(watched{events, func(call history.Event) {
			if call.Kind != history.Call || !strings.HasSuffix(call.CallID, "99") {
				return
			}
			if marks, err := s.Marks(); err != nil || fmt.Sprint(len(marks)) != call.CallID {
				t.Errorf("call %s sees %d marks, %v", call.CallID, len(marks), err)
			}
		}})
		if err != nil {
			t.Fatal(err)
		}
	}
	keys, err := redis.Strings(store.do(t.Context(), "KEYS", "*"))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range keys {
		if seconds, err := redis.Int(store.do(t.Context(), "TTL", name)); seconds <= 0 {
			t.Errorf("%s never expires: %v", name, err)
		}
	}
	if len(keys) < 4 {
		t.Errorf("the keys are %v", keys)
	}
}

func TestStoppedServerIsAStoreError(t *testing.T) {
	url, stop := redistest.Start(t)
	stop()
	if _, ok := errors.AsType[*session.StoreError](session.Open(open(t, url), key).Sync(nil)); !ok {
		t.Error("no StoreError")
	}
}
