package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/report"
)

// reporter is the output that stats and replay share.
type reporter struct {
	asJSON bool
	html   string
	top    int

	lock    sync.Mutex
	summary *report.Summary
	page    *report.Page
}

func (r *reporter) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&r.asJSON, "json", false, "print the summary as JSON")
	cmd.Flags().StringVar(&r.html, "html", "", "also write a self-contained page to a `file`")
	cmd.Flags().IntVar(&r.top, "top", 10, "list `N` kinds of block and question")
}

// report has gather add the decisions, and then shows them.
func (r *reporter) report(cmd *cobra.Command, gather func() error) (err error) {
	if r.top < 0 {
		return fmt.Errorf("--top %d: give a positive number", r.top)
	}
	r.summary = report.NewSummary()
	// The page is done before anything is printed, since a closed pipe ends the process.
	if r.html == "" {
		err = gather()
	} else {
		err = r.gatherPage(cmd, gather)
	}
	switch {
	case err != nil:
		return err
	case r.asJSON:
		return printJSON(cmd.OutOrStdout(), r.summary)
	case r.summary.Calls > 0:
		r.summary.Print(cmd.OutOrStdout(), r.top)
	}
	return nil
}

// add counts a decision. before is its answer under the other policy, if there is one.
func (r *reporter) add(record, before *decision.Record) {
	var earlier decision.Answer
	r.lock.Lock()
	if r.summary.Add(record); before != nil {
		r.summary.Compare(before, record)
		earlier = before.Decision
	}
	r.lock.Unlock()
	if r.page != nil {
		r.page.Add(record, earlier)
	}
}

func (r *reporter) gatherPage(cmd *cobra.Command, gather func() error) (err error) {
	if _, err := os.Stat(filepath.Dir(r.html)); err != nil { // before a model is paid for
		return fmt.Errorf("cannot write the page: %w", err)
	}
	if err := mayWrite(r.html, "a page of autogate's", report.IsPage); err != nil {
		return err
	}
	defer catchInterrupts(cmd)() // so that the page's temp file is removed
	if r.page, err = report.NewPage(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.page.Close()) }()
	if err := gather(); err != nil {
		return err
	}
	file, err := os.OpenFile(r.html, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600) // it holds the person's commands
	if err == nil {
		err = errors.Join(r.page.Write(file, cmd.Name(), r.summary), file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write the page: %w", err)
	}
	cmd.PrintErrln("Wrote", display.Line(r.html))
	return nil
}
