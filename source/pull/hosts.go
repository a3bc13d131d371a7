package pull

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// allowList has the hosts that may be asked. An empty list allows all.
type allowList []hostPattern

type hostPattern struct {
	name string // may start with "*."
	port string // empty for any
}

func parseHosts(patterns []string) (allowList, error) {
	var list allowList
	for _, text := range patterns {
		pattern := hostPattern{name: strings.Trim(text, "[]")}
		if name, port, err := net.SplitHostPort(text); err == nil {
			if _, err := strconv.ParseUint(port, 10, 16); err != nil {
				return nil, &PatternError{Pattern: text}
			}
			pattern = hostPattern{name: name, port: port}
		}
		pattern.name = canonicalName(pattern.name)
		if _, err := netip.ParseAddr(pattern.name); err != nil && !isHostName(strings.TrimPrefix(pattern.name, "*.")) {
			return nil, &PatternError{Pattern: text}
		}
		list = append(list, pattern)
	}
	return list, nil
}

func isHostName(name string) bool {
	return name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789.-_") == ""
}

func canonicalName(name string) string {
	return strings.TrimSuffix(strings.ToLower(name), ".")
}

// check judges a host as a URL names it. Behind a proxy, that is all that is known of it.
func (l allowList) check(name, port string) error {
	name = canonicalName(name)
	if address, err := netip.ParseAddr(name); err == nil {
		if err := checkAddress(address); err != nil {
			return err
		}
	}
	matches := func(pattern hostPattern) bool { return pattern.matches(name, port) }
	if len(l) > 0 && !slices.ContainsFunc(l, matches) {
		return &HostError{Host: net.JoinHostPort(name, port)}
	}
	return nil
}

func (p hostPattern) matches(name, port string) bool {
	if p.port != "" && p.port != port {
		return false
	}
	if suffix, isWildcard := strings.CutPrefix(p.name, "*"); isWildcard {
		// An IPv6 address can end in any text, as its zone.
		return isHostName(name) && strings.HasSuffix(name, suffix)
	}
	return name == p.name
}

// checkAddress refuses the addresses at which clouds hand out a machine's credentials.
func checkAddress(address netip.Addr) error {
	plain := address.WithZone("").Unmap()
	if nat64 := netip.MustParsePrefix("64:ff9b::/96"); nat64.Contains(plain) {
		bytes := plain.As16()
		plain = netip.AddrFrom4([4]byte(bytes[12:]))
	}
	// Over IPv6, EC2 keeps these services in a private range.
	isEC2 := netip.MustParsePrefix("fd00:ec2::/64").Contains(plain)
	if plain.IsLinkLocalUnicast() || plain.IsLinkLocalMulticast() || isEC2 {
		return fmt.Errorf("%w: %s", ErrLinkLocal, address)
	}
	return nil
}

func isLoopback(name string) bool {
	address, err := netip.ParseAddr(name)
	return canonicalName(name) == "localhost" || (err == nil && address.IsLoopback())
}
