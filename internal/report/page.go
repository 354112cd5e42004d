package report

import (
	"bufio"
	"bytes"
	_ "embed" // the page
	"errors"
	"io"
	"os"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	g "maragu.dev/gomponents"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/display"
)

var (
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
	if err := p.rows.Flush(); err != nil {
		return err
	}
	if _, err := p.spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	calls := g.NodeFunc(func(w io.Writer) error {
		_, err := io.Copy(w, p.spool)
		return err
	})
	return markup(title, s, calls).Render(out)
}

// IsPage reports whether a file starts as Write starts one.
func IsPage(start []byte) bool {
	return bytes.HasPrefix(start, []byte("<!doctype html>")) && bytes.Contains(start, []byte("<title>autogate "))
}
