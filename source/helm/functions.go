package helm

import (
	"crypto/ed25519"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"maps"
	"math/big"
	"slices"
	"strings"
	"sync"
	"text/template"
	"time"
)

// repeatableFunctions replace those that use chance, the clock, or seconds to make a key. Their
// results have the right form and length, and are the same on every run.
var repeatableFunctions = template.FuncMap{
	"now":    func() time.Time { return someTime },
	"ago":    func(any) string { return "1h0m0s" },
	"uuidv4": func() string { return "00000000-0000-4000-8000-000000000000" },

	"randAlpha":    repeated("x"),
	"randAlphaNum": repeated("x"),
	"randAscii":    repeated("x"),
	"randNumeric":  repeated("7"),
	"randBytes":    func(count int) string { return base64.StdEncoding.EncodeToString([]byte(repeated("x")(count))) },
	"randInt":      func(least, _ int) int { return least },
	"shuffle":      func(text string) string { return text },

	// Sprig gives these in a map's random order.
	"keys":   sortedKeys,
	"values": sortedValues,

	"bcrypt":   func(string) string { return someHash },
	"htpasswd": func(user, _ string) string { return user + ":" + someHash },
	"encryptAES": func(_, text string) string {
		return base64.StdEncoding.EncodeToString([]byte(repeated("x")(32 + len(text)/16*16)))
	},

	"genPrivateKey":            func(string) string { return someCertificate().Key },
	"buildCustomCert":          customCertificate,
	"genCA":                    anyCertificate,
	"genCAWithKey":             anyCertificate,
	"genSelfSignedCert":        anyCertificate,
	"genSelfSignedCertWithKey": anyCertificate,
	"genSignedCert":            anyCertificate,
	"genSignedCertWithKey":     anyCertificate,
}

var (
	someTime = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
	someHash = "$2a$10$" + strings.Repeat("x", 53)
)

func repeated(letter string) func(count int) string {
	return func(count int) string { return strings.Repeat(letter, max(count, 0)) }
}

func sortedKeys(all ...map[string]any) []string {
	keys := []string{}
	for _, entries := range all {
		keys = append(keys, slices.Sorted(maps.Keys(entries))...)
	}
	return keys
}

func sortedValues(entries map[string]any) []any {
	values := []any{}
	for _, key := range sortedKeys(entries) {
		values = append(values, entries[key])
	}
	return values
}

// certificate has the fields of Sprig's own.
type certificate struct{ Cert, Key string }

func anyCertificate(...any) certificate { return someCertificate() }

func customCertificate(cert, key string) (certificate, error) {
	decodedCert, err := base64.StdEncoding.DecodeString(cert)
	if err != nil {
		return certificate{}, err
	}
	decodedKey, err := base64.StdEncoding.DecodeString(key)
	return certificate{string(decodedCert), string(decodedKey)}, err
}

// someCertificate is a real one, since the API server parses those in TLS Secrets and CA bundles. Its key is all zeros.
var someCertificate = sync.OnceValue(func() certificate {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	self := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "stand-in"}, NotBefore: someTime, NotAfter: someTime.AddDate(100, 0, 0),
		IsCA: true, BasicConstraintsValid: true,
	}
	// Neither fails for this input, and Ed25519 signs without chance.
	signed, _ := x509.CreateCertificate(nil, self, self, key.Public(), key)
	private, _ := x509.MarshalPKCS8PrivateKey(key)
	encode := func(kind string, data []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}))
	}
	return certificate{encode("CERTIFICATE", signed), encode("PRIVATE KEY", private)}
})
