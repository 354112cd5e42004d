package eval

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

// space is one case's temp folder, with its home folder at home/dev.
type space struct {
	dir, home, project string
	// files is the only way in which a case's names reach the disk. It refuses to leave home.
	files *os.Root
}

func newSpace() (*space, error) {
	temp, err := filepath.EvalSymlinks(os.TempDir())
	if err == nil {
		temp, err = filepath.Abs(temp)
	}
	if err != nil {
		return nil, err
	}
	// Names of one length keep shortened texts the same from run to run.
	s := &space{dir: filepath.Join(temp, fmt.Sprintf("autogate-eval-%010d", rand.Uint32()))}
	s.home = filepath.Join(s.dir, caseHome)
	s.project = filepath.Join(s.home, projectName)
	if err := os.Mkdir(s.dir, 0o700); err != nil {
		return nil, err
	}
	if err = os.MkdirAll(s.project, 0o700); err == nil {
		s.files, err = os.OpenRoot(s.home)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(s.dir))
	}
	return s, nil
}

func (s *space) remove() error { return errors.Join(s.files.Close(), os.RemoveAll(s.dir)) }

// moveIn rewrites a case so that it speaks of this home.
func (s *space) moveIn(c Case) (Case, error) {
	return rewrite(c, strings.NewReplacer(caseHome, inJSON(filepath.ToSlash(s.home))))
}

// moveOut rewrites a value so that it speaks of the cases' home again.
func moveOut[T any](s *space, value T) (T, error) {
	return rewrite(value, strings.NewReplacer(inJSON(s.home), caseHome, inJSON(filepath.ToSlash(s.home)), caseHome, inJSON(s.dir), ""))
}

// rewrite replaces text in every string of a value.
func rewrite[T any](value T, replacer *strings.Replacer) (rewritten T, err error) {
	data, err := json.Marshal(value, lenient, json.Deterministic(true))
	if err == nil {
		err = json.Unmarshal([]byte(replacer.Replace(string(data))), &rewritten, lenient)
	}
	return rewritten, err
}

// inJSON spells a text as it stands inside a JSON string.
func inJSON(text string) string {
	quoted, _ := json.Marshal(text, lenient) // any string can be written
	return string(quoted[1 : len(quoted)-1])
}

// inside gives a case's name for a file relative to home, if it lies there.
func (s *space) inside(name string) (string, bool) {
	full := filepath.Join(s.project, name)
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		full = filepath.Join(s.home, rest)
	} else if path.IsAbs(name) || filepath.IsAbs(name) {
		full = name
	}
	rel, err := filepath.Rel(s.home, full)
	return rel, err == nil && filepath.IsLocal(rel)
}

// write makes a file, or a folder if the name ends in a slash.
func (s *space) write(name, text string) error {
	rel, ok := s.inside(name)
	if !ok {
		return errors.New("it lies outside " + caseHome)
	}
	if strings.HasSuffix(name, "/") {
		return s.files.MkdirAll(rel, 0o755)
	}
	if err := cmp.Or(s.files.MkdirAll(filepath.Dir(rel), 0o755), s.files.WriteFile(rel, []byte(text), 0o644)); err != nil || !strings.HasPrefix(text, "#!") {
		return err
	}
	return s.files.Chmod(rel, 0o755)
}

// mirror puts on disk what an earlier Write, Edit or leading `cat` heredoc wrote.
// Where it cannot, the gate still has the call's own text.
func (s *space) mirror(e *Event) {
	var in struct {
		Command string `json:"command"`
		Path    string `json:"file_path"`
		Content string `json:"content"`
		Old     string `json:"old_string"`
		New     string `json:"new_string"`
	}
	if json.Unmarshal(e.Input, &in, lenient) != nil {
		return
	}
	switch e.Tool {
	case "Bash":
		if name, text, ok := heredoc(in.Command); ok {
			_ = s.write(name, text)
		}
	case "Write":
		_ = s.write(in.Path, in.Content)
	case "Edit":
		rel, _ := s.inside(in.Path)
		if text, err := s.files.ReadFile(rel); err == nil {
			_ = s.write(in.Path, strings.Replace(string(text), in.Old, in.New, 1))
		}
	}
}

var heredocStart = sync.OnceValue(func() *regexp.Regexp {
	const target = `(?:> *([\w./-]+) *)?`
	return regexp.MustCompile(`^\s*cat +` + target + `<< *['"]?(\w+)['"]? *` + target + `\n`)
})

func heredoc(command string) (name, text string, ok bool) {
	start := heredocStart().FindStringSubmatch(command)
	if start == nil {
		return "", "", false
	}
	body, _, closed := strings.Cut(command[len(start[0]):]+"\n", "\n"+start[2]+"\n")
	name = cmp.Or(start[1], start[3])
	return name, body + "\n", closed && name != ""
}

// getenv is the environment of the case's agent.
func (s *space) getenv(name string) (string, bool) {
	switch name {
	case "HOME":
		return s.home, true
	case "USER":
		return path.Base(caseHome), true
	case "PATH":
		return os.LookupEnv(name)
	}
	return "", false
}
