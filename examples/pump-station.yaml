# A bundle written by hand. `npm start` loads it into the project "demo".
format: behavior-bundle/1

types:
  PumpStation:
    label: Pump station
    edges:
      - { source: { path: [tank, level] }, target: { path: [duty_pump, demand] }, carrying: level_low }
      - { source: { path: [duty_pump, status] }, target: { path: [standby_pump, demand] }, carrying: tripped }

  Tank:
    label: Header tank
    actions:
      - { name: read_level, then: check_level }
      - { name: request_water, emits: { port: level, item_kind: level_low } }
      - hold
      - log_level
    decisions:
      - name: check_level
        branches: [{ guard: below_minimum, to: request_water }]
        default: hold
        merge: checked
    merges: [{ name: checked, then: log_level }]

  Pump:
    label: Centrifugal pump
    states:
      - { name: idle, initial: true }
      - { name: priming, do_action: vent_casing }
      - { name: running, entry_action: open_outlet, exit_action: close_outlet }
      - { name: faulted, doc: Waits for an operator. }
    transitions:
      - { from: idle, to: priming, event: level_low, guard: is_duty, effect: start_motor }
      - { from: idle, to: priming, event: tripped, effect: start_motor }
      - { from: priming, to: running, event: pressure_ok }
      - { from: running, to: idle, event: level_high }
      - { from: running, to: faulted, event: overload, effect: raise_alarm }
      - { from: faulted, to: idle, event: reset }
    actions:
      - start_motor
      - { name: raise_alarm, emits: { port: status, item_kind: tripped } }
    scenarios:
      - { name: normal_fill, events: [level_low, pressure_ok, level_high], initial: idle, final: idle }

root:
  name: PumpStation
  type: PumpStation
  parts:
    - { name: tank, type: Tank }
    - { name: duty_pump, type: Pump }
    - { name: standby_pump, type: Pump }
