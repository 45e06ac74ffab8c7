apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: coordinator
spec:
  replicas: 1 # a store has one coordinator; a second would exit
  serviceName: coordinator
  selector:
    matchLabels: {app.kubernetes.io/name: coordinator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: coordinator}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: coordinator
          image: shadercache
          args: [coordinator, --listen, "0.0.0.0:7420", --data-dir, /data]
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: SHADERCACHE_READ_TOKEN
              valueFrom: {secretKeyRef: {name: secrets, key: SHADERCACHE_READ_TOKEN}}
            - name: SHADERCACHE_SUBMIT_TOKEN
              valueFrom: {secretKeyRef: {name: secrets, key: SHADERCACHE_SUBMIT_TOKEN}}
            - name: SHADERCACHE_ADMIN_TOKEN
              valueFrom: {secretKeyRef: {name: secrets, key: SHADERCACHE_ADMIN_TOKEN}}
            - name: SHADERCACHE_NATS_TOKEN
              valueFrom: {secretKeyRef: {name: secrets, key: SHADERCACHE_NATS_TOKEN}}
            - name: AWS_ACCESS_KEY_ID
              valueFrom: {secretKeyRef: {name: secrets, key: AWS_ACCESS_KEY_ID}}
            - name: AWS_SECRET_ACCESS_KEY
              valueFrom: {secretKeyRef: {name: secrets, key: AWS_SECRET_ACCESS_KEY}}
          ports:
            - {name: http, containerPort: 7420}
          # A first start indexes the whole bucket before it answers.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 900
          # Not /readyz: while the store or NATS is away, `status` must still be there to say so.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: index, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: index
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 5Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: coordinator
spec:
  selector: {app.kubernetes.io/name: coordinator}
  ports:
    - {name: http, port: 7420, targetPort: http}
