# A kettle with several flaws, so that each kind of rule has a run that breaks it. docs/rules.md goes through them.
types:
  Kettle:
    rules:
      - { name: shut_while_heating, never: heater=heating and lid=open }
      - { name: can_descale, reachable: heater=descaling }
      - { name: can_cool, always_reachable: heater=cold }
      - { name: no_reboil, after: heater=warm, never: heater=heating, until: heater=cold }
      - { name: quick, whenever: heater=heating, within: 3 min, eventually: heater!=heating, tolerates: 0 }
      - { name: lid_is_shut, whenever: lid=open, eventually: lid=shut }
      - { name: no_burnout, never: heater=burnt, tolerates: 2 }
  Heater:
    variables: [{ name: thermostat_works, initial: true }, { name: fuse_works, initial: true }]
    events: [press, { name: thermostat_fails, fault: true }, { name: fuse_fails, fault: true }]
    states: [{ name: cold, initial: true }, heating, warm, descaling, { name: burnt, kind: final }]
    transitions:
      - { from: cold, to: heating, event: press }
      - { from: cold, targets: [], event: thermostat_fails, effect: lose_thermostat }
      - { from: cold, targets: [], event: fuse_fails, effect: lose_fuse }
      - { from: heating, to: warm, after: [2 min, 4 min], if: thermostat_works }
      - { from: heating, to: cold, after: 5 min, if: fuse_works }
      - { from: heating, to: burnt, after: 6 min }
      - { from: warm, to: heating, event: press }
      - { from: warm, to: cold, after: 20 min }
      - { from: warm, to: descaling, after: 30 min }
      - { from: descaling, to: cold, after: 10 min }
    actions:
      - { name: lose_thermostat, do: "thermostat_works := false" }
      - { name: lose_fuse, do: "fuse_works := false" }
  Lid:
    states: [{ name: shut, initial: true }, open]
    transitions:
      - { from: shut, to: open, event: lift }
      - { from: open, to: shut, event: close }
root:
  name: Kettle
  type: Kettle
  parts: [{ name: heater, type: Heater }, { name: lid, type: Lid }]
