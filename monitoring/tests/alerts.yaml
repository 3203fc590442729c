# For `promtool test rules`. Each rule is shown a case that must fire it beside one that must not.
rule_files: [../alerts.yaml]
evaluation_interval: 1m
tests:
  - name: nodes
    interval: 1m
    input_series:
      - { series: 'sluice_node_ready{job="s", instance="broken"}', values: 0x9 stale }
      - { series: 'sluice_node_ready{job="s", instance="starting"}', values: 1 1 1 1 0 0 1 1 1 1 stale }
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"} + 0
        eval_time: 5m
        exp_samples:
          - labels: '{alertname="SluiceNodeNotReady", alertstate="firing", severity="critical", job="s", instance="broken"}'
            value: 1
      - expr: ALERTS{alertstate="firing"} + 0
        eval_time: 16m
        exp_samples:
          - { labels: '{alertname="SluiceNoNode", alertstate="firing", severity="critical"}', value: 1 }

  - name: slow commits
    interval: 1m
    input_series:
      - { series: 'sluice_commit_duration_seconds_bucket{job="slow", le="1.0"}', values: 0+90x30 }
      - { series: 'sluice_commit_duration_seconds_bucket{job="slow", le="5.0"}', values: 0+100x30 }
      - { series: 'sluice_commit_duration_seconds_bucket{job="slow", le="+Inf"}', values: 0+100x30 }
      - { series: 'sluice_commit_duration_seconds_bucket{job="fast", le="1.0"}', values: 0+999x30 }
      - { series: 'sluice_commit_duration_seconds_bucket{job="fast", le="5.0"}', values: 0+1000x30 }
      - { series: 'sluice_commit_duration_seconds_bucket{job="fast", le="+Inf"}', values: 0+1000x30 }
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="SluiceSlowCommits", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{job="slow"}', value: 1 }]

  - name: two nodes report the same incidents, which count once
    interval: 1m
    input_series:
      - { series: 'sluice_flow_incidents{job="s", instance="a", flow="order"}', values: 3x10 }
      - { series: 'sluice_flow_incidents{job="s", instance="b", flow="order"}', values: 3x10 }
      - { series: 'sluice_flow_incidents{job="s", instance="a", flow="retried"}', values: 1 1 0x8 }
    alert_rule_test:
      - alertname: SluiceOpenIncidents
        eval_time: 6m
        exp_alerts:
          - exp_labels: { job: s, flow: order, severity: warning }
            exp_annotations:
              summary: "Flow order has open incidents: 3"
              description: Their instances wait until someone retries them. See `sluice incident causes`.

  - name: failed requests
    interval: 1m
    input_series:
      - { series: 'sluice_requests_failed{job="failed"}', values: 0 1 1 }
      - { series: 'sluice_requests_failed{job="retried"}', values: 1 0 0 }
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="SluiceFailedRequests", alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{job="failed"}', value: 1 }]

  - name: failing attempts
    interval: 1m
    input_series:
      - { series: 'sluice_attempts_failed_total{job="s", flow="f", step="never-succeeds"}', values: 0+5x30 }
      - { series: 'sluice_attempts_failed_total{job="s", flow="f", step="mostly-fails"}', values: 0+5x30 }
      - { series: 'sluice_steps_finished_total{job="s", flow="f", step="mostly-fails"}', values: 0+2x30 }
      - { series: 'sluice_attempts_failed_total{job="s", flow="f", step="mostly-works"}', values: 0+5x30 }
      - { series: 'sluice_steps_finished_total{job="s", flow="f", step="mostly-works"}', values: 0+50x30 }
      - { series: 'sluice_attempts_failed_total{job="s", flow="f", step="failed-long-ago"}', values: 9x30 }
    promql_expr_test:
      - expr: count by (step) (ALERTS{alertname="SluiceAttemptsFailing", alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - { labels: '{step="never-succeeds"}', value: 1 }
          - { labels: '{step="mostly-fails"}', value: 1 }

  - name: the work of a stopped flow is meant to wait
    interval: 1m
    input_series:
      - { series: 'sluice_queue_lag_seconds{job="s", flow="running", kind="topic", name="a"}', values: 0+60x70 }
      - { series: 'sluice_queue_lag_seconds{job="s", flow="running", kind="topic", name="b"}', values: 2x70 }
      - { series: 'sluice_queue_lag_seconds{job="s", flow="stopped", kind="topic", name="a"}', values: 0+60x70 }
      - { series: 'sluice_flow_stopped{job="s", flow="running"}', values: 0x70 }
      - { series: 'sluice_flow_stopped{job="s", flow="stopped"}', values: 1x70 }
    promql_expr_test:
      - expr: count by (alertname, flow, name) (ALERTS{flow!="", alertstate="firing"})
        eval_time: 61m
        exp_samples:
          - { labels: '{alertname="SluiceWorkNotTaken", flow="running", name="a"}', value: 1 }
          - { labels: '{alertname="SluiceFlowStopped", flow="stopped"}', value: 1 }

  - name: throttles
    interval: 1m
    input_series:
      - { series: 'sluice_throttle_lag_seconds{job="s", throttle="behind"}', values: 0+60x40 }
      - { series: 'sluice_throttle_lag_seconds{job="s", throttle="busy"}', values: 120x40 }
    promql_expr_test:
      - expr: count by (throttle) (ALERTS{alertname="SluiceThrottleBehind", alertstate="firing"})
        eval_time: 35m
        exp_samples: [{ labels: '{throttle="behind"}', value: 1 }]

  - name: a source is down only if no node has it, and a restart is no dead letter
    interval: 1m
    input_series:
      - { series: 'sluice_source_healthy{job="s", instance="a", source="down"}', values: 0x10 }
      - { series: 'sluice_source_healthy{job="s", instance="a", source="half"}', values: 0x10 }
      - { series: 'sluice_source_healthy{job="s", instance="b", source="half"}', values: 1x10 }
      - { series: 'sluice_source_dead_lettered_total{job="s", source="spoilt"}', values: 0 0 0 1x7 }
      - { series: 'sluice_source_dead_lettered_total{job="s", source="restarted"}', values: 4 4 4 0x7 }
    promql_expr_test:
      - expr: count by (alertname, source) (ALERTS{source!="", alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - { labels: '{alertname="SluiceSourceDown", source="down"}', value: 1 }
          - { labels: '{alertname="SluiceDeadLetters", source="spoilt"}', value: 1 }

  - name: sinks
    interval: 1m
    input_series:
      - { series: 'sluice_sink_lag_seconds{job="s", sink="away"}', values: 0+60x20 }
      - { series: 'sluice_sink_parked{job="s", sink="away"}', values: 0x20 }
      - { series: 'sluice_sink_lag_seconds{job="s", sink="choosy"}', values: 1x20 }
      - { series: 'sluice_sink_parked{job="s", sink="choosy"}', values: 2x20 }
    promql_expr_test:
      - expr: count by (alertname, sink) (ALERTS{sink!="", alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - { labels: '{alertname="SluiceSinkBehind", sink="away"}', value: 1 }
          - { labels: '{alertname="SluiceEventsParked", sink="choosy"}', value: 1 }
