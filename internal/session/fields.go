package session

import (
	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/intent"
)

// These are the stored forms of shared types. A change to any needs a new formatVersion.

func (c *codec) key(k *Key) {
	text(c, &k.Principal)
	text(c, &k.Host)
	text(c, &k.ID)
}

func (c *codec) mark(m *effect.Mark) {
	text(c, &m.Kind)
	text(c, &m.Thing)
	text(c, &m.From)
	text(c, &m.CallID)
	text(c, &m.Output)
}

func (c *codec) event(e *history.Event) {
	text(c, &e.Kind)
	c.time(&e.Time)
	text(c, &e.Text)
	text(c, &e.Question)
	c.flag(&e.Scripted)
	text(c, &e.Agent)
	text(c, &e.CallID)
	text(c, &e.Tool)
	text(c, &e.Input)
	text(c, &e.Cwd)
	text(c, &e.Outcome)
	c.flag(&e.Approved)
	text(c, &e.Fingerprint)
	items(c, &e.Effects, (*codec).effect)
	items(c, &e.Marks, (*codec).mark)
}

func (c *codec) boundary(b *intent.Boundary) {
	text(c, &b.ID)
	text(c, &b.Quote)
	items(c, &b.Actions, text)
	items(c, &b.Targets, text)
	items(c, &b.Except, text)
	c.flag(&b.Outward)
	text(c, &b.Until)
	c.flag(&b.Planning)
	c.flag(&b.Standing)
	c.flag(&b.Paused)
	c.flag(&b.Unread)
}

func (c *codec) limit(l *classifier.Limit) {
	text(c, &l.Words)
	for _, field := range [...]*[]string{&l.Edits, &l.EditsOutside, &l.Reads, &l.Commands, &l.Effects, &l.Mentions} {
		items(c, field, text)
	}
}

// effect leaves out Command, which means nothing outside its analysis.
func (c *codec) effect(e *effect.Effect) {
	text(c, &e.Kind)
	text(c, &e.Action)
	text(c, &e.Risk)
	text(c, &e.Category)
	text(c, &e.Floor)
	for _, field := range [...]*string{&e.Target, &e.Link, &e.Place, &e.Summary, &e.Noun, &e.Secret, &e.Origin} {
		text(c, field)
	}
	for _, field := range [...]*[]string{&e.Verbs, &e.Names, &e.Lost} {
		items(c, field, text)
	}
	recursive := e.Tree != nil
	for _, field := range [...]*bool{&e.Broad, &e.Irreversible, &e.Protected, &e.Absent, &recursive} {
		c.flag(field)
	}
	if !recursive {
		return
	}
	if c.reading {
		e.Tree = &effect.Tree{}
	}
	items(c, &e.Tree.Include, text)
	items(c, &e.Tree.Exclude, text)
	c.flag(&e.Tree.SkipHidden)
	c.flag(&e.Tree.SkipIgnored)
}
