# Alert rules for Prometheus. They fit the server and the Spring starter alike; docs/observability.md explains them.
# Every node reports the store's gauges, so these take the `max` of a job's nodes.
groups:
  - name: sluice
    rules:
      - alert: SluiceNoNode
        expr: absent(sluice_node_ready)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No Sluice node is being scraped
          description: Nothing runs, or the scrape is refused. It needs a token with the role viewer.

      - alert: SluiceNodeNotReady
        expr: sluice_node_ready == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "Node {{ $labels.instance }} cannot commit"
          description: Its store is away, full or read-only. The node's log says which.

      - alert: SluiceSlowCommits
        expr: histogram_quantile(0.99, sum by (job, le) (rate(sluice_commit_duration_seconds_bucket[5m]))) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One commit in a hundred takes more than a second
          description: Look at the database's disk, load and locks.

      - alert: SluiceOpenIncidents
        expr: max by (job, flow) (sluice_flow_incidents) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Flow {{ $labels.flow }} has open incidents: {{ $value }}"
          description: Their instances wait until someone retries them. See `sluice incident causes`.

      - alert: SluiceFailedRequests
        expr: max by (job) (sluice_requests_failed) > 0
        labels: { severity: warning }
        annotations:
          summary: An application committed a start, an event or a completion that could not be carried out
          description: It is kept until someone retries or discards it. See `sluice request list`.

      - alert: SluiceAttemptsFailing
        # Failures outnumber successes, also if there are no successes at all.
        expr: |
          sum by (job, flow, step) (rate(sluice_attempts_failed_total[5m])) > 0
          unless
          sum by (job, flow, step) (rate(sluice_attempts_failed_total[5m]))
            <= sum by (job, flow, step) (rate(sluice_steps_finished_total[5m]))
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Most attempts at step {{ $labels.step }} of flow {{ $labels.flow }} fail"
          description: Incidents will open as their retries are spent.

      - alert: SluiceWorkNotTaken
        expr: |
          max by (job, flow, kind, name) (sluice_queue_lag_seconds) > 300
          unless on (job, flow) sluice_flow_stopped == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Work of flow {{ $labels.flow }} has waited over 5 minutes for: {{ $labels.kind }} {{ $labels.name }}"
          description: No worker fetches the topic, no node has the handler, or they cannot keep up.

      - alert: SluiceFlowStopped
        expr: max by (job, flow) (sluice_flow_stopped) == 1
        for: 1h
        labels: { severity: info }
        annotations:
          summary: "Flow {{ $labels.flow }} has been stopped for an hour"
          description: See what it holds with `sluice flow held`.

      - alert: SluiceThrottleBehind
        expr: max by (job, throttle) (sluice_throttle_lag_seconds) > 900
        for: 15m
        labels: { severity: info }
        annotations:
          summary: "Work has waited over 15 minutes under the throttle {{ $labels.throttle }}"
          description: More comes in than its limit lets through.

      - alert: SluiceSourceDown
        expr: max by (job, source) (sluice_source_healthy) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "No node takes events from the source {{ $labels.source }}"
          description: See the reason with `sluice source list`.

      - alert: SluiceDeadLetters
        expr: sum by (job, source) (increase(sluice_source_dead_lettered_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "The source {{ $labels.source }} has new dead letters"
          description: See them with `sluice source dead-letters`.

      - alert: SluiceSinkBehind
        expr: max by (job, sink) (sluice_sink_lag_seconds) > 300
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The sink {{ $labels.sink }} is over 5 minutes behind"
          description: Its events are kept until it takes them. See the reason with `sluice sink list`.

      - alert: SluiceEventsParked
        expr: max by (job, sink) (sluice_sink_parked) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The sink {{ $labels.sink }} refuses some events"
          description: See them with `sluice sink parked`.
