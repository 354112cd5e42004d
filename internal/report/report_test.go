package report

import (
	"crypto/sha256"
	"encoding/base64"
	"html"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/autogate/autogate/decision"
)

func TestTextStaysText(t *testing.T) {
	const hostile = "</script><img src=x><!--\x1b[2J\u202e\xff TOKEN=hunter2hunter2"
	harmless, _, _ := strings.Cut(hostile, " TOKEN")
	summary := NewSummary()
	summary.Flips, summary.Notes = &Tally{}, []string{harmless}
	page, err := NewPage()
	if err != nil {
		t.Fatal(err)
	}
	defer page.Close()
	for _, answer := range []decision.Answer{decision.Allow, decision.Ask, decision.Deny} {
		record := decision.Record{
			Decision: answer, Time: time.Now(), Call: hostile, Reason: hostile, Tool: harmless, Host: harmless, Cwd: harmless, Layer: decision.Layer(harmless),
		}
		record.Rules = []string{hostile}
		summary.Add(&record)
		summary.Compare(&decision.Record{Decision: decision.Ask}, &record)
		page.Add(&record, decision.Ask)
	}
	var terminal, web strings.Builder
	summary.Print(&terminal, 10)
	if err := page.Write(&web, "stats", summary); err != nil {
		t.Fatal(err)
	}
	for _, raw := range []string{"\x1b", "\u202e", "\xff", "hunter2"} {
		if strings.Contains(terminal.String()+web.String(), raw) {
			t.Errorf("%q got through", raw)
		}
	}
	if text := web.String(); strings.Contains(text, "<img") || strings.Contains(text, "<!--") || strings.Count(text, "</script>") != 2 || strings.Count(text, `\u003cimg`) < 3 {
		t.Errorf("markup got through, or calls are missing:\n%s", text)
	}
	_, script, _ := strings.Cut(web.String(), "<script>")
	script, _, _ = strings.Cut(script, "</script>")
	if hash := sha256.Sum256([]byte(script)); !strings.Contains(html.UnescapeString(web.String()), base64.StdEncoding.EncodeToString(hash[:])) {
		t.Error("the page's policy does not let its own script run")
	}
}

func TestTallyKeepsTheFrequentInBoundedMemory(t *testing.T) {
	var tally Tally
	for i := range 5 * mostGroups {
		key := strconv.Itoa(i)
		if i%100 == 0 {
			key = "frequent"
		}
		tally.add(key, &decision.Record{Call: key}, Group{})
	}
	if top := tally.Top(1)[0]; top.Call != "frequent" || top.Count != mostGroups/20 || len(tally.groups) > mostGroups || tally.Calls != 5*mostGroups {
		t.Errorf("%+v of %d groups", top, len(tally.groups))
	}
}

func TestPercentiles(t *testing.T) {
	var latency Latency
	for micros := range int64(10_000) {
		latency.add(micros + 1)
	}
	for _, share := range []float64{0.5, 0.95, 0.99} {
		if ratio := latency.micros(share) / (share * 10_000); ratio < 0.97 || ratio > 1.03 {
			t.Errorf("the %v percentile is off by a factor of %v", share, ratio)
		}
	}
}

func TestTimelineHoldsEveryCallInFewBars(t *testing.T) {
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	for _, other := range []time.Time{now, now.Add(-30 * time.Hour), now.AddDate(0, -2, 0), now.AddDate(-3, 0, 0), now.AddDate(-100, 0, 0), now.AddDate(7000, 0, 0)} {
		summary := NewSummary()
		summary.Add(&decision.Record{Time: now})
		summary.Add(&decision.Record{Time: other})
		bars, calls := summary.timeline().Bars, 0
		for _, bar := range bars {
			calls += bar.Calls
		}
		if calls != 2 || len(bars) < fewestBars || len(bars) > mostBars+1 {
			t.Errorf("%v: %d calls in %d bars", other, calls, len(bars))
		}
	}
}
