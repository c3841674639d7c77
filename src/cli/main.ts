#!/usr/bin/env node
import { loadProgram } from "./load-program.ts";

export const { runProgram } = loadProgram().program;
await runProgram();
