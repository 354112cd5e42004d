package report

import (
	"fmt"
	"math"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// stepsPerDoubling makes a percentile right to about 2%.
const stepsPerDoubling = 16

// Latency is a histogram of times.
type Latency struct {
	count   int
	buckets [40 * stepsPerDoubling]int
}

func (l *Latency) add(micros int64) {
	l.count++
	l.buckets[min(int(math.Round(math.Log2(float64(max(micros, 1)))*stepsPerDoubling)), len(l.buckets)-1)]++
}

// micros returns the time within which a share of the calls was done.
func (l *Latency) micros(share float64) float64 {
	seen := 0
	for i, count := range l.buckets {
		if seen += count; seen > 0 && float64(seen) >= share*float64(l.count) {
			return math.Round(math.Exp2(float64(i) / stepsPerDoubling))
		}
	}
	return 0
}

// at is a percentile for people.
func (l *Latency) at(share float64) string {
	switch micros := l.micros(share); {
	case l.count == 0:
		return "-"
	case micros < 1e3:
		return fmt.Sprintf("%.0f µs", micros)
	case micros < 1e6:
		return fmt.Sprintf("%.3g ms", micros/1e3)
	default:
		return fmt.Sprintf("%.1f s", micros/1e6)
	}
}

// MarshalJSONTo writes the percentiles.
func (l *Latency) MarshalJSONTo(encoder *jsontext.Encoder) error {
	return json.MarshalEncode(encoder, struct {
		Median float64 `json:"medianMicros"`
		P95    float64 `json:"p95Micros"`
		P99    float64 `json:"p99Micros"`
	}{l.micros(0.5), l.micros(0.95), l.micros(0.99)})
}
