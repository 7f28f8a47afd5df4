# Each alert is quiet while all is well, and fires after things go wrong at minute 20.
rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'cohortsim_service_ready{job="judging"}', values: 1x20 0x40}
    alert_rule_test:
      - {alertname: CohortsimServiceDown, eval_time: 20m}
      - alertname: CohortsimServiceDown
        eval_time: 58m
        exp_alerts:
          - exp_labels: {"job": "judging", "severity": "page"}
            exp_annotations: {summary: "judging has no ready replica."}
  - interval: 1m
    input_series:
      - {series: 'cohortsim_rpc_duration_seconds_count{job="runs",code="INTERNAL"}', values: 0x20 0+5x40}
      - {series: 'cohortsim_rpc_duration_seconds_count{job="runs",code="NOT_FOUND"}', values: 0+20x60}
    alert_rule_test:
      - {alertname: CohortsimCallsFailing, eval_time: 20m}
      - alertname: CohortsimCallsFailing
        eval_time: 58m
        exp_alerts:
          - exp_labels: {"job": "runs", "severity": "page"}
            exp_annotations: {summary: "Over 5% of calls to runs fail."}
  - interval: 1m
    input_series:
      - {series: 'cohortsim_stage_duration_seconds_count{handler="graph.fit",outcome="failed"}', values: 0x20 0+5x40}
      - {series: 'cohortsim_stage_duration_seconds_count{handler="graph.fit",outcome="ok"}', values: 0+20x60}
    alert_rule_test:
      - {alertname: CohortsimStageFailing, eval_time: 20m}
      - alertname: CohortsimStageFailing
        eval_time: 58m
        exp_alerts:
          - exp_labels: {"handler": "graph.fit", "severity": "ticket"}
            exp_annotations: {summary: "graph.fit fails over 5% of its tries."}
  - interval: 1m
    input_series:
      - {series: 'cohortsim_consumer_lag{job="mapping"}', values: 5000x60}
      - {series: 'cohortsim_stage_duration_seconds_count{job="mapping",outcome="ok"}', values: 0+9x20 180x40}
    alert_rule_test:
      - {alertname: CohortsimWorkStuck, eval_time: 20m}
      - alertname: CohortsimWorkStuck
        eval_time: 58m
        exp_alerts:
          - exp_labels: {"job": "mapping", "severity": "page"}
            exp_annotations: {summary: "mapping has work and finishes none."}
  - interval: 1m
    input_series:
      - {series: 'cohortsim_dead_letters', values: 0x20 2x40}
    alert_rule_test:
      - {alertname: CohortsimDeadLetters, eval_time: 20m}
      - alertname: CohortsimDeadLetters
        eval_time: 58m
        exp_alerts:
          - exp_labels: {"severity": "ticket"}
            exp_annotations: {summary: "Some events were given up on."}
  - interval: 1m
    input_series:
      - {series: 'gen_ai_client_operation_duration_seconds_bucket{cohortsim_role="pred",le="60"}', values: 0+9x20 180x40}
      - {series: 'gen_ai_client_operation_duration_seconds_bucket{cohortsim_role="pred",le="300"}', values: 0+9x60}
      - {series: 'gen_ai_client_operation_duration_seconds_bucket{cohortsim_role="pred",le="+Inf"}', values: 0+9x60}
    alert_rule_test:
      - {alertname: CohortsimModelSlow, eval_time: 20m}
      - alertname: CohortsimModelSlow
        eval_time: 58m
        exp_alerts:
          - exp_labels: {"cohortsim_role": "pred", "severity": "ticket"}
            exp_annotations: {summary: "Calls for pred take over a minute."}
  - interval: 1m
    input_series:
      - {series: 'cohortsim_model_retries_total{error_type="HTTP 429"}', values: 0x20 0+9x40}
      - {series: 'cohortsim_model_calls_total{cohortsim_cache_hit="false"}', values: 0+9x60}
    alert_rule_test:
      - {alertname: CohortsimModelThrottled, eval_time: 20m}
      - alertname: CohortsimModelThrottled
        eval_time: 58m
        exp_alerts:
          - exp_labels: {"severity": "ticket"}
            exp_annotations: {summary: "The model endpoint keeps answering 429."}
  - interval: 1m
    input_series:
      - {series: 'cohortsim_tokens_today', values: 0+20x60}
      - {series: 'cohortsim_tokens_daily_budget', values: 1000x60}
    alert_rule_test:
      - {alertname: CohortsimTokenBudget, eval_time: 20m}
      - alertname: CohortsimTokenBudget
        eval_time: 58m
        exp_alerts:
          - exp_labels: {"severity": "ticket"}
            exp_annotations: {summary: "Over 80% of today's tokens are spent."}
  - interval: 1m
    input_series:
      - {series: 'cohortsim_sandbox_runs_total{job="judging",outcome="fault"}', values: 0x20 0+1x40}
    alert_rule_test:
      - {alertname: CohortsimSandboxFaults, eval_time: 20m}
      - alertname: CohortsimSandboxFaults
        eval_time: 58m
        exp_alerts:
          - exp_labels: {"job": "judging", "severity": "page"}
            exp_annotations: {summary: "The sandbox keeps failing in judging."}
  - interval: 1m
    input_series:
      - {series: 'cohortsim_verdicts_total{outcome="missed"}', values: 0x20 0+9x40}
      - {series: 'cohortsim_verdicts_total{outcome="matched"}', values: 0+9x60}
    alert_rule_test:
      - {alertname: CohortsimVerdictDrift, eval_time: 20m}
      - alertname: CohortsimVerdictDrift
        eval_time: 58m
        exp_alerts:
          - exp_labels: {"severity": "ticket"}
            exp_annotations: {summary: "Over 10% of programs miss their predicted verdict."}
