package forward

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/audit"
)

type fakeServer struct {
	records []string
	// batchesLeft is how many more it takes before it fails.
	batchesLeft int
}

func (f *fakeServer) Send(_ context.Context, records [][]byte) error {
	if f.batchesLeft == 0 {
		return errors.New("down")
	}
	f.batchesLeft--
	for _, record := range records {
		f.records = append(f.records, string(record))
	}
	return nil
}

func TestEachRecordIsSentOnceAcrossOutagesAndRotations(t *testing.T) {
	home, chosen := t.TempDir(), time.Now()
	log, logged := audit.Open(home).Keeping(200<<10), 0
	add := func(count int, at time.Time) {
		for range count {
			if err := log.Append(&decision.Record{Version: 1, ID: fmt.Sprint(logged), Time: at}); err != nil {
				t.Fatal(err)
			}
			logged++
		}
	}
	server := &fakeServer{}
	flush := func(batches int, since time.Time, want int, fails bool) {
		t.Helper()
		server.batchesLeft = batches
		if sent, err := Flush(t.Context(), home, "https://team.test", since, server); sent != want || (err != nil) != fails {
			t.Fatalf("sent %d, want %d: %v", sent, want, err)
		}
	}
	add(10, chosen.Add(-time.Hour))
	add(600, chosen)
	flush(0, chosen, 0, true)
	later := chosen.Add(time.Hour)
	flush(1, later, 500, true)
	add(900, chosen)
	flush(9, later, 1000, false)
	flush(9, later, 0, false)
	for i, record := range server.records {
		if !strings.Contains(record, fmt.Sprintf(`"id":"%d"`, i+10)) {
			t.Fatalf("record %d is %s", i, record)
		}
	}
}
