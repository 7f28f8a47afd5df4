apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "cohortsim.name" . }}-topics
  labels: {{- include "cohortsim.labels" (list . "topics") | nindent 4 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 5
  template:
    metadata:
      labels: {{- include "cohortsim.labels" (list . "topics") | nindent 8 }}
    spec:
      {{- include "cohortsim.pod" (list . "64Mi") | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: topics
          command: [cohortsim-service]
          args: [topics]
          {{- include "cohortsim.container" . | nindent 10 }}
          resources: {{ toJson .Values.defaults.resources }}
