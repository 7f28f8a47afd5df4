# Turns every option on, for linting and tests.
auth: {tlsSecret: cohortsim-tls}
kafka: {protocol: SASL_SSL, username: cohortsim, secret: kafka-user, caSecret: kafka-ca, replicas: 3}
qdrant: {url: "http://qdrant:6333", secret: qdrant-apikey}
model: {baseUrl: "http://vllm:8000/v1", secret: model-key, dailyTokens: 20000000}
telemetry: {endpoint: "http://otel-collector:4318"}
env: {COHORTSIM_LOG_LEVEL: debug}
keda: {enabled: true, authentication: kafka}
ray: {enabled: true}
