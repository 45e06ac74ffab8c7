# A coordinator, workers and NATS, for a bucket that you bring. See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shadercache

resources:
  - namespace.yaml
  - nats.yaml
  - coordinator.yaml
  - worker.yaml
  - network.yaml

images:
  - name: shadercache
    newName: registry.invalid/shadercache # where you pushed deployments/Dockerfile's image
    newTag: "1"

configMapGenerator:
  - name: settings
    literals:
      - SHADERCACHE_STORE=s3://your-bucket/shadercache
      - SHADERCACHE_S3_ENDPOINT=https://s3.invalid
      - SHADERCACHE_S3_REGION=us-east-1
      - SHADERCACHE_NATS=nats://nats:4222
      - SHADERCACHE_LOG_FORMAT=json
  - name: nats
    files:
      - shadercache.conf=nats.conf

secretGenerator:
  - name: secrets
    envs:
      - .env # from ../secrets.sh .env, with your bucket's keys put in
