package trace

import (
	"strconv"
	"strings"
)

// LocalHost reports whether host is this machine.
func LocalHost(host string) bool {
	switch host {
	case "", "localhost", "::1", "0.0.0.0", "host.docker.internal":
		return true
	}
	return strings.HasSuffix(host, ".localhost") || strings.HasPrefix(host, "127.") && strings.Trim(host, "0123456789.") == ""
}

func metadataService(host string) bool {
	return strings.HasPrefix(host, "169.254.") || linkLocal(host) || host == "metadata.google.internal" || host == "metadata" || host == "fd00:ec2::254"
}

// linkLocal reports whether host is in 169.254.0.0/16, in any spelling that resolvers take:
// one to four numbers in decimal, octal or hex, of which the last fills the rest, or mapped into IPv6.
func linkLocal(host string) bool {
	if _, mapped, ok := strings.Cut(host, ":ffff:"); ok {
		return strings.HasPrefix(mapped, "a9fe:") || linkLocal(mapped)
	}
	if host == "" || host[0] > '9' || strings.Count(host, ".") > 3 {
		return false
	}
	var address uint64
	parts := strings.Split(host, ".")
	for i, part := range parts {
		n, err := strconv.ParseUint(part, 0, 32)
		if err != nil {
			return false
		}
		if i < len(parts)-1 {
			n <<= 24 - 8*i
		}
		address |= n
	}
	return address>>16 == 169<<8|254
}
