// Package redisstore keeps sessions in Redis or Valkey, so that the replicas of a server are interchangeable.
package redisstore

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/maphash"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/autogate/autogate/internal/session"
)

// timeout bounds an update with all its attempts.
const timeout = 3 * time.Second

// commit stores an update unless another came first. KEYS are the state, the
// set of the session's stream keys, and the streams written. ARGV are the old
// state, the new one, seconds to live, and an offset and data for each write.
const commit = `
if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
for i = 3, #KEYS do
	redis.call('SETRANGE', KEYS[i], ARGV[2*i-2], ARGV[2*i-1])
	redis.call('SADD', KEYS[2], KEYS[i])
end
redis.call('SET', KEYS[1], ARGV[2], 'EX', ARGV[3])
for _, stream in ipairs(redis.call('SMEMBERS', KEYS[2])) do redis.call('EXPIRE', stream, ARGV[3]) end
redis.call('EXPIRE', KEYS[2], ARGV[3])
return 1`

// Store implements session.Store. It takes no lock in Redis, so a replica that dies holds nobody up.
type Store struct {
	pool   *redis.Pool
	commit *redis.Script
	// turns keeps this process from racing itself for a session.
	turns [1024]sync.Mutex
	seed  maphash.Seed
}

// Open returns the store at a redis://, rediss:// or unix:// URL. It connects when first used.
func Open(url string) (*Store, error) {
	pool, err := newPool(url)
	if err != nil {
		return nil, err
	}
	return &Store{pool: pool, commit: redis.NewScript(-1, commit), seed: maphash.MakeSeed()}, nil
}

// Ping reports whether the store answers.
func (s *Store) Ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	_, err := s.do(ctx, "PING")
	return err
}

// Close ends the connections.
func (s *Store) Close() error { return s.pool.Close() }

func (s *Store) do(ctx context.Context, command string, args ...any) (any, error) {
	conn, err := s.pool.GetContext(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return redis.DoContext(conn, ctx, command, args...)
}

// Update implements session.Store.
func (s *Store) Update(key session.Key, change func([]byte, session.Streams) ([]byte, error)) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	turn := &s.turns[maphash.Comparable(s.seed, key)%uint64(len(s.turns))]
	turn.Lock()
	defer turn.Unlock()
	for {
		if done, err := s.begin(ctx, key).try(change); done || err != nil {
			return err
		}
		time.Sleep(rand.N(time.Millisecond))
	}
}

// Read implements session.Store.
func (s *Store) Read(key session.Key, stream string, from, to int64) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return s.begin(ctx, key).Read(stream, from, to)
}

func (s *Store) begin(ctx context.Context, key session.Key) *attempt {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q%q%q", key.Principal, key.Host, key.ID))
	return &attempt{store: s, ctx: ctx, prefix: fmt.Sprintf("autogate:{%x}:", digest[:16])}
}

// attempt is one try at an update. Its writes wait for the commit.
type attempt struct {
	store  *Store
	ctx    context.Context
	prefix string
	writes []write
}

type write struct {
	stream string
	at     int64
	data   []byte
}

func (a *attempt) try(change func([]byte, session.Streams) ([]byte, error)) (done bool, err error) {
	state, err := redis.Bytes(a.store.do(a.ctx, "GET", a.prefix+"state"))
	if err != nil && !errors.Is(err, redis.ErrNil) {
		return false, err
	}
	next, err := change(state, a)
	if err != nil || next == nil {
		return true, err
	}
	keys := []any{a.prefix + "state", a.prefix + "streams"}
	args := []any{state, next, int(session.Retention.Seconds())}
	for _, w := range a.writes {
		keys, args = append(keys, a.prefix+w.stream), append(args, w.at, w.data)
	}
	conn, err := a.store.pool.GetContext(a.ctx)
	if err != nil {
		return false, err
	}
	defer conn.Close()
	// This is sent once: a commit whose reply was lost must not be applied again.
	return redis.Bool(a.store.commit.DoContext(a.ctx, conn, slices.Concat([]any{len(keys)}, keys, args)...))
}

func (a *attempt) pending(stream string) int {
	return slices.IndexFunc(a.writes, func(w write) bool { return w.stream == stream })
}

func (a *attempt) Write(stream string, at int64, data []byte) error {
	if i := a.pending(stream); i >= 0 {
		w := &a.writes[i]
		w.data = append(w.data[:at-w.at], data...)
	} else {
		a.writes = append(a.writes, write{stream, at, slices.Clone(data)})
	}
	return nil
}

func (a *attempt) Read(stream string, from, to int64) (data []byte, err error) {
	var unsent []byte
	if i := a.pending(stream); i >= 0 && a.writes[i].at < to {
		w := a.writes[i]
		size := int64(len(w.data))
		unsent, to = w.data[min(max(from-w.at, 0), size):min(to-w.at, size)], w.at
	}
	if from < to {
		data, err = redis.Bytes(a.store.do(a.ctx, "GETRANGE", a.prefix+stream, from, to-1))
	}
	return slices.Concat(data, unsent), err
}
