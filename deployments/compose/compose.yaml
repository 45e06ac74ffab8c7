# NATS, MinIO, a coordinator and two workers on one machine. See docs/deployment.md.
name: shadercache

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  networks: [cluster]

x-shadercache: &shadercache
  <<: *confined
  image: shadercache
  pull_policy: never # it is built here, and a registry's image of that name is a stranger's
  stop_grace_period: 15s

x-settings: &settings
  SHADERCACHE_NATS: nats://nats:4222
  SHADERCACHE_NATS_TOKEN: ${SHADERCACHE_NATS_TOKEN:?run ../secrets.sh .env}
  SHADERCACHE_STORE: s3://shadercache
  SHADERCACHE_S3_ENDPOINT: http://minio:9000
  SHADERCACHE_S3_REGION: us-east-1
  SHADERCACHE_LOG_FORMAT: json
  AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:?run ../secrets.sh .env}
  AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:?run ../secrets.sh .env}

services:
  nats:
    <<: *confined
    image: nats:2.15
    user: "65532:65532"
    command: [--config, /etc/nats/shadercache.conf]
    environment:
      NATS_TOKEN: '"${SHADERCACHE_NATS_TOKEN}"'
    volumes:
      - ./nats.conf:/etc/nats/shadercache.conf:ro

  minio:
    <<: *confined
    image: pgsty/silo:RELEASE.2026-09-16T00-00-00Z # a maintained fork; MinIO has withdrawn its own images
    command: [server, --address, "0.0.0.0:9000", --certs-dir, /tmp/certs, /data]
    environment:
      MINIO_ROOT_USER: ${AWS_ACCESS_KEY_ID}
      MINIO_ROOT_PASSWORD: ${AWS_SECRET_ACCESS_KEY}
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    volumes:
      - store:/data

  coordinator:
    <<: *shadercache
    build:
      context: ../..
      dockerfile: deployments/Dockerfile
    command: [coordinator, --listen, "0.0.0.0:7420", --data-dir, /data]
    environment:
      <<: *settings
      SHADERCACHE_READ_TOKEN: ${SHADERCACHE_READ_TOKEN:?run ../secrets.sh .env}
      SHADERCACHE_SUBMIT_TOKEN: ${SHADERCACHE_SUBMIT_TOKEN:?run ../secrets.sh .env}
      SHADERCACHE_ADMIN_TOKEN: ${SHADERCACHE_ADMIN_TOKEN:?run ../secrets.sh .env}
      SHADERCACHE_TOKEN: ${SHADERCACHE_READ_TOKEN} # for the health check
    healthcheck:
      test: [CMD, shadercache, status, --server, "http://127.0.0.1:7420"]
      interval: 10s
      start_period: 5m
    depends_on: [nats, minio]
    networks: [cluster, public]
    ports:
      - 127.0.0.1:7420:7420
    volumes:
      - index:/data

  worker:
    <<: *shadercache
    command: [worker]
    environment: *settings
    depends_on: [coordinator]
    deploy:
      replicas: 2

networks:
  cluster:
    internal: true
  public:

volumes:
  store: # the library: back this up
  index:
