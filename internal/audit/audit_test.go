package audit

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/filled"
)

func TestEncodingEqualsTheRecordsOwn(t *testing.T) {
	for _, record := range []decision.Record{{}, filled.Value[decision.Record]()} {
		want, err := json.Marshal(record)
		if diff := cmp.Diff(string(want), string(AppendRecord(nil, &record))); diff != "" || err != nil {
			t.Errorf("%v (-want +got)\n%s", err, diff)
		}
	}
}

func TestRecordsAreRedactedAndBounded(t *testing.T) {
	const secret = "API_TOKEN=abc123"
	record := decision.Record{Call: secret + " " + strings.Repeat("x", 1<<20), Reason: secret + "\xff", Warnings: []string{secret}}
	record.Repository = "https://me:abc123@example.test/a"
	record.Effects = append(slices.Repeat([]effect.Effect{{Risk: effect.Routine}}, 5000), effect.Effect{Risk: effect.Soft, Summary: secret})
	line := string(AppendRecord(nil, &record))
	if strings.Contains(line, "abc123") || len(line) > 16<<10 || !strings.Contains(line, `"soft"`) {
		t.Errorf("got %d bytes: %.300s", len(line), line)
	}
}

func add(t *testing.T, log *Log, ids ...string) {
	for _, id := range ids {
		if err := log.Append(&decision.Record{Version: decision.Version, ID: id, Decision: decision.Allow}); err != nil {
			t.Error(err)
		}
	}
}

func ids(t *testing.T, reader *Reader) (list []string) {
	for record, err := range reader.Next(Filter{}) {
		if err != nil {
			t.Fatal(err)
		}
		list = append(list, record.ID)
	}
	return list
}

func reader(t *testing.T, log *Log) *Reader {
	r := log.NewReader()
	t.Cleanup(r.Close)
	return r
}

func TestParallelWritersLoseNothingAcrossRotations(t *testing.T) {
	log := Open(t.TempDir())
	log.fileSize = 8 << 10
	var group sync.WaitGroup
	for writer := range 64 {
		group.Go(func() {
			for i := range 10 {
				add(t, log, fmt.Sprint(writer, "-", i))
			}
		})
	}
	group.Wait()
	got := ids(t, reader(t, log))
	if unique := len(slices.Compact(slices.Sorted(slices.Values(got)))); len(got) != 640 || unique != 640 {
		t.Errorf("got %d records, %d of them different", len(got), unique)
	}
}

func TestLatestIsTheReverseAcrossRotations(t *testing.T) {
	log := Open(t.TempDir()).Keeping(100 << 10)
	for i := range 1000 {
		add(t, log, fmt.Sprint(i))
	}
	var got []string
	for record, err := range log.Latest(Filter{}) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, record.ID)
	}
	slices.Reverse(got)
	if want := ids(t, reader(t, log)); len(want) != 1000 || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, err := range log.Latest(Filter{}) {
		if err != nil {
			t.Error(err)
		}
		break // going on after this would panic
	}
}

func TestOldestRecordsAreDropped(t *testing.T) {
	log := Open(t.TempDir())
	log.fileSize = 1
	add(t, log, "a", "b", "c", "d", "e", "f", "g")
	files, _ := filepath.Glob(filepath.Join(log.dir, "*.jsonl"))
	if got := strings.Join(ids(t, reader(t, log)), ""); got != "cdefg" || len(files) != olderFiles+1 {
		t.Errorf("got %s in %v", got, files)
	}
}

func TestHalfWrittenLineCostsNoOtherRecord(t *testing.T) {
	log := Open(t.TempDir())
	add(t, log, "a")
	data, _ := os.ReadFile(log.path(0))
	if err := os.WriteFile(log.path(0), append(data, `{"version":1,"id":"to`...), 0o600); err != nil {
		t.Fatal(err)
	}
	r := reader(t, log)
	got := ids(t, r)
	add(t, log, "b")
	if got = append(got, ids(t, r)...); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %v", got)
	}
}

func TestFollowFromNothingAcrossRotations(t *testing.T) {
	log := Open(t.TempDir())
	log.fileSize = 1
	r := reader(t, log)
	got := ids(t, r)
	add(t, log, "a")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for record, err := range r.Follow(ctx, Filter{}) {
		if err != nil {
			t.Fatal(err)
		}
		switch got = append(got, record.ID); record.ID {
		case "a":
			add(t, log, "b", "c")
		case "c":
			cancel()
		}
	}
	if !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Errorf("got %v", got)
	}
}

func BenchmarkAppend(b *testing.B) {
	log := Open(b.TempDir())
	record := &decision.Record{Version: 1, ID: "id", Time: time.Now(), Decision: decision.Allow, Tool: "Bash", Call: "go test ./...",
		Effects: []effect.Effect{{Kind: effect.Run, Target: "go", Risk: effect.Routine}}}
	for b.Loop() {
		if err := log.Append(record); err != nil {
			b.Fatal(err)
		}
	}
}
