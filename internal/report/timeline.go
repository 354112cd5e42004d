package report

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/autogate/autogate/internal/display"
)

// How many bars the chart has.
const (
	fewestBars = 24
	mostBars   = 72
)

// timeline is the calls over time, in bars of equal length.
type timeline struct {
	Unit, From, To string
	Bars           []named
	Highest        int
}

func (s *Summary) timeline() timeline {
	hours := slices.Sorted(maps.Keys(s.byHour))
	if len(hours) == 0 {
		return timeline{}
	}
	first, last := hours[0], hours[len(hours)-1]
	step := barHours(last - first + 1)
	t, layout := timeline{Unit: span(step/24, "day")}, time.DateOnly
	if step < 24 {
		t.Unit, layout = span(step, "hour"), "2006-01-02 15:04"
	}
	first = min(first/step, last/step-fewestBars+1)
	for bar := first; bar <= last/step; bar++ {
		t.Bars = append(t.Bars, named{time.Unix(bar*step*3600, 0).UTC().Format(layout), &Counts{}})
	}
	for _, hour := range hours {
		bar := t.Bars[hour/step-first]
		for i, count := range s.byHour[hour].byClass() {
			bar.add(class(i), *count)
		}
		t.Highest = max(t.Highest, bar.Calls)
	}
	t.From, t.To = t.Bars[0].Name, t.Bars[len(t.Bars)-1].Name
	return t
}

// barHours is a round length for the bars that cover so many hours.
func barHours(hours int64) int64 {
	for _, step := range [...]int64{1, 3, 6, 24, 2 * 24} {
		if hours <= step*mostBars {
			return step
		}
	}
	const week = 7 * 24
	return (hours/(week*mostBars) + 1) * week
}

// span leaves out the "1" of "per 1 day".
func span(count int64, unit string) string {
	return strings.TrimPrefix(display.Count(int(count), unit), "1 ")
}
