{{- define "cohortsim.rayNode" -}}
metadata:
  labels: {{- include "cohortsim.labels" (list . "ray") | nindent 4 }}
spec:
  {{- include "cohortsim.pod" (list . .Values.defaults.scratch) | nindent 2 }}
  containers:
    - name: ray
      {{- include "cohortsim.container" . | nindent 6 }}
      resources: {{ toJson .Values.ray.resources }}
{{- end }}
{{- if .Values.ray.enabled }}
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: {{ include "cohortsim.name" . }}-ray
  labels: {{- include "cohortsim.labels" (list . "ray") | nindent 4 }}
spec:
  headGroupSpec:
    rayStartParams: {num-cpus: "0", object-store-memory: "268435456"}
    template: {{- include "cohortsim.rayNode" . | nindent 6 }}
  workerGroupSpecs:
    - groupName: beam
      replicas: {{ .Values.ray.workers }}
      minReplicas: {{ .Values.ray.workers }}
      maxReplicas: {{ .Values.ray.workers }}
      rayStartParams: {object-store-memory: "268435456"}
      template: {{- include "cohortsim.rayNode" . | nindent 8 }}
{{- end }}
