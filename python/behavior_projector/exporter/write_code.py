"""Writes what the traces have found as the keys of a guard, an action or a transition."""

from __future__ import annotations

import re
from typing import Any

from .check_claims import contradiction_of_condition, contradiction_of_sends, unshown_sends
from .declarations import Json, to_json
from .digest.digest_code import digest_of, spelling_of
from .program.expressions import Expr, has_op, opaque
from .program.merge_paths import TooLargeError, as_expression, merge_paths
from .program.print_program import Printer
from .program.shorten import branch
from .program.statements import CAUGHT, Block, Send, Statement, Unread, is_opaque, nodes_in, statements_in
from .tracing.job import Job
from .tracing.trace_items import raised_by
from .tracing.trace_model import Tracer

EFFECTS = ("assign", "send", "enter")
EFFECT_WORDS = re.compile(r"emit_item|dispatch_|bind_input|realize|set_active_|_item_payload(?<!peek_item_payload)")
FILE_WORDS = re.compile(r"'(open|read_text|read_bytes|loadtxt|read_csv)'")


class CodeWriter:
    """Writes the code of one part. What contradicts the author's own claims is gathered in `contradictions`."""

    def __init__(self, tracer: Tracer, part: Any) -> None:
        self.tracer = tracer
        self.design = tracer.design
        self.part = part
        self.cls = part.definition_type
        self.contradictions: list[str] = []
        self.needs_caught_flag = False

    def printer(self) -> Printer:
        return Printer(self.design.contexts[self.cls].nodes)

    def can_raise(self, send: Send) -> bool:
        source = self.design.configured.handle(
            ".".join((self.part.path_string, *send.part, *filter(None, [send.port])))
        )
        sources = self.design.counterparts(source, self.part)
        parts = [part for each in sources for part in (self.design.receivers(each, send.kind) if send.port else [each])]
        return bool(
            raised_by({(part.definition_type, send.kind) for part in parts}, lambda *key: self.tracer.facts.get(key))
        )

    def too_large(self, job: Job) -> str:
        return f"{self.tracer.place_of(job)}: it has too many paths or steps to follow. Split it into several actions"

    def block_of(self, job: Job) -> Block:
        try:
            if job.start:
                return merge_paths(job.start, self.can_raise)
        except (TooLargeError, RecursionError):
            pass
        # Its sends are still drawn.
        cause = self.too_large(job)
        sends = dict.fromkeys(each.target._replace(fields=()) for each in job.statements if each.op == "send")
        drawn = (Statement("if", None, (opaque(cause),), ((Statement("send", send),), ())) for send in sends)
        return (Statement("opaque", Unread(cause, "rest")), *drawn)

    def expression_of(self, job: Job) -> Expr:
        try:
            return as_expression(self.block_of(job))
        except TooLargeError:
            return opaque(self.too_large(job))

    def digest_keys(self, job: Job) -> Json:
        spelling = spelling_of(job.function)
        may_read = job.may_read_files or FILE_WORDS.search(spelling)
        return {"code": digest_of(spelling), **({"reads_files": True} if may_read else {})}

    def guard(self, subject: str | int, metadata: Json, key: str) -> Json:
        """`key` is the one under which its condition goes."""
        job = self.tracer.job_for(self.part, subject)
        claim = metadata.get("holds_when")
        is_external = bool(metadata.get("external"))
        if why := self.side_effect_of(job):
            return {
                key: self.printer().expression(opaque(why)),
                "unknown_sends": why,
                **self.digest_keys(job),
                "external": None,
            }
        condition = self.expression_of(job)
        if has_op(condition, "opaque"):
            stated = {} if is_external or claim is not None else {key: self.printer().expression(condition)}
            return stated | self.digest_keys(job)
        if is_external:
            return {}
        text = self.printer().expression(condition)
        if isinstance(claim, str) and (example := contradiction_of_condition(claim, condition, self.design, self.part)):
            self.contradict(subject, f"holds_when={claim!r}, but its code holds when `{text}`. They differ {example}")
        return {key: text}

    def side_effect_of(self, job: Job) -> str | None:
        """Code that was not followed to its end is taken to have none, if its source names nothing that has one."""
        unread = [each.target for each in job.statements if each.op == "opaque"]
        hidden = [each.cause for each in unread if each.extent != "rest"]
        if any(each.op in EFFECTS for each in job.statements):
            return f"{self.tracer.place_of(job)}: the guard sends or writes. Do that in an effect"
        is_claimed = isinstance(job.subject, str) and any(
            self.design.contexts[self.cls].nodes[job.subject].metadata.get(key) for key in ("external", "holds_when")
        )
        if hidden and not is_claimed:
            return str(hidden[0])
        if (unread or not job.start) and EFFECT_WORDS.search(spelling_of(job.function)):
            return str(unread[0].cause) if unread else self.too_large(job)
        return None

    def effect(self, name: str, metadata: Json) -> Json:
        job = self.tracer.job_for(self.part, name)
        block = self.block_of(job)
        keys = self.digest_keys(job) if is_opaque(block) else {}
        if metadata.get("emits") is not None:
            listed = to_json(metadata["emits"])
            claims = [
                each if isinstance(each, dict) else {"item_kind": each}
                for each in (listed if isinstance(listed, list) else [listed])
            ]
            unshown = unshown_sends(claims, block)
            if difference := contradiction_of_sends(claims, block):
                self.contradict(name, f"emits={metadata['emits']!r}, but its code {difference}")
            extents = {each.target.extent for each in statements_in(block) if each.op == "opaque"}
            keys["emits"] = unshown if extents - {"send"} else None
            block = trust(block, [] if extents - {"send"} else claims)
        self.needs_caught_flag |= CAUGHT in nodes_in(block)
        return {"do": self.printer().program(block), **keys}

    def contradict(self, name: Any, what: str) -> None:
        self.contradictions.append(f"{name} says {what}. The code is what runs, so remove the keyword or mend it.")


def trust(block: Block, claims: list[Json]) -> Block:
    """With `emits=`, a call that is not followed does nothing else, and an unknown send is one of those claimed."""
    made: list[Statement] = []
    for statement in block:
        if statement.op == "opaque" and statement.target.extent == "send":
            for claim in (each for each in claims if each.get("port")):
                part = claim.get("part", [])
                send = Send(
                    str(claim.get("item_kind")), tuple([part] if isinstance(part, str) else part), claim["port"]
                )
                made += branch(opaque(statement.target.cause), (Statement("send", send),), ())
            made += [] if all(each.get("port") for each in claims) else [statement]
        elif statement.op != "opaque" or statement.target.extent == "rest":
            blocks = tuple(trust(inner, claims) for inner in statement.blocks)
            made += (
                branch(statement.values[0], *blocks) if statement.op == "if" else [statement._replace(blocks=blocks)]
            )
    return tuple(made)
