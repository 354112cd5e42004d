package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/intent"
)

const (
	// Heartbeat is how often a reader shows that it is alive. After a few without, another takes over.
	Heartbeat = time.Second
	// patience is how long calls wait for a reading.
	patience = 20 * time.Second
	// A failed reading is tried again after firstRetry, and then after twice as long each time.
	firstRetry = 30 * time.Second
	// batchBytes is the most text that one reading takes.
	batchBytes = 32 << 10
	keptUse    = 32
)

// reading is how far a model has come in reading the person's messages for limits.
type reading struct {
	// complete is set while each message so far has been queued.
	complete bool
	queued   int
	queue    []message
	// repeated holds the digests of the Repeated messages that were queued since the last lift.
	repeated []string
	// began is when the current batch was taken up, and alive is its reader's last sign of life.
	began, alive time.Time
	failed       time.Time
	failures     int
	// use is the JSON of each request that no decision has reported yet.
	use []string
}

// message is a part of a text that waits to be read, or has been and waits to take full effect.
type message struct {
	classifier.Message
	number int
	// kind is Person for text that can lift a limit. A prompt is Other until the transcript shows whose it is.
	kind history.Kind
	// heard is when a prompt was submitted, and digest identifies its whole text.
	heard  time.Time
	digest string
	// Once it is read, sets and lifts hold the ids of limits.
	read        bool
	sets, lifts []string
}

func (c *codec) progress(r *reading) {
	c.flag(&r.complete)
	number(c, &r.queued)
	items(c, &r.queue, (*codec).message)
	items(c, &r.repeated, text)
	c.time(&r.began)
	c.time(&r.alive)
	c.time(&r.failed)
	number(c, &r.failures)
	items(c, &r.use, text)
}

func (c *codec) message(m *message) {
	text(c, &m.Text)
	text(c, &m.Proposal)
	number(c, &m.number)
	text(c, &m.kind)
	c.time(&m.heard)
	text(c, &m.digest)
	c.flag(&m.read)
	items(c, &m.sets, text)
	items(c, &m.lifts, text)
}

// Limits returns the limits that a model has read and that still stand.
func (s *Session) Limits() []classifier.Limit { return s.state.limits.read }

// LimitID names a limit by its words.
func LimitID(l classifier.Limit) string { return intent.ID("l", plain(l.Words), nil) }

// plain is a text without what two copies of it may differ in: case, spacing, final marks and the tags around a paste.
func plain(text string) string {
	for _, tag := range []string{"<pasted_content", "</pasted_content"} {
		parts := strings.Split(text, tag)
		for i := 1; i < len(parts); i++ {
			_, parts[i], _ = strings.Cut(parts[i], ">")
		}
		text = strings.Join(parts, " ")
	}
	return strings.TrimRight(strings.ToLower(strings.Join(strings.Fields(text), " ")), ".,;!。")
}

func digestOf(text string) string { return intent.ID("m", plain(text), nil) }

// enqueue puts a text before the prompts that the transcript has yet to show, unless it is one.
func (s *Session) enqueue(m message) {
	r := &s.state.reading
	if !s.Reads {
		r.complete, r.queue = false, nil
		return
	}
	at := slices.IndexFunc(r.queue, s.awaited)
	if at < 0 || !m.heard.IsZero() {
		at = len(r.queue)
	}
	m.digest, m.Proposal, r.failed = digestOf(m.Text), lastBytes(m.Proposal, keptOther), time.Time{}
	for rest := m.Text; strings.TrimSpace(rest) != ""; at++ {
		size := len(rest)
		if size > batchBytes { // cut between lines or words, if there are any
			size = 1 + cmp.Or(max(strings.LastIndexByte(rest[:batchBytes], '\n'), 0), max(strings.LastIndexByte(rest[:batchBytes], ' '), 0), batchBytes-1)
		}
		r.queued++
		m.Text, rest, m.number = rest[:size], rest[size:], r.queued
		r.queue = slices.Insert(r.queue, at, m)
	}
}

func (s *Session) awaited(m message) bool {
	return slices.ContainsFunc(s.state.heard, func(h heard) bool { return h.at.UnixMicro() == m.heard.UnixMicro() })
}

// enqueueSaid queues a message of the transcript's, unless it is the prompt that was submitted at a given time.
func (s *Session) enqueueSaid(said *history.Event, proposal string, submitted time.Time) {
	kind := history.Person
	if s.CI && said.Scripted {
		kind = history.Other
	}
	queue, queued := s.state.reading.queue, false
	for i := range queue {
		if m := &queue[i]; !submitted.IsZero() && m.heard.Equal(submitted) && m.digest == digestOf(said.Text) {
			m.kind, m.Proposal, queued = kind, lastBytes(proposal, keptOther), true
		}
	}
	if !queued {
		s.enqueue(message{Message: classifier.Message{Text: said.Text, Proposal: cmp.Or(said.Question, proposal)}, kind: kind})
	}
	s.settleReadings()
}

// enqueueRepeated queues words that a conversation has gone back to, which a client may send with every call.
func (s *Session) enqueueRepeated(text string) {
	if r := &s.state.reading; s.Reads && !slices.Contains(r.repeated, digestOf(text)) {
		r.repeated = append(r.repeated, digestOf(text))
		s.enqueue(message{Message: classifier.Message{Text: text}, kind: history.Repeated})
	}
}

// enqueueEarlier queues what the person said before a model was chosen.
func (s *Session) enqueueEarlier() {
	if !s.Reads || s.state.reading.complete {
		return
	}
	ledger, err := s.Ledger("")
	for i := range ledger {
		if ledger[i].Kind == history.Person {
			s.enqueueSaid(&ledger[i], "", time.Time{})
		}
	}
	s.state.reading.complete = err == nil // else its next reader reports the damage
}

// Unread returns the texts that no model has read yet.
func (s *Session) Unread() (texts []string) {
	for _, m := range s.state.reading.queue {
		if !m.read {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

func (r *reading) hasReader() bool { return time.Since(r.alive).Abs() < 5*Heartbeat }

// BeingRead reports whether a reading is under way and worth waiting for.
func (s *Session) BeingRead() bool {
	r := &s.state.reading
	return r.hasReader() && r.failures == 0 && time.Since(r.began) < patience
}

// BeginReading reports whether the caller is now the one to read. It leaves the store alone when nothing is due.
func (s *Session) BeginReading() (begun bool, err error) {
	due := func() bool {
		r := &s.state.reading
		return len(s.Unread()) > 0 && !r.hasReader() && time.Since(r.failed) > firstRetry<<min(max(r.failures-1, 0), 7)
	}
	if !due() {
		return false, nil
	}
	err = s.update(func() error {
		if begun = due(); begun {
			s.state.reading.began, s.state.reading.alive = time.Now(), time.Now()
		}
		return nil
	})
	return begun && err == nil, err
}

// StillReading is the reader's sign of life.
func (s *Session) StillReading() error {
	return s.update(func() error {
		if r := &s.state.reading; !r.alive.IsZero() {
			r.alive = time.Now()
		}
		return nil
	})
}

// Batch is the messages of one reading.
type Batch struct {
	classifier.Reading
	numbers []int
}

// NextBatch returns the oldest unread messages, if there are any. One of them may end
// a limit that another set, so text that may not be the person's is read alone.
func (s *Session) NextBatch() (batch Batch, found bool) {
	size, kind := 0, history.Kind("")
	for _, m := range s.state.reading.queue {
		if m.read {
			continue
		}
		if size += len(m.Text); kind != "" && (size > batchBytes || m.kind != kind || kind == history.Other) {
			break
		}
		if kind = m.kind; s.awaited(m) {
			m.Proposal = s.state.proposal
		}
		batch.Messages, batch.numbers = append(batch.Messages, m.Message), append(batch.numbers, m.number)
	}
	for _, l := range s.Limits() {
		batch.Standing = append(batch.Standing, l.Words)
	}
	return batch, kind != ""
}

// EndBatch stores a model's answer. more means that the reader goes on with the next batch.
func (s *Session) EndBatch(batch Batch, verdict classifier.Verdict) (more bool, err error) {
	err = s.update(func() error {
		r := &s.state.reading
		for _, request := range verdict.Use.Requests {
			data, _ := json.Marshal(request) // a request without a valid name goes unreported
			r.use = appendLatest(r.use, string(data), keptUse)
		}
		if verdict.Heard == nil {
			if r.failures++; r.failures == 1 {
				s.tell("Your message could not be read for limits, so the model will judge each change.")
			}
			r.failed, r.alive, more = time.Now(), time.Time{}, false
			return nil
		}
		s.takeHeard(batch, verdict.Heard)
		r.began, r.alive, r.failures = time.Now(), time.Now(), 0
		if more = len(s.Unread()) > 0; !more {
			r.alive = time.Time{}
		}
		return nil
	})
	return more && err == nil, err
}

func (s *Session) takeHeard(batch Batch, heard *classifier.Heard) {
	limits := &s.state.limits
	var last *message
	for i := range s.state.reading.queue {
		if m := &s.state.reading.queue[i]; !m.read && slices.Contains(batch.numbers, m.number) {
			m.read, m.Message, last = true, classifier.Message{}, m
		}
	}
	if last == nil {
		return // another reader came first
	}
	for _, l := range limits.read {
		if slices.ContainsFunc(heard.Lifted, func(words string) bool { return plain(words) == plain(l.Words) }) {
			last.lifts = append(last.lifts, LimitID(l))
		}
	}
	for _, l := range heard.Limits {
		l.Words = quoted(l.Words, batch.Messages)
		last.sets = append(last.sets, LimitID(l))
		if !slices.ContainsFunc(limits.read, func(known classifier.Limit) bool { return sameLimit(known, l) }) {
			limits.read = append(limits.read, l)
		}
	}
	s.settleReadings()
}

func sameLimit(a, b classifier.Limit) bool {
	return slices.Equal(encode(&a, (*codec).limit), encode(&b, (*codec).limit))
}

// quoted returns words that the person really wrote: the model's own are shown to nobody.
func quoted(words string, messages []classifier.Message) string {
	const longest = 240
	for _, m := range messages {
		if strings.Contains(plain(m.Text), plain(words)) {
			return display.Shorten(words, longest)
		}
	}
	return display.Shorten(strings.Join(strings.Fields(messages[len(messages)-1].Text), " "), longest)
}

// settleReadings drops the messages that are done with. The person's lift what they end, unless a later one set it again.
func (s *Session) settleReadings() {
	r, limits := &s.state.reading, &s.state.limits
	for len(r.queue) > 0 && r.queue[0].read && !s.awaited(r.queue[0]) {
		done := r.queue[0]
		if done.kind == history.Person && len(done.lifts) > 0 {
			limits.read, r.repeated = slices.DeleteFunc(slices.Clone(limits.read), func(l classifier.Limit) bool {
				setAgain := slices.ContainsFunc(r.queue, func(m message) bool { return slices.Contains(m.sets, LimitID(l)) })
				return slices.Contains(done.lifts, LimitID(l)) && !setAgain
			}), nil
		}
		r.queue = r.queue[1:]
	}
}

// Readings returns the requests that read messages since the last decision.
func (s *Session) Readings() (requests []decision.StageRequest) {
	for _, data := range s.state.reading.use {
		var request decision.StageRequest
		if json.Unmarshal([]byte(data), &request) == nil {
			requests = append(requests, request)
		}
	}
	return requests
}
