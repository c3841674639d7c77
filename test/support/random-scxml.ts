// Seeded random SCXML documents with data, written as people write them and not by our own writer.

import { escapeUTF8 } from "entities";
import { EVENTS, randomChart, withoutOwnHistory } from "./random-charts.ts";

const DATA = { n: "0", m: "2", flag: "false", word: "'a'", later: "undefined", box: "({size: 1, lid: {open: true}})" };
const NUMBERS = ["n", "m", "box.size"];

const tag = (name, attributes = {}, inside = "") => {
  const pairs = Object.entries(attributes).map(([key, value]) => (value ? ` ${key}="${escapeUTF8(value)}"` : ""));
  return `<${name}${pairs.join("")}>${inside}</${name}>`;
};

/** ECMAScript that fits our expressions. `hasData` says whether the event at hand has the fields `k` and `on`. */
function codeFor(random, states, hasData) {
  const one = (...ways) => random.pick(ways)();
  const number = (depth = 0) =>
    one(
      () => String(random.int(5)),
      () => random.pick([...NUMBERS, hasData ? "_event.data.k" : "(later || 1)"]),
      ...(depth < 2
        ? [
            () => `(${number(depth + 1)} ${random.pick(["+", "-", "*"])} ${number(depth + 1)}) % 7`,
            () =>
              random.pick([
                `Math.abs(${number(2)})`,
                `Math.min(${number(2)}, 3)`,
                "(m + flag)",
                "Math.floor(m / 2)",
                "(n / 2)",
              ]),
            () => `(${condition(2)} ? ${number(2)} : ${number(2)})`,
          ]
        : []),
    );
  const condition = (depth = 0) =>
    one(
      () => `${number(depth + 1)} ${random.pick(["<", "<=", ">", ">=", "==", "!=", "===", "!=="])} ${number(2)}`,
      () => random.pick(["flag", "n", "word", "later", "box.lid.open", hasData ? "_event.data.on" : "true"]),
      () =>
        random.pick([
          "word === 'b'",
          "m == '2'",
          "word === 2",
          "later > 1",
          "later == null",
          "typeof later === 'undefined'",
        ]),
      () => (states.length > 0 ? `In('${random.pick(states)}')` : "n < m"),
      ...(depth < 2
        ? [
            () => `!(${condition(depth + 1)})`,
            () => `(${condition(depth + 1)} ${random.pick(["&&", "||"])} ${condition(2)})`,
          ]
        : []),
    );
  const assign = (location, expr) => tag("assign", { location, expr });
  const block = (depth = 0) => Array.from({ length: random.int(3) }, () => element(depth)).join("");
  const element = (depth) =>
    one(
      () => assign(random.pick(NUMBERS), number()),
      () => assign(random.pick(NUMBERS), number()),
      () => assign(random.pick(["flag", "box.lid.open"]), `!(${condition()})`),
      () =>
        one(
          () => assign("word", random.pick(["''", "'b'"])),
          () => assign("later", random.pick(["undefined", "m"])),
        ),
      () => tag("script", {}, escapeUTF8(`if (${condition(1)}) n = (n + 1) % 4; else { m %= 3; m++; }`)),
      () =>
        depth > 0
          ? ""
          : tag(
              "if",
              { cond: condition() },
              `${block(1)}${tag("elseif", { cond: condition(1) })}${block(1)}<else/>${block(1)}`,
            ),
    );
  return { number, condition, block };
}

/** With `mayFail`, some blocks and conditions throw, and some transitions take the error. */
export function randomScxml(random, { mayFail = false } = {}) {
  const chart = withoutOwnHistory(randomChart(random));
  // SCION takes a final state at any depth for the end of the machine.
  const states = chart.states.filter(({ kind }) => kind !== "final");
  const transitions = chart.transitions.filter(({ to }) => !to || states.some(({ name }) => name === to));
  const ids = states.filter(({ kind }) => !kind).map(({ name }) => name);
  const around = (name) => {
    const state = states.find((each) => each.name === name);
    return state ? [state, ...around(state.parent_state)] : [];
  };
  // SCION leaves too few states between regions, and orders the entry and exit actions of regions by their depth.
  const crosses = ({ from, to }) => around(from).find((state) => around(to).includes(state))?.is_parallel;
  const isInRegion = (name) =>
    around(name)
      .slice(1)
      .some(({ is_parallel }) => is_parallel);
  // It also runs the effect of an outer transition without a target before those of inner ones, unlike the algorithm.
  const holdsRegions = (name) =>
    states.some((each) => each.is_parallel && around(each.name).some((outer) => outer.name === name));
  // While a transition is under way, SCION's In() is not the recommendation's. So only a `cond` tests states.
  const plain = codeFor(random, [], false);
  const withData = codeFor(random, [], true);
  const sometimes = (odds, make) => (random.int(odds) === 0 ? make() : "");
  const failing = () => (mayFail ? sometimes(4, () => tag("script", {}, "if (m > 1) throw 1")) : "");

  function transition({ to, event, guard, internal }) {
    const code = EVENTS.includes(event) ? withData : plain;
    const params = tag("param", { name: "k", expr: code.number(1) }) + tag("param", { name: "on", expr: "flag" });
    const passesOn = sometimes(2, () => tag("send", { event: "b", target: random.pick(["", "#_internal"]) }, params));
    const inside = code.block() + failing() + (event === "a" ? passesOn : sometimes(6, () => '<raise event="inner"/>'));
    return tag(
      "transition",
      {
        event,
        target: to,
        cond: guard && codeFor(random, ids, code === withData).condition(),
        type: internal && "internal",
      },
      inside,
    );
  }

  function state({ name, kind, deep, is_parallel }) {
    const children = states.filter(({ parent_state }) => parent_state === name);
    const { parent_state } = states.find((each) => each.name === name);
    const sibling = states.find((each) => each.parent_state === parent_state && !each.kind).name;
    if (kind === "history")
      return tag(kind, { id: name, type: deep && "deep" }, tag("transition", { target: sibling }));
    const blocks = (isInRegion(name) ? [] : ["onentry", "onentry", "onexit"]).map((when) =>
      sometimes(3, () => tag(when, {}, failing() + plain.block())),
    );
    const elsewhere = { target: random.pick(ids.filter((to) => !crosses({ from: name, to }))) };
    const own = [
      ...transitions
        .filter((each) => each.from === name && !crosses(each) && (each.to || !holdsRegions(name)))
        .map(transition),
      sometimes(5, () => tag("transition", { event: "inner", ...elsewhere })),
      sometimes(8, () =>
        tag("transition", { cond: "n > 1", ...elsewhere }, tag("assign", { location: "n", expr: "0" })),
      ),
      mayFail
        ? sometimes(3, () =>
            tag("transition", { event: "error.execution" }, tag("assign", { location: "m", expr: "m - 1" })),
          )
        : "",
    ];
    const initial = children.find((each) => each.initial)?.name;
    const inside = [...blocks, ...(kind ? [] : own), ...children.map(state)].join("");
    return tag(kind ?? (is_parallel ? "parallel" : "state"), { id: name, initial }, inside);
  }

  const top = states.filter(({ parent_state }) => !parent_state);
  const data = Object.entries(DATA).map(([id, expr]) => tag("data", { id, expr }));
  const attributes = { xmlns: "http://www.w3.org/2005/07/scxml", version: "1.0", datamodel: "ecmascript" };
  const initial = top.find((each) => each.initial).name;
  return tag("scxml", { ...attributes, initial }, [tag("datamodel", {}, data.join("")), ...top.map(state)].join("\n"));
}

export function randomInputs(random, length) {
  return Array.from({ length }, () => ({
    event: random.pick(EVENTS),
    data: { k: random.int(4), on: random.int(2) === 0 },
  }));
}

const VALUES = ["0", "1", "-2", "1.5", "''", "'a'", "'1'", "true", "false", "null", "undefined"];
const SIGNS = ["+", "-", "*", "/", "%", "<", ">=", "==", "!=", "===", "!==", "&&", "||"];

/** A document that mixes all kinds of value, as ECMAScript allows. Its one event sets `x`, `y` and `z`, and tests them. */
export function mixedScxml(random) {
  const expression = (depth) =>
    depth === 0
      ? random.pick(["x", "y", "z", random.pick(VALUES)])
      : random.pick([
          () => `(${expression(depth - 1)} ${random.pick(SIGNS)} ${expression(random.int(depth))})`,
          () => `(${expression(depth - 1)} ${random.pick(SIGNS)} ${expression(0)})`,
          () =>
            `(${random.pick(["!", "-", "+", "typeof ", "Math.abs", "Math.floor", "Math.ceil"])}(${expression(depth - 1)}))`,
          () => `(${expression(0)} ? ${expression(depth - 1)} : ${expression(0)})`,
        ])();
  const data = ["x", "y", "z"].map((id) => tag("data", { id, expr: random.pick(VALUES) }));
  const assigns = () => tag("assign", { location: random.pick(["x", "y", "z"]), expr: expression(random.int(3)) });
  const states = [0, 1, 2].flatMap((step) =>
    ["yes", "no"].map((answer) => {
      const ways = [expression(1 + random.int(2)), ""].map((cond) =>
        tag("transition", { event: "go", cond, target: `${cond ? "yes" : "no"}${step + 1}` }, assigns()),
      );
      return tag("state", { id: `${answer}${step}` }, step < 2 ? ways.join("") : "");
    }),
  );
  return tag(
    "scxml",
    { xmlns: "http://www.w3.org/2005/07/scxml", version: "1.0", datamodel: "ecmascript" },
    tag("datamodel", {}, data.join("")) + states.join(""),
  );
}
