{{- if .Values.networkPolicy.enabled }}
{{- $own := include "cohortsim.selector" . }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "cohortsim.name" . }}
  labels: {{- $own | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- $own | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- $own | nindent 14 }}
    {{- with .Values.networkPolicy.clients }}
    - from: {{ toJson . }}
      ports:
        - port: grpc
    {{- end }}
  egress:
    - to:
        - podSelector:
            matchLabels: {{- $own | nindent 14 }}
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    {{- range .Values.networkPolicy.egress }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
