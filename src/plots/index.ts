export { plotFigure2 } from "./figure2.ts";
export { plotSolutions } from "./solutions.ts";
export { plotSweep, type SweepFigure } from "./sweep.ts";
