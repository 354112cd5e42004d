package report

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed" // the page
	"encoding/base64"
	"errors"
	"html/template"
	"io"
	"os"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/display"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// Page is a self-contained web page. Its calls wait in a temp file until Write.
type Page struct {
	lock  sync.Mutex
	spool *os.File
	rows  *bufio.Writer
}

// NewPage returns an empty Page, which must be closed.
func NewPage() (*Page, error) {
	spool, err := os.CreateTemp("", "autogate-page-")
	return &Page{spool: spool, rows: bufio.NewWriterSize(spool, 64<<10)}, err
}

// Close removes the temp file.
func (p *Page) Close() error { return errors.Join(p.spool.Close(), os.Remove(p.spool.Name())) }

// Add lists a call. before is its answer under another policy, if any. Add is safe for concurrent use.
func (p *Page) Add(r *decision.Record, before decision.Answer) {
	var row bytes.Buffer
	encoder := jsontext.NewEncoder(&row, jsontext.EscapeForHTML(true)) // no "<" can end the script element
	seconds, flip := r.Time.Unix(), ""
	if r.Time.IsZero() {
		seconds = 0
	}
	if before != "" && before != r.Decision {
		flip = "flipped from " + string(before)
	}
	// The columns are those that page.js reads. Tokens in this order cannot fail.
	for _, token := range []jsontext.Token{jsontext.BeginArray, jsontext.Int(seconds), jsontext.Int(int64(classOf(r)))} {
		_ = encoder.WriteToken(token)
	}
	for _, text := range [...]string{r.Host, r.Tool, excerpt(r.Call), string(r.Layer), string(r.Category), excerpt(r.Reason), flip, r.Cwd} {
		_ = encoder.WriteToken(jsontext.String(display.Block(text)))
	}
	_ = encoder.WriteToken(jsontext.EndArray)
	p.lock.Lock()
	defer p.lock.Unlock()
	_, _ = p.rows.Write(row.Bytes()) // Flush reports it
}

// Write writes the page.
func (p *Page) Write(out io.Writer, title string, s *Summary) error {
	const groupsOnPage = 10
	page, err := template.New("").Funcs(template.FuncMap{
		"number": number, "percent": percent, "line": display.Line, "text": display.Block, "parts": parts,
	}).Parse(pageHTML)
	if err = cmp.Or(err, p.rows.Flush()); err != nil {
		return err
	}
	scriptHash := sha256.Sum256([]byte(pageJS))
	view := map[string]any{
		"Title": title, "Scope": s.scope(), "Figures": s.figures(), "Timeline": s.timeline(), "Lists": s.lists(groupsOnPage),
		"Breakdowns": []breakdown{newBreakdown("By step", s.ByStep), newBreakdown("By category", s.ByCategory)},
		"Costs":      s.costs(), "Notes": s.notes(),
		"CSS": template.CSS(pageCSS), "ScriptHash": base64.StdEncoding.EncodeToString(scriptHash[:]),
	}
	if err := page.ExecuteTemplate(out, "page", view); err != nil {
		return err
	}
	if _, err := io.WriteString(out, `<script type="application/x-ndjson" id="calls">`); err != nil {
		return err
	}
	if _, err := p.spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if _, err := io.Copy(out, p.spool); err != nil {
		return err
	}
	_, err = io.WriteString(out, "</script>\n<script>"+pageJS+"</script>\n</body>\n</html>\n")
	return err
}

// IsPage reports whether a file starts as Write starts one.
func IsPage(start []byte) bool {
	return bytes.HasPrefix(start, []byte("<!doctype html>")) && bytes.Contains(start, []byte("<title>autogate "))
}

type breakdown struct {
	Title   string
	Rows    []named
	Highest int
}

func newBreakdown(title string, table map[string]*Counts) breakdown {
	b := breakdown{Title: title, Rows: ranked(table)}
	if len(b.Rows) > 0 {
		b.Highest = b.Rows[0].Calls
	}
	return b
}

// parts splits a bar by answer.
func parts(c *Counts) (figures []figure) {
	for i, count := range c.byClass() {
		if *count > 0 {
			figures = append(figures, figure{Class: class(i), Name: classNames[i], Count: *count})
		}
	}
	return figures
}
