export { plotBayes } from "./bayes.ts";
export { plotFigure2 } from "./figure2.ts";
export { plotFit } from "./fit.ts";
export { plotSolutions } from "./solutions.ts";
export { plotSweep, type SweepFigure } from "./sweep.ts";
