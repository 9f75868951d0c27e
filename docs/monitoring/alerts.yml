# Prometheus alert rules for allocpacer. docs/troubleshooting.md says what to do about each.
groups:
  - name: allocpacer
    rules:
      # The first three have no "for": a JVM in this state may not last another minute.
      - alert: AllocpacerFullCollections
        expr: >
          increase(allocpacer_gc_troubles_total{type="full"}[2m]) >= 20
          or
          increase(allocpacer_gc_troubles_total{type="full"}[2m]) >= 3
          and ignoring (type, phase)
          irate(allocpacer_phases_seconds_sum{phase=~"Pause Full( GC)?"}[2m]) > 0.1
        labels:
          severity: critical
        annotations:
          summary: One full collection follows another on {{ $labels.instance }}
          description: allocpacer_diagnosis and the report name the cause.

      - alert: AllocpacerOutOfMemory
        expr: increase(allocpacer_out_of_memory_errors_total[5m]) > 0
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.instance }} has run out of {{ $labels.area }} memory'
          description: allocpacer_diagnosis and the report name the cause.

      # A JVM that does nothing but collect cannot answer a scrape.
      - alert: AllocpacerNoAnswer
        expr: >
          max_over_time(up[30s]) == 0
          and on (job, instance)
          max_over_time(allocpacer_state{state=~"armed|pacing|stood-down"}[5m]) == 1
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.instance }} was short of memory and has stopped answering'
          description: The report command reads its state file, whether the JVM is stalled or dead.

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
          description: The agent has stopped pacing. allocpacer_diagnosis and the report say why.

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
      # A leak is told of early, and again when the heap has half an hour left.
      - alert: AllocpacerLeak
        expr: allocpacer_leak_rate_bytes_per_second > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Live data keeps growing on {{ $labels.instance }}
          description: allocpacer_leak_source_bytes names the route and the line that allocate it.
      - alert: AllocpacerLeakFillsHeap
        expr: allocpacer_leak_time_left_seconds < 1800
        labels:
          severity: critical
        annotations:
          summary: A leak will fill the heap of {{ $labels.instance }} in {{ $value | humanizeDuration }}
          description: Restart the JVM. allocpacer_leak_source_bytes names the route and the line.
      - alert: AllocpacerNativeMemory
        expr: >
          allocpacer_resident_bytes > 0.8 * allocpacer_memory_limit_bytes
          and ignoring (cause)
          allocpacer_diagnosis{cause="native-memory"} == 1
        labels:
          severity: critical
        annotations:
          summary: Native memory has taken {{ $labels.instance }} near its container's limit
          description: The kernel will kill the JVM at the limit. Look for native resources that are not closed.
