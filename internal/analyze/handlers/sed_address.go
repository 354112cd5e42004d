package handlers

import (
	"regexp"
	"strconv"
	"strings"
)

// sedAddress is what picks the lines of a sed command: "3", "2,$", "/a/,+2" or "1~2", each perhaps with "!".
type sedAddress struct {
	// ends holds the first and the last line as written. A pattern has a slash before it.
	ends            [2]string
	ranged, negated bool
}

// add takes the next pattern or character of the address.
func (a *sedAddress) add(part string) {
	switch {
	case part == ",":
		a.ranged = true
	case part == "!":
		a.negated = true
	case part == ";" || part == "\n" || part == "}":
		*a = sedAddress{}
	case !strings.ContainsAny(part[:1], "/$+~0123456789"):
	case a.ranged:
		a.ends[1] += part
	default:
		a.ends[0] += part
	}
}

// picks reports, for each line, whether the address selects it.
func (a *sedAddress) picks(lines []string) []bool {
	picked := make([]bool, len(lines))
	starts, stops := sedMatcher(a.ends[0], lines), sedMatcher(a.ends[1], lines)
	count, err := strconv.Atoi(a.ends[1])
	open, last := a.ends[0] == "0", 0
	for i := range lines {
		inside := open
		if open {
			open = !stops(i)
		} else if inside = starts(i); inside {
			open, last = a.ranged, count
			if strings.HasPrefix(a.ends[1], "+") {
				last += i + 1
			}
		}
		if err == nil { // the range ends at a number
			open = inside && i+1 < last
		}
		picked[i] = inside != a.negated
	}
	return picked
}

// sedMatcher returns a test of whether the line at an index is the one that an end of an address names.
func sedMatcher(end string, lines []string) func(int) bool {
	if pattern, ok := strings.CutPrefix(end, "/"); ok {
		expression, err := regexp.Compile(pattern)
		return func(i int) bool {
			return strings.Contains(lines[i], pattern) || err == nil && expression.MatchString(strings.TrimRight(lines[i], "\r\n"))
		}
	}
	number, stride, _ := strings.Cut(strings.Replace(end, "$", strconv.Itoa(len(lines)), 1), "~")
	first, _ := strconv.Atoi(number) // what is no number picks no line
	step, _ := strconv.Atoi(stride)
	return func(i int) bool { return i+1 == first || step > 0 && i+1 > first && (i+1-first)%step == 0 }
}
