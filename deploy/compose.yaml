# COHORTSIM_TOKEN=... docker compose --file deploy/compose.yaml up --build
name: cohortsim

x-service: &service
  image: cohortsim:0.1.0
  pull_policy: never
  entrypoint: [cohortsim-service]
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  tmpfs: ["/tmp:exec,mode=1777"]
  stop_grace_period: 45s
  depends_on: [kafka, qdrant]
  environment:
    COHORTSIM_BIND: 0.0.0.0
    COHORTSIM_TOKEN: ${COHORTSIM_TOKEN:?choose a token for callers}
    COHORTSIM_KAFKA_SERVERS: kafka:9092
    COHORTSIM_QDRANT_URL: http://qdrant:6333
    COHORTSIM_RAY_ADDRESS: ray://ray:10001
    COHORTSIM_DAILY_TOKENS:
    OPENAI_BASE_URL:
    OPENAI_API_KEY:
    OTEL_EXPORTER_OTLP_ENDPOINT: http://collector:4318
    OTEL_METRIC_EXPORT_INTERVAL: "15000"
    RAY_AUTH_MODE: token
    RAY_AUTH_TOKEN: ${COHORTSIM_TOKEN}
    RAY_USAGE_STATS_ENABLED: "0"

services:
  runs:
    <<: *service
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [runs]
    ports: ["127.0.0.1:50051:50051"]
  graph: {<<: *service, command: [graph]}
  mapping: {<<: *service, command: [mapping]}
  prediction: {<<: *service, command: [prediction]}
  judging: {<<: *service, command: [judging]}
  cac-agent: {<<: *service, command: [cac-agent]}
  cac-teacher: {<<: *service, command: [cac-teacher]}
  refinement: {<<: *service, command: [refinement], depends_on: [kafka, ray]}

  ray:
    <<: *service
    entrypoint: [ray, start, --head, --block, --include-dashboard=false, --ray-client-server-port=10001]
    command: [--object-store-memory=268435456]
    shm_size: 512m

  kafka:
    image: apache/kafka:4.2.0
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"

  qdrant:
    image: qdrant/qdrant:v1.16.0
    environment: {QDRANT__TELEMETRY_DISABLED: "true"}

  collector:
    image: otel/opentelemetry-collector-contrib:0.139.0
    volumes: ["./observability/collector.yaml:/etc/otelcol-contrib/config.yaml:ro"]

  jaeger:
    image: jaegertracing/all-in-one:1.75.0
    ports: ["127.0.0.1:16686:16686"]

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes: ["./observability:/etc/prometheus:ro"]
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:12.2.0
    volumes:
      - ./observability/grafana:/etc/grafana/provisioning:ro
    environment: {GF_AUTH_ANONYMOUS_ENABLED: "true", GF_SECURITY_ADMIN_PASSWORD: "${COHORTSIM_TOKEN}"}
    ports: ["127.0.0.1:3000:3000"]

volumes:
  kafka:
