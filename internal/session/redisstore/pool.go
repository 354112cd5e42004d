package redisstore

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/url"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/gomodule/redigo/redis"
)

// trusted is how long after its last use a connection is taken to be alive.
const trusted = 100 * time.Millisecond

// errBadURL quotes nothing, since any part of a faulty URL may be the password.
var errBadURL = errors.New("not a Redis URL: use redis://[user:password@]host:port[/db], or rediss:// for TLS")

func newPool(address string) (*redis.Pool, error) {
	dial, err := dialer(address)
	size := 10 * runtime.GOMAXPROCS(0)
	return &redis.Pool{DialContext: dial, TestOnBorrowContext: alive, MaxActive: size, MaxIdle: size, Wait: true}, err
}

// alive keeps a request from failing on a connection that the server closed while it was idle.
func alive(ctx context.Context, conn redis.Conn, lastUsed time.Time) error {
	if time.Since(lastUsed) < trusted {
		return nil
	}
	_, err := redis.DoContext(conn, ctx, "PING")
	return err
}

// dialer reads the URL once, so that a faulty one stops the server from starting.
func dialer(address string) (func(context.Context) (redis.Conn, error), error) {
	u, err := url.Parse(address)
	if err != nil || u.Opaque != "" {
		return nil, errBadURL
	}
	query := u.Query()
	password, _ := u.User.Password()
	options := []redis.DialOption{redis.DialUsername(u.User.Username()), redis.DialPassword(password), redis.DialClientName(query.Get("client_name"))}
	network, place, database := "tcp", net.JoinHostPort(cmp.Or(u.Hostname(), "localhost"), cmp.Or(u.Port(), "6379")), strings.Trim(u.Path, "/")
	switch {
	case u.Scheme == "unix" && u.Path != "":
		network, place, database = "unix", u.Path, ""
	case u.Scheme == "rediss":
		skip, err := strconv.ParseBool(cmp.Or(query.Get("skip_verify"), "false"))
		if err != nil {
			return nil, errors.New("skip_verify must be true or false")
		}
		// Unlike the client's own handshake, this one ends with the request's deadline.
		secure := tls.Dialer{Config: &tls.Config{InsecureSkipVerify: skip}}
		options = append(options, redis.DialContextFunc(secure.DialContext))
	case u.Scheme != "redis":
		return nil, errBadURL
	}
	number, err := strconv.Atoi(cmp.Or(query.Get("db"), database, "0"))
	if err != nil || number < 0 {
		return nil, errBadURL
	}
	options = append(options, redis.DialDatabase(number))
	for name := range query {
		if name != "db" && name != "client_name" && name != "skip_verify" {
			return nil, errors.New("the URL has an unknown option: only db, client_name and skip_verify are read")
		}
	}
	return func(ctx context.Context) (redis.Conn, error) {
		return redis.DialContext(ctx, network, place, options...)
	}, nil
}
