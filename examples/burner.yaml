# A gas burner, with timers, deadlines and a fault. Its last rule is broken on purpose:
#   behavior-projector draw timeline examples/burner.yaml --rule main_valve_closes
format: behavior-bundle/1

types:
  Burner:
    label: Gas burner
    edges:
      - { source: { path: [control, gas] }, target: { path: [main, coil] } }
      - { source: { path: [control, gas] }, target: { path: [safety, coil] } }
    rules:
      - name: gas_stops
        doc: The valves are in series, so either one stops the gas.
        whenever: control=locked_out
        within: 1 s
        eventually: main=shut or safety=shut
        tolerates: 1
      - name: lockout_ends
        whenever: control=locked_out
        eventually: control=idle
      - name: main_valve_closes
        doc: One valve alone cannot promise this.
        whenever: control=locked_out
        within: 1 s
        eventually: main=shut

  Control:
    label: Burner control
    variables:
      - { name: tries, initial: 0, range: [0, 2] }
    states: [{ name: idle, initial: true }, purging, igniting, burning, locked_out]
    transitions:
      - { from: idle, to: purging, event: heat }
      - { from: purging, to: igniting, after: 30 s, effect: light }
      - { from: igniting, to: burning, event: flame }
      - { from: igniting, to: purging, after: 3 s, if: tries < 2, effect: cut_gas }
      - { from: igniting, to: locked_out, after: 3 s, else: true, effect: cut_gas }
      - { from: burning, to: idle, event: warm, effects: [cut_gas, forget] }
      - { from: locked_out, to: idle, after: 5 min, effect: forget }
    actions:
      - name: light
        do: |
          tries := tries + 1
          send energize via gas
      - { name: cut_gas, do: send release via gas }
      - { name: forget, do: "tries := 0" }

  Valve:
    label: Gas valve
    events: [energize, release, { name: jam, fault: true }]
    states: [{ name: shut, initial: true }, open, closing, stuck]
    transitions:
      - { from: shut, to: open, event: energize }
      - { from: open, to: closing, event: release }
      - { from: closing, to: shut, after: [200 ms, 800 ms] }
      - { from: open, to: stuck, event: jam }
      - { from: stuck, targets: [], events: [energize, release] }

root:
  name: Burner
  type: Burner
  parts:
    - { name: control, type: Control }
    - { name: main, type: Valve }
    - { name: safety, type: Valve }
