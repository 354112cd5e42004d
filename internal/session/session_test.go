package session

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
)

var testKey = Key{Host: "test", ID: "../one"}

// talk is a conversation whose every step opens the session anew, as hooks do.
type talk struct {
	testing.TB
	store  Store
	events history.List
}

func newTalk(t testing.TB) *talk { return &talk{TB: t, store: NewFileStore(t.TempDir())} }

func (k *talk) sync(events ...history.Event) *Session {
	k.Helper()
	for _, event := range events {
		if event.Kind == history.Call {
			event.Fingerprint = "fp:" + string(event.Input)
		}
		k.events = append(k.events, event)
	}
	s := Open(k.store, testKey)
	k.ok(s.Sync(k.events))
	return s
}

// settle records the note that the session, as it then stands, leads to.
func (s *Session) settle(note func() *Note) error { return s.Record(note(), note) }

func (s *Session) decided(record *decision.Record, note Note) error {
	note.Record = record
	return s.settle(func() *Note { return &note })
}

func (s *Session) abort() error { return s.decided(nil, Note{Aborts: true}) }

func (s *Session) useApproval(fingerprint, callID string) (used bool, err error) {
	err = s.settle(func() *Note {
		if used = s.HasApproval(fingerprint, callID); !used {
			return &Note{}
		}
		return &Note{Record: &decision.Record{Decision: decision.Allow, Fingerprint: fingerprint, CallID: callID}, Spends: SpendsApproval}
	})
	return used, err
}

func (s *Session) countDenial(callID string) (Counts, error) {
	err := s.settle(func() *Note {
		counts := s.Counts()
		if !s.Counted(callID) {
			counts = Counts{counts.InRow + 1, counts.Total + 1}
		}
		return &Note{Record: &decision.Record{CallID: callID, Outcome: decision.Blocked}, Counts: &counts}
	})
	return s.Counts(), err
}

func (k *talk) ok(err error) {
	k.Helper()
	if err != nil {
		k.Fatal(err)
	}
}

func (k *talk) equal(got, want any) {
	k.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		k.Errorf("(-want +got)\n%s", diff)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func say(kind history.Kind, text string) history.Event { return history.Event{Kind: kind, Text: text} }
func person(text string) history.Event                 { return say(history.Person, text) }

func call(id string, marks ...effect.Mark) history.Event {
	return history.Event{Kind: history.Call, CallID: id, Tool: "Bash", Input: jsontext.Value(`"` + id + `"`), Marks: marks}
}

func result(id string, outcome decision.Outcome, output string) history.Event {
	return history.Event{Kind: history.Result, CallID: id, Outcome: outcome, Text: output}
}

func record(answer decision.Answer, callID string) *decision.Record {
	return &decision.Record{ID: "id-" + callID, Decision: answer, CallID: callID, Fingerprint: `fp:"` + callID + `"`}
}

func made(thing string) effect.Mark { return effect.Mark{Kind: effect.Made, Thing: thing} }

func outline(events []history.Event) (lines []string) {
	for _, e := range events {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprint(e.Kind, " ", e.CallID, " ", e.Outcome, " ", e.Text, " ", string(e.Input))), " "))
	}
	return lines
}

func quotes(s *Session) (list []string) {
	for _, boundary := range s.Boundaries() {
		list = append(list, strings.TrimSuffix(boundary.Quote, "."))
	}
	return list
}

func TestLedgerIsSlimAndEventsHaveInputs(t *testing.T) {
	k := newTalk(t)
	long := call("b")
	long.Input = jsontext.Value(strings.Repeat("1", shortInput+1))
	k.sync(say(history.Assistant, "looking"), call("a"), result("a", decision.OK, "short"), long)
	k.sync(result("b", decision.OK, strings.Repeat("x", 201)), say(history.Assistant, "Shall I?"))
	s := k.sync(person("yes"), say(history.Assistant, "And this?"), say(history.Other, "notice"), person("ok"), call("c"))

	k.equal(outline(must(s.Ledger("c"))), []string{
		`call a "a"`, "result a ok short", "call b", "result b ok", "assistant Shall I?", "person yes", "other notice", "person ok",
	})
	k.equal(len(must(s.Ledger(`fp:"c"`))), 8)
	k.equal(len(must(s.Ledger("a"))), 9)
	events := outline(must(s.Events("")))
	k.equal([]string{events[0], events[2], events[8]}, []string{`call a "a"`, "call b " + string(long.Input), `call c "c"`})
}

func TestLongSessionsKeepEverythingInASmallState(t *testing.T) {
	for _, store := range []Store{NewFileStore(t.TempDir()), NewMemoryStore(0)} {
		k := &talk{TB: t, store: store}
		for i := range 5000 {
			id := fmt.Sprint("call-", i)
			if k.events = append(k.events, call(id, made(id)), result(id, decision.OK, "")); i%1700 == 0 {
				k.sync()
			}
		}
		s := k.sync()
		k.equal([]int{len(must(s.Events(""))), len(must(s.Marks()))}, []int{10000, 5000})
		if size := len(encode(&s.state, (*codec).state)); size > 4*tailSize {
			t.Errorf("the state has %d bytes", size)
		}
	}
}

func TestMarks(t *testing.T) {
	k := newTalk(t)
	fetched := effect.Mark{Kind: effect.Downloaded, Thing: "x.sh"}
	s := k.sync(call("a", made("a")), result("a", decision.OK, "42"), call("b", made("b"), fetched), result("b", decision.Errored, ""))
	k.ok(s.decided(record(decision.Allow, "c"), Note{Marks: []effect.Mark{made("c")}}))
	k.ok(s.decided(record(decision.Ask, "d"), Note{Marks: []effect.Mark{made("d")}}))
	want := []effect.Mark{
		{Kind: effect.Made, Thing: "a", CallID: "a", Output: "42"},
		{Kind: effect.Downloaded, Thing: "x.sh", CallID: "b"},
		{Kind: effect.Made, Thing: "c", CallID: "c"},
	}
	k.equal(must(k.sync().Marks()), want)

	// By now the file exists, so the transcript's call looks like an edit.
	s = k.sync(call("c", effect.Mark{Kind: effect.Edited, Thing: "c"}), result("c", decision.OK, ""), call("d"), result("d", decision.Rejected, ""))
	k.equal(must(s.Marks()), want)
}

func TestGateOutcomeReplacesTheTranscriptsUnlessTheCallRan(t *testing.T) {
	k := newTalk(t)
	denied, asked := record(decision.Deny, "a"), record(decision.Ask, "b")
	denied.Effects = []effect.Effect{{Lost: []string{"notes.txt"}}}
	denied.Outcome, asked.Outcome = decision.Blocked, decision.Unavailable
	k.ok(errors.Join(k.sync().decided(denied, Note{}), k.sync().decided(asked, Note{})))
	s := k.sync(result("a", decision.Errored, "refused"), result("b", decision.OK, ""))
	k.equal(outline(must(s.Ledger(""))), []string{"result a automode-blocked refused id-a", "result b ok"})
	k.equal(must(s.Ledger(""))[0].Effects, denied.Effects)
}

func TestRememberedApprovals(t *testing.T) {
	for name, c := range map[string]struct {
		outcome        decision.Outcome
		noID, lateCall bool
		want           bool
	}{
		"ran":                        {outcome: decision.OK, want: true},
		"rejected":                   {outcome: decision.Rejected},
		"failed or refused":          {outcome: decision.Errored},
		"without an id":              {outcome: decision.OK, noID: true, want: true},
		"without an id, logged late": {outcome: decision.OK, noID: true, lateCall: true, want: true},
	} {
		t.Run(name, func(t *testing.T) {
			k := newTalk(t)
			asked, before, after := record(decision.Ask, "a"), history.List{call("a")}, history.List{}
			if c.noID {
				asked.CallID = ""
			}
			if c.lateCall {
				before, after = after, before
			}
			k.ok(k.sync(before...).decided(asked, Note{Facts: "clean"}))
			s := k.sync(append(after, result("a", c.outcome, ""))...)
			k.equal(must(s.Remembers(asked.Fingerprint, "clean")), c.want)
			k.equal(must(s.Remembers(asked.Fingerprint, "dirty")), false)
			k.ok(s.Revoke(asked.ID))
			k.equal(must(k.sync().Remembers(asked.Fingerprint, "clean")), false)
		})
	}
}

func TestApprovalPassesOneCall(t *testing.T) {
	k := newTalk(t)
	denied := record(decision.Deny, "a")
	denied.Call = "API_TOKEN=abc123 deploy"
	k.ok(k.sync().decided(denied, Note{Approvable: true}))
	k.ok(k.sync().decided(record(decision.Deny, "floor"), Note{}))
	denials := must(k.sync().Denials())
	k.equal(denials[0].Call, "API_TOKEN=[REDACTED] deploy")
	k.equal(errors.Is(k.sync().Approve(denials[1]), ErrNotApprovable), true)

	use := func(callID string) bool { return must(k.sync().useApproval(denied.Fingerprint, callID)) }
	k.equal(use("b"), false)
	k.ok(errors.Join(k.sync().Approve(denials[0]), k.sync().Approve(denials[0])))
	k.equal(must(k.sync().useApproval("another call", "b")), false)
	k.equal([]bool{use("b"), use("b"), use("c")}, []bool{true, true, false})
	k.sync(result("b", decision.OK, ""))
	k.equal(use("b"), false)

	for _, ambiguousID := range []string{"", "a"} {
		k.ok(k.sync().Approve(denials[0]))
		k.equal([]bool{use(ambiguousID), use(ambiguousID)}, []bool{true, false})
	}
}

func TestCountsOncePerCall(t *testing.T) {
	k := newTalk(t)
	for _, id := range []string{"a", "a", "b", "", ""} {
		must(k.sync().countDenial(id))
	}
	k.equal(k.sync().Counts(), Counts{InRow: 4, Total: 4})
	k.ok(k.sync().decided(nil, Note{Counts: &Counts{Total: 4}}))
	k.equal(must(k.sync().countDenial("c")), Counts{InRow: 1, Total: 5})
}

func TestHeardBoundaryHoldsAtOnceAndOutlastsOlderWords(t *testing.T) {
	k := newTalk(t)
	k.ok(k.sync().Hear("Don't push."))
	s := k.sync(person("You can push now."))
	k.equal(quotes(s), []string{"Don't push"})
	k.equal(s.Awaiting(), true)

	s = k.sync(person("Don't push."))
	k.equal(s.Awaiting(), false)
	k.ok(s.Hear("You can push now."))
	k.equal(quotes(k.sync()), []string{"Don't push"})
	k.equal(quotes(k.sync(person("You can push now."))), []string{})
}

func TestRevokedBoundaryHoldsWhenRestated(t *testing.T) {
	k := newTalk(t)
	s := k.sync(person("Don't push."))
	k.ok(s.Revoke(s.Boundaries()[0].ID))
	k.equal(quotes(k.sync()), []string{})
	s = k.sync(person("Don't push."))
	k.equal(quotes(s), []string{"Don't push"})
	k.equal(s.Revoked(), []string{})
}

func TestScriptedPromptInCILiftsNothing(t *testing.T) {
	k := newTalk(t)
	s := k.sync(person("Don't push."))
	s.CI = true
	k.ok(s.Sync(append(k.events, history.Event{Kind: history.Person, Text: "You can push now.", Scripted: true})))
	k.equal(quotes(s), []string{"Don't push"})
}

func TestOnlyNewWordsOfThePersonEndAnAbortOrSuspicion(t *testing.T) {
	k := newTalk(t)
	s := k.sync()
	k.ok(errors.Join(s.Hear("earlier"), s.abort(), s.Suspect("a web page"), s.Hear("scheduled")))
	s = k.sync(person("earlier"), say(history.Other, "scheduled"))
	k.equal([]any{s.Aborted(), s.Suspicion(), s.Awaiting()}, []any{true, "a web page", false})
	s = k.sync(person("go on"))
	k.equal([]any{s.Aborted(), s.Suspicion()}, []any{false, ""})
}

// rewritten is a transcript that is always read from its start.
type rewritten struct {
	history.List
	err error
}

func (r rewritten) Read(_ history.Cursor, yield func(history.Event)) (history.Cursor, error) {
	cursor, _ := r.List.Read("", yield)
	return cursor, r.err
}

func TestRereadTranscriptIsNotTakenInTwice(t *testing.T) {
	k := newTalk(t)
	events := history.List{say(history.Assistant, "Deploy?"), person("yes"), call("a"), result("a", decision.OK, ""), person("yes")}
	for i := range events {
		events[i].Time = time.Unix(int64(1000+i), 0)
	}
	s := k.sync(events[:4]...)
	k.ok(s.Sync(rewritten{List: events}))
	k.equal(outline(must(s.Ledger(""))), []string{"assistant Deploy?", "person yes", `call a "a"`, "result a ok", "person yes"})
}

func TestSourceFailureKeepsWhatWasRead(t *testing.T) {
	k := newTalk(t)
	failure := errors.New("unreadable")
	err := k.sync().Sync(rewritten{history.List{person("Don't push.")}, failure})
	_, isStore := errors.AsType[*StoreError](err)
	k.equal([]bool{errors.Is(err, failure), isStore}, []bool{true, false})
	k.equal(quotes(k.sync()), []string{"Don't push"})
}

func BenchmarkRoutineSync(b *testing.B) {
	for name, store := range map[string]Store{"file": NewFileStore(b.TempDir()), "memory": NewMemoryStore(0)} {
		b.Run(name, func(b *testing.B) {
			step := rewritten{List: history.List{say(history.Assistant, "Next."), call("a"), result("a", decision.OK, "done")}}
			for b.Loop() {
				if err := Open(store, testKey).Sync(step); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkEventsOfALongSession(b *testing.B) {
	k := newTalk(b)
	for i := range 10_000 {
		k.events = append(k.events, call(fmt.Sprint(i)), result(fmt.Sprint(i), decision.OK, "done"))
	}
	k.sync()
	for b.Loop() {
		must(k.sync().Events(""))
	}
}

func TestLedgerSummarisesOldCalls(t *testing.T) {
	k := newTalk(t)
	does := func(id string, e effect.Effect) history.Event {
		event := call(id)
		event.Effects = []effect.Effect{e}
		return event
	}
	edit := effect.Effect{Kind: effect.Write, Action: effect.ActEdit, Risk: effect.Routine}
	risky, approved := does("risky", effect.Effect{Risk: effect.Soft}), result("approved", decision.OK, "")
	risky.Input, approved.Approved = jsontext.Value(strings.Repeat("1", shortInput+1)), true
	k.sync(person("first"), risky, result("risky", decision.OK, ""), call("denied"), result("denied", decision.Blocked, ""), call("approved"), approved,
		does("edit1", edit), result("edit1", decision.OK, ""), does("edit2", edit), result("edit2", decision.OK, ""), call("slow"), say(history.Other, "notice"))
	long := Open(k.store, testKey) // as in a replay, which keeps one session open
	for i := range 4 * chapterCalls {
		next := call(fmt.Sprint(i))
		next.Input = jsontext.Value(strings.Repeat("0", shortInput) + next.CallID)
		if k.events = append(k.events, next, result(next.CallID, decision.OK, "")); i%100 == 0 {
			k.ok(long.Sync(k.events))
			must(long.Ledger(""))
		}
	}
	s := k.sync(result("slow", decision.OK, ""))
	k.ok(long.Sync(nil))
	k.equal(must(long.Ledger("")), must(s.Ledger("")))

	all, events := outline(must(s.Events(""))), outline(must(s.LedgerWithInputs("")))
	older := []string{
		"person first", "call risky " + string(risky.Input), "result risky ok", `call denied "denied"`, "result denied automode-blocked",
		`call approved "approved"`, "result approved ok", `call edit2 "edit2"`, "result edit2 ok", `call slow "slow"`, "other",
	}
	const latest = 2*(chapterCalls+6) + 1
	k.equal(events, append(older, all[len(all)-latest:]...))
	k.equal(len(all), len(k.events))

	var streamed []history.Event
	k.ok(s.EachEvent("", func(event history.Event) bool {
		streamed = append(streamed, event)
		return true
	}))
	k.equal(streamed, must(s.Events("")))
}
