{{- range $component, $own := .Values.services }}
{{- $service := mergeOverwrite (deepCopy $.Values.defaults) $own }}
{{- $name := printf "%s-%s" (include "cohortsim.name" $) $component }}
{{- $labels := include "cohortsim.labels" (list $ $component) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  {{- if not $.Values.keda.enabled }}
  replicas: {{ $service.replicas }}
  {{- end }}
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      {{- include "cohortsim.pod" (list $ $service.scratch) | nindent 6 }}
      terminationGracePeriodSeconds: 45
      nodeSelector: {{ toJson $service.nodeSelector }}
      tolerations: {{ toJson $service.tolerations }}
      affinity: {{ toJson $service.affinity }}
      containers:
        - name: {{ $component }}
          command: [cohortsim-service]
          args: [{{ $component }}]
          {{- include "cohortsim.container" $ | nindent 10 }}
            - {name: COHORTSIM_GRPC_PORT, value: {{ quote $service.port }}}
            - {name: COHORTSIM_HEALTH_PORT, value: {{ quote $service.healthPort }}}
            - {name: COHORTSIM_WORKERS, value: {{ quote $service.workers }}}
          ports:
            - {name: grpc, containerPort: {{ $service.port }}}
            - {name: health, containerPort: {{ $service.healthPort }}}
          resources: {{ toJson $service.resources }}
          # Fitting a large class keeps a service from answering for minutes, so both are patient.
          readinessProbe:
            grpc: {port: {{ $service.healthPort }}}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 12
          livenessProbe:
            grpc: {port: {{ $service.healthPort }}, service: liveness}
            periodSeconds: 30
            timeoutSeconds: 10
            failureThreshold: 60
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  selector: {{- $labels | nindent 4 }}
  ports:
    - {name: grpc, port: {{ $service.port }}, targetPort: grpc, appProtocol: grpc}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- $labels | nindent 6 }}
{{- if $.Values.keda.enabled }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  scaleTargetRef: {name: {{ $name }}}
  minReplicaCount: {{ $service.replicas }}
  maxReplicaCount: {{ $service.maxReplicas }}
  triggers:
    # With no topic named, KEDA adds up all of the group's.
    - type: kafka
      metadata:
        bootstrapServers: {{ quote $.Values.kafka.servers }}
        consumerGroup: {{ $.Values.kafka.prefix }}.{{ $component }}
        lagThreshold: {{ int64 $.Values.keda.lagThreshold | quote }}
        offsetResetPolicy: earliest
      {{- with $.Values.keda.authentication }}
      authenticationRef: {name: {{ quote . }}}
      {{- end }}
{{- end }}
{{- end }}
