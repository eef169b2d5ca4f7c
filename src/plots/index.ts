export { plotFigure2 } from "./figure2.ts";
export { plotSolutions } from "./solutions.ts";
export { plotSweep } from "./sweep.ts";
