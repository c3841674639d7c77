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
        doc /* The world can give the transition's event, even if a part sends it too. */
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
