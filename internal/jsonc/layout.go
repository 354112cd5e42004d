package jsonc

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

const space = " \t\r\n"

// item is an array's element, or an object's member from its key on.
type item struct {
	start int
	value *hujson.Value
}

// comma is the offset of the comma after the item, if it has one.
func (i item) comma() int { return i.value.EndOffset + len(i.value.AfterExtra) }

func itemsOf(node *hujson.Value) (items []item) {
	switch container := node.Value.(type) {
	case *hujson.Object:
		for i := range container.Members {
			items = append(items, item{container.Members[i].Name.StartOffset, &container.Members[i].Value})
		}
	case *hujson.Array:
		for i := range container.Elements {
			items = append(items, item{container.Elements[i].StartOffset, &container.Elements[i]})
		}
	}
	return items
}

// splice replaces the text from start to end.
type splice struct {
	start, end int
	text       string
}

// apply makes splices that are given in the order of the text.
func (d *Document) apply(splices ...splice) error {
	text := slices.Clone(d.text)
	for _, s := range slices.Backward(splices) {
		text = slices.Replace(text, s.start, s.end, []byte(s.text)...)
	}
	return d.setText(text)
}

func (d *Document) replace(node *hujson.Value, value any) error {
	text, err := d.renderer(d.indentAt(node.StartOffset))(value)
	if err != nil {
		return err
	}
	return d.apply(splice{node.StartOffset, node.EndOffset, text})
}

// insert adds last items to a container, laid out like those before them.
func (d *Document) insert(container *hujson.Value, key string, values ...any) error {
	items, closing := itemsOf(container), container.EndOffset-1
	end := d.spaceBefore(closing)
	outer := d.indentAt(container.StartOffset)
	indent, inline := outer+d.indentUnit(), false
	var last item
	if len(items) > 0 {
		last = items[len(items)-1]
		indent = d.indentAt(last.start)
		inline = !bytes.Contains(d.text[d.spaceBefore(last.start):last.start], []byte("\n")) && !bytes.Contains(d.text[last.value.EndOffset:end], []byte("//"))
	}

	lead, render := d.newline()+indent, d.renderer(indent)
	if inline {
		lead, render = " ", renderInline
	}
	texts := make([]string, len(values))
	for i, value := range values {
		text, err := render(value)
		if err != nil {
			return err
		}
		texts[i] = lead + key + text
	}
	switch text := strings.Join(texts, ","); {
	case len(items) == 0:
		return d.apply(splice{end, closing, text + d.newline() + outer})
	case d.text[last.comma()] == ',':
		return d.apply(splice{end, end, text + ","})
	default:
		return d.apply(splice{last.value.EndOffset, last.value.EndOffset, ","}, splice{end, end, text})
	}
}

// cut removes an item with one comma and the space that set it apart.
func (d *Document) cut(container *hujson.Value, index int) error {
	items := itemsOf(container)
	gone := splice{start: d.spaceBefore(items[index].start), end: items[index].value.EndOffset}
	var splices []splice
	if comma := items[index].comma(); d.text[comma] == ',' {
		gone.end = comma + 1
	} else if index > 0 {
		comma = items[index-1].comma()
		splices = append(splices, splice{start: comma, end: comma + 1})
	}

	opening, closing := container.StartOffset+1, container.EndOffset-1
	rest := bytes.TrimLeft(d.text[gone.end:], " \t")
	startsLine := bytes.Contains(d.text[gone.start:items[index].start], []byte("\n"))
	endsLine := rest[0] == '\r' || rest[0] == '\n'
	switch {
	case gone.start == opening && isBlank(d.text[gone.end:closing]):
		gone.end = closing
	case !endsLine && (startsLine || gone.start == opening): // what follows takes the item's place
		gone.start, gone.end = items[index].start, len(d.text)-len(rest)
	}
	return d.apply(append(splices, gone)...)
}

// renderer writes values on several lines, in the file's style.
func (d *Document) renderer(indent string) func(any) (string, error) {
	unit, lineStart := jsontext.WithIndent(d.indentUnit()), d.newline()+indent
	return func(value any) (string, error) {
		text, err := marshal(value, unit)
		return strings.ReplaceAll(text, "\n", lineStart), err
	}
}

func renderInline(value any) (string, error) {
	return marshal(value, jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true))
}

func marshal(value any, options ...json.Options) (string, error) {
	text, err := json.Marshal(value, append(options, json.Deterministic(true))...)
	return string(text), err
}

func (d *Document) newline() string {
	if bytes.Contains(d.text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

func (d *Document) indentUnit() string {
	if items := itemsOf(&d.tree); len(items) > 0 && d.indentAt(items[0].start) != "" {
		return d.indentAt(items[0].start)
	}
	return "  "
}

// indentAt returns the indentation of the line that holds offset.
func (d *Document) indentAt(offset int) string {
	line := d.text[bytes.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// spaceBefore returns where the white space that ends at offset begins.
func (d *Document) spaceBefore(offset int) int { return len(bytes.TrimRight(d.text[:offset], space)) }

func (d *Document) inside(container *hujson.Value) []byte {
	return d.text[container.StartOffset+1 : container.EndOffset-1]
}

func isBlank(text []byte) bool { return len(bytes.Trim(text, space)) == 0 }
