/** A bundle with each kind of data, condition and statement. */
export const DIALER = `\
types:
  Dialer:
    variables:
      - {name: tries, initial: 0, range: [0, 5]}
      - {name: limit, initial: 3}
      - {name: signal, external: true, range: [0, 100], unit: dB}
    events: [{name: dial, fields: [{name: urgent, values: [true, false]}]}]
    guards: [{name: may_retry, holds_when: tries < limit}]
    states: [{name: idle, initial: true}, calling, failed]
    transitions:
      - {from: idle, to: calling, event: dial, if: signal > 20 or event.urgent, effect: begin}
      - {from: calling, to: calling, event: busy, guard: may_retry, effect: count}
      - {from: calling, to: failed, event: busy, else: true}
    actions:
      - {name: begin, do: "tries := 0"}
      - name: count
        do: |
          tries := tries + 1
          if tries == limit { send warning(left: 0) via status } else { raise noted }
    rules: [{name: bounded, never: tries > 3}]
root: {name: Dialer, type: Dialer, values: {limit: 2}}
`;
