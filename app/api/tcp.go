package api

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/config"
)

// Key returns the key for TCP, and makes it the first time.
func Key(ctx context.Context, paths config.Paths) (string, error) {
	unlock, err := safefile.Lock(ctx, paths.Lock("api-key"))
	if err != nil {
		return "", err
	}
	defer unlock()
	path := filepath.Join(paths.Data, "api-key")
	stored, err := os.ReadFile(path)
	if key := strings.TrimSpace(string(stored)); key != "" || err != nil && !os.IsNotExist(err) {
		return key, err
	}
	key := rand.Text() + rand.Text()
	return key, safefile.Write(path, []byte(key+"\n"))
}

// ListenTCP listens on a loopback address, and refuses any other before it binds.
func ListenTCP(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil || !isLoopback(host) {
		return nil, fmt.Errorf(
			"%q is not a loopback address with a port; use one such as 127.0.0.1:7411, and SSH to reach it from elsewhere", address,
		)
	}
	if strings.EqualFold(host, "localhost") { // not left to the resolver
		host = "127.0.0.1"
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port", err)
	}
	return listener, nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// Guard admits only the key's holder. Any user of the machine, and any page in
// its browser, can reach a loopback port; a foreign Host is such a page under a rebound name.
func Guard(key string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, _, err := net.SplitHostPort(r.Host)
		if err != nil {
			host = r.Host
		}
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		origin, fromPage := r.Header["Origin"]
		switch {
		case !isLoopback(host):
			writeError(w, failure(http.StatusForbidden, "the Host header must name a loopback address"))
		case fromPage && (len(origin) != 1 || !strings.EqualFold(origin[0], "http://"+r.Host)):
			writeError(w, failure(http.StatusForbidden, "requests from another origin are refused"))
		case !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(strings.TrimSpace(given)), []byte(key)) != 1:
			w.Header().Set("WWW-Authenticate", "Bearer")
			writeError(w, failure(http.StatusUnauthorized, "send Authorization: Bearer KEY, with the key that `muster api-key` prints"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}
