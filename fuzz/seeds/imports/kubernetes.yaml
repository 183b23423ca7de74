apiVersion: batch/v1
kind: CronJob
metadata: {name: a, namespace: b}
spec:
  jobTemplate:
    spec:
      template:
        spec:
          serviceAccountName: c
          runtimeClassName: gvisor
          nodeSelector: {pool: d}
          hostNetwork: true
          volumes: [{name: e, hostPath: {path: /}}, {name: f, secret: {secretName: g}}]
          containers:
            - {name: h, securityContext: {privileged: true}, envFrom: [{secretRef: {name: g}}]}
---
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: c, namespace: b, annotations: {eks.amazonaws.com/role-arn: "arn:aws:iam::1:role/i"}}}
  - {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: gvisor}, handler: runsc}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: j}
    rules: [{apiGroups: ["*"], resources: [secrets, pods/exec], verbs: [get, create]}]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: k, namespace: b}
    roleRef: {kind: ClusterRole, name: j}
    subjects: [{kind: ServiceAccount, name: c}]
