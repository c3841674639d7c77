import type { ValueKind } from "../../../../model/values.ts";
import { INHERITED_NAMES } from "../../inherited-names.ts";
import { words } from "../../reserved-words.ts";

// What is known of the standard library without its files.

const QUANTITY_PACKAGES = words(`
  ISQ ISQAcoustics ISQAtomicNuclear ISQBase ISQCharacteristicNumbers ISQChemistryMolecular ISQCondensedMatter
  ISQElectromagnetism ISQInformation ISQLight ISQMechanics ISQSpaceTime ISQThermodynamics MeasurementReferences
  Quantities SI SIPrefixes Time USCustomaryUnits Collections VectorValues`);
const FUNCTION_PACKAGES = words(`
  BaseFunctions BooleanFunctions CollectionFunctions ComplexFunctions ControlFunctions DataFunctions IntegerFunctions
  NaturalFunctions NumericalFunctions OccurrenceFunctions RationalFunctions RealFunctions ScalarFunctions
  SequenceFunctions StringFunctions TrigFunctions VectorFunctions MeasurementRefCalculations QuantityCalculations
  TensorCalculations VectorCalculations`);
const OTHER_PACKAGES = words(`
  Actions Allocations AnalysisCases AnalysisTooling Attributes Base Calculations Cases CausationConnections
  CauseAndEffect Clocks Connections Constraints ControlPerformances DerivationConnections
  FeatureReferencingPerformances Flows ImageMetadata Interfaces Items KerML Links Metadata Metaobjects ModelingMetadata
  Objects Observation Occurrences ParametersOfInterestMetadata Parts Performances Ports RequirementDerivation
  Requirements RiskMetadata SampledFunctions ShapeItems SpatialFrames SpatialItems StandardViewDefinitions
  StatePerformances StateSpaceRepresentation States SysML TradeStudies Transfers TransitionPerformances Triggers
  UseCases VerificationCases Views`);

/** What a package's members are good for. Only those of `ScalarValues` are known by name. */
export type Use = "data" | "call" | "any";

export const SCALAR_PACKAGE = "ScalarValues";

export const LIBRARY_PACKAGES: ReadonlyMap<string, Use | undefined> = new Map([
  [SCALAR_PACKAGE, undefined],
  ...QUANTITY_PACKAGES.map((name) => [name, "data"] as const),
  ...FUNCTION_PACKAGES.map((name) => [name, "call"] as const),
  ...OTHER_PACKAGES.map((name) => [name, "any"] as const),
]);

/** Each is a kind of those after it. */
export const NUMBER_TYPES = words("Positive Natural Integer Rational Real Complex Number NumericalValue");
export const SCALAR_TYPES = new Set([...NUMBER_TYPES, "Boolean", "String", "ScalarValue"]);

/** Such as `MassValue`, whose values have a unit. */
export function isQuantityType(name: string): boolean {
  return /^[A-Z]\w+Value$/.test(name) && !SCALAR_TYPES.has(name) && !/Vector|Tensor/.test(name);
}

export function kindOfLibraryType(name: string): ValueKind | undefined {
  if (NUMBER_TYPES.includes(name) || isQuantityType(name)) return "number";
  return name === "Boolean" ? "boolean" : name === "String" ? "text" : undefined;
}

/** Whether parts, ports, states or actions have a feature of this name without declaring it. */
export function isInherited(name: string): boolean {
  return INHERITED_NAMES.statement.has(name) || INHERITED_NAMES.port.has(name);
}
