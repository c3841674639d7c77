# An oven: regions, deep history, entry and exit actions, a raised event, and transitions that do not leave their state.
format: behavior-bundle/1
types:
  Oven:
    states:
      - off
      - { name: on, exit_actions: [cut_power] }
      - { name: cooking, parent_state: on, initial: true, is_parallel: true }
      - { name: resume, parent_state: on, kind: history, deep: true }
      - { name: heat, parent_state: cooking }
      - { name: warming, parent_state: heat, initial: true }
      - { name: holding, parent_state: heat, entry_actions: [announce] }
      - { name: lamp, parent_state: cooking }
      - { name: dark, parent_state: lamp, initial: true }
      - { name: lit, parent_state: lamp }
      - door_open
    initial_transitions:
      - { to: off, label: power on, effect: self_test }
    transitions:
      - { from: off, to: on, event: start }
      - { from: warming, to: holding, event: hot }
      - { from: dark, to: lit, events: [ready, peek] }
      - { from: holding, targets: [], event: tick, effects: [measure, log] }
      - { from: on, to: door_open, event: open }
      - { from: door_open, to: resume, event: shut, guard: time left }
      - { from: door_open, to: off, event: shut, else: true }
    actions: [self_test, cut_power, measure, log, { name: announce, raises: ready }]
root: { name: Oven, type: Oven }
