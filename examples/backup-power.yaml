# A bundle with variables. `npm start` loads it into the project "demo".
format: behavior-bundle/1

types:
  BackupPower:
    label: Backup power
    edges:
      - { source: { path: [switch, engine] }, target: { path: [generator, control] } }
      - { source: { path: [generator, status] }, target: { path: [switch, report] } }
      - { source: { path: [switch, feed] }, target: { path: [bus, supply] } }
    rules:
      - name: no_overload
        doc: The bus never draws more than the generator can give.
        never: bus.load > generator.rating
      - name: starter_protected
        doc: A fourth crank in a row would overheat the starter.
        never: generator.cranks > 3
      - name: no_dead_transfer
        doc: No load is put on a generator that is not running.
        never: bus.load > 0 and not generator=running
    scenarios:
      - name: starts_at_second_crank
        interactions:
          - [switch, measure]
          - [generator, start]
          - [generator, misfire]
          - [generator, ignite]
          - [switch, ready]
          - [bus, energize]

  TransferSwitch:
    label: Automatic transfer switch
    variables:
      - { name: mains, external: true, range: [0, 260], initial: 230, unit: V, doc: The voltage of the public grid. }
    states: [{ name: on_mains, initial: true }, waiting, on_generator, dark]
    transitions:
      - { from: on_mains, to: waiting, event: measure, if: mains < 195, effect: call_generator }
      - { from: waiting, to: on_generator, event: ready, effect: transfer }
      - { from: waiting, to: dark, event: failed }
      - { from: on_generator, to: on_mains, event: measure, if: mains >= 215, effects: [shed, dismiss] }
      - { from: dark, to: on_mains, event: measure, if: mains >= 215, effect: dismiss }
    actions:
      - { name: call_generator, do: send start via engine }
      - { name: dismiss, do: send stop via engine }
      - { name: transfer, do: send energize via feed }
      - { name: shed, do: send isolate via feed }

  Generator:
    label: Diesel generator
    variables:
      - { name: cranks, initial: 0, range: [0, 5], doc: How often the starter has turned since the last stop. }
      - { name: most_cranks, initial: 5 }
      - { name: rating, initial: 50, unit: kW }
      - { name: fuel, external: true, range: [0, 100], initial: 80, unit: "%" }
    states:
      - { name: stopped, initial: true }
      - { name: cranking, entry_actions: crank }
      - running
      - locked_out
    transitions:
      - { from: stopped, to: cranking, event: start, if: fuel >= 10 }
      - { from: stopped, to: locked_out, event: start, else: true, effect: give_up }
      - { from: cranking, to: cranking, event: misfire, if: cranks < most_cranks }
      - { from: cranking, to: locked_out, event: misfire, else: true, effect: give_up }
      - { from: cranking, to: running, event: ignite, effect: announce }
      - { from: running, to: stopped, event: stop, effect: rest }
      - { from: locked_out, to: stopped, event: stop, effect: rest }
    actions:
      - { name: crank, do: "cranks := cranks + 1" }
      - { name: rest, do: "cranks := 0" }
      - { name: announce, do: "send ready(after_cranks: cranks) via status" }
      - { name: give_up, do: send failed via status }

  Bus:
    label: Emergency bus
    variables:
      - { name: load, initial: 0, range: [0, 100], unit: kW }
      - { name: limit, initial: 100, unit: kW, doc: The bus refuses a consumer that would take it past this. }
    events:
      - energize
      - isolate
      - { name: connect, fields: [{ name: power, values: [10, 25, 40], unit: kW }] }
    states: [{ name: isolated, initial: true }, live]
    transitions:
      - { from: isolated, to: live, event: energize }
      - { from: live, to: live, event: connect, if: load + event.power <= limit, effect: take_load }
      - { from: live, to: isolated, event: isolate, effect: drop_load }
    actions:
      - { name: take_load, do: "load := load + event.power" }
      - { name: drop_load, do: "load := 0" }

root:
  name: BackupPower
  type: BackupPower
  parts:
    - { name: switch, type: TransferSwitch }
    # Without these values, the first two rules are broken.
    - { name: generator, type: Generator, values: { most_cranks: 3 } }
    - { name: bus, type: Bus, values: { limit: 50 } }
