library package BehaviorRules {
    metadata def Rule {
        doc /* A rule of the part or the requirement in which it stands. Its texts are conditions. */
        attribute never : ScalarValues::String[0..1];
        attribute reachable : ScalarValues::String[0..1];
        attribute always_reachable : ScalarValues::String[0..1];
        attribute 'after' : ScalarValues::String[0..1];
        attribute 'until' : ScalarValues::String[0..1];
        attribute whenever : ScalarValues::String[0..1];
        attribute within : ScalarValues::String[0..1];
        attribute eventually : ScalarValues::String[0..1];
        attribute given : ScalarValues::String[0..*];
        attribute tolerates : ScalarValues::Integer[0..1];
        attribute verifies : ScalarValues::String[0..*];
    }
    metadata def Fault {
        doc /* The item or the transition's event is a fault, which a rule's tolerates counts. */
    }
    metadata def Input {
        doc /* The world can give the transition's event, even if a part sends it too. One without a trigger waits for the world. */
    }
    metadata def NoInput {
        doc /* The world never gives the transition's event, even if no part sends it. */
    }
    metadata def Internal {
        doc /* The transition does not leave its source. */
    }
    metadata def Final {
        doc /* The state is an end of the machine around it. */
    }
    metadata def Choice {
        doc /* The state is left as soon as the guard of one of its transitions holds. */
    }
    metadata def Fork {
        doc /* The state takes all its transitions at once. */
    }
    metadata def Join {
        doc /* The state waits for all transitions that lead to it. */
    }
    metadata def History {
        doc /* The state restores the one that its parent was last left in, and if it is deep those inside that too. */
        attribute deep : ScalarValues::Boolean[0..1];
    }
    metadata def Holds {
        doc /* The attribute is true while this condition holds, which may test states. */
        attribute condition : ScalarValues::String[0..1];
    }
    metadata def Runs {
        doc /* The action runs these statements, which SysML has no words for. */
        attribute statements : ScalarValues::String[0..1];
    }
    metadata def Named {
        doc /* The element goes by this name, which SysML does not allow it there. */
        attribute name : ScalarValues::String[0..1];
    }
    metadata def FlowsOnly {
        doc /* The connection carries only what a flow along it names. */
    }
    metadata def Window {
        doc /* The transition can fire before its delay is over, from the time earliest on, such as "2 s". If it is open, it can fire after its delay, and need not. */
        attribute earliest : ScalarValues::String[0..1];
        attribute open : ScalarValues::Boolean[0..1];
    }
}
