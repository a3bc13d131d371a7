package apiserver

import (
	"k8s.io/apiextensions-apiserver/pkg/registry/customresourcedefinition"
	"k8s.io/kube-aggregator/pkg/registry/apiservice"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingadmissionpolicy"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingadmissionpolicybinding"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingwebhookconfiguration"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingadmissionpolicy"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingadmissionpolicybinding"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingwebhookconfiguration"
	"k8s.io/kubernetes/pkg/registry/apps/controllerrevision"
	"k8s.io/kubernetes/pkg/registry/apps/daemonset"
	"k8s.io/kubernetes/pkg/registry/apps/deployment"
	"k8s.io/kubernetes/pkg/registry/apps/replicaset"
	"k8s.io/kubernetes/pkg/registry/apps/statefulset"
	"k8s.io/kubernetes/pkg/registry/autoscaling/horizontalpodautoscaler"
	"k8s.io/kubernetes/pkg/registry/batch/cronjob"
	"k8s.io/kubernetes/pkg/registry/batch/job"
	"k8s.io/kubernetes/pkg/registry/certificates/certificates"
	"k8s.io/kubernetes/pkg/registry/certificates/clustertrustbundle"
	"k8s.io/kubernetes/pkg/registry/certificates/podcertificaterequest"
	"k8s.io/kubernetes/pkg/registry/coordination/lease"
	"k8s.io/kubernetes/pkg/registry/core/configmap"
	"k8s.io/kubernetes/pkg/registry/core/endpoint"
	"k8s.io/kubernetes/pkg/registry/core/event"
	"k8s.io/kubernetes/pkg/registry/core/limitrange"
	"k8s.io/kubernetes/pkg/registry/core/namespace"
	"k8s.io/kubernetes/pkg/registry/core/node"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolume"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolumeclaim"
	"k8s.io/kubernetes/pkg/registry/core/pod"
	"k8s.io/kubernetes/pkg/registry/core/podtemplate"
	"k8s.io/kubernetes/pkg/registry/core/replicationcontroller"
	"k8s.io/kubernetes/pkg/registry/core/resourcequota"
	"k8s.io/kubernetes/pkg/registry/core/secret"
	"k8s.io/kubernetes/pkg/registry/core/service"
	"k8s.io/kubernetes/pkg/registry/core/serviceaccount"
	"k8s.io/kubernetes/pkg/registry/discovery/endpointslice"
	"k8s.io/kubernetes/pkg/registry/flowcontrol/flowschema"
	"k8s.io/kubernetes/pkg/registry/flowcontrol/prioritylevelconfiguration"
	"k8s.io/kubernetes/pkg/registry/networking/ingress"
	"k8s.io/kubernetes/pkg/registry/networking/ingressclass"
	"k8s.io/kubernetes/pkg/registry/networking/ipaddress"
	"k8s.io/kubernetes/pkg/registry/networking/networkpolicy"
	"k8s.io/kubernetes/pkg/registry/networking/servicecidr"
	"k8s.io/kubernetes/pkg/registry/node/runtimeclass"
	"k8s.io/kubernetes/pkg/registry/policy/poddisruptionbudget"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrole"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrolebinding"
	"k8s.io/kubernetes/pkg/registry/rbac/role"
	"k8s.io/kubernetes/pkg/registry/rbac/rolebinding"
	"k8s.io/kubernetes/pkg/registry/resource/deviceclass"
	"k8s.io/kubernetes/pkg/registry/resource/devicetaintrule"
	"k8s.io/kubernetes/pkg/registry/resource/resourceclaim"
	"k8s.io/kubernetes/pkg/registry/resource/resourceclaimtemplate"
	"k8s.io/kubernetes/pkg/registry/resource/resourceslice"
	"k8s.io/kubernetes/pkg/registry/scheduling/priorityclass"
	"k8s.io/kubernetes/pkg/registry/storage/csidriver"
	"k8s.io/kubernetes/pkg/registry/storage/csinode"
	"k8s.io/kubernetes/pkg/registry/storage/csistoragecapacity"
	"k8s.io/kubernetes/pkg/registry/storage/storageclass"
	"k8s.io/kubernetes/pkg/registry/storage/volumeattachment"
	"k8s.io/kubernetes/pkg/registry/storage/volumeattributesclass"
	"k8s.io/kubernetes/pkg/registry/storagemigration/storagemigration"
)

// builtIns are the kinds that a default cluster of the newest target lets one create. Where a kind
// has two versions, the preferred one comes first.
var builtIns = []*Kind{
	builtIn("v1", "Binding", bindingStrategy{podtemplate.Strategy}),
	builtIn("v1", "ConfigMap", configmap.Strategy),
	builtIn("v1", "Endpoints", endpoint.Strategy),
	builtIn("v1", "Event", event.Strategy),
	builtIn("v1", "LimitRange", limitrange.Strategy),
	builtIn("v1", "Namespace", namespace.Strategy),
	builtIn("v1", "Node", node.Strategy),
	builtIn("v1", "PersistentVolume", persistentvolume.Strategy),
	builtIn("v1", "PersistentVolumeClaim", persistentvolumeclaim.Strategy),
	builtIn("v1", "Pod", pod.Strategy),
	builtIn("v1", "PodTemplate", podtemplate.Strategy),
	builtIn("v1", "ReplicationController", replicationcontroller.Strategy),
	builtIn("v1", "ResourceQuota", resourcequota.Strategy),
	builtIn("v1", "Secret", secret.Strategy),
	builtIn("v1", "Service", service.Strategy),
	builtIn("v1", "ServiceAccount", serviceaccount.Strategy),
	builtIn("admissionregistration.k8s.io/v1", "MutatingAdmissionPolicy", mutatingadmissionpolicy.NewStrategy(nil, noResolver)),
	builtIn("admissionregistration.k8s.io/v1", "MutatingAdmissionPolicyBinding", mutatingadmissionpolicybinding.NewStrategy(nil, nil, noResolver)),
	builtIn("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", mutatingwebhookconfiguration.Strategy),
	builtIn("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", validatingadmissionpolicy.NewStrategy(nil, noResolver)),
	builtIn("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding", validatingadmissionpolicybinding.NewStrategy(nil, nil, noResolver)),
	builtIn("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", validatingwebhookconfiguration.Strategy),
	builtIn("apps/v1", "ControllerRevision", controllerrevision.Strategy),
	builtIn("apps/v1", "DaemonSet", daemonset.Strategy),
	builtIn("apps/v1", "Deployment", deployment.Strategy),
	builtIn("apps/v1", "ReplicaSet", replicaset.Strategy),
	builtIn("apps/v1", "StatefulSet", statefulset.Strategy),
	builtIn("autoscaling/v2", "HorizontalPodAutoscaler", horizontalpodautoscaler.Strategy),
	builtIn("autoscaling/v1", "HorizontalPodAutoscaler", horizontalpodautoscaler.Strategy),
	builtIn("batch/v1", "CronJob", cronjob.Strategy),
	builtIn("batch/v1", "Job", job.Strategy),
	builtIn("certificates.k8s.io/v1", "CertificateSigningRequest", certificates.Strategy),
	builtIn("certificates.k8s.io/v1", "ClusterTrustBundle", clustertrustbundle.Strategy),
	builtIn("certificates.k8s.io/v1", "PodCertificateRequest", podcertificaterequest.NewStrategy()),
	builtIn("coordination.k8s.io/v1", "Lease", lease.Strategy),
	builtIn("discovery.k8s.io/v1", "EndpointSlice", endpointslice.Strategy),
	builtIn("events.k8s.io/v1", "Event", event.Strategy),
	builtIn("flowcontrol.apiserver.k8s.io/v1", "FlowSchema", flowschema.Strategy),
	builtIn("flowcontrol.apiserver.k8s.io/v1", "PriorityLevelConfiguration", prioritylevelconfiguration.Strategy),
	builtIn("networking.k8s.io/v1", "Ingress", ingress.Strategy),
	builtIn("networking.k8s.io/v1", "IngressClass", ingressclass.Strategy),
	builtIn("networking.k8s.io/v1", "IPAddress", ipaddress.Strategy),
	builtIn("networking.k8s.io/v1", "NetworkPolicy", networkpolicy.Strategy),
	builtIn("networking.k8s.io/v1", "ServiceCIDR", servicecidr.Strategy),
	builtIn("node.k8s.io/v1", "RuntimeClass", runtimeclass.Strategy),
	builtIn("policy/v1", "PodDisruptionBudget", poddisruptionbudget.Strategy),
	builtIn("rbac.authorization.k8s.io/v1", "ClusterRole", clusterrole.Strategy),
	builtIn("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", clusterrolebinding.Strategy),
	builtIn("rbac.authorization.k8s.io/v1", "Role", role.Strategy),
	builtIn("rbac.authorization.k8s.io/v1", "RoleBinding", rolebinding.Strategy),
	builtIn("resource.k8s.io/v1", "DeviceClass", deviceclass.Strategy),
	builtIn("resource.k8s.io/v1", "DeviceTaintRule", devicetaintrule.Strategy),
	builtIn("resource.k8s.io/v1", "ResourceClaim", resourceclaim.NewStrategy(adminNamespaces{}, nil)),
	builtIn("resource.k8s.io/v1", "ResourceClaimTemplate", resourceclaimtemplate.NewStrategy(adminNamespaces{})),
	builtIn("resource.k8s.io/v1", "ResourceSlice", resourceslice.Strategy),
	builtIn("scheduling.k8s.io/v1", "PriorityClass", priorityclass.Strategy),
	builtIn("storage.k8s.io/v1", "CSIDriver", csidriver.Strategy),
	builtIn("storage.k8s.io/v1", "CSINode", csinode.Strategy),
	builtIn("storage.k8s.io/v1", "CSIStorageCapacity", csistoragecapacity.Strategy),
	builtIn("storage.k8s.io/v1", "StorageClass", storageclass.Strategy),
	builtIn("storage.k8s.io/v1", "VolumeAttachment", volumeattachment.Strategy),
	builtIn("storage.k8s.io/v1", "VolumeAttributesClass", volumeattributesclass.Strategy),
	builtIn("storagemigration.k8s.io/v1", "StorageVersionMigration", storagemigration.Strategy),
	builtIn("apiextensions.k8s.io/v1", "CustomResourceDefinition", customresourcedefinition.NewStrategy(scheme)),
	builtIn("apiregistration.k8s.io/v1", "APIService", apiservice.NewStrategy(scheme)),
}
