package gitops

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/test/hosts"
)

func TestACatalogIsPulledForTheKindsThatAppear(t *testing.T) {
	w := newWorkspace(t)
	catalog := hosts.Files(t, map[string]string{backupSchemaName: backupSchema})
	w.write("backup.yaml", fmt.Sprintf(backup, 5), strings.Replace(fmt.Sprintf(backup, 5), "Backup", "Restore", 1))
	if before := w.offline("--catalog", catalog.URL).expect(0, ""); !strings.Contains(before.Stdout, "--pull") {
		t.Errorf("the report does not say how to get the schema:\n%s", before.Stdout)
	}

	first := w.pull(catalog.Host, "--catalog", catalog.URL).expect(1, "backup.yaml:6")
	if !strings.Contains(first.Stdout, "from the catalog "+catalog.URL) {
		t.Errorf("the finding does not name the catalog:\n%s", first.Stdout)
	}
	if later := w.offline("--catalog", catalog.URL); later.Stdout != first.Stdout {
		t.Errorf("a later run differs:\n%s", later.Stdout)
	}
	if asked := catalog.Requests(""); len(asked) != 2 {
		t.Errorf("want one request for each kind, got %v", asked)
	}
}

func TestACatalogMayBeOneFileOfCRDs(t *testing.T) {
	w := newWorkspace(t)
	catalog := hosts.Files(t, map[string]string{"crds.yaml": backupCRD})
	w.write("backup.yaml", fmt.Sprintf(backup, 10))
	w.pull(catalog.Host, "--catalog", catalog.URL+"/crds.yaml").expect(1, "backup.yaml:6")
	w.pull(catalog.Host, "--catalog", catalog.URL+"/absent.yaml").failsWith("absent.yaml", "404")
}

func TestACatalogThatFailsEndsTheRun(t *testing.T) {
	w := newWorkspace(t)
	catalog := hosts.Files(t, map[string]string{backupSchemaName: backupSchema})
	catalog.Fail("", 1, http.StatusForbidden)
	w.write("backup.yaml", fmt.Sprintf(backup, 1))
	w.pull(catalog.Host, "--catalog", catalog.URL).failsWith(catalog.URL, "403")
	w.pull(hosts.Files(t, nil).Host, "--catalog", catalog.URL).failsWith("is not allowed")
}

func TestAPulledChartsCRDComesBeforeTheCatalog(t *testing.T) {
	w := newWorkspace(t)
	h, catalog := hosts.Helm(t), hosts.Files(t, map[string]string{backupSchemaName: backupSchema})
	h.Add("web", "1.0.0", map[string]string{"crds/backup.yaml": backupCRD, "values.yaml": "size: 1Gi\n"})
	w.write("backup.yaml", fmt.Sprintf(backup, 5))
	w.write("web.yaml", fmt.Sprintf(release, "1Gi", "1.0.0"), fmt.Sprintf(source, "HelmRepository", h.URL, ""))
	w.pull(h.Host+","+catalog.Host, "--catalog", catalog.URL).expect(0, "CustomResourceDefinition/backups.shop.example.com Backup/orders")
	if asked := catalog.Requests(backupSchemaName); len(asked) > 0 {
		t.Error("the catalog was asked for a kind that the chart defines")
	}
}

func TestARemoteFileIsFetchedAgainOnlyWithPull(t *testing.T) {
	w := newWorkspace(t)
	files := hosts.Files(t, map[string]string{"claim.yaml": fmt.Sprintf(claim, "1Gi")})
	w.write("kustomization.yaml", "resources:\n  - "+files.URL+"/claim.yaml\n")
	w.pull(files.Host).expect(0, soundClaim)
	w.offline().expect(0, soundClaim)
	w.pull(files.Host)
	if asked := files.Requests(""); len(asked) != 2 {
		t.Errorf("want one request for each run that pulls, got %v", asked)
	}
}
