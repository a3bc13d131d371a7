package apiserver

import (
	"context"
	"net"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apiserver/pkg/registry/generic"
	"k8s.io/apiserver/pkg/storage"
	"k8s.io/apiserver/pkg/storage/storagebackend"
	"k8s.io/apiserver/pkg/storage/storagebackend/factory"
	"k8s.io/client-go/tools/cache"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/registry/core/service/ipallocator"
	"k8s.io/kubernetes/pkg/registry/core/service/portallocator"
	servicestorage "k8s.io/kubernetes/pkg/registry/core/service/storage"

	"github.com/kubevet/kubevet/policy/finding"
)

var defaultNodePorts = utilnet.PortRange{Base: 30000, Size: 2768}

// services is the server's Service storage in a dual-stack cluster where every address and port is free.
type services struct {
	*servicestorage.REST
	ports *nodePorts
}

var idleServices = sync.Pool{New: func() any {
	noStorage := generic.RESTOptions{
		StorageConfig: &storagebackend.ConfigForResource{}, ResourcePrefix: "services",
		Decorator: func(*storagebackend.ConfigForResource, string, func(runtime.Object) (string, error), func() runtime.Object,
			func() runtime.Object, storage.AttrFunc, storage.IndexerFuncs, *cache.Indexers,
		) (storage.Interface, factory.DestroyFunc, error) {
			return nil, nil, nil
		},
	}
	addresses := map[core.IPFamily]ipallocator.Interface{
		core.IPv4Protocol: anyAddress{next: net.ParseIP("10.96.0.2")},
		core.IPv6Protocol: anyAddress{next: net.ParseIP("fd00:10:96::2")},
	}
	ports := &nodePorts{}
	store, _, _, err := servicestorage.NewREST(noStorage, core.IPv4Protocol, addresses, ports, nil, nil, nil)
	utilruntime.Must(err)
	return &services{store, ports}
}}

// allocate gives a Service its IP families, addresses and node ports. It leaves other objects alone.
func allocate(ctx context.Context, object, old runtime.Object, rules *recorder) []finding.Finding {
	service, ok := object.(*core.Service)
	if !ok {
		return nil
	}
	s := idleServices.Get().(*services)
	defer idleServices.Put(s)
	*s.ports = nodePorts{taken: map[int]bool{}, written: map[int]bool{}, last: defaultNodePorts.Base - 1}
	var found []finding.Finding
	eachNodePort(service, func(port int, path func() finding.Path) {
		s.ports.written[port] = true
		if port > 0 && port <= highestPort && !defaultNodePorts.Contains(port) {
			found = append(found, finding.NodePortRange.New(path(), "%d is outside the default range of node ports, %s", port, defaultNodePorts).WithHelp())
		}
	})
	var err error
	if old == nil {
		_, err = s.BeginCreate(ctx, service, &metav1.CreateOptions{})
	} else {
		eachNodePort(old.(*core.Service), func(port int, _ func() finding.Path) { s.ports.written[port] = true })
		_, err = s.BeginUpdate(ctx, service, old, &metav1.UpdateOptions{})
	}
	if err != nil {
		rules.unallocated = true
		found = append(found, fromStatus(err)...)
	}
	return found
}

func eachNodePort(service *core.Service, visit func(port int, path func() finding.Path)) {
	for i, port := range service.Spec.Ports {
		visit(int(port.NodePort), func() finding.Path { return finding.Path("spec.ports").Index(i).Child("nodePort") })
	}
	visit(int(service.Spec.HealthCheckNodePort), func() finding.Path { return "spec.healthCheckNodePort" })
}

type anyAddress struct {
	ipallocator.Interface
	next net.IP
}

func (anyAddress) Allocate(net.IP) error           { return nil }
func (anyAddress) Release(net.IP) error            { return nil }
func (a anyAddress) AllocateNext() (net.IP, error) { return a.next, nil }

const highestPort = 65535

// nodePorts serves one request. It never hands out a port that the Service names itself.
type nodePorts struct {
	portallocator.Interface
	taken, written map[int]bool
	last           int
}

func (p *nodePorts) Allocate(port int) error {
	if port < 1 || port > highestPort {
		return &portallocator.ErrNotInRange{ValidPorts: defaultNodePorts.String()}
	}
	if p.taken[port] {
		return portallocator.ErrAllocated
	}
	p.taken[port] = true
	return nil
}

func (p *nodePorts) AllocateNext() (int, error) {
	for p.last++; p.written[p.last]; {
		p.last++
	}
	return p.last, p.Allocate(p.last)
}

func (*nodePorts) Release(int) error { return nil }
