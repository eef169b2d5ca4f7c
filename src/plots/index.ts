export { plotSolutions } from "./solutions.ts";
export { plotSweep } from "./sweep.ts";
