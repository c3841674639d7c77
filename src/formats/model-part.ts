import type { TypeDefinition } from "../model/bundle.ts";

/** A part as a writer gets it. Parts of one type share one `type`. */
export interface ModelPart {
  name: string;
  typeName: string;
  type: TypeDefinition;
  /** Empty past the depth that was asked for. The type's `edges` may then name parts that are not here. */
  parts: ModelPart[];
  /** The item flows that leave its ports. `target` is absent where that part is not written. */
  flows: { port: string; kind: string; target?: ModelPart; targetPort: string }[];
}

export interface Writing {
  text: string;
  /** What the format could not hold, a sentence for each kind of thing. The text holds them too, as comments. */
  warnings: string[];
}

export type Writer = (top: ModelPart) => Writing;
