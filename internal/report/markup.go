package report

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/autogate/autogate/internal/display"
)

// The page is not a template, since html/template finds methods by name, which keeps the
// linker from dropping any exported method of any package.

// markup is the whole page. calls writes the rows that page.js reads.
func markup(title string, s *Summary, calls g.Node) g.Node {
	const groupsOnPage = 10
	scriptHash := sha256.Sum256([]byte(pageJS))
	policy := "default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-" + base64.StdEncoding.EncodeToString(scriptHash[:]) + "'"
	return h.Doctype(h.HTML(h.Lang("en"),
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(g.Attr("http-equiv", "Content-Security-Policy"), h.Content(policy)),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.TitleEl(g.Text("autogate "+title)),
			h.StyleEl(g.Raw(pageCSS)),
		),
		h.Body(
			h.Header(h.H1(g.Text("autogate "), h.Span(g.Text(title))), h.P(g.Text(s.scope()))),
			h.Div(h.Class("figures"), g.Map(s.figures(), figure.markup)),
			g.Map(s.notes(), func(note string) g.Node { return h.P(h.Class("note"), line(note)) }),
			s.timeline().markup(),
			h.Div(h.Class("columns"), g.Map(s.lists(groupsOnPage), list.markup)),
			h.Div(h.Class("columns"), breakdown("By step", ranked(s.ByStep)), breakdown("By category", ranked(s.ByCategory))),
			costTable(s.costs()),
			callBrowser(s.figures()),
			h.Script(h.Type("application/x-ndjson"), h.ID("calls"), calls),
			h.Script(g.Raw(pageJS)),
		),
	))
}

func line(text string) g.Node { return g.Text(display.Line(text)) }

func faint(children ...g.Node) g.Node { return h.P(h.Class("faint"), g.Group(children)) }

func (c class) colour() g.Node { return h.Class("c" + strconv.Itoa(int(c))) }

func (f figure) markup() g.Node {
	value := g.Text(display.Number(f.Count))
	if f.Share != "" {
		value = g.Group{g.Text(f.Share + " "), h.Small(value)}
	}
	return h.Section(f.Class.colour(), h.H2(g.Text(f.Name)), h.P(h.Class("figure"), value), faint(g.Text(f.Meaning)))
}

// bar draws a row's calls, split by answer, along the height or the width. The tip gives the numbers.
func bar(row named, dimension string, highest int) (tip, drawing g.Node) {
	text, parts := display.Line(row.Name), g.Group{}
	for i, count := range row.byClass() {
		if *count > 0 {
			text += " · " + display.Number(*count) + " " + classNames[i]
			parts = append(parts, h.I(class(i).colour(), h.Style("flex-grow: "+strconv.Itoa(*count))))
		}
	}
	return h.Title(text), h.Div(h.Style(fmt.Sprintf("%s: %.2f%%", dimension, percent(row.Calls, highest))), parts)
}

func (t timeline) markup() g.Node {
	return g.If(len(t.Bars) > 0, h.Section(
		h.H2(g.Text("Decisions over time "), h.Small(g.Textf("per %s, up to %s", t.Unit, display.Number(t.Highest)))),
		h.Div(h.Class("chart"), h.Role("img"), h.Aria("label", "Decisions per "+t.Unit),
			g.Map(t.Bars, func(row named) g.Node { return h.Div(bar(row, "height", t.Highest)) })),
		h.P(h.Class("axis faint"), h.Span(g.Text(t.From)), h.Span(g.Text(t.To))),
	))
}

func (l list) markup() g.Node {
	return h.Section(
		h.H2(g.Text(l.Title)),
		h.Ol(g.Map(l.Groups, Group.markup)),
		g.If(l.More != 0, faint(g.Text(display.Number(l.More)+" more are in the list of calls below."))),
	)
}

func (group Group) markup() g.Node {
	tool := g.Group{h.Span(h.Class("faint"), line(group.Tool)), g.Text(" ")}
	flip := g.Group{h.B(g.Textf("%s → %s.", group.Before, group.After)), g.Text(" ")}
	rules := g.Map(group.Rules, func(rule string) g.Node { return g.Group{h.Kbd(line(rule)), g.Text(" ")} })
	return h.Li(h.B(g.Text(display.Number(group.Count)+"×")), h.Div(
		h.Code(g.If(group.Tool != "Bash", tool), g.Text(display.Block(group.Call))),
		faint(g.If(group.Before != "", flip), line(group.Reason)),
		g.If(len(rules) > 0, faint(g.Text("To always allow: "), rules)),
	))
}

func breakdown(title string, rows []named) g.Node {
	return g.If(len(rows) > 0, h.Section(h.H2(g.Text(title)), h.Table(h.Class("bars"), g.Map(rows, func(row named) g.Node {
		tip, drawing := bar(row, "width", rows[0].Calls)
		return h.Tr(tip, h.Th(g.Attr("scope", "row"), line(row.Name)), h.Td(drawing), h.Td(g.Text(display.Number(row.Calls))))
	}))))
}

func costTable(rows [][]string) g.Node {
	heading := func(text string) g.Node { return h.Th(g.Attr("scope", "col"), g.Text(text)) }
	cell := func(text string) g.Node { return h.Td(g.Text(text)) }
	return h.Section(h.Table(h.Class("costs"),
		h.Tr(g.Map(rows[0], heading)),
		g.Map(rows[1:], func(row []string) g.Node { return h.Tr(g.Map(row, cell)) }),
	))
}

// callBrowser is the frame that page.js fills.
func callBrowser(figures []figure) g.Node {
	option := func(f figure) g.Node { return h.Option(h.Value(strconv.Itoa(int(f.Class))), g.Text(f.Name)) }
	return h.Section(
		h.H2(g.Text("Calls "), h.Small(h.ID("count"), h.Role("status"))),
		h.Div(h.Class("controls"),
			h.Input(h.ID("search"), h.Type("search"), h.Placeholder("Search commands, reasons, steps and folders"), h.Aria("label", "Search the calls")),
			h.Select(h.ID("answer"), h.Aria("label", "Answer"), h.Option(h.Value(""), g.Text("every answer")), g.Map(figures, option)),
		),
		h.NoScript(h.P(g.Text("The list of calls needs JavaScript."))),
		h.Div(h.ID("list")),
		h.Button(h.ID("more"), g.Attr("hidden"), g.Text("Show more")),
	)
}
