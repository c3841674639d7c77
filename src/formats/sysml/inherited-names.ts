import { words } from "./reserved-words.ts";

const OCCURRENCE = words(`
  differencesOf dispatchScope done endShot immediatePredecessors immediateSuccessors incomingTransferSort
  incomingTransfers incomingTransfersToSelf innerSpaceDimension innerSpaceOccurrences intersectionsOf isClosed
  isDispatch isRunToCompletion justOutsideOfOccurrences localClock longerOccurrence matingOccurrences middleTimeSlice
  outerSpaceDimension outgoingTransfers outgoingTransfersFromSelf outsideOfOccurrences portionOf portionOfLife portions
  predecessors runToCompletionScope sameLifeOccurrences self shorterOccurrence snapshotOf snapshots spaceBoundary
  spaceBoundaryOf spaceEnclosedOccurrences spaceInterior spaceInteriorOf spaceShotOf spaceShots spaceSliceOf spaceSlices
  spaceTimeCoincidentOccurrences spaceTimeEnclosedOccurrences spaceTimeEnclosedPoints start startShot suboccurrences
  successors superoccurrence surroundedByOccurrences that this timeCoincidentOccurrences timeEnclosedOccurrences
  timeSliceOf timeSlices unionsOf withoutOccurrences`);
const OBJECT = words("enactedPerformances involvingPerformances ownedPerformances structuredSpaceBoundary subobjects");
const PART = words(`
  boundingShapes checkedConstraints envelopingShapes exhibitedStates isSolid ownedActions ownedPorts ownedStates
  performedActions shape subitems subparts voids`);
const PORT = words("interfacingPorts subports");
const ACTION = words(`
  acceptSubactions assignments controls decisionTransitions decisions enclosedPerformances forLoops forks ifSubactions
  involvedObjects joins loops merges performers sendSubactions subactions subperformances terminateSubactions
  thisPerformance transitions whileLoops`);
const STATE = words(`
  acceptable accepted allSubstatePerformances allSubtransitionPerformances deferrable doAction entryAction
  exclusiveStates exitAction incomingTransitionTrigger isTriggerDuring middle nonDoMiddle outgoingHBLink stateSequencing
  stateTransitions substates`);
// Those of transitions, sends, conditions, connections and flows.
const STATEMENT = words(`
  accNum acceptedMessage accepter body earlierOccurrence effect elseClause guard ifTest incomingHBLink isInstant isMove
  isPush isTriggerAfter laterOccurrence participant payload payloadNum receiver result sender sentMessage source
  sourceEvent sourceOutputLink target targetEvent targetInputLink thenClause transitionLink transitionLinkSource trigger
  triggerTarget`);

/** What each kind of element inherits from the standard library. None of its own members may have such a name. */
export const INHERITED_NAMES = {
  package: new Set<string>(),
  attribute: new Set<string>(),
  part: new Set([...OCCURRENCE, ...OBJECT, ...PART]),
  port: new Set([...OCCURRENCE, ...OBJECT, ...PORT]),
  action: new Set([...OCCURRENCE, ...ACTION]),
  state: new Set([...OCCURRENCE, ...ACTION, ...STATE]),
  statement: new Set([...OCCURRENCE, ...OBJECT, ...PART, ...ACTION, ...STATE, ...STATEMENT]),
};
