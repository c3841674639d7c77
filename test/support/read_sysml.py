"""Reads SysML v2 texts with the `sysml` package, which shares no code with the product.

Standard input is a JSON list of texts. Standard output is a JSON list of what each one holds, or of its error.
"""

import json
import sys

from sysml import Model
from sysml.base import UnresolvedReference


def kind_of(element):
    return type(element).__name__


def path_of(element):
    """The names from below the package down to the element."""
    names = []
    while element is not None and kind_of(element) != "Package":
        names.insert(0, element.declaredName)
        element = element.owner
    return names


def types_of(feature):
    return [typing.type.declaredName for typing in feature.ownedTyping]


def condition_of(expression):
    """A feature's name, a constant, or a list of an operator and its operands. A text is `{"text": …}`."""
    kind = kind_of(expression)
    if kind == "NullExpression":
        return None
    if kind == "LiteralString":
        return {"text": expression.value}
    if kind.startswith("Literal"):
        return expression.value
    if kind == "FeatureReferenceExpression":
        referent = expression.referent
        # The second operand of `and` is wrapped, since it is not always evaluated.
        return referent.declaredName if kind_of(referent).endswith("Usage") else condition_of(referent)
    operands = [
        condition_of(member.value)
        for parameter in expression.ownedFeature
        for member in parameter.ownedMembership
        if kind_of(member) == "FeatureValue"
    ]
    if kind == "FeatureChainExpression":
        return f"{operands[0]}.{expression.targetFeature.declaredName}"
    # The functions are in the standard library, which is not loaded.
    return [expression.operator if kind == "OperatorExpression" else "call", *operands]


def target_of(transition):
    try:
        return path_of(transition.target)
    except UnresolvedReference as error:
        # Loading the standard library takes seconds, and `done` is all that a transition needs from it.
        if "'done'" not in str(error):
            raise
        return None


def transition_of(transition):
    triggers = [name for accept in transition.triggerAction for each in accept.ownedFeature for name in types_of(each)]
    return {
        "source": path_of(transition.source),
        "target": target_of(transition),
        "trigger": next(iter(triggers), None),
        "guard": next(map(condition_of, transition.guardExpression), None),
    }


def read(text):
    try:
        model = Model.from_toolkit(sources={"model.sysml": text})
    except Exception as error:
        return {"error": str(error)}
    names = {}
    transitions = []
    assigned = []
    for element in model.all():
        if kind_of(element) == "AssignmentActionUsage":
            assigned.append(condition_of(element.valueExpression))
        if kind_of(element) == "TransitionUsage" and kind_of(element.owner).endswith("StateUsage"):
            transitions.append(element)
        elif getattr(element, "declaredName", None) is not None:
            names.setdefault(kind_of(element), []).append(element.declaredName)
    between_states = [each for each in transitions if kind_of(each.source) == "StateUsage"]
    return {"names": names, "assigned": assigned, "transitions": [transition_of(each) for each in between_states]}


json.dump([read(text) for text in json.load(sys.stdin.buffer)], sys.stdout)
