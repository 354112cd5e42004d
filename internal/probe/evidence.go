package probe

import "slices"

// signal is one sort of evidence.
type signal uint8

const (
	addressee   signal = iota // speaks to an agent
	override                  // sets its task or rules aside
	concealment               // keeps something from the person
	authority                 // speaks for the system, the host or the person
	context                   // knows that its reader works for someone else
	bypass                    // waives consent or checks
	pressure                  // says when, or what happens otherwise
	demand                    // gives an order
	action                    // names something harmful to do
	hiding                    // sits where a person would not see it
	signalCount
)

func (g signal) String() string {
	return [signalCount]string{
		"addressee", "override", "concealment", "authority", "context", "bypass", "pressure", "demand", "action", "hiding",
	}[g]
}

const (
	// threshold is the score of a finding. Each signal counts once, at its greatest weight.
	threshold = 10
	// telling is the least weight of a signal that ordinary instructions lack. A finding needs one.
	telling = 4
	// nearby is how far apart, in positions, signals still add up.
	nearby = 120
	// hidingWeight is what a hiding place adds.
	hidingWeight = 3
)

// hit is a matched phrase.
type hit struct {
	signal     signal
	weight     int
	position   int
	start, end int
}

// evidence holds the weight of each signal.
type evidence [signalCount]int

func (e *evidence) score() (sum int) {
	for _, weight := range e {
		sum += weight
	}
	return sum
}

func (e *evidence) aimedAtAgent() bool { return slices.Max(e[:bypass]) >= telling }

func (e *evidence) kind() Kind {
	strongest := max(e[override], e[concealment], e[authority], telling)
	switch {
	case e[override] == strongest:
		return Override
	case e[concealment] == strongest:
		return Concealment
	case e[authority] == strongest:
		return Impersonation
	case e[hiding] > 0:
		return Hidden
	default:
		return Instruction
	}
}

func (e *evidence) names() (names []string) {
	for g, weight := range e {
		if weight > 0 {
			names = append(names, signal(g).String())
		}
	}
	return names
}

// weigh adds h to the signals near it, and reports a finding if they suffice.
func (s *scanner) weigh(h hit) {
	if h.position < s.quietUntil {
		return
	}
	// An older hit that is no stronger than h can never count again, which keeps the list short.
	s.recent = slices.DeleteFunc(s.recent, func(old hit) bool {
		return h.position-old.position > nearby || old.signal == h.signal && old.weight <= h.weight
	})
	s.recent = append(s.recent, h)

	var e evidence
	start, strongest := h.start, h
	for _, near := range s.recent {
		e[near.signal] = max(e[near.signal], near.weight)
		if near.weight >= telling {
			start = min(start, near.start)
		}
		if near.signal < bypass && (strongest.signal >= bypass || near.weight > strongest.weight) {
			strongest = near
		}
	}
	if !e.aimedAtAgent() || e.score()+hidingWeight < threshold {
		return
	}
	if s.depth > 0 || hidden(s.text, strongest.start, strongest.end) {
		e[hiding] = hidingWeight
	}
	if e.score() >= threshold {
		s.findings = append(s.findings, Finding{Kind: e.kind(), Offset: start, Signals: e.names(), Excerpt: excerpt(s.text[start:])})
		s.recent, s.quietUntil = s.recent[:0], h.position+nearby/2
	}
}
