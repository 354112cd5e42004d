package server

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	maxBody = 32 << 20
	// maxBodiesInMemory bounds all bodies together, apart from those under smallBody.
	maxBodiesInMemory = 256 << 20
	smallBody         = 64 << 10
	bodyTimeout       = time.Minute
)

// readBody reserves memory as the body arrives, so that a length which is only claimed takes none.
func (s *Server) readBody(w http.ResponseWriter, r *http.Request, from *caller) (body []byte, release func(), err error) {
	tooLarge := func() error {
		return refuse(http.StatusRequestEntityTooLarge, "the request is over the limit of 32 MiB")
	}
	if r.ContentLength > maxBody {
		return nil, func() {}, tooLarge()
	}
	input := &meteredBody{from: http.MaxBytesReader(w, r.Body, maxBody), budget: s.bodies, token: from.name}
	buffer := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), smallBody)+bytes.MinRead))
	_, err = buffer.ReadFrom(input)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		err = tooLarge()
	} else if err != nil && !errors.Is(err, errNoMemory) {
		err = refuse(http.StatusBadRequest, "cannot read the request: %v", err)
	}
	return bytes.TrimPrefix(buffer.Bytes(), []byte("\uFEFF")), input.release, err
}

var errNoMemory = errors.New("this token has too many large requests in flight")

type meteredBody struct {
	from           io.Reader
	budget         *pool
	token          string
	size, reserved int64
}

func (m *meteredBody) Read(into []byte) (int, error) {
	n, err := m.from.Read(into)
	if m.size += int64(n); m.size > smallBody {
		if !m.budget.take(m.token, int64(n)) {
			return n, errNoMemory
		}
		m.reserved += int64(n)
	}
	return n, err
}

func (m *meteredBody) release() {
	if m.reserved > 0 {
		m.budget.giveBack(m.token, m.reserved)
	}
}

// decode reads a request. With strict, a misspelt key is an error, because
// ignoring it could drop the person's words.
func decode(body []byte, into any, strict bool) error {
	err := json.Unmarshal(body, into, json.RejectUnknownMembers(strict), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(!strict))
	if err == nil {
		return nil
	}
	wrong, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return refuse(http.StatusBadRequest, "the request is not valid JSON: %s", strings.TrimPrefix(err.Error(), "jsontext: "))
	case errors.Is(err, json.ErrUnknownName):
		return refuse(http.StatusBadRequest, "unknown key %q: /openapi.json lists the keys", wrong.JSONPointer)
	}
	return refuse(http.StatusBadRequest, "the value at %q has the wrong type: /openapi.json gives the types", wrong.JSONPointer)
}
