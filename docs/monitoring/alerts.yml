# Prometheus alert rules for allocpacer. docs/metrics.md says what to do about each.
groups:
  - name: allocpacer
    rules:
      - alert: AllocpacerFailed
        expr: allocpacer_state{state="failed"} == 1
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: allocpacer has disarmed itself on {{ $labels.instance }}
          description: The application runs unpaced. The cause is on the JVM's stderr.

      - alert: AllocpacerStoodDown
        expr: avg_over_time(allocpacer_state{state="stood-down"}[5m]) > 0.5
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Waiting does not help on {{ $labels.instance }}
          description: The heap stays short however slowly threads allocate. Look for a leak, or raise -Xmx.

      - alert: AllocpacerHighPressure
        expr: avg_over_time(allocpacer_pressure[5m]) > 0.8
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Heavy allocators are near the floor rate on {{ $labels.instance }}
          description: Their work is barely advancing. Shed it, or give the JVM more heap or CPU.

      - alert: AllocpacerLongPacing
        expr: sum without (cause) (rate(allocpacer_waits_seconds_sum{cause!="limit"}[5m])) > 0.5
        for: 1h
        labels:
          severity: info
        annotations:
          summary: '{{ $labels.instance }} has been paced for an hour'
          description: Pacing is covering for a heap that is too small for the usual load.

      - alert: AllocpacerCollectorBehind
        expr: sum without (type) (increase(allocpacer_gc_troubles_total[5m])) > 5
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The collector keeps falling behind on {{ $labels.instance }}
          description: Check that the mode is pace, and the report for protected or unreachable allocators.
