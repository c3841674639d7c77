# The life cycle of an assistant's "mind": four states and eight legal moves.
format: behavior-bundle/1
types:
  Mind:
    states:
      - { name: idle, initial: true }
      - { name: turning, doc: One turn is under way. }
      - { name: interrupting, doc: The turn has been asked to stop. }
      - failed
    transitions:
      - { from: idle, to: turning, event: open_turn }
      - { from: turning, to: idle, event: finish_turn }
      - { from: turning, to: interrupting, event: interrupt, guard: same turn }
      - { from: interrupting, to: idle, event: finish_turn }
      - { from: idle, to: failed, event: die }
      - { from: turning, to: failed, event: die }
      - { from: interrupting, to: failed, event: die }
      - { from: failed, to: idle, event: revive }
root: { name: Mind, type: Mind }
