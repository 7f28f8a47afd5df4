# docs/runbook.md has an entry for each.
groups:
  - name: cohortsim
    rules:
      - alert: CohortsimServiceDown
        expr: |
          group by (job) (last_over_time(cohortsim_service_ready[1d]))
          unless group by (job) (cohortsim_service_ready == 1)
        for: 5m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.job }} has no ready replica."}
      - alert: CohortsimCallsFailing
        expr: |
          sum by (job) (rate(cohortsim_rpc_duration_seconds_count{code=~"INTERNAL|UNAVAILABLE|DEADLINE_EXCEEDED"}[5m]))
          / sum by (job) (rate(cohortsim_rpc_duration_seconds_count[5m])) > 0.05
        for: 10m
        labels: {severity: page}
        annotations: {summary: "Over 5% of calls to {{ $labels.job }} fail."}
      - alert: CohortsimStageFailing
        expr: |
          sum by (handler) (rate(cohortsim_stage_duration_seconds_count{outcome="failed"}[5m]))
          / sum by (handler) (rate(cohortsim_stage_duration_seconds_count{outcome!="waiting"}[5m])) > 0.05
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.handler }} fails over 5% of its tries."}
      - alert: CohortsimWorkStuck
        expr: |
          sum by (job) (cohortsim_consumer_lag) > 0
          unless sum by (job) (rate(cohortsim_stage_duration_seconds_count{outcome="ok"}[10m])) > 0
        for: 20m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.job }} has work and finishes none."}
      - alert: CohortsimDeadLetters
        expr: max(cohortsim_dead_letters) > 0
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "Some events were given up on."}
      - alert: CohortsimModelSlow
        expr: |
          histogram_quantile(0.95, sum by (le, cohortsim_role) (rate(gen_ai_client_operation_duration_seconds_bucket[5m]))) > 60
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: "Calls for {{ $labels.cohortsim_role }} take over a minute."}
      - alert: CohortsimModelThrottled
        expr: |
          sum(rate(cohortsim_model_retries_total{error_type="HTTP 429"}[5m]))
          / sum(rate(cohortsim_model_calls_total{cohortsim_cache_hit="false"}[5m])) > 0.5
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: "The model endpoint keeps answering 429."}
      - alert: CohortsimTokenBudget
        expr: max(cohortsim_tokens_today) / max(cohortsim_tokens_daily_budget > 0) > 0.8
        for: 1m
        labels: {severity: ticket}
        annotations: {summary: "Over 80% of today's tokens are spent."}
      - alert: CohortsimSandboxFaults
        expr: sum by (job) (rate(cohortsim_sandbox_runs_total{outcome="fault"}[5m])) > 0
        for: 10m
        labels: {severity: page}
        annotations: {summary: "The sandbox keeps failing in {{ $labels.job }}."}
      - alert: CohortsimVerdictDrift
        expr: |
          sum(rate(cohortsim_verdicts_total{outcome="missed"}[30m]))
          / sum(rate(cohortsim_verdicts_total[30m])) > 0.1
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: "Over 10% of programs miss their predicted verdict."}
