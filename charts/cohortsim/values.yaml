image:
  # Build it from deploy/Dockerfile, and push it to a registry of your own.
  repository: cohortsim
  # By default, the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Each `secret` names a Secret that you create. The chart holds no secret value.
auth:
  # Keys: `token`, which every caller must send, and `ray-token` if `ray.enabled`.
  secret: cohortsim-auth
  # Adds mutual TLS. Keys: tls.crt, tls.key and ca.crt, as cert-manager writes them.
  tlsSecret: ""

kafka:
  servers: kafka-kafka-bootstrap:9092
  # Starts every topic's and group's name.
  prefix: cohortsim
  # No more replicas of a service than this can be busy. It applies only to new topics.
  partitions: 8
  # 0 takes the broker's default.
  replicas: 0
  protocol: PLAINTEXT
  saslMechanism: SCRAM-SHA-512
  username: ""
  # Key: `password`.
  secret: ""
  # Key: ca.crt.
  caSecret: ""

qdrant:
  # Without one, each pod searches in its own memory.
  url: ""
  # Key: `api-key`.
  secret: ""

model:
  # Any OpenAI-compatible endpoint. It is called only by runs that name a model.
  baseUrl: ""
  # Key: `api-key`.
  secret: ""
  # For each replica.
  concurrency: 16
  # For all replicas together, from midnight UTC. 0 is no limit.
  dailyTokens: 0

telemetry:
  # An OTLP collector, such as http://otel-collector:4318.
  endpoint: ""

# More environment variables, for every pod.
env: {}

# Use "::" on an IPv6 cluster.
bind: 0.0.0.0

defaults:
  replicas: 1
  # KEDA's ceiling.
  maxReplicas: 8
  port: 50051
  healthPort: 50050
  # Programs run at once. A pod sees all of its node's cores, so match this to its request.
  workers: 1
  # Holds the pod's index of the log.
  scratch: 10Gi
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 2Gi}
  nodeSelector: {}
  tolerations: []
  affinity: {}

# Each may set any of the defaults.
services:
  runs: {}
  graph: {}
  mapping: {}
  prediction: {}
  refinement:
    workers: 2
    resources:
      requests: {cpu: "2", memory: 2Gi}
      limits: {memory: 6Gi}
  judging:
    workers: 2
    resources:
      requests: {cpu: "1", memory: 1Gi}
      limits: {memory: 4Gi}
  cac-agent: {}
  cac-teacher: {}

networkPolicy:
  enabled: true
  # Who may call the services, beside the release's own pods.
  clients:
    - podSelector: {}
  # Where pods may connect, beside DNS and one another. Add whatever is outside the namespace.
  egress:
    - to:
        - podSelector: {}

keda:
  enabled: false
  # Unhandled events for each replica.
  lagThreshold: 100
  # The name of a TriggerAuthentication, if Kafka asks for one.
  authentication: ""

# Without this KubeRay cluster, each refinement pod starts a Ray of its own.
ray:
  enabled: false
  workers: 2
  resources:
    requests: {cpu: "2", memory: 2Gi}
    limits: {cpu: "2", memory: 6Gi}
