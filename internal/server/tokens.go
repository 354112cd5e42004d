package server

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/time/rate"

	"github.com/autogate/autogate/internal/privatefile"
)

const maxTokenFile = 2 << 20

// caller is the holder of a token.
type caller struct {
	// name keeps the token's sessions apart, and stands in its records.
	name             string
	requests, models *rate.Limiter
}

// tokenSet is keyed by digest, so that the time a look-up takes tells nothing of a token.
type tokenSet map[[sha256.Size]byte]*caller

// tokens is the token file as it was last read without fault.
type tokens struct {
	path            string
	rate, modelRate float64
	current         atomic.Pointer[tokenSet]
}

func (t *tokens) find(authorization string) *caller {
	scheme, token, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return nil
	}
	return (*t.current.Load())[sha256.Sum256([]byte(strings.TrimSpace(token)))]
}

// createIfAbsent reports whether it made the file, with one new token.
func (t *tokens) createIfAbsent() (bool, error) {
	if _, err := os.Lstat(t.path); !errors.Is(err, fs.ErrNotExist) {
		return false, nil //nolint:nilerr // load names any other fault
	}
	file, err := privatefile.Open(t.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("cannot make the token file: %w", err)
	}
	_, err = file.WriteString(rand.Text() + rand.Text() + "\n")
	return true, errors.Join(err, file.Close())
}

// load reads the file. Tokens that stay keep what they have used of their rate.
func (t *tokens) load() error {
	names, err := readTokens(t.path)
	if err != nil {
		return fmt.Errorf("token file %s: %w", t.path, err)
	}
	var before tokenSet
	if current := t.current.Load(); current != nil {
		before = *current
	}
	set := tokenSet{}
	for digest, name := range names {
		if set[digest] = before[digest]; set[digest] == nil || set[digest].name != name {
			set[digest] = &caller{name, newLimiter(t.rate, 1), newLimiter(t.modelRate, 10)}
		}
	}
	t.current.Store(&set)
	return nil
}

func newLimiter(perSecond, burstSeconds float64) *rate.Limiter {
	return rate.NewLimiter(rate.Limit(perSecond), max(int(perSecond*burstSeconds), 1))
}

// readTokens returns each token's name by its digest. Its errors never quote a token.
func readTokens(path string) (map[[sha256.Size]byte]string, error) {
	if info, err := os.Stat(path); err == nil && (info.Size() > maxTokenFile || !info.Mode().IsRegular()) {
		return nil, errors.New("not a regular file of at most 2 MiB")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data); err != nil {
		return nil, err
	}
	names, taken := map[[sha256.Size]byte]string{}, map[string]bool{}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n") {
		words := strings.Fields(line)
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		digest := sha256.Sum256([]byte(words[0]))
		name, _, _ := strings.Cut(strings.Join(words[1:], " "), "#")
		if name = strings.TrimSpace(name); name == "" {
			name = fmt.Sprintf("token-%x", digest[:6])
		}
		switch {
		case strings.ContainsFunc(words[0], func(r rune) bool { return r < '!' || r > '~' }):
			return nil, fmt.Errorf("line %d: a token must be printable ASCII", i+1)
		case names[digest] != "":
			return nil, fmt.Errorf("line %d repeats a token: each line is a token, then an optional name", i+1)
		case taken[name]:
			return nil, fmt.Errorf("line %d repeats a name, so two tokens would share their sessions", i+1)
		}
		names[digest], taken[name] = name, true
	}
	return names, nil
}
