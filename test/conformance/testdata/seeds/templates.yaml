# A PodTemplate keeps volumes that a Pod's gates or plugins might not.
apiVersion: v1
kind: PodTemplate
metadata: {name: vendor-volumes}
template:
  spec:
    containers: [{name: app, image: example.com/app:1.0}]
    volumes:
      - {name: aws, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
      - {name: azure-disk, azureDisk: {diskName: disk, diskURI: "https://example.com/disk.vhd"}}
      - {name: azure-file, azureFile: {secretName: azure, shareName: share}}
      - {name: ceph, cephfs: {monitors: ["192.0.2.1:6789"]}}
      - {name: cinder, cinder: {volumeID: one}}
      - {name: fc, fc: {targetWWNs: [500a0982991b8dc5], lun: 2}}
      - {name: flex, flexVolume: {driver: example.com/lvm, options: {size: small}}}
      - {name: flocker, flocker: {datasetName: data}}
      - {name: gce, gcePersistentDisk: {pdName: disk}}
      - {name: git, gitRepo: {repository: "https://example.com/app.git", directory: app}}
      - {name: gluster, glusterfs: {endpoints: gluster, path: data}}
      - {name: iscsi, iscsi: {targetPortal: "192.0.2.1:3260", iqn: "iqn.2001-04.com.example:disk", lun: 0}}
      - {name: photon, photonPersistentDisk: {pdID: one}}
      - {name: portworx, portworxVolume: {volumeID: one}}
      - {name: quobyte, quobyte: {registry: "registry:7861", volume: data}}
      - {name: rbd, rbd: {monitors: ["192.0.2.1:6789"], image: data}}
      - {name: scaleio, scaleIO: {gateway: "https://example.com", system: one, volumeName: data, secretRef: {name: opaque}}}
      - {name: storageos, storageos: {volumeName: data}}
      - {name: vsphere, vsphereVolume: {volumePath: data.vmdk}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: gated-volumes}
template:
  spec:
    serviceAccountName: app
    containers: [{name: app, image: example.com/app:1.0}]
    volumes:
      - {name: model, image: {reference: example.com/model:1.0, pullPolicy: IfNotPresent}}
      - name: identity
        projected:
          sources:
            - clusterTrustBundle: {signerName: example.com/ca, labelSelector: {}, path: roots.pem}
            - podCertificate: {signerName: example.com/ca, keyType: ED25519, credentialBundlePath: bundle.pem}
