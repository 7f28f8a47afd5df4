{{- define "cohortsim.name" -}}
{{- ternary .Release.Name (printf "%s-cohortsim" .Release.Name) (contains "cohortsim" .Release.Name) | trunc 40 | trimSuffix "-" -}}
{{- end }}

{{/* By part-of, since KubeRay sets app.kubernetes.io/name on its pods. */}}
{{- define "cohortsim.selector" -}}
app.kubernetes.io/part-of: cohortsim
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Takes a list of the root and a component's name. */}}
{{- define "cohortsim.labels" -}}
{{ include "cohortsim.selector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* What every pod's spec starts with. Takes a list of the root and the size of its scratch space. */}}
{{- define "cohortsim.pod" -}}
{{- $values := (first .).Values -}}
automountServiceAccountToken: false
enableServiceLinks: false
imagePullSecrets: {{ toJson $values.image.pullSecrets }}
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
volumes:
  - name: scratch
    emptyDir: {sizeLimit: {{ last . }}}
  - name: shared-memory
    emptyDir: {medium: Memory, sizeLimit: 512Mi}
  {{- with $values.auth.tlsSecret }}
  - name: tls
    secret: {secretName: {{ quote . }}, defaultMode: 288}
  {{- end }}
  {{- with $values.kafka.caSecret }}
  - name: kafka-ca
    secret: {secretName: {{ quote . }}}
  {{- end }}
{{- end }}

{{/* What every container starts with. It ends in `env`, so that more variables can follow. */}}
{{- define "cohortsim.container" -}}
image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
volumeMounts:
  - {name: scratch, mountPath: /tmp}
  - {name: shared-memory, mountPath: /dev/shm}
  {{- if .Values.auth.tlsSecret }}
  - {name: tls, mountPath: /run/cohortsim/tls, readOnly: true}
  {{- end }}
  {{- if .Values.kafka.caSecret }}
  - {name: kafka-ca, mountPath: /run/cohortsim/kafka, readOnly: true}
  {{- end }}
env:
  {{- include "cohortsim.env" . | trim | nindent 2 }}
{{- end }}
