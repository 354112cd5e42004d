package replay

import (
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // OpenCode keeps its sessions in SQLite

	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/host/opencode"
)

const openCodeDatabases = ".local/share/opencode/opencode*.db"

const rootSessions = `
SELECT id, (SELECT 1024 * count(*) FROM part WHERE session_id = session.id) FROM session WHERE parent_id IS NULL`

// sessionMessages gives each message of a session and its subagents as OpenCode's API would.
const sessionMessages = `
WITH RECURSIVE family(id) AS (SELECT ? UNION SELECT session.id FROM session JOIN family ON session.parent_id = family.id)
SELECT json_object(
	'info', json_set(data, '$.id', id, '$.sessionID', session_id),
	'parts', json((SELECT '[' || group_concat(json_set(part.data, '$.id', part.id), ',' ORDER BY part.id) || ']' FROM part WHERE message_id = message.id)))
FROM message WHERE session_id IN family ORDER BY time_created, id`

func (f *finder) addDatabase(path string) error {
	return query(path, rootSessions, nil, func(rows *sql.Rows) error {
		var id string
		s := Session{host: opencode.Adapter{}.Profile(), name: path}
		s.open = func() (*host.Transcript, error) { return readSession(path, id) }
		err := rows.Scan(&id, &s.size)
		f.Sessions = append(f.Sessions, s)
		return err
	})
}

func readSession(path, id string) (*host.Transcript, error) {
	var messages []string
	err := query(path, sessionMessages, []any{id}, func(rows *sql.Rows) error {
		messages = append(messages, "")
		return rows.Scan(&messages[len(messages)-1])
	})
	return opencode.Past(host.Value("["+strings.Join(messages, ",")+"]"), id), err
}

func query(path, statement string, args []any, visit func(*sql.Rows) error) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot read OpenCode's sessions in %s: %w", path, err)
		}
	}()
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=ro&_pragma=busy_timeout(5000)"}
	if _, err := os.Stat(path + "-wal"); err != nil {
		address.RawQuery += "&immutable=1" // else even a reader leaves journal files behind
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.Query(statement, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// addExport adds the file if it holds what `opencode export` prints, or only its messages.
func (f *finder) addExport(path string) bool {
	const largestExport = 256 << 20
	file, size, err := host.OpenRegular(path)
	if err != nil {
		return false
	}
	defer file.Close()
	if size > largestExport || filepath.Ext(path) == ".jsonl" {
		return false
	}
	data, _ := io.ReadAll(file) // what cannot be read holds no messages
	messages := host.Value(bytes.TrimLeft(data, "\ufeff \t\r\n"))
	if messages.Kind() == '{' {
		messages = messages.Object().Get("messages")
	}
	root := ""
	for message := range messages.Items() {
		root = message.Object().Text("info", "sessionID")
		break
	}
	if root != "" {
		open := func() (*host.Transcript, error) { return opencode.Past(messages, root), nil }
		f.Sessions = append(f.Sessions, Session{opencode.Adapter{}.Profile(), path, size, open})
	}
	return root != ""
}
