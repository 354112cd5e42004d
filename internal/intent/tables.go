package intent

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/autogate/autogate/effect"
)

// In the files "[name]" opens a table, and " ; " parts the cells of a row. An indented line continues the one before.
// A line that starts with ">" holds the first cells of the rows below it.
//
//go:embed tables/phrases.txt
var phrasesText string

//go:embed tables/verbs.txt
var verbsText string

//go:embed tables/foreign.txt
var foreignText string

// table is split into rows when it is first needed, which for most calls is never.
type table struct {
	name  string
	once  sync.Once
	split []row
}

var (
	leads          = table{name: "leads"}
	idioms         = table{name: "idioms"}
	hedges         = table{name: "hedges"}
	replies        = table{name: "replies"}
	corrections    = table{name: "corrections"}
	verbSenses     = table{name: "verbs"}
	particles      = table{name: "particles"}
	nounSenses     = table{name: "senses"}
	extraSenses    = table{name: "extras"}
	limitSenses    = table{name: "limits"}
	nouns          = table{name: "nouns"}
	safeguards     = table{name: "safeguards"}
	options        = table{name: "options"}
	fileRoles      = table{name: "files"}
	orderKinds     = table{name: "orders"}
	spacedWords    = table{name: "spaced"}
	foreignMarkers = table{name: "markers"}
	unspacedWords  = table{name: "unspaced"}
	requestEndings = table{name: "endings"}
)

// row is the cells of one line of a table.
type row []string

type actions = []effect.Action

func (r row) words(cell int) wordList { return wordList(r[cell]) }

func (r row) actions(cell int) (list actions) {
	for name := range strings.FieldsSeq(r[cell]) {
		list = append(list, effect.Action(name))
	}
	return list
}

func (t *table) rows() []row {
	t.once.Do(func() {
		for _, file := range [...]string{phrasesText, verbsText, foreignText} {
			_, text, _ := strings.Cut(file, "\n["+t.name+"]")
			text, _, _ = strings.Cut(text, "\n[")
			t.split = append(t.split, splitRows(strings.ReplaceAll(strings.ReplaceAll(text, "\r", ""), "\n  ", " "))...)
		}
	})
	return t.split
}

func splitRows(text string) (rows []row) {
	var shared row
	for line := range strings.SplitSeq(text, "\n") {
		if cells, isShared := strings.CutPrefix(line, "> "); isShared {
			shared = strings.Split(cells, " ; ")
		} else if line != "" && line[0] != '#' {
			rows = append(rows, slices.Concat(shared, strings.Split(line, " ; ")))
		}
	}
	return rows
}
