{{- $runs := mergeOverwrite (deepCopy .Values.defaults) .Values.services.runs }}
apiVersion: v1
kind: Pod
metadata:
  name: {{ include "cohortsim.name" . }}-test
  labels: {{- include "cohortsim.labels" (list . "test") | nindent 4 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "cohortsim.pod" (list . "256Mi") | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: test
      command: [python, -c]
      args:
        - |
          import sys, cohortsim
          done = cohortsim.simulate(cohortsim.SAMPLE_COURSE, "/tmp/out", tasks=["merge-bookings"], server=sys.argv[1])
          print(f"{done.summary.verified} of {done.summary.attempts} attempts verified")
          sys.exit(not done.summary.verified)
        - {{ include "cohortsim.name" . }}-runs:{{ $runs.port }}
      {{- include "cohortsim.container" . | nindent 6 }}
      resources: {{ toJson .Values.defaults.resources }}
