import { describe, expect, it } from "vitest";
import { checkModel } from "../../src/index.ts";
import { machine } from "../support/data-machines.ts";
import { regions, timed } from "../support/timed-models.ts";

// Three classic protocols. The verdicts are those that Spin gives on the same designs in Promela, with time in ticks.

const verdictsOf = ({ model }) =>
  Object.fromEntries(checkModel(model).verdicts.map(({ name, verdict }) => [name, verdict]));
const numbers = (...names) => ({ variables: names.map((name) => ({ name, initial: 0 })) });
const inner = (...names) => names.map((name) => ({ name, internal: true }));

describe("the train gate", () => {
  const gate = (approach) =>
    regions(
      {
        train: [
          "far > near: signal [idle] / raise coming; send gone to self after 5 s as limit",
          `near > inside: +${approach}s..5s`,
          "inside > far: leave / cancel limit; raise left",
          "inside > far: gone / raise left",
          "near > far: gone / raise left",
        ],
        controller: [
          "idle > to_lower: coming",
          "to_lower > holding: +1s / raise lower",
          "holding > to_raise: left",
          "to_raise > idle: +0s..1s / raise lift",
        ],
        gate: [
          "up > lowering: lower",
          "raising > lowering: lower",
          "lowering > down: +0s..1s",
          "down > raising: lift",
          "raising > up: +1s..2s",
        ],
      },
      {
        events: inner("coming", "left", "lower", "lift"),
        rules: [
          { name: "safe", never: "inside and not down" },
          { name: "reopens", whenever: "down", eventually: "raising" },
          { name: "fully_opens", whenever: "down", eventually: "up" },
        ],
      },
    );

  it("is safe if the train needs 3 s, and starts to rise again, but may never be fully open", () => {
    expect(verdictsOf(gate(3))).toEqual({ safe: "passed", reopens: "passed", fully_opens: "failed" });
  });

  it("is not safe if the train needs 2 s", () => {
    expect(verdictsOf(gate(2)).safe).toBe("failed");
  });
});

describe("the alternating bit", () => {
  const link = (isNew) =>
    timed({
      ...machine([
        "empty > data: transmit / frame_bit := sent_bit; frame := next; delivered := 0",
        "data > empty: lose",
        `data > ack: receive / if ${isNew} { wrong := abs(frame - wanted); wanted := (wanted + 1) % 4; got_bit := 1 - got_bit; delivered := 1 }`,
        "ack > empty: lose",
        "ack > empty: confirm / if frame_bit == sent_bit { sent_bit := 1 - sent_bit; next := (next + 1) % 4 }",
      ]),
      ...numbers("sent_bit", "got_bit", "frame_bit", "frame", "next", "wanted", "wrong", "delivered"),
      rules: [
        { name: "in_order", never: "wrong > 0" },
        { name: "progress", whenever: "delivered == 0", eventually: "delivered == 1", given: ["transmit", "receive"] },
        {
          name: "with_acks",
          whenever: "delivered == 0",
          eventually: "delivered == 1",
          given: ["transmit", "receive", "confirm"],
        },
      ],
    });

  it("delivers in order, and goes on doing so only if acknowledgements keep coming", () => {
    expect(verdictsOf(link("frame_bit == got_bit"))).toEqual({
      in_order: "passed",
      progress: "failed",
      with_acks: "passed",
    });
  });

  it("delivers a frame twice if the receiver ignores the bit", () => {
    expect(verdictsOf(link("true")).in_order).toBe("failed");
  });
});

describe("bounded retransmission", () => {
  const transfer = (timeout) =>
    regions(
      {
        sender: [
          "ready > waiting: +0s / if not (no_frame and no_ack) { clash := 1 }; frame_bit := sent_bit; raise frame",
          "waiting > ok: acked [chunk == 2]",
          "waiting > ready: acked [else] / tries := 0; sent_bit := 1 - sent_bit; chunk := chunk + 1",
          `waiting > ready: +${timeout}s [tries < 2] / tries := tries + 1`,
          `waiting > gave_up: +${timeout}s [else]`,
        ],
        frames: [
          "no_frame > flying: frame",
          "flying > no_frame: lose_frame",
          "flying > no_frame: +0s..1s / if frame_bit == got_bit { got := got + 1; got_bit := 1 - got_bit }; raise ack",
        ],
        acks: ["no_ack > returning: ack", "returning > no_ack: lose_ack", "returning > no_ack: +0s..1s / raise acked"],
      },
      {
        ...numbers("chunk", "tries", "got", "sent_bit", "got_bit", "frame_bit", "clash"),
        events: [
          ...inner("frame", "ack", "acked"),
          { name: "lose_frame", fault: true },
          { name: "lose_ack", fault: true },
        ],
        rules: [
          { name: "safe", never: "clash == 1 or (ok and got != 3)" },
          { name: "ends", whenever: "ready", eventually: "ok or gave_up" },
          { name: "succeeds", whenever: "ready", eventually: "ok" },
          { name: "survives_two_losses", whenever: "ready", eventually: "ok", tolerates: 2 },
        ],
      },
    );

  it("is safe with a timeout of 3 s, always ends, and may fail to deliver", () => {
    expect(verdictsOf(transfer(3))).toEqual({
      safe: "passed",
      ends: "passed",
      succeeds: "failed",
      survives_two_losses: "passed",
    });
  });

  it("is not safe with a timeout of 2 s", () => {
    expect(verdictsOf(transfer(2)).safe).toBe("failed");
  });
});
