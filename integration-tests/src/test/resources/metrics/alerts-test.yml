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
