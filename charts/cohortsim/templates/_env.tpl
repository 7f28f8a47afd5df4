{{/* A variable whose value, or whose Secret's name, is empty is left out. */}}
{{- define "cohortsim.env" -}}
{{- $kafka := .Values.kafka -}}
{{- $tls := .Values.auth.tlsSecret -}}
{{- $plain := dict
  "HOME" "/tmp"
  "COHORTSIM_BIND" .Values.bind
  "COHORTSIM_KAFKA_SERVERS" $kafka.servers
  "COHORTSIM_KAFKA_PREFIX" $kafka.prefix
  "COHORTSIM_KAFKA_PARTITIONS" (int64 $kafka.partitions)
  "COHORTSIM_KAFKA_REPLICAS" (int64 $kafka.replicas)
  "COHORTSIM_KAFKA_PROTOCOL" $kafka.protocol
  "COHORTSIM_KAFKA_SASL_MECHANISM" $kafka.saslMechanism
  "COHORTSIM_KAFKA_USERNAME" $kafka.username
  "COHORTSIM_KAFKA_CA" (and $kafka.caSecret "/run/cohortsim/kafka/ca.crt")
  "COHORTSIM_TLS_CERT" (and $tls "/run/cohortsim/tls/tls.crt")
  "COHORTSIM_TLS_KEY" (and $tls "/run/cohortsim/tls/tls.key")
  "COHORTSIM_TLS_CA" (and $tls "/run/cohortsim/tls/ca.crt")
  "COHORTSIM_QDRANT_URL" .Values.qdrant.url
  "COHORTSIM_MODEL_CONCURRENCY" (int64 .Values.model.concurrency)
  "COHORTSIM_DAILY_TOKENS" (int64 .Values.model.dailyTokens)
  "COHORTSIM_RAY_ADDRESS" (and .Values.ray.enabled (printf "ray://%s-ray-head-svc:10001" (include "cohortsim.name" .)))
  "COHORTSIM_RAY_ACTOR_CPUS" (and .Values.ray.enabled 1)
  "RAY_AUTH_MODE" (and .Values.ray.enabled "token")
  "RAY_USAGE_STATS_ENABLED" "0"
  "OPENAI_BASE_URL" .Values.model.baseUrl
  "OTEL_EXPORTER_OTLP_ENDPOINT" .Values.telemetry.endpoint
-}}
{{- range $name, $value := mergeOverwrite $plain .Values.env }}
{{- if $value }}
- {name: {{ quote $name }}, value: {{ quote $value }}}
{{- end }}
{{- end }}
{{- $secret := dict
  "COHORTSIM_TOKEN" (list .Values.auth.secret "token")
  "RAY_AUTH_TOKEN" (list (and .Values.ray.enabled .Values.auth.secret) "ray-token")
  "COHORTSIM_KAFKA_PASSWORD" (list $kafka.secret "password")
  "COHORTSIM_QDRANT_KEY" (list .Values.qdrant.secret "api-key")
  "OPENAI_API_KEY" (list .Values.model.secret "api-key")
-}}
{{- range $name, $source := $secret }}
{{- if first $source }}
- name: {{ $name }}
  valueFrom:
    secretKeyRef: {name: {{ first $source | quote }}, key: {{ last $source }}}
{{- end }}
{{- end }}
{{- end }}
