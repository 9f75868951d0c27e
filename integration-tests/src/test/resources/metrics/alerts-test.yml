# For `promtool test rules`: each alert fires for the JVM that has its symptom, and for no other.
rule_files:
  - ../../../../../docs/monitoring/alerts.yml
tests:
  - interval: 1m
    input_series:
      - {series: 'allocpacer_state{instance="broken",state="failed"}', values: 1x90}
      - {series: 'allocpacer_state{instance="leaking",state="stood-down"}', values: 1x90}
      - {series: 'allocpacer_pressure{instance="starved"}', values: 0.9x90}
      - {series: 'allocpacer_waits_seconds_sum{instance="small",cause="heap"}', values: 0+60x90}
      - {series: 'allocpacer_gc_troubles_total{instance="stalling",type="stall"}', values: 0+3x90}
      - {series: 'allocpacer_state{instance="fine",state="failed"}', values: 0x90}
      - {series: 'allocpacer_state{instance="fine",state="stood-down"}', values: 0x80 1 0x10}
      - {series: 'allocpacer_pressure{instance="fine"}', values: 0.3x90}
      - {series: 'allocpacer_waits_seconds_sum{instance="fine",cause="limit"}', values: 0+60x90}
      - {series: 'allocpacer_gc_troubles_total{instance="fine",type="full"}', values: 0x80 1x10}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 85m
        exp_samples:
          - {labels: '{alertname="AllocpacerFailed",instance="broken"}', value: 1}
          - {labels: '{alertname="AllocpacerStoodDown",instance="leaking"}', value: 1}
          - {labels: '{alertname="AllocpacerHighPressure",instance="starved"}', value: 1}
          - {labels: '{alertname="AllocpacerLongPacing",instance="small"}', value: 1}
          - {labels: '{alertname="AllocpacerCollectorBehind",instance="stalling"}', value: 1}

  # Trouble begins just after the scrape at 5m, and is told of within a minute.
  - interval: 15s
    input_series:
      - {series: 'allocpacer_gc_troubles_total{instance="spiral",type="full"}', values: 0x20 4+4x3}
      - {series: 'allocpacer_phases_seconds_sum{instance="spiral",phase="Pause Full"}', values: 0x20 3+3x3}
      - {series: 'allocpacer_gc_troubles_total{instance="untimed",type="full"}', values: 0x20 20+20x3}
      - {series: 'allocpacer_out_of_memory_errors_total{instance="errors",area="heap"}', values: 0x20 2x3}
      - {series: 'up{instance="frozen"}', values: 1x20 0x3}
      - {series: 'allocpacer_state{instance="frozen",state="armed"}', values: 1x20 stale}
      # Serial's short routine collections, one long collection, an old error, and a calm JVM that was stopped.
      - {series: 'allocpacer_gc_troubles_total{instance="serial",type="full"}', values: 0+1x24}
      - {series: 'allocpacer_phases_seconds_sum{instance="serial",phase="Pause Full"}', values: 0+0.1x24}
      - {series: 'allocpacer_gc_troubles_total{instance="large",type="full"}', values: 0x20 1x3}
      - {series: 'allocpacer_phases_seconds_sum{instance="large",phase="Pause Full"}', values: 0x20 9x3}
      - {series: 'allocpacer_out_of_memory_errors_total{instance="recovered",area="heap"}', values: 2x24}
      - {series: 'up{instance="stopped"}', values: 1x20 0x3}
      - {series: 'allocpacer_state{instance="stopped",state="armed"}', values: 0x20 stale}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="AllocpacerFullCollections",instance="spiral"}', value: 1}
          - {labels: '{alertname="AllocpacerFullCollections",instance="untimed"}', value: 1}
          - {labels: '{alertname="AllocpacerOutOfMemory",instance="errors"}', value: 1}
          - {labels: '{alertname="AllocpacerNoAnswer",instance="frozen"}', value: 1}
  # A slow leak, a fast one, growing native memory, and a JVM that is merely sized near its limit.
  - interval: 1m
    input_series:
      - {series: 'allocpacer_leak_rate_bytes_per_second{instance="slow"}', values: 900x20}
      - {series: 'allocpacer_leak_time_left_seconds{instance="slow"}', values: 90000x20}
      - {series: 'allocpacer_leak_rate_bytes_per_second{instance="fast"}', values: 0x14 900000x5}
      - {series: 'allocpacer_leak_time_left_seconds{instance="fast"}', values: _x15 100x5}
      - {series: 'allocpacer_resident_bytes{instance="native"}', values: 900x20}
      - {series: 'allocpacer_memory_limit_bytes{instance="native"}', values: 1000x20}
      - {series: 'allocpacer_diagnosis{instance="native",cause="native-memory"}', values: 1x20}
      - {series: 'allocpacer_leak_rate_bytes_per_second{instance="snug"}', values: 0x20}
      - {series: 'allocpacer_leak_time_left_seconds{instance="snug"}', values: _x15 NaN NaN}
      - {series: 'allocpacer_resident_bytes{instance="snug"}', values: 900x20}
      - {series: 'allocpacer_memory_limit_bytes{instance="snug"}', values: 1000x20}
      - {series: 'allocpacer_diagnosis{instance="snug",cause="native-memory"}', values: 0x20}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 16m
        exp_samples:
          - {labels: '{alertname="AllocpacerLeak",instance="slow"}', value: 1}
          - {labels: '{alertname="AllocpacerLeakFillsHeap",instance="fast"}', value: 1}
          - {labels: '{alertname="AllocpacerNativeMemory",instance="native"}', value: 1}
