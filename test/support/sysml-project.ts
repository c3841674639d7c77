/** The part `Lamp`, whose second state has this name. */
export function lamp(lit = "lit") {
  return `package Lamps {
    private import Signals::*;
    part def Lamp {
        exhibit state modes {
            entry; then dark;
            state dark;
            accept Press then ${lit};
            state ${lit};
            accept Press then dark;
        }
    }
}
`;
}

/** A SysML model of three files in the folder `house`. */
export const HOUSE = {
  "house/signals.sysml": "package Signals {\n    item def Press;\n}\n",
  "house/parts/lamp.sysml": lamp(),
  "house/house.sysml": "package Home {\n    part def Room {\n        part lamp : Lamps::Lamp;\n    }\n}\n",
};

/** It has a typo at line 4, column 9, and the house does not need it. */
export const BROKEN =
  "package Sheds {\n    state def Shed {\n        state a;\n        transtion first a then a;\n    }\n}\n";
