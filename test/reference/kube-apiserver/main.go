//go:build reference

// Command kube-apiserver is the real API server, from the release that kubevet links.
//
//	go build -tags reference -o "$TOOLS_DIR/kube-apiserver-1.37" ./test/reference/kube-apiserver
package main

import (
	"os"
	_ "time/tzdata"

	"k8s.io/component-base/cli"
	"k8s.io/kubernetes/cmd/kube-apiserver/app"
)

func main() {
	os.Exit(cli.Run(app.NewAPIServerCommand()))
}
