package sample

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
)

// Archive packs files, which are given as names and texts by turns, as a tar.gz.
func Archive(files ...string) []byte {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	entries := tar.NewWriter(zipper)
	// Nothing that is written to memory fails.
	for i := 0; i < len(files); i += 2 {
		_ = entries.WriteHeader(&tar.Header{Name: files[i], Mode: 0o644, Size: int64(len(files[i+1]))})
		_, _ = entries.Write([]byte(files[i+1]))
	}
	_ = entries.Close()
	_ = zipper.Close()
	return packed.Bytes()
}

// Chart is the files of a chart in the folder web, whose one Service takes its port from the values.
func Chart(port string) []string {
	return []string{
		"web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n",
		"web/values.yaml", "port: " + port + "\n",
		"web/templates/service.yaml", `apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  ports:
    - port: {{ .Values.port }}
      targetPort: 8080
`,
	}
}
