"""What an effect's Python becomes."""

import pytest
from trace_table import trace_table

X = "send(ctx, part.a, 'x')"
Y = "send(ctx, part.a, 'y')"
RISKY = "dispatch_event(ctx, part.child, 'risky')"
MAY_RAISE = 'if ? { fail "code that is not run has raised" }'

ORDINARY = {
    "print(ctx, $x); LOG.info('%s', part); time.sleep(9); logging.debug(f'{$x:.1f} {$mode}')": "pass",
    f"{X}; send(ctx, part.child.a); dispatch_event(ctx, part, 'go')": (
        "send x via a; send plain via child.a; send go to self"
    ),
    "decorated(ctx, part)": "send decorated via a",
    "BUS.publish(ctx, part, 'up'); LoudBus().publish(ctx, part, 'up')": "send bus_up via b; send bus_UP via b",
    "@logged\ndef inner(): send(ctx, part.a)\ninner(); functools.partial(send, ctx)(part.b)": (
        "send plain via a; send plain via b"
    ),
    "held = 'x'\ndef change():\n    nonlocal held\n    held = 'y'\nchange(); send(ctx, part.a, held)": "send y via a",
    "for kind in FIXED['kinds']: send(ctx, getattr(part, 'a'), kind)": "send x via a; send y via a",
    "for port in part.ports: send(ctx, port)": "send plain via a; send plain via b",
    "list(map(lambda kind: send(ctx, part.a, kind), 'xy'))": "send x via a; send y via a",
    "from tg_model.execution import behavior as b\nb.dispatch_event(ctx, part.child, 'go')": "send go to child",
    f"if cm is not None: {X}": "send x via a",
    f"with opened(ctx, part): {X}": "send open via a; send x via a; send shut via a",
    f"with Held(ctx, part): {X}": "on := true; send x via a; on := false",
    "send(ctx, part.a, 'd', {'b': $x > 1, 'a': $far, 'c': None})": "send d(a: far, b: x > 1) via a",
    "send(ctx, part.a, 'd', ($x, $on))": "send d(_0: x, _1: on) via a",
    "send(ctx, part.a, 'd', BUS)": "send d via a",
    "with threading.Lock(): LOG.getChild('a').info('x')": "pass",
    "send(ctx, part.a, 'd', Band($x, 2))": "send d(high: 2, low: x) via a",
    "send(ctx, part.a, ($mode).name.lower())": 'if mode == "SLOW" { send slow via a } else { send fast via a }',
    "ctx.prime_item_payload(part.child.path_string, 'go', 5)\ndispatch_event(ctx, part.child, 'go')": (
        "send go(5) to child"
    ),
    f"if not dispatch_event(ctx, part.child, 'go'): {X}": 'send go to child; if outcome() != "fired" { send x via a }',
    "dispatch_decision(ctx, part, 'pick')": "if x <= 3 { send n via a by no } else { send y via a by yes }",
    "dispatch_sequence(ctx, part, 'both', trace=HOOK)": "send y via a by yes; send n via a by no",
    "ctx.set_active_behavior_state(part.child.path_string, 'open')": "enter child=open",
    "put(ctx, part.far, 2 * km); put(ctx, part.mode, Mode.FAST)": 'far := 2000; mode := "FAST"',
    "put(ctx, part.clock, $clock + 100 * ms)": "clock := floor((clock + 0.1) * 10 + 0.5) / 10",
    "assert $x > 1, 'too low'": 'if x <= 1 { fail "AssertionError: too low" }',
    f"match $mode, $on:\n    case Mode.FAST, True: {X}": 'if mode != "SLOW" and on { send x via a }',
    f"match {{'k': $x}}:\n    case {{'k': level}} if level > 1: {X}": "if x > 1 { send x via a }",
}

SHORT = {
    "put(ctx, part.n, $n + 1)\nif $n > 2: " + X: "n := n + 1; if n > 2 { send x via a }",
    "count = $n\ncount += 1\nput(ctx, part.n, count)\nif count > 2: " + X: "n := n + 1; if n > 2 { send x via a }",
    f"old = $x\n{X}\nput(ctx, part.y, old)": "let v1 = x; send x via a; y := v1",
    "a, b = $x, $y\nput(ctx, part.x, b); put(ctx, part.y, a)": "let v1 = x; x := y; y := v1",
    f"if $x > 1:\n    if $y > 1: {X}\n{Y}": "if x > 1 and y > 1 { send x via a }; send y via a",
    f"if $x <= 1 or $y <= 1:\n    {Y}\n    return\n{X}; {Y}": "if x > 1 and y > 1 { send x via a }; send y via a",
    f"if $on: {X}; {Y}\nelse: {X}": "let v1 = on; send x via a; if v1 { send y via a }",
    f"if $x > 1: {X}\nelse: {X}": "send x via a",
    "if $x > 1: put(ctx, part.on, True)\nelse: put(ctx, part.on, False)": "on := x > 1",
    "put(ctx, part.on, not $on)": "on := not on",
    "kind = 'x' if $on else 'y'\nif $on: send(ctx, part.a, kind)": "if on { send x via a }",
    f"if $n == 1: {X}\nelif $n == 2: {Y}": "if n == 1 { send x via a } else if n == 2 { send y via a }",
    f"for limit in range(30):\n    level = $x\n    if level > limit: {X}": "; ".join(
        f"if x > {limit} {{ send x via a }}" for limit in range(30)
    ),
    "\n".join(f"if $x > {limit}: {X}" for limit in range(30)): "; ".join(
        f"if x > {limit} {{ send x via a }}" for limit in range(30)
    ),
    f"for _ in range(20):\n    if state(ctx, part.child) == 'open': {X}": "; ".join(
        ["if child=open { send x via a }"] * 20
    ),
    f"seen = []\nif $on: seen.append(1)\nif $ok: {X}\nif seen: {Y}": (
        "let v1 = on; if ok { send x via a }; if v1 { send y via a }"
    ),
}

EXCEPTIONS = {
    f"try: {X}\nexcept KeyError: {Y}": "send x via a",
    f"try: {RISKY}\nexcept ValueError: {Y}": "try { send risky to child } catch { send y via a }",
    f"try: {RISKY}\nexcept KeyError: {Y}": "send risky to child",
    f"try: {RISKY}; {X}; {RISKY}\nexcept Exception: {Y}": (
        "try { send risky to child; send x via a; send risky to child } catch { send y via a }"
    ),
    f"with contextlib.suppress(ValueError): {RISKY}\n{X}": "try { send risky to child } catch { pass }; send x via a",
    f"try: {RISKY}\nfinally: {Y}": "try { send risky to child } catch { send y via a; fail }; send y via a",
    f"try: {RISKY}\nexcept ValueError: {Y}\nelse: {RISKY}": (
        "try { send risky to child } catch { _caught := true }; "
        "if _caught { _caught := false; send y via a } else { send risky to child }"
    ),
    f"try: refuse(ctx, part)\nexcept ValueError: {Y}": "send y via a",
    "put(ctx, part.x, 1 / $y)": "x := 1 / y",
    f"ratio = 1 / $y\n{X}": 'if y == 0 { fail "ZeroDivisionError: division by zero" }; send x via a',
}

OPAQUE = {
    "send(ctx, part.a, TABLE['alarm'])": "if ? { send siren via a } else { ?? }",
    "send(ctx, part.a, MOOD)": "if ? { send calm via a } else { ?? }",
    "send(ctx, getattr(part, BUS.port))": "if ? { send plain via a } else { ?? }",
    "for kind in PLAN: send(ctx, part.a, kind)": "if ? { send x via a } else { ?? }",
    f"send(ctx, part.a, f'level_{{$x}}'); {Y}": "??; send y via a",
    f"HOOK(ctx); {Y}": "??; send y via a",
    "threading.Timer(1, lambda: send(ctx, part.a)).start()": "if ? { send plain via a }; ??; ??",
    f"open('log').read(); {X}": f"{MAY_RAISE}; send x via a",
    f"try: open('log')\nexcept Exception: pass\n{X}": "send x via a",
    f"PLAN.append($x); TABLE['count'] = TABLE.get('count', 0) + 1; {X}": "send x via a",
    f"import random\norder = [1, 2]\nrandom.shuffle(order)\nif order == [1, 2]: {X}": (
        f"{MAY_RAISE}; if ? {{ send x via a }}"
    ),
    "while True: pass": "??",
    f"def again(): again()\n{X}; again()": "send x via a; ??",
    "ctx.get_or_create_record(part.x.stable_id).value = 1": "??",
}

EFFECTS = ORDINARY | SHORT | EXCEPTIONS | OPAQUE


@pytest.fixture(scope="module")
def traced(tmp_path_factory: pytest.TempPathFactory) -> dict[str, str]:
    return trace_table(tmp_path_factory.mktemp("effects"), "action", EFFECTS)


@pytest.mark.parametrize("body", EFFECTS, ids=[body[:80] for body in EFFECTS])
def test_program(traced: dict[str, str], body: str) -> None:
    assert traced[body] == EFFECTS[body]
