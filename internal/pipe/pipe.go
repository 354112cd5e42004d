// Package pipe lets the hook, which links no network code, have a call
// classified by the autogate program beside it.
package pipe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/classifier"
)

// Subcommand is the hidden command of autogate that runs Serve.
const Subcommand = "classify"

const (
	version = 1
	// margin lets the child report a timeout itself, before it is killed.
	margin = 250 * time.Millisecond
)

type question struct {
	Version  int               `json:"version"`
	Config   classifier.Config `json:"config"`
	Query    classifier.Query  `json:"query"`
	Deadline time.Time         `json:"deadline,omitzero"`
}

type answer struct {
	Version int                `json:"version"`
	Verdict classifier.Verdict `json:"verdict"`
}

// A tool's input is passed on however it is written, for the model to judge.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// Factory returns a function that gives a Classifier for the settings of the
// moment. Nothing is started or looked up until a call is classified.
func Factory(home string) func(classifier.Config) classifier.Classifier {
	return func(config classifier.Config) classifier.Classifier { return child{home, config, Sibling} }
}

type child struct {
	home    string
	config  classifier.Config
	program func() (string, error)
}

// Sibling is the autogate beside this program. It never searches PATH, which a repository can set.
func Sibling() (string, error) {
	self, err := os.Executable()
	name := "autogate"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(filepath.Dir(self), name), err
}

func (c child) Classify(ctx context.Context, query classifier.Query) classifier.Verdict {
	verdict, err := c.ask(ctx, query)
	if err == nil {
		return verdict
	}
	verdict = classifier.Unavailable("child-process", "the autogate program beside the hook gave no answer: "+err.Error())
	if ctx.Err() != nil {
		verdict = classifier.Unavailable("timeout", "the model gave no answer in time")
	}
	verdict.Use.Model = c.config.Model
	return verdict
}

func (c child) ask(ctx context.Context, query classifier.Query) (classifier.Verdict, error) {
	program, err := c.program()
	if err != nil {
		return classifier.Verdict{}, err
	}
	asked := question{Version: version, Config: c.config, Query: query.Lean()}
	if deadline, ok := ctx.Deadline(); ok {
		asked.Deadline = deadline.Add(-min(margin, time.Until(deadline)/4))
	}
	input, err := json.Marshal(asked, lenient())
	if err != nil {
		return classifier.Verdict{}, err
	}
	command := exec.CommandContext(ctx, program, Subcommand, "--home", c.home)
	command.Stdin, command.WaitDelay = bytes.NewReader(input), margin
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		complaint, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		err = fmt.Errorf("%w: %s", err, complaint)
	}
	if err != nil {
		return classifier.Verdict{}, err
	}
	var answered answer
	if json.Unmarshal(output, &answered) != nil || answered.Version != version {
		return classifier.Verdict{}, errors.New("its output is not a verdict")
	}
	return answered.Verdict, nil
}

// Serve is the child's side: it reads one question and writes the verdict.
func Serve(ctx context.Context, in io.Reader, out io.Writer, factory func(classifier.Config) classifier.Classifier) error {
	var asked question
	if err := json.UnmarshalRead(in, &asked, lenient()); err != nil {
		return err
	}
	if asked.Version != version {
		return errors.New("autogate and autogate-hook are of different versions: install both again")
	}
	if !asked.Deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, asked.Deadline)
		defer cancel()
	}
	return json.MarshalWrite(out, answer{version, factory(asked.Config).Classify(ctx, asked.Query)}, lenient())
}
