// Package wire is what the providers share: an HTTP client that the
// environment cannot redirect, and one reading of HTTP failures.
package wire

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/provider/keys"
)

// Transport reaches a host directly or through the configured proxy, and
// trusts the system's certificates and the configured ones.
func Transport(config classifier.Config) (*http.Transport, error) {
	dialer := net.Dialer{Timeout: 10 * time.Second}
	transport := &http.Transport{
		DialContext:         dialer.DialContext,
		ForceAttemptHTTP2:   true,
		TLSHandshakeTimeout: 10 * time.Second,
		IdleConnTimeout:     90 * time.Second,
		MaxIdleConnsPerHost: config.WithDefaults().MaxConcurrent,
	}
	if !strings.HasPrefix(config.BaseURL, "http://") {
		// Reading the certificates takes about as long as connecting, so do both at once.
		transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			go systemRoots()
			defer systemRoots()
			return dialer.DialContext(ctx, network, address)
		}
	}
	if config.Proxy != "" {
		proxy, err := url.Parse(config.Proxy)
		if err != nil || proxy.Host == "" {
			return nil, errors.New("classifier.proxy must be a URL such as http://proxy.example:3128")
		}
		transport.Proxy = http.ProxyURL(proxy)
	}
	if config.CAFile != "" {
		pem, err := keys.ReadFile("caFile", config.CAFile)
		if err != nil {
			return nil, err
		}
		roots := systemRoots().Clone()
		if !roots.AppendCertsFromPEM([]byte(pem)) {
			return nil, fmt.Errorf("classifier.caFile: %s holds no PEM certificate", config.CAFile)
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return transport, nil
}

// systemRoots also settles the pool that crypto/tls uses by default, which is read once.
var systemRoots = sync.OnceValue(func() *x509.CertPool {
	defer HideEnv("SSL_CERT_FILE", "SSL_CERT_DIR")()
	roots, err := x509.SystemCertPool()
	if err != nil {
		return x509.NewCertPool()
	}
	return roots
})

// HideEnv unsets the variables that start with any of the prefixes until
// restore is called. It is for libraries that offer no other way to ignore them.
// Nothing may connect in between, since connecting hides variables too.
func HideEnv(prefixes ...string) (restore func()) {
	envLock.Lock()
	hidden := map[string]string{}
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(name), prefix) }) {
			hidden[name] = value
			_ = os.Unsetenv(name) // the name came from the environment, so is valid
		}
	}
	return func() {
		defer envLock.Unlock()
		for name, value := range hidden {
			_ = os.Setenv(name, value)
		}
	}
}

var envLock sync.Mutex

// Client returns the client for a model's endpoint. It adds the configured
// headers and the query of the base URL, follows no redirect, and turns every
// status but 2xx into a *classifier.Failure.
func Client(config classifier.Config) (*http.Client, error) {
	transport, err := Transport(config)
	if err != nil {
		return nil, err
	}
	_, query, _ := strings.Cut(config.BaseURL, "?")
	return &http.Client{Transport: checked{transport, config.Headers, query}}, nil
}

// ClientAndKey returns what Client and Key do.
func ClientAndKey(config classifier.Config) (*http.Client, string, error) {
	client, clientErr := Client(config)
	key, keyErr := keys.Read(config)
	return client, key, errors.Join(clientErr, keyErr)
}

const mostReplyBytes = 8 << 20

type checked struct {
	next    http.RoundTripper
	headers map[string]string
	query   string
}

func (c checked) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range c.headers {
		request.Header.Set(name, value)
	}
	request.URL.RawQuery = strings.Trim(c.query+"&"+request.URL.RawQuery, "&")
	response, err := c.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	response.Body = http.MaxBytesReader(nil, response.Body, mostReplyBytes)
	if response.StatusCode/100 == 2 {
		return response, nil
	}
	defer response.Body.Close()
	return nil, failure(request, response)
}

// Root is a server's address without the "/v1" that people often put on it.
func Root(address string) string {
	return strings.TrimSuffix(strings.TrimRight(WithoutQuery(address), "/"), "/v1")
}

// WithoutQuery is the part of a base URL that a path can be added to. Client puts the query back.
func WithoutQuery(address string) string {
	base, _, _ := strings.Cut(address, "?")
	return base
}
