package wire

import (
	"testing"

	"github.com/autogate/autogate/classifier"
)

// Go never proxies loopback, so no request in a test could show this.
func TestProxyVariablesAreIgnored(t *testing.T) {
	if transport, err := Transport(classifier.Config{}); err != nil || transport.Proxy != nil {
		t.Errorf("the transport looks for a proxy (error: %v)", err)
	}
}
